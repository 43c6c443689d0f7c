import io
import queue

import pytest
from PIL import Image

import browserlab as bl
from browserlab import loop

PAGE = "<body style='margin:0;height:3000px'><div id=red style='position:absolute;top:2000px;left:50px;width:200px;height:100px;background:red'></div><button>Go</button>"


def colours(shot):
    return {colour for _, colour in shot.to_image().getcolors(1 << 20)}


def test_the_viewport_an_element_and_the_whole_page(show, tmp_path):
    tab = show(PAGE)
    assert tab.screenshot().size == (1280, 720)
    whole = tab.screenshot(full_page=True)
    assert (whole.size[1], whole.to_image().getpixel((60, 2010))) == (3000, (255, 0, 0))
    part = tab.screenshot("#red")
    assert (part.size, colours(part)) == ((200, 100), {(255, 0, 0)})
    assert Image.open(part.save(tmp_path / "a/red.jpg")).format == "JPEG"
    assert tab.eval("[innerWidth, innerHeight]") == [1280, 720]


def test_an_element_in_a_cross_site_frame(show, site):
    frame = site.cross_site(
        "<button style='all:unset;display:block;margin-top:400px;width:60px;height:30px;background:#00f' aria-label=Blue></button>"
    )
    part = show(f"<iframe src={frame} style='margin-top:1500px'></iframe>").screenshot(bl.by(name="Blue"))
    assert (part.size, colours(part)) == ((60, 30), {(0, 0, 255)})


def test_refs_are_drawn_on_the_picture_and_not_in_the_page(show):
    tab = show(PAGE)
    before = tab.eval("document.documentElement.outerHTML")
    assert (215, 38, 61) in colours(tab.screenshot(refs=True)) - colours(tab.screenshot())
    assert tab.eval("document.documentElement.outerHTML") == before


def test_a_page_past_the_limit_is_refused(show):
    with pytest.raises(bl.TooLargeError, match="megapixels"):
        show("<div style='height:1000000px'>").screenshot(full_page=True)


def test_a_pdf_has_the_paper_that_was_asked_for(show, tmp_path):
    data = show("<h1>Report</h1>").pdf(paper="Letter", landscape=True).save(tmp_path / "a.pdf").read_bytes()
    assert data.startswith(b"%PDF")
    assert b"/MediaBox [0 0 792 612]" in data


def test_a_clipped_picture_does_not_show_in_the_live_stream(show):
    tab, shots = show(PAGE), queue.Queue()
    stop = loop.call(lambda: tab._state.page.screencast.watch(shots.put))
    shots.get(timeout=30)
    for _ in range(3):
        tab.screenshot("button")
        tab.screenshot(full_page=True)
    tab.eval("document.body.style.background = 'black'")
    frames = []
    while not frames or frames[-1].convert("L").getpixel((5, frames[-1].height - 1)) > 10:
        frames.append(Image.open(io.BytesIO(shots.get(timeout=30).jpeg)))
    loop.call(stop)
    assert {frame.size for frame in frames} == {(1280, 720)}
