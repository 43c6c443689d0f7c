"""An article's sections, and its passages for a query."""

import pytest

import browserlab as bl

FILLER = "<p>" + "The shop sells tea of many kinds to people in many places. " * 12 + "</p>"
MANUAL = f"""<title>Manual</title><main><h1>Manual</h1>{FILLER}
<h2>Install <a href=#install>¶</a></h2>{FILLER}<h3>Examples</h3><pre># not a heading\npip install tea</pre>
<h2><a href=#returns>Returns</a></h2>{FILLER * 3}<p>Damaged parcels are refunded within nine days.</p>{FILLER * 2}
<h3>Examples</h3><p># of returns: few. See <a href=/zebra>the café</a>.</p>
<details><summary><h2>Prices</h2></summary><table><tr><th>Blend<th>Price</tr>
{"".join(f"<tr><td>Blend number {at}<td>{at}.50" for at in range(200))}</table></details>
<h2>世界</h2><p>{"当店では多くの種類のお茶を販売しています。" * 90}破損した商品は九日以内に返金します。</p>
<h2>ไทย</h2><p>สินค้าที่เสียหายจะได้รับการคืนเงินภายในเก้าวัน</p><h2>हिन्दी</h2><p>टूटे सामान का पैसा वापस मिलेगा।</p></main>"""


@pytest.fixture
def article(show):
    return show(MANUAL).read()


def test_a_section_is_chosen_by_its_heading_and_has_its_subsections(article):
    install = article.section("install")
    assert "# not a heading\npip install tea" in install
    assert "Returns" not in install
    assert article.section("Returns > examples").startswith("### Examples\n\n\\# of returns")
    assert article.section("price").count("Blend number") == 200
    with pytest.raises(bl.AmbiguousTargetError, match=r"s3 \(Install > Examples\), s5 \(Returns > Examples\)"):
        article.section("Examples")
    with pytest.raises(bl.NotFoundError, match=r"s4 \(Manual > Returns\)"):
        article.section("Retruns")


@pytest.mark.slow
def test_the_best_passage_is_short_and_comes_first_in_any_script(article):
    for query, words in {
        "when is a damaged parcel refund paid?": "within nine days",
        "CAFE": "the café",
        "blend 137": "| Blend | Price |",
        "商品の返金": "九日以内",
        "คืนเงิน": "เก้าวัน",
        "पैसा वापस": "मिलेगा",
    }.items():
        best = article.search(query)[0]
        assert words in best.markdown
        assert len(best.markdown) < 1300
    assert "137.50" in article.search("blend 137")[0].markdown
    best = article.search("refund", limit=1)[0]
    assert (best.headings, "nine days" in article.section(best.section)) == ("Manual > Returns", True)
    assert article.search("zebra") == []
    with pytest.raises(bl.InvalidArgumentError, match="no words"):
        article.search("?!")
