"""An element's markup and styles, and the sources behind them: what answers "why is this misplaced?"."""

import re

import pytest

CSS = {"Content-Type": "text/css"}
SHEET = """.card { display: flex; transform: scale(1) }
#pay {
  position: fixed;
  margin: 0 0 0 40px;
}
.button { margin-left: 8px }"""


def style_of(element, name, of="self"):
    return element.styles.set_index(["of", "property"]).loc[of, name]


def test_a_style_names_the_rule_and_the_line_that_set_it(show, site):
    sheet = site.add(SHEET, headers=CSS)
    tab = show(f"<link rel=stylesheet href={sheet}><div class=card><p><a id=pay class=button>Pay <b>now</b></a></div>")
    assert tab.inspect("#pay").styles is None
    element = tab.inspect("#pay", details=True)
    assert element.attributes == {"id": "pay", "class": "button"}
    assert element.html == '<a id="pay" class="button">Pay <b>now</b></a>'
    margin = style_of(element, "margin-left")[["value", "declaration", "rule", "source", "line"]]
    assert margin.tolist() == ["40px", "margin: 0 0 0 40px", "#pay", sheet, 4]
    assert style_of(element, "transform", of="containing block")["rule"] == ".card"
    assert "margin: 0 0 0 40px" in element._repr_html_()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("css", "inline", "rule"),
    [
        (".a { margin-left: 7px !important } #x { margin-left: 1px }", "margin-left: 2px", ".a"),
        ("#x { margin-left: 1px !important }", "margin-left: 7px !important", "style attribute"),
        ("@layer low { #x { margin-left: 1px } } .a { margin-left: 7px }", "", ".a"),
        ("@layer low { .a { margin-left: 7px !important } } #x { margin: 1px !important }", "", "@layer low { .a"),
        (".a { margin-left: 1px } #x { margin-inline: 7px 0 }", "", "#x"),
        (".a { direction: rtl; margin-inline-end: 7px } #x { margin-inline-start: 1px }", "", ".a"),
        (".a { margin-left: 7px } #x { margin-left: wide; /* margin-left: 1px; */ }", "", ".a"),
        (".a { margin-left: 1px } #x { --gap: 7px; margin: var(--gap) }", "", "#x"),
        (
            "@media (width > 1px) { .a { margin: 7px } } @media print { #x { margin: 0 } }",
            "",
            "@media (width > 1px) { .a",
        ),
        ("@keyframes k { from, to { margin-left: 7px } } #x { margin: 0; animation: k 99s }", "", "animation"),
    ],
)
def test_the_rule_that_is_named_is_the_one_that_wins(show, css, inline, rule):
    element = show(f"<style>{css}</style><div id=x class=a style='{inline}'>Tea</div>").inspect("#x", details=True)
    assert style_of(element, "margin-left")[["value", "rule"]].tolist() == ["7px", rule]


@pytest.mark.slow
def test_styles_are_read_in_frames_of_other_sites_and_through_inheritance(show, site):
    framed = site.cross_site("<style>body { text-align: right }</style><button>Pay</button><h1>Shop</h1>")
    tab = show(f"<iframe src={framed}></iframe>")
    [heading] = [each for each in tab.snapshot().elements if each.role == "heading"]
    element = tab.inspect(heading, details=True)
    assert style_of(element, "text-align")["rule"] == "inherited from body"
    assert style_of(element, "margin-top")["source"] == "browser default"


def test_markup_and_attributes_hold_no_secrets(show):
    tab = show("""<form action="/pay?token=s3cr3t-1" data-api-key=s3cr3t-2 data-state='{"password": "s3cr3t-3"}'>
    <input type=password value=s3cr3t-4><input type=hidden name=csrf_token value=s3cr3t-5><input name=city value=Lima>
    <label>API key <textarea>s3cr3t-6</textarea></label><script>start("s3cr3t-7")</script></form>""")
    element = tab.inspect("form", details=True)
    assert re.findall(r"s3cr3t-\d", f"{element.html} {element.attributes}") == []
    assert 'value="Lima"' in element.html


@pytest.mark.slow
def test_an_agent_learns_why_an_element_is_misplaced_and_reads_the_sources(lab, site):
    sheet = site.add(SHEET, headers=CSS)
    source = f'const apiKey = "s3cr3t-value";\n{"// Padding." * 500}\nconst last = 1;'
    script = site.add(source, headers={"Content-Type": "text/javascript"})
    lab.open(site.page(f"<link rel=stylesheet href={sheet}><script src={script}></script><a id=pay>Pay</a>"))
    tools = lab.tools()
    text = tools.call("browser_inspect", {"target": "#pay"})["text"]
    assert f"margin-left: 40px <- margin: 0 0 0 40px in #pay ({sheet}:4)" in text
    assert '<a id="pay">Pay</a>' in text

    listed = tools.call("browser_network")["text"]
    sheet_id = re.search(rf"(r\d+),GET,200,stylesheet,{len(SHEET)},\d+\.\d+,", listed)[1]
    assert SHEET in tools.call("browser_network", {"id": sheet_id})["text"]
    body = tools.call("browser_network", {"id": re.search(r"(r\d+),GET,200,script", listed)[1]})["text"]
    assert "const last = 1;" in body
    assert "s3cr3t" not in body
