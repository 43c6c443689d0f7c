"""`agent.run(task, schema=Model)`."""

import datetime as dt
import json

import pydantic
import pytest

import browserlab as bl


class Maker(pydantic.BaseModel):
    name: str


class Tea(pydantic.BaseModel, strict=True):
    name: str = pydantic.Field(description="As on the tin")
    price: float = pydantic.Field(gt=0)
    picked: dt.date | None = None
    makers: list[Maker] = []


def result(*rows):
    return "final_result", {"rows": rows}


def test_rows_that_do_not_fit_are_sent_back_until_they_do(lab, scripted):
    good = {"name": "Green", "price": 4.5, "picked": "2026-03-04", "makers": [{"name": "Ann"}]}
    script = scripted(result(good | {"price": -1}, "tea"), result(good), result(), *[result({})] * 4)
    agent = lab.agent("script", base_url=script.url)
    expected = Tea(name="Green", price=4.5, picked=dt.date(2026, 3, 4), makers=[Maker(name="Ann")])
    assert agent.run("List them", schema=Tea) == [expected]
    assert "As on the tin" in json.dumps(script.requests[0]["tools"])
    assert "rows.0.price: Input should be greater than 0; rows.1" in script.requests[1]["messages"][-1]["content"]
    assert agent.run("List none", schema=Tea) == []
    with pytest.raises(bl.AgentError, match=r"rows\.0\.name: Field required"):
        agent.run("List them badly", schema=Tea)


@pytest.mark.slow
def test_a_table_that_was_read_is_validated_without_being_copied(lab, site, scripted):
    class Row(pydantic.BaseModel):
        name: str = pydantic.Field(alias="Tea")
        stock: int | None = pydantic.Field(alias="Stock")
        picked: dt.date | None = pydantic.Field(alias="Picked")

    rows = "<tr><td>Green<td>4<td>2026-03-04<tr><td>Black<td><td>"
    lab.open(site.page(f"<table><tr><th>Tea<th>Stock<th>Picked{rows}</table>"))
    named = [("final_result", {"table": name}) for name in ("table9", "table1", "table1")]
    script = scripted(("browser_table", {}), *named, result({"name": "Green", "price": 1}))
    agent = lab.agent("script", base_url=script.url)
    found = [tuple(dict(each).values()) for each in agent.run("List them", schema=Row)]
    assert found == [("Green", 4, dt.date(2026, 3, 4)), ("Black", None, None)]
    assert agent.run("With prices", schema=Tea) == [Tea(name="Green", price=1)]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The result has")
def test_a_secret_in_a_row_is_masked(lab, site, scripted):
    lab.secrets.add("shop", origin=site.url, username="bea", password="hunter-two-three", persist=False)
    script = scripted(result({"name": "hunter-two-three"}))
    [maker] = lab.agent("script", base_url=script.url).run("Who?", schema=Maker)
    assert "hunter" not in maker.name


@pytest.mark.slow
def test_a_wrong_schema_is_refused_before_the_model_is_asked(lab, scripted):
    class Opaque(pydantic.BaseModel, arbitrary_types_allowed=True):
        lab: bl.Lab

    script = scripted()
    agent = lab.agent("script", base_url=script.url)
    for options, words in [
        ({"schema": list[Tea]}, "class of one row"),
        ({"schema": {"name": "str"}}, "class of one row"),
        ({"schema": Opaque}, "no JSON schema"),
        ({"schema": Tea, "columns": ["name"]}, "only one"),
    ]:
        with pytest.raises(bl.InvalidArgumentError, match=words):
            agent.run("List them", **options)
    assert script.requests == []
