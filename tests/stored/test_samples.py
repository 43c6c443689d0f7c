"""What each release wrote still opens. A sample is never edited: a new version of a format gets a new folder."""

import datetime as dt
import json
import re
import shutil
from pathlib import Path

import pytest

import browserlab as bl
from browserlab.browsers.pairings import Pairings
from tests.agent.scripted import ScriptedServer
from tests.frames import rows
from tests.site import LOOPBACK_ONLY

# Nothing is asked of it: the page comes from the HAR file.
PAGE = "http://127.0.0.1:33303/route1"
CRAWLED = "http://127.0.0.1:38925"
HEAD = "7353cf7420ab99cc355066e97201d9015db9c776f9107c036b37963d07567dcb"
RUN = "20261226-210430-5758e86"
CHAT = "20261226-210436-9183"


@pytest.fixture
def samples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "samples"))


@pytest.fixture
def lab(samples):
    with open_lab() as lab:
        yield lab


def open_lab():
    return bl.Lab("home", args=[LOOPBACK_ONLY], schedules=False)


def replaying(lab):
    tab = lab.open()
    tab.replay_har("shop.har")
    return tab


def test_the_audit_log_verifies_and_goes_on(lab):
    assert (lab.audit.head, len(lab.audit.to_frame())) == (HEAD, 27)
    lab.open()
    assert lab.audit.verify(head=HEAD).records == 28
    assert lab.audit.verify(head=HEAD).ok


def test_settings(lab):
    now = lab.settings.current()
    assert (now.timeout, now.viewport, now.search_order) == (30, (800, 600), ("duckduckgo",))
    assert now.headers == {"X-Team": "data"}


def test_annotations_in_the_store_and_as_markdown(lab):
    [note] = lab.annotations
    assert (note.note, note.status, note.selector, note.url) == ("Too small 茶", "resolved", "#pay", PAGE)
    assert (note.styles["font-size"], note.picture_after) == ("8px", "1-after.png")
    assert lab.annotations.from_markdown(Path("annotations.md").read_text(encoding="utf-8")) == [note]


def test_each_revision_of_a_workflow_runs(lab):
    first, second = (lab.workflows.get("add-teas", revision=number) for number in (1, 2))
    assert (first.description, second.description) == ("", "Adds a tea.")
    assert lab.run(first, {"tea": "Mate"}, tab=replaying(lab))["said"] == "Saved Mate"


@pytest.mark.parametrize("sample", ["format-1/home/workflows/add-teas/2.json", "format-2/workflow.json"])
def test_a_workflow_of_each_format_is_read_whole_and_keeps_its_version(sample):
    path = Path(__file__).parent / sample
    assert bl.Workflow.load(path).to_dict() == json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.slow
def test_a_run_of_the_first_format_takes_corrected_rows(lab):
    rows = lab.workflows.get_run(RUN).to_frame().tail(1)[["row"]].assign(tea="Mate")
    assert lab.resume(RUN, rows=rows, tab=replaying(lab), progress=False)["said"][-1] == "Saved Mate"
    assert lab.workflows.get_run(RUN).to_frame()["tea"].tolist() == ["Sencha", "007", "Mate"]


def test_a_run_resumes_with_the_rows_that_were_left(lab):
    run = lab.resume(RUN, tab=replaying(lab), progress=False)
    assert run["said"] == ["Saved Sencha", "Saved 007", "Saved Assam"]
    assert lab.audit.to_frame()["action"].tolist().count("click") == 3


def test_schedules(lab):
    [schedule] = lab.workflows.schedules().to_dict("records")
    assert {"add-teas", "0 9 * * 1"} <= set(map(str, schedule.values()))


def test_a_device_recording_replays(samples):
    replay = bl.DeviceRecording.load("pad.json").replay()
    assert [replay.request(2, each).data[1] for each in ([2, 70], [1])] == [70, 70]
    assert (replay.name, replay.misses) == ("Steep Pad", [])


def test_a_pairing(lab):
    [pairing] = Pairings(lab.home).all()
    assert (pairing.name, len(bytes.fromhex(pairing.secret))) == ("user:chrome", 32)
    lab.extension.revoke("user:chrome")
    assert Pairings(lab.home).all() == []


def test_a_saved_login_and_a_har_file(lab):
    tab = replaying(lab)
    tab.restore_login("shop.login")
    assert (tab.url, tab.text("h1")) == (PAGE, "Teas 茶")
    assert (tab.cookies["sid"], tab.storage["cart"], tab.storage.session["step"]) == ("sample-cookie", "3", "two")


def test_a_checkpoint_spares_the_visit(lab):
    frame = lab.map(lambda _: {}, [PAGE], checkpoint="map.checkpoint", progress=False)
    assert rows(frame[["title", "price", "day"]])[1:] == [["Teas", 19.9, dt.date(2026, 3, 4)]]


@pytest.mark.slow
def test_a_crawls_checkpoint_gives_its_rows_links_redirects_and_duplicates(lab):
    path = shutil.copy(Path(__file__).with_name("format-2") / "crawl.checkpoint", ".")
    frame = lab.crawl(f"{CRAWLED}/", lambda _: {}, robots=False, checkpoint=path, progress=False)
    assert rows(frame[["url", "title", "day"]])[1:] == [
        [CRAWLED + page, title, dt.date(2026, 3, 4)] for page, title in [("/", "/"), ("/new", "/new"), ("/a", "茶")]
    ]
    assert frame.attrs["skipped"] == {f"{CRAWLED}/prices": "file", f"{CRAWLED}/a/": "duplicate"}


@pytest.mark.slow
def test_a_chat_goes_on(lab, site):
    script = ScriptedServer(site, ["Yes."])
    lab.chat("script", base_url=script.url, resume=CHAT).send("Sure?")
    said = [each["content"] for each in script.requests[0]["messages"] if each["role"] != "system"]
    assert (said[0], said[-2]) == ("Which page is this?", "It is the teas.")


def test_a_stored_secret(lab, system_keyring, monkeypatch):
    system_keyring.set_password(f"browserlab {lab.home}", "shop", Path("keyring-entry.json").read_text())
    assert rows(lab.secrets.to_frame())[1:] == [["shop", "https://shop.example.com", "bea", "keyring"]]


USES = {
    "home/audit/*.jsonl": lambda lab: lab.open(),
    "home/settings.toml": lambda lab: lab.settings.save(timeout=5),
    "home/annotations/1.json": lambda lab: lab.annotations.edit(1, "Lost"),
    "home/workflows/add-teas/2.json": lambda lab: lab.workflows.get("add-teas"),
    "home/runs/*.jsonl": lambda lab: lab.resume(RUN),
    "home/schedules.json": lambda lab: lab.schedule("add-teas", {"tea": "Mate"}, every="1h"),
    "home/pairings.json": lambda lab: lab.extension.revoke(),
    "home/secrets.json": lambda lab: lab.secrets.delete("shop"),
    "home/chats/*.json": lambda lab: lab.chat("script", base_url=PAGE, resume=CHAT),
    "annotations.md": lambda lab: lab.annotations.from_markdown(Path("annotations.md").read_text(encoding="utf-8")),
    "map.checkpoint": lambda lab: lab.map(lambda _: {}, [PAGE], checkpoint="map.checkpoint"),
    "pad.json": lambda _: bl.DeviceRecording.load("pad.json"),
    "shop.har": replaying,
    "shop.login": lambda _: bl.Login.load("shop.login"),
}


@pytest.mark.parametrize("pattern", USES)
def test_a_file_from_a_newer_version_is_refused_and_left_untouched(samples, pattern):
    [path] = Path().glob(pattern)
    path.write_bytes(newer := re.sub(rb'((?:format|version)"?[:= ]+)1\b', rb"\g<1>99", path.read_bytes()))
    with pytest.raises(bl.StorageError, match=r"newer browserlab\. Upgrade"), open_lab() as lab:
        USES[pattern](lab)
    assert path.read_bytes() == newer


@pytest.mark.parametrize(("content", "words"), [('{"format": 1,', "it is not JSON"), ("[]", 'it has no "format"')])
def test_a_damaged_file_is_named_with_the_cause(samples, content, words):
    Path("pad.json").write_text(content)
    with pytest.raises(bl.StorageError, match=rf"^pad\.json is damaged.*{words}"):
        bl.DeviceRecording.load("pad.json")
