"""The traces that failures leave unasked. That of a pytest test is in tests/workflows/test_exporting.py."""

import re
from pathlib import Path

import pytest

import browserlab as bl
from browserlab import demo, stored
from tests.trace.saved import PAINTS, Saved
from tests.workflows.steps import do, flow, go

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _no_traces_yet(lab):
    lab.clear_stored("traces")


PAINTING = flow(go("${page}"), do("click", "#red"), do("click", "#blue", timeout=2), parameters=["page"])


@pytest.fixture
def bad_row(site):
    return {"page": site.page(PAINTS.partition("<button id=blue")[0])}


def test_a_failed_row_leaves_its_own_steps_and_a_good_row_nothing(lab, site, bad_row):
    run = lab.run(PAINTING, rows=[{"page": site.page(PAINTS)}, bad_row], progress=False)
    assert list(run.traces) == [2]
    assert lab.workflows.get_run(run.id).traces == run.traces
    assert str(run.traces[2]) in run._repr_html_()
    file = Saved(run.traces[2])
    assert [each["action"] for each in file.steps if each["action"] in ("goto", "click")][:2] == ["goto", "click"]
    assert "Make blue" not in file.text
    assert "#blue" in file.data["error"]
    assert file.colours("after")[-1] == "red"
    assert lab.stored().set_index("kind")["count"]["traces"] == 1


def test_only_the_latest_traces_are_kept(lab, bad_row, monkeypatch):
    monkeypatch.setattr(stored, "MAX_TRACES", 2)
    run = lab.run(PAINTING, rows=[bad_row] * 3, progress=False)
    assert list(run.traces) == [2, 3]


def test_a_rows_secret_is_masked_in_its_trace_and_in_one_around_the_run(lab, site, saved):
    page = site.page("<input onchange='console.log(`got`, value)'><button>Go</button>")
    steps = go(page), do("type", "input", "${password}"), do("click", "button"), do("click", "#absent", timeout=0.1)
    with lab.trace() as trace:
        run = lab.run(flow(*steps, parameters=["password"]), rows=[{"password": "sesame-9082"}])
    for file in (saved(trace), Saved(run.traces[1])):
        assert "got [redacted]" in file.text
        assert "sesame-9082" not in file.text


def test_a_failed_task_says_where_its_trace_is(lab, site):
    url = site.page(PAINTS)
    calls = ("browser_navigate", {"url": url}), ("browser_click", {"target": "#blue"})
    lab.open(url)
    lab.agent(demo.script(*calls, "Done.")).run("Paint it")
    assert not (lab.home / "traces").exists()
    with pytest.raises(bl.AgentError, match="its 2 steps") as failure:
        lab.agent(demo.script(*calls, *calls), max_steps=2).run("Paint it")
    file = Saved(Path(re.search(r"Its trace is in (.*)", str(failure.value))[1]))
    assert (file.data["title"], file.colours("after")[-1]) == ("Paint it", "blue")
    assert {each["actor"] for each in file.steps} == {"agent"}


def test_a_page_that_the_policy_refuses_is_not_pictured(new_lab, site):
    lab = new_lab(policy=bl.Policy(allow=["https://example.com"]))
    run = lab.run(flow(do("click", "#red")), tab=lab.open(site.page(PAINTS)))
    assert Saved(run.traces[1]).data["pictures"] == []


@pytest.mark.parametrize("lab", ["relayed_lab"], indirect=True, ids=["relayed"])
def test_the_users_own_browser_is_not_pictured_unasked(lab, bad_row):
    run = lab.run(PAINTING, bad_row, browser="user")
    file = Saved(run.traces[1])
    assert file.data["pictures"] == []
    assert "now red" in file.text
    assert not any(event["details"] for step in file.steps for event in step["events"])
