import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from browserlab.errors import StorageError
from browserlab.guard import chain, day_files
from browserlab.guard.append_file import AppendFile
from browserlab.guard.audit import AuditLog

CALL = {"actor": "code", "cell": "c1", "browser": "lab", "tab": "t1", "action": "eval", "arguments": {}}
CALL |= {"url_before": None, "url_after": "http://a.test/?token=hunter2", "duration": 0.5, "outcome": "ok"}


def write(log, count=1):
    for _ in range(count):
        log.append(**CALL)


def files(log):
    return sorted(log.folder.glob("*.jsonl"))


@pytest.fixture
def set_day(monkeypatch):
    class Clock:
        day = 1
        now = classmethod(lambda cls, zone: datetime(2030, 1, cls.day, tzinfo=zone))

    monkeypatch.setattr(day_files, "datetime", Clock)
    return lambda day: setattr(Clock, "day", day)


@pytest.fixture
def log(tmp_path, set_day):
    log = AuditLog(tmp_path)
    write(log, 5)
    return log


def test_records_come_back_as_a_frame_from_a_private_file_without_secrets(log):
    frame = log.to_frame()
    assert list(frame.seq) == [1, 2, 3, 4, 5]
    assert frame.hash.iloc[-1] == log.head
    assert "hunter2" not in files(log)[0].read_text()
    assert os.name == "nt" or files(log)[0].stat().st_mode & 0o777 == 0o600


def rehashed(line):
    record = json.loads(line)
    fields = {name: record[name] for name in ("time", *CALL)} | {"actor": "agent"}
    return chain.seal(fields, chain.Link(record["seq"] - 1, record["prev"]))[0]


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (lambda a, b: [a.replace(b"code", b"agent"), b], "edit"),
        (lambda a, b: [rehashed(a), b], "edit"),
        (lambda a, b: [a[:40] + b"\n", b], "edit"),
        (lambda a, b: [a[:40] + chain.TORN_MARK, b], "edit"),
        (lambda a, b: [b], "removal"),
        (lambda a, b: [b, a], "reorder"),
        (lambda a, b: [b"note\n", a, b], "insertion"),
    ],
)
def test_verify_names_the_first_bad_line_and_what_happened(log, change, kind):
    path = files(log)[0]
    lines = path.read_bytes().splitlines(keepends=True)
    lines[2:4] = change(*lines[2:4])
    path.write_bytes(b"".join(lines))
    result = log.verify()
    assert (result.ok, result.kind, result.file, result.line) == (False, kind, path, 3)


def test_a_noted_head_catches_a_cut_tail(log):
    noted, path = log.head, files(log)[0]
    write(log)
    assert log.verify(noted).ok
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:4]))
    assert log.verify().ok
    assert log.verify(noted).kind == "cut"


@pytest.mark.parametrize("gone", [0, 1])
def test_a_removed_day_is_a_removal(log, set_day, gone):
    for day in (2, 3):
        set_day(day)
        write(log)
    assert log.verify().ok
    files(log)[gone].unlink()
    assert (log.verify().kind, log.verify().file) == ("removal", files(log)[gone])


def test_the_chain_survives_a_clock_that_goes_back_over_midnight(log, set_day, tmp_path):
    set_day(2)
    write(AuditLog(tmp_path))
    set_day(1)
    write(log, 2)
    assert (log.verify().ok, log.verify().records) == (True, 8)


@pytest.mark.parametrize("next_day", [1, 2])
@pytest.mark.slow
def test_the_chain_survives_writers_killed_at_any_byte(log, set_day, tmp_path, next_day):
    with files(log)[0].open("ab") as file:
        file.write(b'{"version":1,"se')
    set_day(next_day)
    log.ensure_writable()
    path = files(log)[-1]
    before = path.read_bytes()
    write(log)
    after = path.read_bytes()
    for end in range(len(before), len(after) + 1):
        path.write_bytes(after[:end])
        assert log.verify().ok, end
        write(AuditLog(tmp_path))
        assert log.verify().ok, end


def test_processes_labs_and_threads_share_one_chain(tmp_path):
    code = "import sys; from browserlab.guard.audit import AuditLog; log = AuditLog(sys.argv[1]); print(flush=True)\n"
    code += f"input()\nfor _ in range(300): log.append(**{CALL!r})"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    children = [subprocess.Popen([sys.executable, "-c", code, tmp_path], **pipes) for _ in range(2)]
    for child in children:
        child.stdout.readline()
    logs = [AuditLog(tmp_path), AuditLog(tmp_path)]
    with ThreadPoolExecutor(6) as pool:
        work = [pool.submit(child.communicate, b"\n") for child in children]
        work += [pool.submit(write, log, 300) for log in logs * 2]
    assert not any(each.exception() for each in work)
    assert (logs[0].verify().ok, logs[0].verify().records) == (True, 1800)


@pytest.mark.skipif(os.name == "nt", reason="Windows does not delete open files")
def test_a_log_deleted_while_open_goes_on_and_shows_the_removal(log):
    shutil.rmtree(log.folder)
    write(log)
    assert list(log.to_frame().seq) == [6]
    assert log.verify().kind == "removal"


def test_a_held_lock_is_an_error_and_not_a_hang(log, monkeypatch):
    monkeypatch.setattr(day_files, "LOCK_TIMEOUT", 0.2)
    holder = AppendFile(log.folder / "lock")
    holder.lock(0)
    with pytest.raises(StorageError, match="locked"):
        write(log)
    holder.close()
    log.close()
    write(log)
    assert log.verify().records == 7  # The record that met the lock is among them.


def test_a_newer_log_is_refused_and_untouched(log):
    files(log)[0].write_text('{"version": 2}\n')
    with pytest.raises(StorageError, match="newer"):
        write(log)
    assert files(log)[0].read_text() == '{"version": 2}\n'
