import json
import os
import subprocess
import sys
import warnings

import pandas as pd
import pytest

import browserlab as bl
from browserlab.controller.actions import ACTIONS
from tests.site import LOOPBACK_ONLY
from tests.workflows.steps import button, do, flow, go, read

AWKWARD = """a'"{b} \\ ${c} #"""


def run_pytest(folder, *arguments, **variables):
    own = os.environ | {"BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY])} | variables
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, cwd=folder, env=own, capture_output=True, text=True, check=False)


def test_cells_read_as_if_they_had_been_written(ledger):
    assert ledger.workflow(success=[{"text": "saved"}]).to_cells({"name": "Ada"})[1:] == [
        'name = "Ada"',
        f'tab.goto("{ledger.url}")\ntab.type(bl.by(label="Name"), name)\n'
        'tab.click(bl.by(role="button", name="Save"))\ntab.wait(text="saved")',
    ]


@pytest.mark.slow
def test_exported_cells_pass_under_nbval_and_the_test_under_pytest(shop, tmp_path):
    order = bl.Workflow.template("fill-form").to_dict()
    rest = [
        go("${site}/?q=${product}"),
        read("found", "li.product", what="list", fields={"name": "h3"}),
        go("${site}/news"),
        {"kind": "loop", "over": "found", "steps": [do("type", {"label": "Title"}, "${item.name} ${town}", options={"submit": True})]},
        {"kind": "loop", "each": "article", "steps": [do("hover", button("Remove") | {"within": {"item": "item"}})]},
    ]  # fmt: skip
    workflow = bl.Workflow.from_dict(order | {"steps": [*order["steps"], *rest], "success": [{"text": "Mug"}]})
    params = {"site": shop.url, "login": "shop", "product": "Mug", "town": AWKWARD}
    workflow.to_notebook(tmp_path / "order.ipynb", params)
    workflow.to_pytest(tmp_path / "test_order.py", params)
    result = run_pytest(
        tmp_path, "--nbval-lax", "--nbval-current-env", USERNAME_LOGIN="a", PASSWORD_LOGIN=shop.password
    )
    assert result.returncode == 0, result.stdout
    assert [each.town for each in shop.orders[-2:]] == [AWKWARD] * 2
    assert (len(shop.news), shop.news[-1][0]) == (8, f"Mug {AWKWARD}")


@pytest.mark.slow
def test_a_stretch_of_the_audit_log_becomes_a_workflow(new_lab, ledger):
    tab = (lab := new_lab()).open(ledger.url)
    with pytest.raises(bl.NotFoundError):
        tab.click("#none", timeout=0)
    tab.type(bl.by(label="Name"), AWKWARD)
    tab.click(tab.find("Save")[0].ref)
    tab.wait(text="saved")
    workflow = bl.Workflow.from_audit(lab.audit.to_frame())
    assert workflow.to_cells()[-1].endswith('tab.click(bl.by(role="button", name="Save"))\ntab.wait(text="saved")')
    assert (lab.run(workflow).ok, ledger.names) == (True, [AWKWARD] * 2)


def test_a_password_that_the_log_has_masked_is_a_parameter(lab, show):
    show("<label>Password <input type=password></label>").type(bl.by(label="Password"), "sesame-1")
    cells = bl.Workflow.from_audit(lab.audit.to_frame().tail(1)).to_cells()
    assert cells[1] == 'password = os.environ["PASSWORD"]'


def test_text_in_a_workflow_stays_text_in_its_code():
    text = '"""\nimport os #\u2028\\'
    steps = [go(text), do("type", {"name": text}, f"{text}${{a b}}", retries=1), {"kind": "approve", "reason": text}]
    for cell in flow(*steps, name='a"""', parameters=[{"name": "a b", "default": text}]).to_cells():
        assert "os" not in compile(cell, "cell", "exec").co_names


@pytest.mark.slow
def test_the_fixtures_leave_a_trace_a_screenshot_and_the_timeline_of_a_failure(site, tmp_path):
    (tmp_path / "test_own.py").write_text(f"""
def test_good(tab): tab.goto({site.page("<p>Hello")!r})
def test_bad(tab): tab.goto({site.page("<p>Hello")!r}), tab.expect("p", text="Bye", timeout=0)
""")
    printed = run_pytest(tmp_path).stdout
    assert "1 failed, 1 passed" in printed
    (folder,) = (tmp_path / "browserlab-failures").iterdir()
    assert folder.name == "test_own-py-test_bad"
    assert sorted(each.suffix for each in folder.iterdir()) == [".csv", ".html", ".png"]
    assert str(folder / "trace.html") in printed
    assert "ExpectationError" in (folder / "trace.html").read_text()
    assert "expect" in (folder / "timeline.csv").read_text()


def test_exported_code_reads_its_values_as_a_run_does(lab, site, monkeypatch):
    site.page("<input id=a><input type=checkbox id=b checked><input type=checkbox id=c checked>", "/exported")
    parameters = ["site", "名前", {"name": "größen", "type": "list"}, {"name": "ticked", "type": "boolean"}]
    loop = {"kind": "loop", "over": "größen", "steps": [do("type", "#a", "${名前}${item};", options={"clear": False})]}
    steps = [go("${site}/exported"), loop, do("check", "#b", "${ticked}"), do("check", "#c", "no")]
    imports, *cells = flow(*steps, parameters=parameters).to_cells({"site": f"{site.url}/", "名前": "x"})
    monkeypatch.setenv("GRÖSSEN", '["S", "XL"]')
    monkeypatch.setenv("TICKED", "false")
    tab = lab.open()
    exec("\n".join([imports.partition("tab =")[0], *cells]), {"lab": lab, "tab": tab})
    assert '名前 = "x"' in cells[0]
    assert tab.eval("[location.pathname, a.value, b.checked, c.checked]") == ["/exported", "xS;xXL;", False, False]


def test_a_step_that_stays_a_run_keeps_the_answer_to_its_dialog(lab, show):
    tab = show("<button onclick=\"document.title = confirm('Sure?')\">Drop</button>")
    _, *cells = flow(do("click", "button", retries=1), do("dialog")).to_cells()
    exec("\n".join(cells), {"lab": lab, "tab": tab})
    assert tab.eval("document.title") == "true"


def test_mouse_steps_come_through_the_audit_log_and_replay(lab, site, run):
    page = """<div style="height: 300px">Pad</div><script>
        var events = [];
        for (const type of ["mousedown", "mouseup"]) addEventListener(type, (e) => events.push([type, e.x, e.y]));
    </script>"""
    tab = lab.open(site.page(page))
    tab.mouse_move((40, 50))
    tab.mouse_down()
    tab.mouse_move((140, 90), steps=3)
    tab.mouse_up()
    workflow = bl.Workflow.from_audit(lab.audit.to_frame().tail(4))
    assert [each.action for each in workflow.steps[1:]] == ["mouse_move", "mouse_down", "mouse_move", "mouse_up"]
    assert workflow.steps[3].options == {"steps": 3}
    tab.goto("about:blank")
    run(workflow, tab=tab)
    assert tab.eval("events") == [["mousedown", 40, 50], ["mouseup", 140, 90]]
    tab.close()


def audit_rows(*calls):
    shared = {
        "seq": 1,
        "outcome": "ok",
        "actor": "code",
        "tab": "t1",
        "element": None,
        "url_before": "http://localhost/",
    }
    return pd.DataFrame([shared | {"action": action, "arguments": arguments} for action, arguments in calls])


@pytest.mark.parametrize("name", [name for name, each in ACTIONS.items() if each.effect.writes and name != "fill"])
def test_an_action_that_writes_becomes_a_step_or_is_named_in_a_warning(name):
    arguments = {"target": '"#a"', "destination": '"#b"'}
    if step := ACTIONS[name].step:
        arguments[step.value_argument] = "yes"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        workflow = bl.Workflow.from_audit(audit_rows(("reload", {}), (name, arguments)))
    assert (workflow.steps[-1].action == name) != any(f": {name}." in str(each.message) for each in caught)


def test_a_fetch_is_named_in_a_warning_only_if_it_posts():
    with warnings.catch_warnings(action="error"):
        bl.Workflow.from_audit(audit_rows(("reload", {}), ("fetch", {"method": "GET"})))
    with pytest.warns(bl.BrowserlabWarning, match="not in the workflow: fetch"):
        bl.Workflow.from_audit(audit_rows(("reload", {}), ("fetch", {"method": "POST"})))


def test_a_recording_names_the_writes_that_it_has_no_step_for(show):
    tab = show("<button>Save</button>")
    with pytest.warns(bl.BrowserlabWarning, match="not in the recording: storage_set"), tab.record():
        tab.storage.session.set("theme", "dark")
