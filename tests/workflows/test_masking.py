"""A secret reaches no file, and its mask reaches no site."""

import json

import pytest

import browserlab as bl
from browserlab import known_secrets
from browserlab.workflows.state import WorkflowState
from tests.workflows.steps import button, do, flow, go, names, read

SECRET = "Welcome2026"
ROWS = names("first", f"Yours is {SECRET}")


@pytest.fixture
def stopped(lab, run, ledger):
    """Begins a run that ends after its first row, since nobody approves the rest."""

    def begin(workflow=None, params=None, rows=ROWS):
        result = run(workflow or ledger.workflow(), params, "denied", rows=rows, try_first=True)
        assert SECRET not in (lab.home / f"runs/{result.id}.jsonl").read_text()
        return result

    return begin


@pytest.fixture
def restart(lab, monkeypatch):
    """Forgets what only the kernel had."""

    def restart():
        lab._state.feature(WorkflowState)._whole_plans.clear()
        monkeypatch.setattr(known_secrets, "_known", known_secrets._Known())

    return restart


def with_literal(ledger):
    steps = [go(ledger.url), do("type", "input", f"${{name}} {SECRET}"), do("click", button("Save"))]
    return flow(*steps, parameters=["name"])


def test_the_lab_that_began_a_run_resumes_it_with_whole_values(lab, ledger, stopped):
    first = stopped(ledger.workflow(parameters=["name", "password"]), {"password": SECRET})
    assert lab.resume(first.id, params={"password": SECRET}, tab=lab.active).ok
    assert ledger.names == ["first", f"Yours is {SECRET}"]


@pytest.mark.parametrize("is_released_file", [False, True])
def test_another_kernel_needs_the_rows_again(lab, ledger, stopped, restart, is_released_file):
    known_secrets.remember(SECRET)
    first = stopped()
    restart()
    if is_released_file:
        plan, rest = (path := lab.home / f"runs/{first.id}.jsonl").read_text().split("\n", 1)
        path.write_text(json.dumps({k: v for k, v in json.loads(plan).items() if k != "masked"}) + "\n" + rest)
    with pytest.raises(bl.InvalidArgumentError, match=r"name holds a secret.*rows="):
        lab.resume(first.id)
    with pytest.raises(bl.InvalidArgumentError, match="with other values"):
        lab.resume(first.id, rows=names("Another", "second"))
    with pytest.raises(bl.InvalidArgumentError, match="Put the whole value back"):
        lab.run(ledger.workflow(), rows=lab.workflows.get_run(first.id).to_frame())
    assert lab.resume(first.id, rows=ROWS, tab=lab.active).ok
    assert ledger.names == ["first", f"Yours is {SECRET}"]


def test_another_kernel_needs_a_masked_parameter_again(lab, ledger, stopped, restart):
    known_secrets.remember(SECRET)
    first = stopped(ledger.workflow(parameters=["name", "n"]), ROWS[1], [{"n": 1}, {"n": 2}])
    restart()
    with pytest.raises(bl.InvalidArgumentError, match=r"name holds a secret.*params="):
        lab.resume(first.id)
    assert lab.resume(first.id, params=ROWS[1], tab=lab.active).ok
    assert ledger.names == [f"Yours is {SECRET}"] * 2


def test_a_row_s_own_password_is_masked_in_its_other_values(lab, ledger, stopped, restart):
    rows = [each | {"password": SECRET} for each in ROWS]
    first = stopped(ledger.workflow(parameters=["name", "password"]), rows=rows)
    restart()
    assert lab.resume(first.id, rows=rows, tab=lab.active).ok
    assert ledger.names == ["first", f"Yours is {SECRET}"]


def test_a_masked_row_that_is_done_is_not_asked_for(lab, ledger, stopped, restart):
    known_secrets.remember(SECRET)
    first = stopped(rows=ROWS[::-1])
    restart()
    assert (lab.resume(first.id, tab=lab.active).ok, ledger.names[1:]) == (True, ["first"])


def test_the_word_itself_is_data(lab, ledger, stopped):
    known_secrets.remember(SECRET)
    first = stopped(rows=names("a", "[redacted]"))
    assert (lab.resume(first.id, tab=lab.active).ok, ledger.names) == (True, ["a", "[redacted]"])


def test_a_secret_in_a_step_is_typed_and_comes_back_from_the_saved_workflow(lab, ledger, stopped, restart):
    lab.workflows.save(with_literal(ledger))
    known_secrets.remember(SECRET)
    first = stopped(lab.workflows["chore"].changed(), rows=names("a", "b"))
    restart()
    assert lab.resume(first.id, tab=lab.active).ok
    assert ledger.names == [f"a {SECRET}", f"b {SECRET}"]
    restart()
    lab.workflows.delete("chore")
    with pytest.raises(bl.InvalidArgumentError, match="chore holds a secret"):
        lab.resume(first.id)


def test_a_workflow_that_was_masked_when_saved_is_refused(lab, ledger):
    known_secrets.remember(SECRET)
    lab.workflows.save(workflow := with_literal(ledger))
    for use in (
        lambda: lab.run("chore", {"name": "a"}),
        lambda: lab.schedule(workflow, {"name": "a"}, every="1d"),
        workflow.to_cells,
    ):
        with pytest.raises(bl.InvalidArgumentError, match=r"(?i)step 2 of chore has \[redacted\]"):
            use()


def test_a_secret_that_is_made_a_parameter_is_exported_as_a_variable():
    known_secrets.remember(SECRET)
    code = "".join(flow(go("a.test"), do("type", "input", SECRET)).parameterize(greeting=SECRET).to_cells())
    assert (SECRET in code, "redacted" in code, "os.environ" in code) == (False, False, True)


def test_a_schedule_keeps_no_value_with_a_secret_in_it(lab, ledger):
    known_secrets.remember(SECRET)
    with pytest.raises(bl.InvalidArgumentError, match="keeps no secret"):
        lab.schedule(ledger.workflow(), ROWS[1], every="1d")


@pytest.mark.parametrize("into_address", [False, True])
def test_a_secret_that_was_read_from_a_page_is_not_entered_as_its_mask(run, site, ledger, into_address):
    known_secrets.remember(SECRET)
    entering = [go(ledger.url + "?q=${name}")] if into_address else ledger.workflow().to_dict()["steps"]
    result = run(flow(go(site.page(f"<p>Yours is {SECRET}")), read("name", "p"), *entering), None, "failed")
    assert ("read from a page" in result.error, ledger.names) == (True, [])
