"""Small pages that break other tools, each with the right result."""

import json

import pytest

import browserlab as bl
from tests.site import PAGES

CASES = [case for case in json.loads((PAGES / "cases/cases.json").read_text()) if case["steps"]]


def perform(tab, steps, **options):
    for step in steps:
        target = step.get("selector") or bl.by(role=step.get("role"), name=step["name"])
        given = [step[key] for key in ("text", "value", "to") if key in step]
        getattr(tab, step["do"])(
            target, *([PAGES / "cases" / given[0]] if step["do"] == "upload" else given), **options
        )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["page"])
def test_the_steps_give_the_right_result(show, case):
    tab, wanted = show(f"/cases/{case['page']}"), case["expect"]
    if "error" in wanted:
        with pytest.raises(bl.NotActionableError) as caught:
            perform(tab, case["steps"], timeout=0)
        assert (caught.value.reason, tab.eval("window.result")) == (wanted["error"], None)
        return
    perform(tab, case["steps"])
    if "eval" in wanted:
        tab.wait(js=f"{wanted['eval']} === {json.dumps(wanted['equals'])}", required=False, timeout=3)
        assert tab.eval(wanted["eval"]) == wanted["equals"]
    else:
        text = tab.snapshot().text
        assert all(part in text for part in wanted["snapshot_has"])
        assert not any(part in text for part in wanted["snapshot_lacks"])
