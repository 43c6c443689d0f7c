import pytest

import browserlab as bl

PAGE = """<style>div { position: absolute; width: 100px; height: 50px; background: #808080 }</style>
    <div id=a style="left: 20px; top: 30px"></div><div id=b style="left: 600px; top: 400px"></div>"""


def test_a_diff_gives_the_share_and_the_regions_and_heeds_masks_and_tolerance(show, tmp_path):
    tab = show(PAGE)
    baseline = tab.screenshot().save(tmp_path / "baseline.png")
    assert repr(tab.screenshot().diff(baseline)) == "No change"
    tab.eval("a.style.background = 'red', b.style.background = '#888888'")
    now = tab.screenshot()
    diff = now.diff(baseline)
    assert (diff.share, diff.regions) == (10_000 / (1280 * 720), [(20, 30, 100, 50), (600, 400, 100, 50)])
    assert diff.picture.to_image().getpixel((50, 50)) == (216, 27, 96)
    assert now.diff(baseline, tolerance=8).regions == [(20, 30, 100, 50)]
    assert now.diff(baseline, masks=[tab.inspect("#a")]).regions == [(600, 400, 100, 50)]
    assert not now.diff(baseline, masks=[(20, 30, 100, 50)], tolerance=8)


@pytest.mark.slow
def test_a_mask_covers_its_element_in_any_kind_of_screenshot(lab, site):
    tab = lab.open(
        site.page("""<div style="height: 1500px"></div><section style="margin: 90px; padding: 40px">
        Sale <b id=clock style="display: inline-block; width: 90px">12:00</b></section>""")
    )
    tab.emulate(size=(800, 600), pixel_ratio=2)
    tab.scroll("#clock")
    for options in ({}, {"full_page": True}, {"target": "section"}):
        before = tab.screenshot(**options)
        tab.eval("clock.textContent = Math.random().toFixed(4)")
        now = tab.screenshot(**options)
        assert now.diff(before)
        assert not now.diff(before, masks=[tab.inspect("#clock")]), options


@pytest.mark.slow
def test_what_has_come_and_gone_leaves_no_change_on_the_curves_behind_it(show):
    tab = show("""<svg viewBox="0 0 100 60" width=700><path d="M9 9C90 -9 99 70 40 55S-9 30 9 9" fill=teal /></svg>""")
    before = tab.screenshot()
    for left in range(10, 500, 70):
        style = f"position: absolute; left: {left}px; top: 17px; width: 37px; height: 341px; background: red"
        tab.eval("style => { document.body.appendChild(document.createElement('div')).style = style }", style)
        assert tab.screenshot().diff(before)
        tab.eval("document.querySelector('div').remove()")
        assert tab.screenshot().diff(before).regions == []


def test_what_only_one_picture_covers_has_changed(show):
    tab = show(PAGE)
    before = tab.screenshot("#a")
    tab.eval("a.style.height = '100px'")
    diff = tab.screenshot("#a").diff(before)
    assert (diff.share, diff.regions) == (0.5, [(0, 50, 100, 50)])


def test_a_baseline_that_is_missing_or_no_picture_is_named(show, tmp_path):
    shot = show(PAGE).screenshot()
    (tmp_path / "text.png").write_text("no picture")
    for name in ("missing.png", "text.png"):
        with pytest.raises(bl.BrowserlabError, match=name):
            shot.diff(tmp_path / name)
    with pytest.raises(bl.InvalidArgumentError, match="masks="):
        shot.diff(shot, masks=["#a"])
