"""Elements nested thousands deep, which only a script can build: the HTML parser stops at 512 levels."""

import pytest

import browserlab as bl

NEST = """([depth, tag, shadows]) => {
  let inner = document.querySelector("#top");
  while (depth--) {
    inner = inner.appendChild(document.createElement(tag));
    if (shadows) inner = inner.attachShadow({mode: "open"});
  }
  inner.innerHTML = "<p>Deep down</p><button onclick='window.pressed = true'>Go</button>";
}"""


@pytest.mark.parametrize(
    ("top", "tag", "shadows"), [("div", "div", False), ("div", "div", True), ("h2", "span", False)]
)
def test_a_page_2000_levels_deep_is_seen_read_and_clicked(show, top, tag, shadows):
    tab = show(f"<p>Before</p><{top} id=top></{top}><p>After</p>")
    tab.eval(NEST, [2000, tag, shadows])
    snapshot = tab.snapshot().text
    places = [snapshot.index(words) for words in ("Before", "Deep down", 'button "Go"', "After")]
    assert places == sorted(places)
    assert tab.text() == "Before\nDeep down\nGo\nAfter"
    assert "Deep down" in tab.read().text
    assert len(tab.find(bl.by(text="Deep down"))) == 1
    tab.click("#top button")
    assert tab.eval("window.pressed")


def test_a_hidden_part_8000_levels_deep_does_not_stop_a_selector(show):
    tab = show("<div><template shadowrootmode=open><a href=#done>Leave</a></template></div><div id=top hidden></div>")
    tab.eval(NEST, [8000, "div", False])
    tab.click("div a")
    assert tab.url.endswith("#done")
