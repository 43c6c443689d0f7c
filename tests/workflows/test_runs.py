import _thread
import threading

import pandas as pd
import pytest

import browserlab as bl
from tests.everyday import until
from tests.workflows.steps import button, do, flow, go, names, read


def statuses(result):
    return result.to_frame()["status"].tolist()


def test_a_failure_is_returned_with_its_step_cause_and_screenshot(lab, run, site):
    result = run(flow(go(site.page("<button disabled>Pay</button>")), do("click", "button", timeout=0)), None, "failed")
    assert (result.ok, result.step) == (False, '2. Click the element "button"')
    assert "disabled" in result.error
    assert result.screenshot.data.startswith(b"\x89PNG")
    assert "<img" in result._repr_html_()
    again = lab.workflows.get_run(result.id)
    assert (again.status, again.error, lab.workflows.runs()["id"][0]) == ("failed", result.error, result.id)
    assert lab.audit.to_frame().query("action == 'click'")["actor"].iloc[-1] == "workflow"


@pytest.mark.slow
def test_a_step_is_retried_then_skipped_or_asked_about(run, site, person):
    answers = [503, 503, 200]
    flaky = site.route(lambda request: request.reply("page", answers.pop(0)))
    missing = site.add("no", status=404)
    asked = person("retry", "skip", "stop").asked
    steps = [
        go(flaky, retries=2),
        go(missing, on_error="skip"),
        go(missing, on_error="ask"),
        go(missing, on_error="ask"),
    ]
    result = run(flow(*steps), status="failed")
    assert (answers, len(asked), result.step[0]) == ([], 3, "4")
    assert [each[:19] for each in result.notes] == ["Step 2 was skipped.", "Step 3 was skipped."]


def test_a_write_that_may_have_happened_is_not_repeated(run, ledger, person):
    ledger.before_answer = lambda name: 500
    asked = person("retry").asked
    result = run(ledger.workflow(click={"retries": 3, "on_error": "ask"}), {"name": "a"}, "failed")
    assert (ledger.names, "500" in result.error) == (["a"], True)
    assert (asked[0].text, asked[0].options) == ("A step failed, and may have taken effect.", ("skip", "stop"))


def test_a_mistyped_choice_is_asked_for_again(run, site, person):
    asked = person("s", "skpi", "sk").asked
    result = run(flow(go(site.add("no", status=404), on_error="ask")))
    assert (len(asked), result.notes[0][:19]) == (3, "Step 1 was skipped.")


@pytest.mark.parametrize(
    ("options", "checks"),
    [({}, []), ({"expect": "navigation"}, []), ({}, [{"kind": "wait", "text": "${count} sent", "timeout": 0}])],
    ids=["unchecked", "expecting a page", "expecting a text"],
)
@pytest.mark.slow
def test_a_form_that_the_browser_holds_back_fails_its_row_with_the_reason(run, site, options, checks):
    page = site.page("<form><label>Count <input type=number min=1></label><button>Send</button></form>")
    steps = [go(page), do("type", "input", "${count}"), do("click", "button", options=options, timeout=4), *checks]
    error = run(flow(*steps, parameters=["count"]), {"count": 0}, "failed").error
    assert error.startswith('The form was not sent, as spinbutton "Count"')
    assert "greater than or equal to 1" in error
    assert ("does not show '0 sent'" in error) == bool(checks)


def test_a_secret_field_that_holds_its_form_back_is_not_quoted(run, site):
    page = site.page("<form><input name=api_token type=email><button>Send</button></form>")
    error = run(flow(go(page), do("type", "input", "Zq7"), do("click", "button")), None, "failed").error
    assert ("is invalid" in error, "Zq7" in error) == (True, False)


def test_a_form_that_is_emptied_once_sent_was_not_held_back(run, site):
    emptying = "event.preventDefault(); item.value = ''; item.focus(); this.checkValidity()"
    page = site.page(f'<form onsubmit="{emptying}"><input id=item required><button>Add</button></form>')
    assert run(flow(go(page), do("type", "input", "Milk"), do("click", "button"))).ok


def test_a_workflow_may_check_that_a_form_is_held_back(run, site):
    page = site.page("<form><input required><button>Send</button></form>")
    assert run(flow(go(page), do("click", "button"), {"kind": "assert", "target": "input:invalid"})).ok


def test_a_corrected_row_that_may_have_been_saved_is_not_settled_by_done_if(lab, run, ledger):
    ledger.before_answer = lambda name: name == "b" and 500
    done_if = {"navigate": ledger.list_url, "text": "${name}", "timeout": 0}
    first = run(ledger.workflow(done_if=done_if), None, "failed", rows=names("a", "b"))
    with pytest.raises(bl.InvalidArgumentError, match="ow 1 is done, but is given with other values"):
        lab.resume(first, rows=names("c", "a"))
    with pytest.raises(bl.InvalidArgumentError, match="has 2 rows, not 1"):
        lab.resume(first, rows=names("c"))
    assert statuses(lab.resume(first, rows=names("a", "c"), tab=lab.active)) == ["done", "in doubt"]
    assert (lab.resume(first, in_doubt="retry", tab=lab.active).ok, ledger.names) == (True, ["a", "b", "c"])


def test_a_loop_that_has_written_is_not_retried(run, ledger):
    body = [*ledger.workflow().to_dict()["steps"], {"kind": "assert", "text": "never", "timeout": 0}]
    loop = {"kind": "loop", "over": "all", "as": "name", "retries": 2, "steps": body}
    run(flow(loop, parameters=[{"name": "all", "type": "list"}]), {"all": ["a"]}, "failed")
    assert ledger.names == ["a"]


def test_a_denied_step_stays_denied(lab, run, ledger):
    asked = []
    lab.configure(policy=bl.Policy(confirm=["Save"]), approve=lambda request: asked.append(request))
    result = run(ledger.workflow(click={"retries": 3, "on_error": "skip"}), {"name": "a"}, "denied")
    assert (len(asked), result.ok, bool(result.screenshot)) == (1, False, True)
    lab.configure(approve=lambda request: True)
    assert (lab.resume(result, in_doubt="retry").status, ledger.names) == ("denied", [])


def test_the_policy_binds_a_workflow(lab, run, site):
    lab.configure(policy=bl.Policy(allow=[site.url]))
    run(flow(go(site.cross_site("other"))), status="denied")
    run(flow(go(site.page("own")), do("eval", value="1")), status="denied")


def test_approval_rules_ask_for_writes_batches_and_leaving_the_site(lab, run, ledger, site):
    asked = []
    lab.configure(approve=lambda request: asked.append(request.reason) or "Leave" not in request.reason)
    rules = {"writes": True, "batch": 1, "leaving_site": True}
    run(ledger.workflow(go(site.cross_site("other")), approval=rules), None, "denied", rows=names("a", "b"))
    leave = f"Leave {site.url} for {site.other_url}?"
    assert asked[:3] == ["Run chore for 2 rows?", 'Click the button "Save"?', leave]


def test_a_click_that_leaves_the_site_is_approved_before_the_next_step(run, site):
    url = site.page(f"<a href='{site.cross_site('<input>')}'>Out</a>")
    steps = [go(url), do("click", "a"), do("type", "input", "private")]
    assert run(flow(*steps, approval={"leaving_site": True}), status="denied").step.startswith("3.")


def test_one_row_is_tried_first(lab, run, ledger):
    first = run(ledger.workflow(), None, "denied", rows=names("a", "b", "c"), try_first=True)
    assert (ledger.names, statuses(first)) == (["a"], ["done", "pending", "pending"])
    assert (lab.resume(first.id).ok, ledger.names) == (True, ["a", "b", "c"])


@pytest.mark.slow
def test_a_failed_row_does_not_end_the_others_but_three_in_a_row_do(run, ledger):
    ledger.before_answer = lambda name: 500 if name.isupper() else 200
    result = run(ledger.workflow(), None, "failed", rows=pd.DataFrame({"Name": list("aBcDEFg")}))
    assert statuses(result) == ["done", "failed", "done", "failed", "failed", "failed", "pending"]
    assert repr(result) == "<Run of chore: failed (2 done, 4 failed, 1 pending)>"


@pytest.mark.parametrize(
    ("in_doubt", "answers", "status", "entries"),
    [
        ("ask", (), "in doubt", "ab"), ("ask", ("retry",), "done", "aba"), ("ask", ("s",), "skipped", "ab"),
        ("skip", (), "skipped", "ab"), ("retry", (), "done", "aba"),
    ],
)  # fmt: skip
def test_a_row_in_doubt_is_settled_as_told(lab, run, ledger, person, in_doubt, answers, status, entries):
    ledger.before_answer = lambda name: 500 if len(ledger.names) == 1 else 200
    first = run(ledger.workflow(), None, "failed", rows=names("a", "b"))
    person(*answers)
    second = lab.resume(first.id, in_doubt=in_doubt, tab=lab.active)
    assert (statuses(second), "".join(ledger.names), second.ok) == ([status, "done"], entries, status != "in doubt")


@pytest.mark.parametrize("was_kept", [True, False])
def test_done_if_goes_before_in_doubt(lab, run, ledger, was_kept):
    ledger.before_answer = lambda name: 500
    done_if = {"navigate": ledger.list_url, "text": "${name}", "timeout": 0}
    first = run(ledger.workflow(done_if=done_if), {"name": "Team 1"}, "failed")
    ledger.before_answer, ledger.names = lambda name: 200, ["Team 10", *ledger.names * was_kept]
    assert lab.resume(first.id, in_doubt="retry" if was_kept else "skip", tab=lab.active).ok
    assert ledger.names == ["Team 10", "Team 1"]


def test_done_if_decides_nothing_on_an_error_page(lab, run, ledger, site):
    ledger.before_answer = lambda name: 500
    done_if = {"navigate": site.add("down", status=503), "text": "${name}"}
    first = run(ledger.workflow(done_if=done_if), {"name": "a"}, "failed")
    assert (statuses(lab.resume(first.id, tab=lab.active)), ledger.names) == (["in doubt"], ["a"])


@pytest.mark.slow
def test_a_run_in_the_background_stops_after_its_write_and_resumes(lab, ledger):
    release = threading.Event()
    ledger.before_answer = lambda name: name == "b" and release.wait(60) and None
    done_if = {"navigate": ledger.list_url, "text": "${name}"}
    result = lab.run(ledger.workflow(done_if=done_if), rows=names("a", "b", "c"), background=True)
    until(lambda: len(ledger.names) == 2)
    assert result.status == "running"
    with pytest.raises(bl.StorageError, match="still going on"):
        lab.resume(result.id)
    with pytest.raises(bl.DeadlineError):
        result.wait(timeout=0.01)
    threading.Thread(target=lambda: until(lambda: result._runner._is_stopping) and release.set()).start()
    assert result.stop().status == "stopped"
    assert (lab.resume(result.id, background=True).wait().ok, ledger.names) == (True, ["a", "b", "c"])


def test_interrupt_leaves_a_run_that_can_be_resumed(lab, ledger, site, capsys):
    def once(request):
        if ledger.names == ["a"] and not interrupted:
            interrupted.append(_thread.interrupt_main())
            site.stopping.wait(60)
        request.reply("page")

    interrupted = []
    workflow = ledger.workflow()
    workflow = workflow.changed(steps=[go(site.route(once)), *workflow.to_dict()["steps"]])
    with pytest.raises(KeyboardInterrupt):
        lab.run(workflow, rows=names("a", "b"))
    assert f"lab.resume({lab.workflows.runs()['id'][0]!r})" in capsys.readouterr().err
    until(lambda: lab.workflows.runs(limit=1)["status"][0] == "stopped")
    assert (lab.resume(lab.workflows.runs()["id"][0]).ok, ledger.names) == (True, ["a", "b"])


def test_setup_runs_once_for_all_rows(run, ledger, site):
    visits = []
    setup = [go(site.route(lambda request: request.reply(visits.append(1) or "<h1>Desk</h1>"))), read("desk", "h1")]
    run(ledger.workflow({"kind": "assert", "variable": "desk"}, setup=setup), rows=names("a", "b"))
    assert visits == [1]


def test_a_secret_value_reaches_no_file(lab, run, site):
    steps = [go(site.page("<input>")), do("type", "input", "${password}"), do("click", button("Nowhere"), timeout=0)]
    result = run(flow(*steps, parameters=["password"]), None, "failed", rows=[{"password": "sesame-77"}])
    assert not [each for each in lab.home.rglob("*.json*") if b"sesame-77" in each.read_bytes()]
    with pytest.raises(bl.InvalidArgumentError, match="does not keep password"):
        lab.resume(result.id)


def test_runs_reuse_their_tab_and_leave_the_user_s_alone(lab, site):
    own = lab.open(url := site.page("mine"))
    count = len(lab.tabs())
    for _ in range(2):
        assert lab.run(flow(go(site.page("its")))).ok
    assert (len(lab.tabs()), own.url) == (count + 1, url)


def test_a_line_that_a_kill_cut_short_is_dropped(lab, run, ledger):
    first = run(ledger.workflow(), None, "denied", rows=names("a", "b"), try_first=True)
    path = lab.home / "runs" / f"{first.id}.jsonl"
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]) + b'{"row": 1, "sta')
    assert lab.workflows.get_run(first.id).status == "interrupted"
    assert (lab.resume(first.id, tab=lab.active).ok, ledger.names) == (True, ["a", "b"])
    assert lab.workflows.get_run(first.id).counts() == {"done": 2}
