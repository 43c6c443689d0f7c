import subprocess
import sys

import pytest

import browserlab as bl
from tests.workflows.steps import flow, go


def test_each_change_is_a_revision(new_lab):
    first, second = new_lab().workflows, new_lab().workflows
    assert [first.save(flow(go(each))) for each in "aab"] == [1, 1, 2]
    assert (second["Chore"].steps[0].url, second.get("chore", revision=1).steps[0].url) == ("b", "a")
    with pytest.raises(bl.StorageError, match="at revision 2, not 1"):
        second.save(flow(go("c")), after=1)
    assert second.list()[["name", "revision"]].to_numpy().tolist() == [["chore", 2]]


@pytest.mark.slow
def test_kernels_that_save_at_once_lose_nothing(new_lab):
    lab = new_lab()
    script = f"""import sys, browserlab as bl
for at in range(10):
    bl.Lab({str(lab.home)!r}).workflows.save({{"name": "a", "steps": [{{"kind": "navigate", "url": sys.argv[1] + str(at)}}]}})"""
    kernels = [subprocess.Popen([sys.executable, "-c", script, each]) for each in "xy"]
    assert [each.wait() for each in kernels] == [0, 0]
    assert len({lab.workflows.get("a", revision=at).steps[0].url for at in range(1, 21)}) == 20


@pytest.mark.parametrize("name", ["..", "Größe 茶", "a:b*c", "CON.json x"])
def test_export_delete_and_import(new_lab, tmp_path, name):
    store = (lab := new_lab()).workflows
    store.save(workflow := flow(go("a"), name=name))
    store.save(flow(go("b"), name="other"))
    lab.schedule(name, every="1d")
    store.export(name, tmp_path / "out.json")
    store.delete(name)
    assert (list(store), len(store.schedules())) == (["other"], 0)
    with pytest.raises(bl.NotFoundError, match="There are: other"):
        store.get(name)
    store.save(tmp_path / "out.json")
    assert store[name].to_dict() == workflow.to_dict()


def test_a_damaged_workflow_does_not_hide_the_others(new_lab):
    lab = new_lab()
    for name in "ab":
        lab.workflows.save(flow(go("a"), name=name))
    (lab.home / "workflows/a/1.json").write_text("{")
    assert list(lab.workflows) == ["b"]
    with pytest.raises(bl.InvalidArgumentError, match=r"1\.json is not JSON"):
        lab.run("a")


def test_an_agent_cannot_change_the_store(new_lab):
    with bl.acting_as("agent"), pytest.raises(bl.DeniedError):
        new_lab().workflows.save(flow(go("a")))
