import pytest

import browserlab as bl
from browserlab import demo

template = bl.Workflow.template


@pytest.fixture
def signed(lab, shop):
    lab.secrets.add("shop", origin=shop.url, username="clerk", password=shop.password, persist=False)
    return {"site": shop.url, "login": "shop"}


def test_there_are_six(lab):
    assert len(lab.workflows.templates()) == 6
    with pytest.raises(bl.NotFoundError, match="fill-form"):
        template("fill")


@pytest.mark.slow
def test_a_form_is_filled_for_each_row(run, shop, signed):
    before = len(shop.orders)
    rows = [{"product": "Kettle", "quantity": 2, "town": "São Paulo"}, {"product": "Mug", "town": "A&B"}]
    result = run(template("fill-form"), signed, rows=rows)
    placed = [(each.product.name, each.quantity, each.town) for each in shop.orders[before:]]
    assert placed == [("Kettle", 2, "São Paulo"), ("Mug", 1, "A&B")]
    assert result.to_frame()["total"].tolist() == ["€39.80", "€7.90"]


def test_data_is_collected_from_every_page(run, shop):
    products = run(template("collect-data"), {"site": shop.url})["products"]
    assert (len(products), products["price"][0], products["url"][0]) == (24, 19.9, f"{shop.url}/product/00417")
    assert len(run(template("collect-data"), {"site": shop.url, "query": "mug"})["products"]) == 4


@pytest.mark.slow
def test_records_are_carried_once(run, shop, signed):
    with demo.Shop() as source:
        for _ in range(2):
            run(template("carry-records"), {"source": source.url, "destination": shop.url, "login": "shop"})
    assert (len(shop.news), shop.news[-1]) == (4, ("Kettle", "Now €19.90"))


@pytest.mark.slow
def test_every_item_of_a_list_is_acted_on(lab, run, shop, signed):
    shop.news = [("Same", ""), ("Same", ""), ("Other", "")]
    run(template("act-on-list"), signed, "denied")
    assert len(shop.news) == 3
    lab.configure(approve=lambda request: True)
    run(template("act-on-list"), signed)
    assert shop.news == []


def test_it_is_repeated_for_several_accounts(lab, run, shop):
    for name in ("north", "south"):
        lab.secrets.add(name, origin=shop.url, username=f"{name}-desk", password=shop.password, persist=False)
    result = run(template("several-accounts"), {"site": shop.url}, rows=[{"login": "north"}, {"login": "south"}])
    assert result["user"] == ["north-desk", "south-desk"]


def test_a_check_fails_when_the_figure_is_low(run, shop):
    stock = int(run(template("scheduled-check"), {"site": shop.url})["stock"])
    failed = run(template("scheduled-check"), {"site": shop.url, "least": stock}, "failed")
    assert f"stock is above \"{stock}\": it is '{stock}'" in failed.error
