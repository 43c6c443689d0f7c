import json

import pytest

import browserlab as bl

PROSE = (
    "Leaves that are picked in spring give a lighter cup than those of summer, and they keep for about a year in a tin."
)
LINKED = {
    "@graph": [
        {"@type": "Article", "datePublished": "2026-02-14T09:00:00Z", "author": {"@id": "#desk"}},
        {"@id": "#desk", "name": "Tea desk"},
    ]
}
ARTICLE = f"""<html lang=en><title>On brewing | Steep</title><meta property=og:type content=article>
<script type=application/ld+json>{json.dumps(LINKED)}</script><script type=application/ld+json>{{broken</script>
<style>.gone {{display:none}}</style><nav><a href=/>Home</a> <a href=/shop>Shop menu</a></nav>
<h1>On brewing</h1><article><p>First. {PROSE} See <a href=/pots>our <b>pots</b></a>.<p class=gone>Hidden words. {PROSE}
<h2>Steps</h2><ol><li>Warm<li>Pour<ul><li>slowly</ul></ol><p>Second. {PROSE} Write &lt;b&gt; or <code>a*b</code>.
<figure><img src=/cup.png alt=Cup width=50 height=50><figcaption>A cup</figcaption></figure><img src='data:image/png;base64,{"A" * 900}' alt=Chart width=50 height=50>
<div class=share-bar><a href=/x>Share this</a></div><p>Third. {PROSE}
<h2>Figures</h2><table><tr><th>Tea<th>Note<th>°C<tr><td>Green<td><td>75</table><pre><code class=language-python>if hot:
    <span>pour</span>()</code></pre></article><aside><h2>Also read</h2><a href=/y>Another piece</a></aside><footer>Imprint</footer>"""


def test_an_article_keeps_its_structure_and_loses_the_rest(show, site):
    article = show(ARTICLE).read()
    assert article.markdown.split("\n\n") == [
        "# On brewing",
        f"First. {PROSE} See [our **pots**]({site.url}/pots).",
        "## Steps",
        "1. Warm\n2. Pour\n   - slowly",
        f"Second. {PROSE} Write \\<b> or `a*b`.",
        f"![Cup]({site.url}/cup.png)",
        "*A cup*",
        "Chart",
        f"Third. {PROSE}",
        "## Figures",
        "| Tea | Note | °C |\n| --- | --- | --- |\n| Green |  | 75 |",
        "```python\nif hot:\n    pour()\n```",
    ]
    assert (article.title, article.author, article.date, article.dropped_images) == (
        "On brewing",
        "Tea desk",
        "2026-02-14",
        1,
    )
    assert (article.meta["open_graph"], article.meta["json_ld"]) == ({"type": "article"}, [LINKED])
    assert (article.links, article.outline) == (
        [("our pots", f"{site.url}/pots")],
        [(1, "On brewing"), (2, "Steps"), (2, "Figures")],
    )
    assert article.text.startswith(f"First. {PROSE} See our pots.\nSteps\nWarm\n")
    assert "<b" not in article._repr_html_()


def test_a_target_or_the_whole_page_leaves_nothing_out(show, site):
    tab = show(f"{ARTICLE}<iframe src={site.cross_site('<p>Framed words')}></iframe><input type=password value=sesame>")
    assert tab.read("aside").markdown == f"## Also read\n\n[Another piece]({site.url}/y)"
    for whole in (tab.read(whole=True).markdown, tab.text()):
        assert [part in whole for part in ("Shop menu", "Imprint", "Framed words", "Hidden", "sesame")] == [
            True,
            True,
            True,
            False,
            False,
        ]
    assert tab.text("ol") == "Warm\nPour\nslowly"


def test_a_line_break_in_the_source_is_a_space_unless_the_page_shows_it(show):
    tab = show("<p>It costs 5\n    - or less.</p><p style='white-space:pre-line'>One\nTwo</p>")
    assert tab.read("body").markdown.splitlines() == ["It costs 5 - or less.", "", "One  ", "Two"]


def test_the_composed_page_is_read(show):
    text = "Hive notes", "Bees dance to share directions.", "The angle of the dance follows the sun."
    assert show("/cases/read-shadow-article.html").read().markdown == "# " + "\n\n".join(text)


def test_a_manual_of_short_sections_is_kept_whole(show):
    sections = "".join(
        f"<section><h2>Step {n}</h2><p>{PROSE if n == 1 else f'Run {n}.'}</p><pre>make {n}</pre></section>"
        for n in range(4)
    )
    markdown = show(f"<nav><a href=/>Menu</a></nav><main><h1>Manual</h1>{sections}</main>").read().markdown
    assert all(f"## Step {n}" in markdown and f"make {n}" in markdown for n in range(4))
    assert ("Run 0." in markdown, "Run 3." in markdown, "Menu" in markdown) == (True, True, False)


@pytest.mark.parametrize(
    "html", ["", "<div>" * 400 + "Deep", "<p>\x0b\x1b<script>document.write('\\ud83d')</script>Deep"]
)
def test_an_odd_page_is_no_error(show, html):
    assert ("Deep" in show(html).read().text) == bool(html)


def test_a_manual_keeps_its_callouts_formulas_code_and_ticks(show):
    article = show(
        "<aside><time datetime=2020-01-01>Old</time> <span class=author>Other desk</span></aside><article><h1>Install<a href=#top>¶</a></h1>"
        f"<p>By <span class=author>Tea desk</span> <time datetime=2025-03-04>in March</time><p>{PROSE}<aside aria-label=Caution><p>Keep the folder.</aside>"
        "<table><tr><td class=linenos><pre>1\n2</pre><td><pre>if a:\n    b()</pre></table><ul><li><input type=checkbox checked> done<li><input type=checkbox> to do</ul>"
        f"<p>Use <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> spoon. {PROSE}</article>"
    ).read()
    assert (article.title, article.author, article.date) == ("Install", "Tea desk", "2025-03-04")
    for part in ("Keep the folder.", "```\nif a:\n    b()\n```", "[x] done", "[ ] to do", "Use 1/2 spoon."):
        assert part in article.markdown


def test_a_wall_is_warned_of(show):
    with pytest.warns(bl.BrowserlabWarning, match="blocked"):
        show("<h1>Verify you are human</h1>").read()


def test_the_text_of_a_field_is_what_it_shows(show):
    tab = show("<textarea>one\ntwo</textarea><input value=a><input type=password value=b><input type=hidden value=c>")
    targets = ["textarea", "input:not([type])", "[type=password]", "[type=hidden]"]
    assert [tab.text(each) for each in targets] == ["one\ntwo", "a", "", ""]
