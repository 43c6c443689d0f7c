"""Finding words in any order, and telling equal names apart."""

import pytest

PAGE = """<h1>Shop</h1><h2>Staff</h2><table>
<tr><td><a href=/ann>Ann Müller</a><td>Order 21<td><button id=ann>Delete</button>
<tr><td><a href=/bob>Bob</a><td>Order 2<td><button id=bob>Delete</button></table>
<h2>Teas</h2><div><div><p>Sale</p><h3>Sencha</h3></div><div><p>Sale</p><h3>Assam</h3></div></div>
<form aria-label=Billing><button id=billing>Save</button></form><h2>Notes</h2>
<p>The address for delivery</p><p>Delivery address</p><p>配送先の住所を変更</p>
<iframe srcdoc="<ul><li>Kettle <button>Add</button><li>Pot <button>Add</button></ul>"></iframe>"""


def test_words_match_in_any_order_and_the_phrase_comes_first(show):
    tab = show(PAGE)
    assert [each.name for each in tab.find("delivery address")] == ["Delivery address", "The address for delivery"]
    assert [each.name for each in tab.find("muller, ann")] == ["Ann Müller"]
    assert [each.name for each in tab.find("変更 住所")] == ["配送先の住所を変更"]
    assert tab.find("address very") == tab.find("delete carl") == []


@pytest.mark.slow
def test_the_context_tells_equal_names_apart_and_can_be_searched(show):
    tab = show(PAGE)
    assert [each.context for each in tab.find("delete")] == ["Staff > Ann Müller | Order 21", "Staff > Bob | Order 2"]
    assert [each.context for each in tab.find("sale")] == ["Teas > Sencha", "Teas > Assam"]
    assert tab.find("assam")[0].context == "Teas"
    for query, target in {"ann delete": "#ann", "delete 2": "#bob", "save billing": "#billing"}.items():
        assert tab.find(query)[0].ref == tab.inspect(target).ref
    assert [each.context for each in tab.find("add pot", kind="elements")] == ["Pot Add"]
