"""While the audit log cannot be written nothing is sent, and afterwards no record is missing."""

import contextlib
import errno
import os
import time

import pytest

import browserlab as bl
from browserlab.guard import audit, day_files
from browserlab.guard.append_file import AppendFile
from tests.devices.samples import echoing
from tests.guard.test_audit import CALL

PAGE = "<button onclick='window.paid = (window.paid ?? 0) + 1'>Pay</button>"


@contextlib.contextmanager
def full_disk(room=lambda data: 0):
    """A disk that takes `room(data)` bytes of each write to the log."""
    write = AppendFile.write

    def fail(file, data):
        write(file, data[: room(data)])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(AppendFile, "write", fail)
        yield


@pytest.mark.parametrize("room", [lambda data: 0, lambda data: 20, lambda data: len(data) - 1])
def test_only_the_first_click_is_sent_and_all_are_recorded_later(lab, show, room):
    tab = show(PAGE)
    with full_disk(room):
        with pytest.raises(bl.StorageError, match=r'^The call to click button "Pay".* was sent, so do not repeat'):
            tab.click("button")
        with pytest.raises(bl.StorageError, match=r"nothing was sent.*No space"):
            tab.click("button")
    tab.click("button")
    assert tab.eval("paid") == 2
    last = lab.audit.to_frame().tail(5)
    assert list(last.action) == ["goto", "click", "click", "click", "eval"]
    assert list(last.outcome) == ["ok", "ok", "error", "ok", "ok"]
    assert lab.audit.verify().ok


def test_an_agent_is_told_whether_its_click_was_sent(lab, show):
    tab, tools = show(PAGE), lab.tools()
    tools.call("browser_snapshot", {"tab": tab.id})
    with full_disk():
        first, second = (tools.call("browser_click", {"target": "button", "tab": tab.id}) for _ in range(2))
    assert first["error"] == second["error"] == "storage"
    assert "do not repeat" in first["message"]
    assert "nothing was sent" in second["message"]
    assert tab.eval("paid") == 1


def test_a_failure_that_can_be_foreseen_refuses_the_first_click(lab, show, monkeypatch):
    tab = show(PAGE)
    monkeypatch.setattr(day_files, "LOCK_TIMEOUT", 0.05)
    with contextlib.closing(AppendFile(lab.audit.folder / "lock")) as holder:
        holder.lock(0)
        with pytest.raises(bl.StorageError, match=r"nothing was sent.*locked"):
            tab.click("button")
    assert tab.eval("window.paid") is None


def test_reports_and_calls_without_a_tab_are_refused_but_a_tab_can_be_closed(lab):
    tab = lab.open()
    pad = lab.devices.add(echoing())
    workflow = {"format": 1, "name": "unsaved", "steps": [{"kind": "navigate", "url": "about:blank"}]}
    with full_disk():
        with pytest.raises(bl.StorageError, match="was sent, so"):
            lab.devices.send(pad, 2, "01")
        for call in (lambda: lab.devices.send(pad, 2, "02"), lambda: lab.workflows.save(workflow), lab.open):
            with pytest.raises(bl.StorageError, match="nothing was sent"):
                call()
        with pytest.raises(bl.StorageError, match="close the tab was sent"):
            tab.close()
    assert tab.closed
    assert list(lab.devices.traffic().query("direction == 'out'").data)[-1:] == [b"\x01"]
    with pytest.raises(bl.NotFoundError):
        lab.workflows.get("unsaved")


def test_a_workflow_neither_skips_nor_retries_the_step(lab, show):
    tab = show(PAGE)
    click = {"kind": "action", "action": "click", "target": {"css": "button"}, "on_error": "skip", "retries": 2}
    with contextlib.ExitStack() as stack:

        def fill_disk(record):
            if record["action"] == "click":
                stack.enter_context(full_disk())

        stack.callback(lab.audit.appended.connect(fill_disk))
        run = lab.run({"format": 1, "name": "pay", "steps": [click] * 4}, tab=tab)
    assert run.status == "failed"
    assert "do not repeat" in run.to_frame().error[0]
    assert tab.eval("paid") == 2


def test_a_waiting_record_is_written_without_another_call(tmp_path, monkeypatch):
    monkeypatch.setattr(audit, "_RETRY_SECONDS", 0.01)
    log = audit.AuditLog(tmp_path)
    with full_disk(), pytest.raises(bl.StorageError):
        log.append(**CALL)
    for _ in range(2000):
        if log.has_unwritten:
            time.sleep(0.01)
    assert audit.AuditLog(tmp_path).verify().records == 1


def test_records_past_the_limit_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(audit, "MAX_UNWRITTEN", 2)
    log = audit.AuditLog(tmp_path)
    with full_disk():
        for _ in range(5):
            with pytest.raises(bl.StorageError):
                log.append(**CALL)
    log.close()
    frame = audit.AuditLog(tmp_path).to_frame()
    assert list(frame.action) == ["eval", "eval", "records_lost"]
    assert frame.arguments[2] == {"count": 3}
    assert log.verify().ok
