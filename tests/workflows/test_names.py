import json
import re
import unicodedata
from urllib.parse import quote

import pytest

import browserlab as bl
from tests.workflows.steps import flow, go

STEM = "Ежемесячная выгрузка остатков по всем складам филиала: "
NAMES = [
    *(STEM + "Москва", STEM + "Казань", "查询库存", "删除订单", "茶" * 80, "茶" * 79 + "杯", "🍵", "!"),
    *("Maße", "Masse", "Prüfen", "Prufen", "add entry", "add-entry", "con", "NUL", "a" * 79 + "b", "a" * 80),
]


def save_as_released(home, name, revision, url):
    """Version 0.1's layout."""
    folder = home / "workflows" / quote(name.casefold(), safe="").replace(".", "%2E")[:240]
    flow(go(url), name=name).save(folder / f"{revision}.json")


def tools_by_workflow(lab):
    listed = lab.tools(["workflows"]).anthropic()
    return {
        re.match(r"Run the saved workflow (.*)\.$", each["description"])[1]: each["name"]
        for each in listed
        if each["name"].startswith("workflow_")
    }


def test_each_name_is_its_own_workflow_in_a_folder_that_suits_every_system(new_lab):
    store = (lab := new_lab()).workflows
    assert [store.save(flow(go(f"{at}.test"), name=name)) for at, name in enumerate(NAMES)] == [1] * len(NAMES)
    assert [store[name].steps[0].url for name in NAMES] == [f"{at}.test" for at in range(len(NAMES))]
    folders = {each.name.lower() for each in (lab.home / "workflows").glob("*/")}
    assert (len(folders), folders & {"con", "nul"}) == (len(NAMES), set())
    assert all(re.fullmatch(r"[\w%+-]{1,64}", each, re.ASCII) for each in folders)


def test_case_and_the_spelling_of_accents_do_not_count(new_lab):
    store = new_lab().workflows
    store.save(flow(go("a"), name="Café"))
    assert store.save(flow(go("b"), name=unicodedata.normalize("NFD", "CAFÉ"))) == 2
    assert (len(store.list()), store["café"].steps[0].url) == (1, "b")


def test_released_workflows_open_and_those_that_shared_a_folder_are_parted(new_lab):
    lab, decomposed = new_lab(), unicodedata.normalize("NFD", "Café")
    saved = [(STEM + "Москва", 1), (STEM + "Казань", 2), (STEM + "Москва", 3), ("Maße", 1), ("Masse", 2)]
    saved += [("con", 1), (decomposed, 1), ("查询库存", 1), ("Add entry", 1)]
    for at, (name, revision) in enumerate(saved):
        save_as_released(lab.home, name, revision, f"{at}.test")
    found = [lab.workflows.get(name, revision=revision).steps[0].url for name, revision in saved]
    assert found == [f"{at}.test" for at in range(len(saved))]
    assert sorted(lab.workflows) == sorted({name for name, _ in saved})
    assert lab.workflows.save(flow(go("new"), name=STEM + "Москва")) == 4
    lab.workflows.delete(STEM + "Москва")
    assert new_lab().workflows[STEM + "Казань"].steps[0].url == "1.test"
    assert max(len(each.name) for each in (lab.home / "workflows").iterdir()) <= 70


def test_a_released_schedule_finds_its_moved_workflow(new_lab):
    lab = new_lab(schedules=False)
    save_as_released(lab.home, STEM + "Москва", 1, "a.test")
    schedule = {"name": "monthly", "workflow": STEM + "Москва", "cron": "@monthly", "next": "2030-01-01T00:00:00+00:00"}
    (lab.home / "schedules.json").write_text(json.dumps({"format": 1, "schedules": [schedule]}))
    assert lab.workflows[lab.workflows.schedules()["workflow"][0]].steps[0].url == "a.test"


def test_a_copy_of_a_folder_is_not_taken_for_new_revisions(new_lab):
    (lab := new_lab()).workflows.save(flow(go("new"), name="a"))
    flow(go("old"), name="a").save(lab.home / "workflows/backup/1.json")
    assert new_lab().workflows["a"].steps[0].url == "new"


def test_a_tool_s_name_never_passes_to_another_workflow(new_lab):
    lab, given = new_lab(), {}
    for name in NAMES:
        lab.workflows.save(flow(go("a"), name=name))
        now = tools_by_workflow(lab)
        assert now.items() > given.items()
        given = now
    assert len(set(given.values())) == len(NAMES)
    assert all(re.fullmatch(r"[a-z0-9_]{1,64}", each) for each in given.values())
    assert given["add entry"] == "workflow_add_entry"
    lab.workflows.delete("add entry")
    lab.workflows.save(flow(go("a"), name="add_entry"))
    assert "workflow_add_entry" not in tools_by_workflow(new_lab()).values()


def test_tools_stay_apart_when_their_record_is_damaged(new_lab):
    lab = new_lab()
    for name in ("add entry", "add-entry"):
        lab.workflows.save(flow(go("a"), name=name))
    (lab.home / "workflow-tools.json").write_text("{")
    assert len(set(tools_by_workflow(lab).values()) - {"workflow_add_entry"}) == 2


def test_a_tool_s_arguments_keep_their_meaning_when_the_parameters_are_reordered(new_lab):
    lab, required = new_lab(), []
    for parameters in (["付款人", "收款人"], ["收款人", "付款人"]):
        lab.workflows.save(flow(go("a"), parameters=parameters))
        required.append(lab.tools(["workflows"]).anthropic()[-1]["input_schema"]["required"])
    assert required[0] == required[1][::-1]


def test_a_name_that_is_no_text_is_not_found(new_lab):
    with pytest.raises(bl.NotFoundError):
        new_lab().workflows.get("\ud800")


def test_exported_code_has_an_environment_variable_for_each_parameter():
    code = "".join(flow(go("a.test/${🍵}/${🍰}"), parameters=["🍵", "🍰"]).to_cells())
    assert re.findall(r'environ\["(\w+)"\]', code) == ["VALUE", "VALUE_"]
