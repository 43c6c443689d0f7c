import itertools
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import browserlab as bl
from browserlab.interact import mouse_paths

LOG = "<script>hits = []; addEventListener('click', event => hits.push(event.isTrusted && event.target.closest('[id]')?.id))</script>"
TALL = "<div style='height: 2000px'></div>"

REACHABLE = {
    "wrapped link": "<p style='width: 200px; line-height: 4'>xxxxxxxxxxxxxxxxxxx <a id=go href=#>two lines</a> yyyyyyyyyyyyyyy",
    "half covered": "<button id=go style='width: 300px'>Go</button><div style='position: fixed; inset: 0 auto 0 0; width: 260px'></div>",
    "mostly clipped": "<div style='width: 12px; overflow: clip'><button id=go style='width: 900px'>Go</button></div>",
    "nested scrollers": f"{TALL}<div style='height: 90px; overflow: auto'>{TALL}<div style='overflow: auto'><button id=go style='margin-left: 3000px'>Go",
    "under a fixed footer": f"<footer style='position: fixed; inset: 30% 0 0'></footer>{TALL}<button id=go>Go</button>{TALL}",
    "rotated sliver": "<button id=go style='margin: 200px; width: 300px; height: 6px; padding: 0; rotate: 40deg'></button>",
    "ring": "<svg width=200 height=200><circle id=go cx=100 cy=100 r=85 fill=none stroke=red stroke-width=20 /></svg>",
    "larger than the screen": "<div id=go style='width: 5000px; height: 5000px'></div>",
    "only floats inside": "<a id=go href=#><span style='float: left'>Go</span></a>",
    "zoomed": "<div style='zoom: 2.5; padding: 60px'><button id=go>Go</button></div>",
    "card with a button in its middle": "<div id=go style='width: 200px; padding: 40px; text-align: center'><button id=no>Delete</button></div>",
    "transparent": "<button id=go style='opacity: 0'>Go</button>",
    "lazily rendered": f"{TALL}{TALL}<div style='content-visibility: auto'><button id=go>Go</button></div>",
    "in a modal": "<dialog><button id=go>Go</button></dialog><script>document.querySelector('dialog').showModal()</script>",
    "pulsing": "<style>@keyframes p {to {scale: 1.2}}</style><button id=go style='animation: p .3s infinite alternate'>Go</button>",
    "bobbing": "<style>@keyframes p {to {translate: 0 4px}}</style><button id=go style='animation: p .3s infinite alternate'>Go</button>",
    "enabled late": "<button id=go disabled>Go</button><script>setTimeout(() => go.disabled = false, 300)</script>",
    "replaced on hover": "<div onmouseover='this.onmouseover = null; this.innerHTML = this.innerHTML'><button id=go>Go</button></div>",
}  # fmt: skip
UNREACHABLE = {
    "<button id=go hidden>Go</button>": "hidden",
    "<details><button id=go>Go</button></details>": "hidden",
    "<div style='height: 0; overflow: hidden'><button id=go>Go</button></div>": "hidden",
    "<button id=go style='position: fixed; left: -999px'>Go</button>": "offscreen",
    "<fieldset disabled><button id=go>Go</button></fieldset>": "disabled",
    "<div id=go role=button aria-disabled=true>Go</div>": "disabled",
    "<div inert><button id=go>Go</button></div>": "disabled",
    "<button id=go style='pointer-events: none'>Go</button>": "disabled",
    "<style>body::after {content: ''; position: fixed; inset: 0}</style><button id=go>Go</button>": "covered",
    "<button id=go>Go</button><dialog>Hi</dialog><script>document.querySelector('dialog').showModal()</script>": "covered",
    "<style>@keyframes m {to {translate: 600px}}</style><button id=go style='animation: m 2s linear infinite'>Go</button>": "moving",
    "<button id=go style='position: fixed'>Go</button><script>(function f(t) { go.style.left = t / 4 % 900 + 'px'; requestAnimationFrame(f) })(0)</script>": "moving",
}  # fmt: skip


@pytest.mark.parametrize("kind", REACHABLE)
def test_a_click_lands_once_wherever_a_person_could_click(show, kind):
    tab = show(LOG + REACHABLE[kind])
    tab.click("#go")
    assert tab.eval("hits") == ["go"]


@pytest.mark.parametrize("html", UNREACHABLE, ids=UNREACHABLE.values())
def test_what_a_person_could_not_click_is_refused_with_its_reason(show, html):
    tab = show(LOG + html)
    with pytest.raises(bl.NotActionableError) as caught:
        tab.click("#go", timeout=0)
    assert (caught.value.reason, tab.eval("hits")) == (UNREACHABLE[html], [])


def test_the_error_names_what_is_in_the_way_and_force_skips_the_checks(show):
    tab = show(
        f"{LOG}<button>Pay</button><div id=veil style='position: fixed; inset: 0'><p role=dialog aria-label=Cookies style='margin: 99px'>Hi"
    )
    words = r'^Cannot click button "Pay" \(e\d+\): it is covered by dialog "Cookies" \(e\d+\)\. Close that first'
    with pytest.raises(bl.NotActionableError, match=words):
        tab.click("button", timeout=0)
    tab.click("button", force=True)
    assert tab.eval("hits") == ["veil"]


@pytest.mark.slow
def test_an_overlay_that_the_hover_opens_never_gets_the_press(show):
    tab = show(f"""{LOG}<button id=go onmouseover='ad.hidden = false'>Go</button>
        <div id=ad hidden onpointerdown='hits.push(1)' onmouseup='hits.push(2)' style='position: fixed; inset: 0'></div>""")
    with pytest.raises(bl.NotActionableError, match="covered"):
        tab.click("#go", timeout=4)
    assert tab.eval("hits") == []


def test_an_icon_that_collapses_while_its_hover_picture_loads_still_gets_the_click(show, site):
    drawing = "<svg xmlns='http://www.w3.org/2000/svg' width='30' height='30'/>"
    plain, lit = (site.add(drawing, headers={"Content-Type": "image/svg+xml"}) for _ in range(2))
    tab = show(f"""<style>span {{ content: url({plain}); height: 30px }} span:hover {{ content: url({lit}) }}</style>
        <p onclick="document.title += event.target.tagName"><span></span>""")
    tab.click("span")
    assert tab.eval("document.title") == "SPAN"


def test_a_target_that_is_away_for_the_release_and_back_at_once_still_gets_the_click(show):
    tab = show("""<style>span { display: inline-block; width: 30px; height: 30px } .pressed { width: 0 }</style>
        <p onclick="document.title += event.target.tagName">
        <span onmousedown="className = 'pressed'" onpointerout="className = ''"></span>""")
    tab.click("span")
    assert tab.title == "SPAN"


def test_a_release_that_an_ancestor_has_captured_is_sent_once(show):
    tab = show("""<div onpointerdown="setPointerCapture(event.pointerId)" onpointerup="document.title += 'up'">
        <span>Slide</span></div>""")
    tab.click("span")
    assert tab.title == "up"


def test_a_sliding_element_is_clicked_where_it_stops(show):
    tab = show("<button id=go onclick='window.at = this.getBoundingClientRect().x' style='position: fixed; left: 0'>Go")
    tab.eval("() => { go.animate({left: '400px'}, {duration: 400, fill: 'forwards'}) }")
    tab.click("#go")
    assert tab.eval("at") == 400


def test_buttons_counts_modifiers_positions_and_points(show):
    tab = show("""<body style='margin: 0'><div id=pad style='margin: 50px; height: 100px'></div><script>seen = [];
        for (const type of ['click', 'dblclick', 'contextmenu', 'auxclick'])
          pad.addEventListener(type, e => { e.preventDefault(); seen.push([type, e.shiftKey, e.offsetX]) })</script>""")
    tab.click("#pad", count=2, position=(5, 5))
    tab.click("#pad", modifiers=["Shift"], position=(7, 5))
    tab.click((60, 60), button="middle")
    tab.click((70, 60), button="right")
    assert tab.eval("seen")[:6] == [
        *[["click", False, 5]] * 2,
        ["dblclick", False, 5],
        ["click", True, 7],
        ["auxclick", False, 10],
        ["contextmenu", False, 20],
    ]


@pytest.mark.parametrize(
    "style", ["margin-top: 1500px", "rotate: 25deg; scale: .7; margin: 99px", "zoom: .6", "height: 3000px"]
)
@pytest.mark.parametrize("kind", ["page", "cross_site"])
def test_a_click_finds_its_way_through_nested_frames(show, site, style, kind):
    inner = site.page(
        "<div style='height: 900px'></div><button onclick='top.postMessage(1, `*`)' style='font-size: 5px'>Go</button>"
    )
    middle = getattr(site, kind)(f"<iframe src={inner} style='border: 9px solid; padding: 7px; {style}'></iframe>")
    tab = show(
        f"<script>onmessage = () => window.hit = 1</script><iframe src={middle} style='width: 700px; {style}'></iframe>"
    )
    tab.click(bl.by(name="Go"))
    assert tab.wait(js="window.hit")


def test_a_frame_covered_by_its_parent_is_covered(show, site):
    tab = show(f"<iframe src={site.cross_site('<button>Go</button>')}></iframe><div style='position: fixed; inset: 0'>")
    with pytest.raises(bl.NotActionableError, match="covered by"):
        tab.click(bl.by(name="Go"), timeout=0)


def test_a_frame_sandboxed_without_scripts_can_be_used(show):
    tab = show("<iframe sandbox srcdoc='<label><input type=checkbox>Agree</label><input aria-label=Name>'></iframe>")
    tab.check(bl.by(role="checkbox"))
    assert tab.type(bl.by(name="Name"), "Ash").value == "Ash"
    tab.expect(bl.by(role="checkbox"), state="checked")


SLIDER = """<body style='margin: 0'><div id=knob style='position: absolute; width: 20px; height: 20px'></div>
    <div id=goal style='position: absolute; left: 300px; top: 1500px; width: 20px; height: 20px'></div><script>
    knob.onpointerdown = () => { onpointermove = e => e.buttons && (window.last = [e.pageX, e.pageY]) }
    onpointerup = () => window.dropped = last</script>"""


def test_a_drag_that_the_page_follows_itself_ends_on_a_destination_out_of_view(show):
    tab = show(SLIDER)
    tab.drag("#knob", "#goal")
    assert tab.eval("dropped") == [310, 1510]


def test_the_mouse_can_be_driven_step_by_step(show):
    tab = show(SLIDER)
    tab.mouse_move("#knob")
    tab.mouse_down()
    tab.mouse_move((200, 40), steps=3)
    tab.mouse_up()
    assert tab.eval("dropped") == [200, 40]


def test_a_native_drop_that_is_not_accepted_is_an_error_and_the_next_drag_works(show):
    tab = show("/cases/html5-drag.html")
    with pytest.raises(bl.InputError, match="did not accept"):
        tab.drag("#card", (600, 400))
    tab.drag("#card", "#bay")
    assert tab.eval("result") == "crate-12"


def test_scrolling_by_the_wheel_to_an_end_and_to_an_element(show):
    tab = show(f"<div id=box style='height: 100px; overflow: auto'>{TALL}</div>{TALL}<p id=far>Far</p>{TALL}")
    tab.scroll("#box", dy=150)
    assert tab.eval("[box.scrollTop, scrollY]") == [150, 0]
    tab.scroll("#box", to="bottom")
    tab.scroll(dy=300)
    assert tab.eval("[box.scrollTop, scrollY]") == [1900, 300]
    tab.scroll("#far")
    assert 0 < tab.inspect("#far").box.y < 720
    tab.scroll(to="top")
    assert tab.eval("scrollY") == 0


def test_a_humanized_pointer_takes_a_curve_at_the_speed_set(lab, site):
    page = f"{LOG}<script>moves = []; onmousemove = e => moves.push([e.x, e.y])</script><button id=go style='margin: 500px 900px'>Go"
    counts = []
    try:
        for speed in (True, 3):
            lab.configure(humanize=speed)
            tab = lab.open(site.page(page))
            tab.click("#go")
            assert tab.eval("hits") == ["go"]
            moves = tab.eval("moves")
            end_x, end_y = moves[-1]
            assert max(abs(y - x * end_y / end_x) for x, y in moves) > 10
            counts.append(len(moves))
    finally:
        lab.configure(humanize=False)
    assert counts[0] > 2 * counts[1] > 10


POINTS = st.tuples(st.floats(0, 4000), st.floats(0, 4000))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(POINTS, POINTS, st.integers())
def test_a_human_path_ends_exactly_stays_near_and_eases(start, end, seed):
    path, distance = mouse_paths.human(start, end, 1, random.Random(seed)), math.dist(start, end)
    assert path[-1] == end
    assert all(math.dist(start, point) + math.dist(point, end) <= distance * 1.1 + 4 for point in path)
    steps = [math.dist(*pair) for pair in itertools.pairwise([start, *path])]
    assert distance < 50 or max(steps[0], steps[-1]) < steps[len(steps) // 2] / 4
