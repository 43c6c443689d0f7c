"""Each kind of source as a workflow's step: run, recorded, and exported as code."""

import json

import pytest

import browserlab as bl
from tests.extract.test_data import ORDERS, cards, script_paged
from tests.workflows.steps import flow, go, read

pytestmark = pytest.mark.slow


@pytest.fixture
def orders(site):
    site.add("a,b\n1,2\n", "/all.csv")
    return site.page(script_paged(site, f"<script type=application/json id=first>{json.dumps(ORDERS[:4])}</script>"))


@pytest.mark.parametrize(
    ("step", "rows"),
    [
        ({"what": "table", "next": True}, ORDERS),
        ({"what": "responses", "url": "/api/orders", "key": "results", "next": True}, ORDERS),
        ({"what": "embedded", "target": "#first", "limit": 3}, ORDERS[:3]),
        ({"what": "file", "url": "/all.csv"}, [{"a": 1, "b": 2}]),
    ],
    ids=["table", "responses", "embedded", "file"],
)
def test_a_source_gives_the_same_rows_when_run_and_when_exported(lab, orders, step, rows):
    workflow = flow(go(orders), read("rows", **step))
    assert workflow.to_dict()["format"] == 2
    assert lab.run(workflow, progress=False).outputs["rows"].to_dict("records") == rows
    (line,) = [each for each in "\n".join(workflow.to_cells()).splitlines() if each.startswith("rows = ")]
    assert eval(line.removeprefix("rows = "), {"tab": lab.open(orders), "bl": bl}).to_dict("records") == rows


def test_a_list_without_a_target_is_the_main_one(lab, site):
    workflow = flow(go(site.page(cards(["Sencha", "Assam", "Keemun"]))), read("teas", what="list"))
    assert lab.run(workflow, progress=False).outputs["teas"]["price"].tolist() == [2.5, 3.5, 4.5]


def test_reading_a_source_is_recorded(lab, orders):
    tab = lab.open(orders)
    with tab.record() as recording:
        tab.embedded("#first")
        tab.responses("/api/orders", next=True, progress=False)
    outputs = lab.run(recording.workflow, progress=False).outputs
    assert [each.to_dict("records") for each in outputs.values()] == [ORDERS[:4], ORDERS]


@pytest.mark.parametrize(
    ("step", "words"),
    [({"what": "file"}, "needs a url"), ({"what": "chart", "next": True}, "next needs"), ({"key": "a"}, "key needs")],
)
def test_a_field_that_does_not_fit_the_kind_is_refused(step, words):
    with pytest.raises(bl.InvalidArgumentError, match=words):
        flow(read("rows", **step))
