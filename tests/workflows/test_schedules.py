import datetime as dt
import json
import os
import subprocess
import sys
import threading

import filelock
import pytest

import browserlab as bl
from tests.everyday import until
from tests.site import LOOPBACK_ONLY
from tests.workflows.steps import flow, go


def make_due(home):
    content = json.loads((path := home / "schedules.json").read_text())
    content["schedules"][0]["next"] = (dt.datetime.now(dt.UTC) - dt.timedelta(days=3, hours=1)).isoformat()
    path.with_suffix(".new").write_text(json.dumps(content))
    path.with_suffix(".new").replace(path)


def is_ahead(lab):
    return dt.datetime.fromisoformat(lab.workflows.schedules()["next"][0]) > dt.datetime.now(dt.UTC)


@pytest.mark.slow
def test_it_survives_a_restart_and_fires_once_among_several_kernels(new_lab, ledger):
    with new_lab() as first:
        first.schedule(ledger.workflow(), {"name": "due"}, every="1d")
    command = [sys.executable, "-m", "browserlab", "schedule", "serve"]
    own = os.environ | {"BROWSERLAB_HOME": str(first.home), "BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY])}
    with subprocess.Popen(command, env=own, stderr=subprocess.PIPE) as server:
        try:
            assert b"being kept" in server.stderr.readline()
            lab, _ = new_lab(), new_lab()
            for count in (1, 2):
                make_due(lab.home)
                until(lambda count=count: lab.workflows.runs()["status"].tolist() == ["done"] * count)
                until(lambda: lab.workflows.schedules()["last_run"][0] == lab.workflows.runs()["id"][0])
                with filelock.FileLock(lab.home / "runs/.schedule-chore.lock"):
                    assert len(ledger.names) == count
        finally:
            server.terminate()
    assert (ledger.names, is_ahead(lab)) == (["due", "due"], True)


@pytest.mark.slow
def test_a_time_that_comes_during_a_run_is_passed_over(new_lab, ledger):
    release = threading.Event()
    ledger.before_answer = lambda name: release.wait(60) and None
    lab, _ = new_lab(), new_lab()
    lab.schedule(ledger.workflow(), {"name": "a"}, every="1d")
    make_due(lab.home)
    until(lambda: ledger.names and lab.workflows.schedules()["last_run"][0])
    make_due(lab.home)
    until(lambda: is_ahead(lab))
    release.set()
    until(lambda: lab.workflows.runs()["status"][0] == "done")
    assert (len(lab.workflows.runs()), ledger.names) == (1, ["a"])


@pytest.mark.slow
def test_with_nobody_to_ask_an_approval_is_a_denial(new_lab):
    (lab := new_lab()).schedule(flow({"kind": "approve", "reason": "Go?"}), every=1)
    assert "nobody to ask" in until(lambda: lab.workflows.schedules()["last_error"][0])


@pytest.mark.parametrize(("cron", "weekdays"), [("30 9 * * 0", {6}), ("30 9 * * 7", {6}), ("30 9 * * 1-2", {0, 1})])
def test_cron_counts_weekdays_from_sunday(new_lab, cron, weekdays):
    due = new_lab(schedules=False).schedule(flow(go("a")), cron=cron, timezone="Asia/Tokyo").next
    assert ("T09:30:00+09:00" in due, dt.datetime.fromisoformat(due).weekday() in weekdays) == (True, True)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "either every="),
        ({"every": "soon"}, "not a second to a year"),
        ({"every": "5ms"}, "not a second to a year"),
        ({"every": "1h30"}, "not a second to a year"),
        ({"every": 0}, "not a second to a year"),
        ({"cron": "9 * *"}, "not understood"),
        ({"cron": "0 0 9 * * *"}, "not understood"),
        ({"cron": "0 0 32 * *"}, "bad day-of-month"),
        ({"cron": "@reboot"}, "not understood"),
        ({"cron": "0 0 * * *", "timezone": "../x"}, "unknown"),
        ({"cron": "0 0 30 2 *"}, "never comes"),
        ({"cron": "0 0 * * *", "timezone": "Mars"}, "unknown"),
        ({"every": 60, "params": {}}, "it needs name"),
        ({"every": 60, "params": {"name": "a", "password": "sesame-1"}}, "keeps no secret"),
    ],
)
def test_what_could_never_run_is_refused_at_once(new_lab, options, words):
    workflow = flow(go("a"), parameters=["name", {"name": "password", "default": ""}])
    with pytest.raises(bl.InvalidArgumentError, match=words):
        (lab := new_lab()).schedule(workflow, **{"params": {"name": "a"}} | options)
    assert (list(lab.workflows), len(lab.workflows.schedules())) == ([], 0)


@pytest.mark.parametrize(("every", "seconds"), [("1h30m", 5400), ("2 days 1 hour", 176_400), ("90", 90), (1.5, 1.5)])
def test_an_interval_is_read_as_people_write_it(new_lab, every, seconds):
    assert new_lab(schedules=False).schedule(flow(go("a")), every=every).every == seconds


@pytest.mark.parametrize(
    ("cron", "now", "times"),
    [
        ("30 2 * * *", "2027-10-30T12:00+02:00", ["2027-10-31T02:30+02:00", "2027-11-01T02:30+01:00"]),
        ("30 2 * * *", "2027-10-31T02:10+01:00", ["2027-11-01T02:30+01:00"]),
        ("30 2 * * *", "2027-03-27T12:00+01:00", ["2027-03-28T03:00+02:00", "2027-03-29T02:30+02:00"]),
        ("30 * * * *", "2027-10-31T02:00+02:00", ["2027-10-31T02:30+02:00", "2027-10-31T02:30+01:00"]),
        ("*/60 * * * *", "2027-01-04T08:10+01:00", ["2027-01-04T09:00+01:00", "2027-01-04T10:00+01:00"]),
        ("0 9 * * 1/2", "2027-01-03T12:00+01:00", [f"2027-01-{day:02}T09:00+01:00" for day in (4, 6, 8, 10, 11)]),
        ("0 9 * * sat-sun", "2027-01-04T12:00+01:00", [f"2027-01-{day:02}T09:00+01:00" for day in (9, 10, 16)]),
        ("0 9 5 * 1", "2027-01-03T12:00+01:00", [f"2027-01-{day:02}T09:00+01:00" for day in (4, 5, 11)]),
        ("0 9 last * *", "2027-02-03T12:00+01:00", ["2027-02-28T09:00+01:00"]),
        ("@midnight", "2027-01-04T12:00+01:00", ["2027-01-05T00:00+01:00"]),
        ("@monthly", "2027-01-04T12:00+01:00", ["2027-02-01T00:00+01:00"]),
        ("@yearly", "2027-01-04T12:00+01:00", ["2028-01-01T00:00+01:00"]),
        ("@annually", "2027-01-04T12:00+01:00", ["2028-01-01T00:00+01:00"]),
    ],
)
def test_cron_follows_vixie(new_lab, cron, now, times):
    schedule = new_lab(schedules=False).schedule(flow(go("a")), cron=cron, timezone="Europe/Berlin")
    moment, found = dt.datetime.fromisoformat(now), []
    for _ in times:
        schedule.advance(moment + dt.timedelta(seconds=0.4))
        moment = dt.datetime.fromisoformat(schedule.next)
        found.append(moment.isoformat(timespec="minutes"))
    assert found == times


def test_an_interval_keeps_its_rhythm_after_missed_times(new_lab):
    schedule = new_lab(schedules=False).schedule(flow(go("a")), every="1h")
    first = dt.datetime.fromisoformat(schedule.next)
    schedule.advance(first + dt.timedelta(hours=5, minutes=20))
    assert dt.datetime.fromisoformat(schedule.next) == first + dt.timedelta(hours=6)


def test_schedules_with_like_names_all_fire_beside_one_that_cannot_be_read(new_lab):
    lab = new_lab(schedules=False)
    names = ["broken", *(f"{'Выгрузка остатков ' * 4}{town}" for town in ("Москва", "Казань"))]
    for name in names:
        lab.schedule(flow({"kind": "wait", "seconds": 0.01}), cron="@yearly", name=name)
    content = json.loads((path := lab.home / "schedules.json").read_text())
    content["schedules"][0]["timezone"] = "Mars/Olympus"
    for each in content["schedules"]:
        each["next"] = "2020-01-01T00:00:00+00:00"
    path.write_text(json.dumps(content))
    new_lab()
    until(lambda: lab.workflows.schedules()["last_run"].notna().tolist() == [False, True, True])
    assert "is unknown" in lab.workflows.schedules()["last_error"][0]
