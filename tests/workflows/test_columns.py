"""The columns that a run adds never replace the user's."""

from tests.frames import columns
from tests.workflows.steps import flow, go, read


def test_a_table_keeps_its_own_row_column(run, site):
    pages = [
        site.page(f"<table><tr><th>{name}<th>seat<tr><td>A<td>1<tr><td>B<td>2</table>") for name in ("row", "row_")
    ]
    workflow = flow(go("${page}"), read("seats", what="table"), parameters=["page"])
    found = columns(run(workflow, rows=[{"page": each} for each in pages])["seats"])
    assert (found["row"], found["row_"]) == (["A", "B", None, None], [None, None, "A", "B"])
    assert found["row__"] == [1, 1, 2, 2]


def test_the_frame_has_every_value_and_output(run, site):
    workflow = flow(
        go(site.page("<h1>read</h1><p>other</p>")), read("status", "h1"), read("status_", "p"), parameters=["status"]
    )
    found = columns(run(workflow, rows=[{"status": "given"}]).to_frame())
    statuses = {name: values[0] for name, values in found.items() if name.startswith("status")}
    assert statuses == {"status": "done", "status_": "given", "status__": "read", "status___": "other"}
