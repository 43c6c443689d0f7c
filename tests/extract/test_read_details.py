"""What `read()` keeps of an article besides its plain prose."""

import json

import lxml.html
import pytest
from markdown_it import MarkdownIt

from tests.site import PAGES

OPENING = (
    "<p>The society kept a record of every bed for six seasons, and this year it sat down to read it to the end."
    "<p>Most of what the ledgers say is no surprise to anyone who has dug there, though a few numbers were.</p>"
)
CLOSING = (
    "<p>The lower beds hold water well into May, so anything sown there early tends to rot where it stands."
    "<p>Next season the society will move the early crops uphill, keep the same records, and report again.</p>"
)
PROSE = "Cream the butter with the sugar until it is pale, then fold in the oats and the grated beetroot."
PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
TUCKED = "style='position:absolute;clip:rect(1px,1px,1px,1px)'"
SQUARE = "<msup><mi>w</mi><mn>2</mn></msup>"


@pytest.fixture
def read(show):
    def read(middle="", *, end="", after=""):
        article = f"<article><h1>Ledgers</h1>{OPENING}{middle}{CLOSING}{end}</article>"
        return show(f"<title>Ledgers</title><nav><a href=/>Home</a></nav><main>{article}{after}</main>").read()

    return read


def middle_of(article):
    return article.markdown.partition("numbers were.")[2].partition("The lower beds")[0].strip()


@pytest.mark.parametrize(
    ("page", "wanted"),
    [
        ("formula-drawn-as-svg", "the rule y=37w^2 for every"),
        ("section-class-looks-like-furniture", "## For the dough\n\nCream the butter"),
        ("struck-by-style-in-article", "on ~~Saturday~~ Sunday morning"),
        ("countdown-list", "given\n2. Runner beans, which cropped until the first hard frost\n1. Potatoes"),
        ("lazy-picture-placeholder", "/beds.jpg)"),
        ("power-in-plain-text", "hold 10^6^ spores"),
    ],
)
def test_articles_that_other_tools_misread(show, page, wanted):
    assert wanted in show(f"/cases/{page}.html").read().markdown


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        ("<math><mn>2</mn><mfrac><mn>1</mn><mrow><mn>2</mn><mi>a</mi></mrow></mfrac></math>", "2 1/(2a)"),
        (f"<math>{SQUARE}<mn>3</mn><mo>+</mo><mroot><mi>x</mi><mn>3</mn></mroot></math>", "w^2 3+x^(1/3)"),
        ("<math><mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts></math>", "^14 C"),
        (r"<math alttext='a^* \\ b'><mi>a</mi></math>", r"$a^* \\ b$"),
        (f"<span><span {TUCKED}><math>{SQUARE}</math></span><span aria-hidden=true>w2</span></span>", "w^2"),
        (
            r"<span><span hidden><math alttext='{\displaystyle w^{2}}'></math></span><img src=/w.svg alt=w></span>",
            "$w^{2}$",
        ),
        ("<span id=f-Frame>w2</span><script type=math/tex id=f>w^2</script>", "$w^2$"),
        (r"<img src=/f.png alt='\frac{a}{b}'>", r"$\frac{a}{b}$"),
        ("<img src=/f.png class=latex alt=n>", "$n$"),
        ("<svg width=9 height=9><title>a = 2b</title></svg>", "$a = 2b$"),
        ("<span role=math aria-label='half of x'><i></i></span>", "half of x"),
    ],
)
def test_a_formula_is_kept_once_in_a_line_or_by_itself(read, html, wanted):
    article = read(f"<p>So {html} holds.</p><div>{html}</div>")
    assert middle_of(article) == f"So {wanted} holds.\n\n{wanted}"
    assert f"So {wanted} holds.\n{wanted}\n" in article.text


def test_a_formula_cannot_bring_a_tag_or_a_link_into_the_markdown(read):
    assert middle_of(read("<p><math alttext='<img> [a](b)'></math>")) == "$< img> [a] (b)$"


TYPESET = json.loads((PAGES / "formulas/typeset.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("typesetter", TYPESET)
def test_what_real_typesetters_draw_is_read(read, typesetter):
    assert middle_of(read(TYPESET[typesetter]["html"])).split("\n\n") == TYPESET[typesetter]["wanted"]


@pytest.mark.parametrize(
    ("html", "markdown", "text"),
    [
        ("10<sup>-6</sup> and 2<sup>n+1</sup>", "10^-6^ and 2^n+1^", "10⁻⁶ and 2^(n+1)"),
        ("10<span style=vertical-align:super>6</span>", "10^6^", "10⁶"),
        ("10<small style=position:relative;top:-.5em>6</small>", "10^6^", "10⁶"),
        ("101<sub>2</sub> and x<span style=vertical-align:sub>i</span>", "101₂ and x_i", "101₂ and x_i"),
        ("the 1<sup>st</sup>", "the 1^st^", "the 1st"),
        ("<code>2<sup>8</sup></code>", "`2⁸`", "2⁸"),
        ("<del>249</del>199", "~~249~~199", "~~249~~199"),
        ("<s><del>249</del></s> 199", "~~249~~ 199", "~~249~~ 199"),
        ("<del style=text-decoration:none>249</del> 199", "~~249~~ 199", "~~249~~ 199"),
    ],
)
def test_raised_lowered_and_struck_text_stays_apart(read, html, markdown, text):
    article = read(f"<p>It is {html} now.</p>")
    assert middle_of(article) == f"It is {markdown} now."
    assert f"It is {text} now." in article.text


def test_each_block_of_a_struck_passage_is_struck(read):
    article = read("<div style=text-decoration:line-through><p>Come early.<ul><li>Bring a spade</ul></div>")
    assert middle_of(article) == "~~Come early.~~\n\n- ~~Bring a spade~~"


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        ("<ol start=9><li>A<li hidden>X<li>B</ol>", "9. A\n10. B"),
        ("<ol reversed start=5><li>A<li>B</ol>", "5. A\n4. B"),
        ("<ol><li>A<li value=7>B<li>C</ol>", "1. A\n7. B\n8. C"),
        ("<ol type=a start=26><li>A<li>B</ol>", "z. A\naa. B"),
        ("<ol style=list-style:upper-roman start=4><li>A<li>B</ol>", "IV. A\nV. B"),
        ("<ul style=list-style:decimal><li>A<li>B</ul>", "1. A\n2. B"),
        ("<ol reversed><li>A<ol type=i><li>C</ol><li>B</ol>", "2. A\n   i. C\n1. B"),
        ("<ol reversed><li><p>A<p>C<li><p><b>B</b></ol>", "2. A\n\n   C\n\n1. **B**"),
    ],
)
def test_a_list_has_the_numbers_that_it_shows(read, html, wanted):
    assert middle_of(read(html)) == wanted


def test_plain_text_has_the_numbers_that_the_order_does_not_tell(read):
    assert "\n2. A\n1. B\nC\nD\n" in read("<ol reversed><li>A<li>B</ol><ol><li>C<li>D</ol>").text


@pytest.mark.parametrize(
    "html",
    [
        "<img alt=Beds src=/blurred.jpg data-src=/beds.jpg>",
        "<img alt=Beds data-original=/beds.jpg style=display:block>",
        f"<img alt=Beds src={PIXEL} width=1 data-srcset='/small.jpg 300w,/beds.jpg 900w'>",
        f"<img alt=Beds src='{PIXEL}' data-gallery-picture=/beds.jpg>",
        "<picture><source data-srcset=/beds.jpg><img alt=Beds src=/spacer.gif></picture>",
        f"<img alt=Beds src='{PIXEL}'><noscript><img src='/beds.jpg'></noscript>",
        "<img alt=Beds loading=lazy srcset='/beds.jpg 2x' style=margin-top:9000px width=50 height=50>",
        "<img alt=Beds src=/beds.jpg data-hover-src=/other.jpg data-lazy=true>",
    ],
)
def test_a_lazy_picture_has_its_real_address(read, site, html):
    assert middle_of(read(f"<figure>{html}</figure>")) == f"![Beds]({site.url}/beds.jpg)"


@pytest.mark.parametrize("name", ["class=related-work", "class=social-history", "id=comments-on-method", "class=menu"])
def test_a_section_with_an_unlucky_name_is_kept(read, name):
    section = f"<div {name}><h2>Dough</h2><p>{PROSE}</div>"
    for article in (read(section), read(end=section)):
        assert f"## Dough\n\n{PROSE}" in article.markdown


def test_paragraphs_tables_and_cells_with_unlucky_names_are_kept(read):
    table = "<table class=share-prices><tr><th>Book<th class=author>By<tr><td>Soil<td class=author>Ann</table>"
    assert middle_of(read(table)) == "| Book | By |\n| --- | --- |\n| Soil | Ann |"
    assert middle_of(read(f"<p class=credit-risk>{PROSE}</p>")) == PROSE
    assert middle_of(read(f"<section class=social><h2>Dough</h2><p>{PROSE}</section>")) == f"## Dough\n\n{PROSE}"


@pytest.mark.parametrize(
    "html",
    [
        f"<div class=newsletter-box><h3>Letters</h3><p>{PROSE}</div>",
        f"<div class=garden-newsletter><h3>Letters</h3><p>{PROSE}</p><button>Join</button></div>",
        f"<div class=author-bio><h3>About Ann</h3><p>{PROSE}</div>",
        f"<div class=related-reading><h3>More</h3><p><a href=/more>{PROSE}</a></div>",
    ],
)
def test_furniture_among_the_text_is_still_cut(read, html):
    assert "Cream the butter" not in read(html, end=html).markdown


def test_a_reader_s_comment_gives_no_author_or_date(show):
    article = show("/cases/author-from-comment.html").read()
    assert (article.author, article.date) == (None, None)


@pytest.mark.parametrize(
    "comment",
    [
        "<ol class=commentList><li>{}</ol>",
        "<div id=replies>{}</div>",
        "<article>{}</article>",
        "<section><h2>3 Responses</h2><div>{}</div></section>",
        "<div itemprop=comment><meta itemprop=author content=Plot>{}</div>",
        '<script type=application/ld+json>{{"@type": "Comment", "author": "Plot"}}</script>',
    ],
)
def test_the_author_is_never_that_of_a_comment(read, comment):
    comment = comment.format("<span class=author>Plot</span> <time datetime=2031-06-02>June</time><p>Good.")
    for article in (read(end=comment), read(after=comment)):
        assert (article.author, article.date) == (None, None)
    assert read("<p>By <a rel=author href=/ann>Ann</a></p>", after=comment).author == "Ann"


def test_an_article_that_is_open_for_comments_keeps_its_author(show):
    page = f"<div class=comments-open><h1>Ledgers</h1><p class=byline>By Ann{OPENING}</div>"
    assert show(page).read().author == "Ann"


FOLDED = {
    "details": "<details><summary>Seeds</summary>{}</details>",
    "tabs": "<div role=tablist><button role=tab aria-controls=a>Soil</button><button role=tab aria-controls=b>Seeds"
    "</button></div><div role=tabpanel id=a>Loam.</div><div role=tabpanel id=b class=hidden hidden>{}</div>",
    "veiled tab": "<a role=tab id=t>Seeds</a><div role=tabpanel aria-labelledby=t style=visibility:hidden>{}</div>",
    "tabs without roles": "<div><div class=tab-pane>Loam.</div><div class=tab-pane hidden><h3>Seeds</h3>{}</div></div>",
    "accordion": "<h3><button aria-expanded=false aria-controls=a>Seeds</button></h3>"
    "<div id=a style=height:0;overflow:hidden>{}</div>",
}


@pytest.mark.parametrize("kind", FOLDED)
def test_what_is_folded_away_in_the_main_content_is_read(read, kind):
    html = FOLDED[kind].format(f"<p>Sow thinly.<p hidden>Draft<p {TUCKED}>Hint<pre style=overflow:auto>sow()</pre>")
    for article in (read(html), read(end=html), read(after=html)):
        assert "Seeds\nSow thinly.\nsow()" in article.text


def test_what_is_folded_away_beside_the_main_content_is_not(read):
    beside = "<aside>{0}</aside><nav>{0}</nav><div class=comments>{0}</div>".format(FOLDED["details"].format(PROSE))
    assert "Cream the butter" not in read(after=beside).markdown


@pytest.mark.parametrize(
    "html",
    [
        "a &lt;b>bold&lt;/b> &lt;!-- note -->",
        r"a \&lt;b> and \\&lt;i>",
        "a &lt;<span>script</span>>",
        r"a [link](/x), ![picture](/y) and [x\](/z)",
        "Amid a sentence that is long enough to be prose stands <a href=/x>a](/elsewhere) &lt;b></a>, a link.",
    ],
)
def test_text_that_looks_like_markup_is_rendered_as_that_text(read, html):
    shown = lxml.html.fragment_fromstring(html, create_parent="p")
    rendered = lxml.html.fromstring(MarkdownIt().render(middle_of(read(f"<p>{html}</p>"))))
    assert rendered.text_content() == shown.text_content()
    assert [each.tag for each in rendered] == [each.tag for each in shown.iter("a")]


def test_a_page_cannot_make_a_tag_from_noncharacters(read):
    noncharacters = map(chr, range(0xFDD0, 0xFDF0))
    assert middle_of(read("<p>" + "".join(f"{each}b>" for each in noncharacters))) == "b>" * 32
