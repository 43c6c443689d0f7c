import io

import pytest
from PIL import Image

import browserlab as bl
from browserlab.page.screens import PRESETS

FITTING = "<meta name=viewport content='width=device-width'>"
SCREEN = "[innerWidth, innerHeight, devicePixelRatio, navigator.maxTouchPoints > 0]"
POINTER = (
    "[['fine', 'coarse'].find(kind => matchMedia(`(pointer: ${kind})`).matches), matchMedia('(hover: hover)').matches]"
)
MOUSE, FINGER = ["fine", True], ["coarse", False]
USER = "[navigator.language, (1234.5).toLocaleString(), new Date(0).getHours(), matchMedia('(prefers-color-scheme: dark)').matches]"


def test_every_preset_gives_its_screen_and_reset_undoes_it(lab, site):
    tab = lab.open(site.page(FITTING))
    plain = tab.eval(f"[{SCREEN}, navigator.userAgent]")
    for name, (width, height, ratio, agent) in PRESETS.items():
        tab.emulate(name.lower())
        assert tab.eval(SCREEN) == [width, height, ratio, bool(agent)], name
    assert "Android" in tab.eval("navigator.userAgent")
    tab.emulate("iPhone 15 Pro", landscape=True)
    assert tab.state().viewport == (852, 393)
    tab.emulate(reset=True)
    assert tab.eval(f"[{SCREEN}, navigator.userAgent]") == plain


def test_locale_time_zone_and_scheme_reach_frames_popups_and_servers(lab, site):
    tab = lab.open()
    plain = tab.eval(USER)
    tab.emulate(locale="de_DE", timezone="Asia/Tokyo")
    assert (
        repr(tab.emulate(color_scheme="dark")) == "Screen(color_scheme='dark', locale='de-DE', timezone='Asia/Tokyo')"
    )
    echo = site.route(lambda request: request.reply(request.headers["Accept-Language"]))
    tab.goto(
        site.page(f"<iframe src={site.cross_site('<button>In</button>')}></iframe><a href='' target=_blank>New</a>")
    )
    wanted = ["de-DE", "1.234,5", 9, True]
    assert tab.eval(USER) == tab.eval(f"() => {USER}", target=bl.by(name="In")) == wanted
    assert tab.fetch(echo).text.startswith("de-DE")
    assert tab.click("a").popup.eval(USER) == wanted
    tab.emulate(reset=True)
    assert tab.eval(USER) == plain


def pointers(tab):
    return [tab.eval(POINTER), tab.eval(f"() => {POINTER}", target=bl.by(name="In"))]


@pytest.mark.parametrize(
    ("steps", "pointer"),
    [
        ([{"color_scheme": "dark"}], MOUSE),
        ([{"reset": True}], MOUSE),
        ([{"touch": True}, {"touch": False}], MOUSE),
        ([{"device": "Pixel 8"}, {"reset": True}], MOUSE),
        ([{"device": "Pixel 8"}, {"color_scheme": "dark"}], FINGER),
    ],
    ids=str,
)
def test_a_page_has_a_mouse_unless_touch_is_emulated(lab, site, steps, pointer):
    tab = lab.open(site.page(f"<iframe src={site.cross_site('<button>In</button>')}></iframe>"))
    for options in steps:
        tab.emulate(**options)
    assert pointers(tab) == [pointer, pointer]
    tab.reload()
    assert pointers(tab) == [pointer, pointer]


def test_a_phone_keeps_its_touch_layout_in_and_after_a_picture_of_the_whole_page(lab, site):
    style = (
        "<style>html { height: 3000px; background: red } @media (pointer: coarse) { html { background: blue } }</style>"
    )
    tab = lab.open(site.page(f"{FITTING}{style}<iframe src={site.cross_site('<button>In</button>')}></iframe>"))
    tab.emulate("Pixel 8")
    picture = Image.open(io.BytesIO(tab.screenshot(full_page=True).data))
    assert pointers(tab) == [FINGER, FINGER]
    assert picture.convert("RGB").getpixel((0, picture.height - 1)) == (0, 0, 255)


@pytest.mark.parametrize(("zoom", "width"), [(25, 5120), ("200%", 640), (1.25, 1024), (500, 256)])
def test_zoom_changes_the_page_and_not_the_picture(lab, site, zoom, width):
    tab = lab.open(site.page(""))
    tab.emulate(zoom=zoom)
    assert (tab.eval("innerWidth"), tab.screenshot().size) == (width, (1280, 720))


@pytest.mark.parametrize("meta", ["", FITTING, "<meta name=viewport content='width=device-width,initial-scale=1'>"])
@pytest.mark.parametrize(
    "options",
    [
        {"device": "iPhone 15 Pro"},
        {"device": "Pixel 8", "zoom": 150},
        {"zoom": 25},
        {"zoom": 500},
        {"size": (700, 500), "pixel_ratio": 2.5, "touch": True},
    ],
    ids=str,
)
@pytest.mark.slow
def test_clicks_and_pictures_stay_right(lab, site, options, meta):
    button = "<button aria-label={0} onclick='top.postMessage(`{0}`, `*`)' style='all:unset;position:absolute;width:14px;height:14px;background:#00f;{1}'></button>"
    frame = site.cross_site(button.format("framed", "left:60px;top:40px"))
    tab = lab.open()
    tab.emulate(**options)
    tab.goto(
        site.page(
            f"{meta}<script>hits = []; onmessage = e => hits.push(e.data)</script>"
            + button.format("near", "left:120px;top:90px")
            + button.format("far", "left:1700px;top:2500px")
            + f"<iframe src={frame} style='position:absolute;left:600px;top:1500px;width:120px;height:80px'></iframe>"
        )
    )
    names = ["near", "far", "framed", "near"]
    for name in names:
        tab.click(bl.by(name=name), timeout=5)
    tab.wait(js="hits.length === 4")
    assert tab.eval("hits") == names
    picture = tab.screenshot(bl.by(name="far")).to_image()
    assert picture.getpixel((picture.width // 2, picture.height // 2)) == (0, 0, 255)


def test_the_window_takes_pixels_or_a_share_of_the_screen(new_lab, site):
    tab = new_lab(args=["--screen-info={1600x1000}"]).open(site.page(""))
    assert tab.resize_window(900, 700) == (900, 700)
    assert tab.eval("innerWidth") == 900
    assert tab.resize_window("50%", "80%") == (800, 800)
    tab.emulate(zoom=200)
    assert tab.eval("innerWidth") == 400


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"device": "iPhone 51 Pro"}, "iPhone 15 Pro"),
        ({"zoom": 10}, "25 to 500"),
        ({"zoom": 900}, "25 to 500"),
        ({"size": (0, 5)}, "width, height"),
        ({"pixel_ratio": -1}, "pixel_ratio"),
        ({"timezone": "Mars/Base", "zoom": 50}, "Europe/Berlin"),
        ({"locale": "German please"}, "de-DE"),
        ({"color_scheme": "blue"}, "dark"),
    ],
)
def test_a_bad_option_changes_nothing(show, options, words):
    tab = show("")
    with pytest.raises(bl.InvalidArgumentError, match=words):
        tab.emulate(**options)
    assert (repr(tab.emulate()), tab.eval("innerWidth")) == ("Screen()", 1280)
