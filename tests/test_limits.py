"""The limits of docs/limits.md that their own subject's tests do not pass."""

import threading
import zipfile

import pytest

import browserlab as bl
from browserlab.workflows.running import step_runner
from tests.devices.samples import PAGE, echoing
from tests.workflows.steps import flow, go

MIB = 1 << 20


@pytest.fixture
def hollow(tmp_path):
    """Makes a file that has a size and takes no room."""

    def make(size):
        with (tmp_path / "large").open("wb") as file:
            file.truncate(size)
        return tmp_path / "large"

    return make


@pytest.mark.parametrize(
    ("mebibytes", "read"),
    [
        (256, lambda _, path: bl.read_file(path)),
        (256, lambda lab, path: lab.run(flow(go("${a}"), parameters=["a"]), rows=path)),
        (256, lambda lab, path: lab.open().replay_har(path)),
        (256, lambda _, path: bl.DeviceRecording.load(path)),
        (32, lambda _, path: bl.Login.load(path)),
        (2048, lambda lab, path: lab.map(lambda _: {}, ["about:blank"], checkpoint=path)),
    ],
    ids=["table", "rows", "har", "recording", "login", "checkpoint"],
)
def test_a_file_is_refused_by_its_size(lab, hollow, mebibytes, read):
    with pytest.raises(bl.StorageError, match=f"limit of {mebibytes} MiB"):
        read(lab, hollow(mebibytes * MIB + 1))


def test_a_settings_file_is_refused_by_its_size(lab, hollow):
    with pytest.raises(bl.SettingsError, match="larger than 1 MB"):
        lab.settings.import_(hollow(1_000_001))


def test_a_workbook_is_refused_before_it_is_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "large.xlsx", "w") as book:
        book.writestr("xl/workbook.xml", "")
        book.filelist[0].file_size = 512 * MIB + 1
    with pytest.raises(bl.TooLargeError, match="512 MiB"):
        bl.read_file(tmp_path / "large.xlsx")


def test_too_long_a_text_is_refused_before_a_key_is_pressed(show):
    tab = show("<input value=kept>")
    with pytest.raises(bl.InvalidArgumentError, match="1,000,000 characters"):
        tab.type("input", "x" * 1_000_001)
    assert tab.inspect("input").value == "kept"


@pytest.mark.slow
def test_too_much_markup_is_not_read(show):
    tab = show("<p id=long>Tea")
    tab.eval("long.className = 'x'.repeat(30e6), null")
    with pytest.raises(bl.TooLargeError, match="30,000,000 characters"):
        tab.read()


@pytest.mark.slow
def test_too_wide_a_table_is_refused(show):
    tab = show(f"<table>{('<tr>' + '<td>1' * 2000) * 2}</table>")
    assert tab.table().shape == (2, 2000)
    tab.eval("document.querySelector('tr').insertCell().append('lost')")
    with pytest.raises(bl.TooLargeError, match="2,000 columns"):
        tab.table()


def test_too_long_a_grid_is_refused_before_it_is_scrolled_through(show):
    tab = show("""<div role=grid id=grid style='height:200px;overflow:auto'>
        <div id=room style='height:5000000px;position:relative'></div></div><script>
        (grid.onscroll = () => room.innerHTML = Array.from({length: 12}, (_, at) => {
            const row = Math.floor(grid.scrollTop / 20) + at;
            return `<div role=row style='position:absolute;height:20px;top:${row * 20}px'>
                <span role=gridcell>${row}</span> <span role=gridcell>tea</span></div>`;
        }).join(''))()</script>""")
    with pytest.raises(bl.TooLargeError, match="200,000 rows"):
        tab.table()
    assert tab.eval("grid.scrollTop") < 1000
    assert tab.table(limit=30).iloc[:, 0].tolist() == list(range(30))


def test_too_large_a_viewport_and_too_long_a_password_are_refused(lab, show):
    with pytest.raises(bl.InvalidArgumentError, match="1 to 10,000"):
        show("Tea").emulate(size=(10_001, 600))
    with pytest.raises(bl.InvalidArgumentError, match="1,000 characters"):
        lab.secrets.add("long", origin="https://shop.example.com", password="x" * 1001, persist=False)


@pytest.mark.parametrize("lab", ["relayed_lab"], indirect=True)
def test_the_extension_refuses_what_it_cannot_carry_and_goes_on(lab, site, hollow):
    tab = lab.open(site.page("<input type=file>"))
    with pytest.raises(bl.TooLargeError, match="32 MiB"):
        tab.upload("input", hollow(32 * MIB + 1))
    with pytest.raises(bl.UnsupportedError, match="48 MiB"):
        tab.eval("'€'.repeat(17 << 20)", timeout=120)
    assert tab.eval("1 + 1") == 2


@pytest.mark.parametrize(
    ("step", "limit"),
    [(go("a") | {"retries": 11}, 10), ({"kind": "loop", "over": "a", "limit": 10_001, "steps": [go("a")]}, 10000)],
)
def test_a_workflow_may_not_raise_its_own_limits_past_ours(step, limit):
    with pytest.raises(bl.InvalidArgumentError, match=f"step 1.* {limit}\\b"):
        bl.Workflow.from_dict(flow(step, parameters=["a"]))


def test_loops_within_loops_end_at_the_limit_of_steps(lab, monkeypatch):
    monkeypatch.setattr(step_runner, "MAX_STEPS_RUN", 50)
    inner = {"kind": "loop", "over": "a", "as": "c", "steps": [{"kind": "assert", "variable": "c", "equals": "1"}]}
    outer = {"kind": "loop", "over": "a", "as": "b", "steps": [inner]}
    run = lab.run(flow(outer, parameters=[{"name": "a", "type": "list"}]), {"a": ["1"] * 10}, progress=False)
    assert "limit of 50 steps" in run.error


@pytest.mark.slow
def test_a_device_that_is_behind_takes_no_more_requests(lab, site):
    tab, pad, go_on = lab.open(site.page(PAGE)), echoing(), threading.Event()
    pad.on_output(lambda *_: go_on.wait())
    tab.hid.attach(pad)
    flood = """opened().then(() => new Promise(resolve => {
        for (let sent = 0; sent < 10002; sent++) d.sendReport(2, U(1)).catch(error => resolve(error.name));
    }))"""
    try:
        assert tab.eval(flood, timeout=120) == "NotAllowedError"
    finally:
        go_on.set()
        tab.hid.detach(pad)
