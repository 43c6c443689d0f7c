"""`expect` on the page and on attributes, and `expect_screenshot`."""

import re
import subprocess
import sys

import pytest
from PIL import Image

import browserlab as bl
from browserlab.controller.tab_calls import deciding
from tests.site import LOOPBACK_ONLY

pytestmark = pytest.mark.slow

BOX = "<div id=box style='width:200px;height:100px;background:#00f'></div>"


def unmet(words, call, *args, **options):
    """The first look may come late under load, so the time is short only for trying again."""
    with pytest.raises(bl.ExpectationError, match=words), deciding():
        call(*args, timeout=0, **options)


def test_the_address_and_the_title_are_awaited(show, site):
    done = site.page("<title>Your  Cart</title>", "/caf%C3%A9/done")
    tab = show(f"<button onclick='setTimeout(() => location = `{done}`, 200)'>Go</button>")
    tab.click("button")
    tab.expect(url="*/done", title="your cart")
    for url in (done, f"{site.url}/café/done", "/café", re.compile("done$")):
        tab.expect(url=url, title="Your Cart", exact_case=True)
    unmet("expected the address .*found 'http", tab.expect, url=f"{site.url}/café")
    tab.eval("history.replaceState(null, '', '?next=/cart')")
    for url in ("next=/cart", "/done", "/done?next=/cart"):
        tab.expect(url=url)
    for url in ("/cart", "*/cart"):
        unmet("expected the address", tab.expect, url=url)
    unmet("found 'Your Cart'", tab.expect, title="your cart", exact_case=True)
    for bad in ({}, {"text": "Cart"}, {"exact_case": True}, {"url": 5}):
        with pytest.raises(bl.InvalidArgumentError):
            tab.expect(**bad)


def test_attributes_and_exact_case(show):
    tab = show("<a href=/Cart tabindex=0 download data-token=abc123>My Cart</a><input type=password value=hunter22>")
    for attribute in ("download", ("HREF", "/Cart"), {"href": re.compile("^/C"), "tabindex": 0, "rel": False}):
        tab.expect("a", attribute=attribute, text=" My  Cart", exact_case=True)
    tab.expect("a", attribute={"download": "", "data-token": "abc123"})
    unmet("found 'My Cart'", tab.expect, "a", text="my cart", exact_case=True)
    unmet("href to be '/cart', found '/Cart'", tab.expect, "a", attribute={"href": "/cart"})
    unmet("only these: href, tabindex", tab.expect, "a", attribute={"rel": ""})
    unmet("expected no attribute download", tab.expect, "a", attribute={"download": None})
    unmet(r"another value, found '\[redacted\]'", tab.expect, "a", attribute={"data-token": "abc"})
    with pytest.raises(bl.InvalidArgumentError, match="holds a secret"):
        tab.expect("input", attribute={"value": "hunter22"})
    with bl.acting_as("agent"), pytest.raises(bl.InvalidArgumentError, match="holds a secret"):
        tab.expect("a", attribute={"data-token": re.compile("^a")})


def test_a_baseline_is_written_compared_and_updated(show, tmp_path):
    tab, path = show(BOX), tmp_path / "shots" / "box.png"
    with pytest.raises(bl.ExpectationError, match="there was no baseline"):
        tab.expect_screenshot(path, "#box")
    tab.expect_screenshot(path.with_suffix(""), "#box")
    kept = path.read_bytes()
    tab.eval("box.innerHTML = '<div style=\"width:20px;height:10px;background:red\"></div>'")
    unmet("1.00% changed, in 1 region.*box.diff.png.*update=True", tab.expect_screenshot, path, "#box")
    assert path.read_bytes() == kept
    assert Image.open(path.with_name("box.actual.png")).getpixel((5, 5))[:3] == (255, 0, 0)
    assert Image.open(path.with_name("box.diff.png")).getpixel((5, 5)) == (216, 27, 96)
    for allowance in ({"masks": "#box div"}, {"masks": [(0, 0, 20, 10)]}, {"max_share": 0.02}):
        tab.expect_screenshot(path, "#box", **allowance)
    assert list(path.parent.iterdir()) == [path]
    unmet("it is 1280×720, not 200×100", tab.expect_screenshot, path)
    path.write_bytes(kept[:100])
    with pytest.raises(bl.InvalidArgumentError, match="not a PNG picture"):
        tab.expect_screenshot(path, "#box")
    tab.expect_screenshot(path, "#box", update=True)
    tab.expect_screenshot(path, "#box")


def test_a_baseline_waits_for_the_page_to_rest(show, tmp_path):
    tab, path = show(f"{BOX}<input autofocus><p>0</p>"), tmp_path / "box.png"
    tab.eval("void box.animate({background: ['#00f', '#0f0']}, {delay: 700, duration: 100, fill: 'both'})")
    tab.expect_screenshot(path, "#box", update=True)
    assert Image.open(path).getpixel((5, 5))[:3] == (0, 255, 0)
    tab.eval("(function count() { document.querySelector('p').textContent++; requestAnimationFrame(count) })()")
    unmet("keeps changing", tab.expect_screenshot, path, update=True)
    assert Image.open(path).size == (200, 100)
    tab.expect_screenshot(path, masks=["p"], update=True)
    tab.expect_screenshot(path, masks=["p"])


def test_pytests_flag_updates_baselines(tmp_path):
    (tmp_path / "box.png").write_bytes(b"old")
    (tmp_path / "test_look.py").write_text(
        "import pytest\n"
        f"lab_options = pytest.fixture(lambda: {{'args': [{LOOPBACK_ONLY!r}], 'timeout': 30}}, name='lab_options')\n"
        "def test_look(tab): tab.expect_screenshot('box.png')\n"
    )
    subprocess.run([sys.executable, "-m", "pytest", "--browserlab-update-screenshots"], cwd=tmp_path, check=True)
    assert Image.open(tmp_path / "box.png").size == (1280, 720)
