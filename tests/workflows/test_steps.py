import json
from pathlib import Path

import pytest

import browserlab as bl
from browserlab.controller.actions import STEPS
from tests.site import BUSY
from tests.workflows.steps import button, do, flow, go, read

AWKWARD = """a'"]); alert(1) // ${name} \\ <b>&"""


def test_a_value_is_data_in_a_field_a_selector_and_a_script(lab, run, site):
    lab.configure(policy=bl.Policy(eval=True))
    url = site.page(f"""<input id=a><p>wrong</p><p>right</p>
    <script>document.querySelectorAll("p")[1].dataset.k = {json.dumps(AWKWARD)}</script>""")
    steps = [
        do("type", "#a", "${name}"),
        read("typed", "#a", what="value"),
        read("found", 'p[data-k="${name}"]'),
        do("eval", value="(given) => [given, `${1 + 1}`]", options={"args": ["${name}"]}, name="script"),
    ]
    result = run(flow(go(url), *steps, parameters=["name"]), {"name": AWKWARD})
    assert result.outputs == {"typed": AWKWARD, "found": "right", "script": [AWKWARD, "2"]}


@pytest.mark.slow
def test_every_action_runs(lab, run, site, tmp_path):
    (tmp_path / "a.txt").write_text("a")
    lab.configure(policy=bl.Policy(files=[tmp_path], eval=True))
    lab.secrets.add("desk", origin=site.url, username="clerk", password="sesame-1", persist=False)
    url = site.page(f"""<title>t</title><input id=user autocomplete=username><input type=password id=key>
    <input id=tick type=checkbox><select><option>a<option>b</select><input type=file id=file>
    <button id=ask onclick="log.push(prompt())" onmouseenter="log.push('in')">Ask</button>
    <p id=from draggable=true>from</p><p id=to ondragover="return false" ondrop="log.push('drop')">to</p>
    <p id=pad onmousedown="log.push('down')" onmouseup="log.push('up')">pad</p>
    <a href="{site.page("<title>popup</title>")}" target=_blank>More</a><p style="height:3000px">
    <script>log = []; onkeydown = (event) => void (event.key == "F2" && log.push("F2"))</script>""")
    facts = "[log, user.value, tick.checked, file.files[0].name, scrollY, innerWidth]"
    steps = [
        go(url), do("login", value="desk"), read("user", "#user", what="value"), go(site.page("other")), do("back"),
        do("forward"), go(f"{url}?"), do("reload"), do("activate"), do("type", "#user", "typed"), do("check", "#tick"),
        do("select", "select", "b"), do("upload", "#file", str(tmp_path / "a.txt")), do("press", value="F2"),
        do("hover", "#ask"), do("click", "#ask"), do("dialog", value="yes"), do("drag", "#from", destination="#to"),
        do("mouse_move", "#pad"), do("mouse_down"), do("mouse_up"), do("highlight", "#pad", options={"seconds": 0.1}),
        do("click", "a", options={"expect": "popup"}), do("switch_tab", value=2), read("popup", what="title"),
        do("resize_window", options={"width": 700, "height": 500}), do("close"), do("switch_tab", value=1),
        do("emulate", options={"size": [800, 600]}), do("scroll", options={"dy": 100}),
        do("eval", value=facts, name="facts"), do("screenshot", name="picture"), do("pdf", name="paper"),
        do("fetch", value=site.add("[1]", headers={"Content-Type": "application/json"}), name="data"),
    ]  # fmt: skip
    # An action that needs no more than a target is run without a line above.
    others = STEPS.keys() - {each.get("action") for each in steps} - {"hand_over"}
    steps += [do(name, "#pad") if STEPS[name].target == "needed" else do(name) for name in sorted(others)]
    result = run(flow(*steps), tab=lab.open())
    assert result["facts"] == [["F2", "in", "yes", "drop", "down", "up"], "typed", True, "a.txt", 100, 800]
    assert (result["user"], result["popup"], result["data"]) == ("clerk", "popup", [1])
    assert [Path(result[each]).read_bytes()[:4] for each in ("picture", "paper")] == [b"\x89PNG", b"%PDF"]
    run(flow(go(url), do("hand_over", value="Look")), status="denied")


def test_an_answer_and_what_was_read_become_variables(run, site, person):
    asked = person("4711", "hush-hush").asked
    steps = [
        go(site.page('<h1>Desk 7</h1><input id=a><input id=b oninput="a.value += value.length" maxlength=9>')),
        read("desk", "h1"),
        {"kind": "ask", "question": "The number of ${desk}?", "name": "number"},
        {"kind": "ask", "question": "Code?", "name": "code", "masked": True},
        do("type", "#a", "${desk}/${number}"),
        do("type", "#b", "${code}"),
        {"kind": "assert", "target": "#a", "value": "Desk 7/4711123456789"},
    ]
    assert run(flow(*steps)).outputs == {"desk": "Desk 7", "number": "4711"}
    assert [(each.text, each.masked) for each in asked] == [("The number of Desk 7?", False), ("Code?", True)]


def test_loops_go_over_a_parameter_and_over_rows_and_branches_choose(run, site):
    url = site.page("<table><tr><th>Item<th>Stock<tr><td>Mug<td>3<tr><td>Pot<td>1,200</table><input>")
    note = do("type", "input", "${tag}:${row.Item} ", options={"clear": False})
    branch = {"kind": "branch", "if": {"variable": "row.Stock", "above": 10}, "then": [note]}
    inner = {"kind": "loop", "over": "stock", "as": "row", "steps": [branch]}
    steps = [
        go(url),
        read("stock", what="table", locale="en"),
        {"kind": "loop", "over": "tags", "as": "tag", "steps": [inner]},
    ]
    workflow = flow(*steps, read("typed", "input", what="value"), parameters=[{"name": "tags", "type": "list"}])
    result = run(workflow, {"tags": ["a", "b"]})
    assert (result["typed"], result["stock"]["Stock"].tolist()) == ("a:Pot b:Pot ", [3, 1200])


def test_a_loop_over_elements_takes_each_once_though_they_leave_the_list(run, site):
    items = "".join(f"<li>{each} <button onclick='this.parentNode.remove()'>Done</button>" for each in "abbc")
    body = [read("seen", {"item": "item"}), do("click", button("Done") | {"within": {"item": "item"}})]
    result = run(flow(go(site.page(items)), {"kind": "loop", "each": "li", "steps": body}, success=[{"gone": "li"}]))
    assert result["seen"] == ["a Done", "b Done", "b Done", "c Done"]


def test_a_loop_that_is_too_long_fails_before_its_first_turn(run, ledger):
    loop = {"kind": "loop", "over": "all", "as": "name", "limit": 2, "steps": ledger.workflow().to_dict()["steps"]}
    failed = run(flow(loop, parameters=[{"name": "all", "type": "list"}]), {"all": [1, 2, 3]}, "failed")
    assert ("limit is 2" in failed.error, ledger.names) == (True, [])


def test_a_subflow_gives_its_results_and_its_failure_to_its_parent(lab, run, site):
    url = site.page("<h1>Seven</h1>")
    check = {"text": "${word}", "timeout": 0}
    lab.workflows.save(flow(go(url), read("head", "h1"), name="inner", parameters=["word"], success=[check]))
    call = {"kind": "subflow", "workflow": "inner", "params": {"word": "${word}"}, "name": "got"}
    parent = flow(call, {"kind": "assert", "variable": "got.head", "equals": "Seven"}, parameters=["word"])
    run(parent, {"word": "Seven"})
    assert run(parent, {"word": "Eight"}, "failed").step.startswith("1.success 1. Check that the page shows")


def test_subflows_in_a_cycle_or_too_deep_are_refused_before_they_run(lab):
    for at in range(7):
        lab.workflows.save(flow({"kind": "subflow", "workflow": f"w{at + 1}"}, name=f"w{at}"))
    lab.workflows.save(flow({"kind": "subflow", "workflow": "w5"}, name="w7"))
    with pytest.raises(bl.InvalidArgumentError, match="cycle: w5 → w6 → w7 → w5"):
        lab.run("w5")
    with pytest.raises(bl.InvalidArgumentError, match="5 deep"):
        lab.run("w0")


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ({"text": "Team 10"}, True), ({"text": "${team}"}, False), ({"url": "/route"}, True), ({"url": "/x"}, False),
        ({"target": "p", "count": 2}, True), ({"target": "p", "count": 1}, False), ({"gone": "p"}, False),
        ({"target": "input", "state": "disabled"}, True), ({"target": "input", "value": "a"}, False),
        ({"variable": "team", "contains": "team"}, True), ({"variable": "team", "equals": "Team"}, False),
    ],
)  # fmt: skip
def test_success_is_really_checked(run, site, condition, holds):
    steps = [go(site.page("<p>Team 10<p><input disabled>"))]
    workflow = flow(*steps, parameters=["team"], success=[condition | ({} if holds else {"timeout": 0})])
    run(workflow, {"team": "Team 1"}, "done" if holds else "failed")


@pytest.mark.slow
def test_a_branch_is_not_decided_while_the_page_is_busy(lab, run, site):
    tab = lab.open(site.page(BUSY))
    tab.eval("setTimeout(work, 0, 2500)")
    branch = {"kind": "branch", "if": {"text": "Ready"}, "then": [read("said", "body")]}
    assert run(flow(branch), tab=tab).outputs == {"said": "Ready"}


def test_a_wait_step_waits(run, site):
    url = site.page("<script>setTimeout(() => document.write('<h1>Late</h1>'), 300)</script>")
    waits = [{"kind": "wait", "text": "Late"}, {"kind": "wait", "seconds": 0.01}]
    assert run(flow(go(url), *waits, read("all")))["all"] == "Late"


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({}, "it needs count"),
        ({"cuont": 1}, "Did you mean 'count'"),
        ({"count": "1.5"}, "count must be a whole number"),
        ({"count": 1, "day": "03/04/2026"}, "day must be a date"),
        ({"count": 1, "size": "XL"}, "one of S, M"),
    ],
)
def test_parameters_are_checked_before_anything_runs(lab, given, words):
    parameters = [
        {"name": "count", "type": "integer"},
        {"name": "day", "type": "date", "default": "2026-01-01"},
        {"name": "size", "choices": ["S", "M"], "default": "S"},
    ]
    with pytest.raises(bl.InvalidArgumentError, match=words):
        lab.run(flow(go("about:blank"), parameters=parameters), given)


def test_a_loop_over_links_visits_each_without_coming_back(run, site):
    links = "".join(f"<a href={site.page(f'<h1>{each}</h1>')}>Open</a>" for each in ("Mug", "Pot"))
    loop = {"kind": "loop", "each": "a", "steps": [go("${item.url}"), read("name", "h1")]}
    assert run(flow(go(site.page(links)), loop))["name"] == ["Mug", "Pot"]


def test_a_loop_that_has_lost_its_list_says_so(run, site):
    links = f"<a href={site.page('Gone')}>Open</a>" * 2
    loop = {"kind": "loop", "each": "a", "timeout": 0, "steps": [do("click", {"item": "item"})]}
    result = run(flow(go(site.page(links)), loop), status="failed")
    assert result.step.startswith("2. For each item")
    assert "Item 2, 'Open', is no longer on the page. End each turn on the list." in result.error


CONFIRMING = "<p id=said>Nothing</p><button onclick=\"said.textContent = confirm('Sure?')\">Drop</button>"


@pytest.mark.parametrize(
    ("last", "words"),
    [
        ([], "No step answers the confirm dialog 'Sure?'"),
        ([read("said", "button")], "No step answers the confirm dialog 'Sure?'"),
        ([do("dialog", value="dismiss")], "A confirm dialog takes no value"),
    ],
)
def test_a_dialog_without_a_clear_answer_fails_the_row(lab, run, site, last, words):
    tab = lab.open()
    result = run(flow(go(site.page(CONFIRMING)), do("click", "button"), *last), status="failed", tab=tab)
    assert words in result.error
    assert tab.dialog.message == "Sure?"
    tab.close()


def test_a_cell_s_no_is_no_in_an_option(run, site):
    answer = do("dialog", options={"accept": "${sure}"})
    steps = [go(site.page(CONFIRMING)), do("click", "button"), answer, read("said", "p")]
    assert run(flow(*steps, parameters=["sure"]), rows=[{"sure": "no"}, {"sure": "Yes"}])["said"] == ["false", "true"]


@pytest.mark.parametrize(("params", "words"), [({}, "add needs name"), ({"nme": "a"}, "add has no parameter 'nme'")])
def test_a_subflow_s_parameters_are_checked_before_anything_is_written(lab, ledger, params, words):
    lab.workflows.save(ledger.workflow(name="add"))
    with pytest.raises(bl.InvalidArgumentError, match=words):
        lab.run(ledger.workflow({"kind": "subflow", "workflow": "add", "params": params}), {"name": "a"})
    assert ledger.names == []


def test_a_table_that_is_not_whole_fails_the_run(run, site):
    url = site.page("<table><tr><th>Id<th>Tea<tr><td>1<td>Green</table><p>1–5 of 9")
    result = run(flow(go(url), read("teas", what="table")), status="failed")
    assert 'not whole: the page says "1–5 of 9"' in str(result.error)
