"""A refusal that comes with status 200 and in Finnish is told by how a library shows it."""

import json

import pytest

pytestmark = pytest.mark.slow

COMPONENTS = [
    "mui-snackbar", "mui-field", "mantine-alert", "mantine-field", "antd-message", "antd-alert", "element-message",
    "element-notification", "naive-message", "quasar-notify",
]  # fmt: skip


def save(request):
    name = request.rfile.read(int(request.headers["Content-Length"])).decode()
    answer = ["error", "Nimi on varattu"] if name == "Varattu Oy" else ["success", f"{name} tallennettu"]
    request.reply(json.dumps(answer), headers={"Content-Type": "application/json"})


@pytest.mark.parametrize("component", COMPONENTS)
def test_a_refusal_fails_its_row_with_or_without_the_recorded_check(lab, form_site, form_page, component):
    form_site.route(save, "/workflows/save")
    tab = form_page(f"workflows/feedback?as={component}")
    with tab.record() as recording:
        tab.type("#person", "Aino")
        tab.click("#save")
    recorded = recording.workflow.parameterize()
    assert recorded.success[-1].message == "* tallennettu"
    for workflow in (recorded, recorded.changed(success=[])):
        run = lab.run(workflow, rows=[{"nimi": "Varattu Oy"}, {"nimi": "Eero"}], tab=tab, progress=False)
        assert run.to_frame()["status"].tolist() == ["failed", "done"]
        assert "Nimi on varattu" in run.error
