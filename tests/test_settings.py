import os
import traceback

import pytest

from browserlab.errors import SettingsError, StorageError
from browserlab.settings import SettingsStore, resolve_home

SECRETS = {
    "proxy": "ann:hunter2@proxy.test:3128",
    "connect": "wss://grid.test/?token=hunter2",
    "args": ["--lang=de", "--api-key=hunter2"],
    "headers": {"X-Own": "hunter2"},
    "http_auth": {"HTTPS://A.test:443/x": ("ann", "hunter2")},
}


@pytest.fixture
def store(tmp_path):
    return SettingsStore(tmp_path, {})


def test_arguments_come_before_variables_before_the_file_from_the_next_call(store, monkeypatch):
    assert store.current() is store.current()
    for seconds in (1, 2):
        store.path.write_text(f"timeout = {seconds}")
        assert store.timeout == seconds
    monkeypatch.setenv("BROWSERLAB_TIMEOUT", "3")
    assert "3.0  (BROWSERLAB_TIMEOUT)" in repr(store)
    store.configure(timeout=4)
    assert store.timeout == 4
    assert os.name == "nt" or store.path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("viewport", "800 x 600", (800, 600)),
        ("viewport", None, None),
        ("args", "--a '--b=c d'", ("--a", "--b=c d")),
        ("args", '["--a"]', ("--a",)),
        ("connect", 9222, "http://127.0.0.1:9222"),
        ("humanize", "1.5", 1.5),
        ("profile", "cafe\u0301", "caf\u00e9"),
        ("http_auth", {"HTTPS://A.test:443/x": ["a", "b"]}, {"https://a.test": ("a", "b")}),
    ],
)
def test_values_are_read_as_typed_and_survive_saving(store, name, typed, value):
    store.save(**{name: typed})
    assert getattr(store, name) == value


@pytest.mark.parametrize(
    "bad",
    [
        {"timeout": float("inf")},
        {"profile": "../x"},
        {"viewport": (0, 1)},
        {"headers": {"A": "hunter2\nB: c"}},
        {"http_auth": ("ann", "hunter2")},
        {"proxy": "http://ann:hunter2/x@host"},
    ],
)
def test_a_bad_value_names_itself_shows_no_secret_and_changes_nothing(store, bad):
    for change in (store.configure, store.save):
        with pytest.raises(SettingsError, match=next(iter(bad))) as caught:
            change(headless=False, **bad)
        assert "hunter2" not in "".join(traceback.format_exception(caught.value))
        assert store.headless


def test_a_typo_in_the_file_is_named_and_can_be_unset(store):
    store.path.write_bytes(b"\xef\xbb\xbftimout = 3\r\nprofile = 'work'\r\n")
    with pytest.raises(SettingsError, match=r"settings\.toml.*Did you mean 'timeout'"):
        store.current()
    store.unset("timout")
    assert store.profile == "work"


def test_a_newer_file_is_refused_and_untouched(store):
    store.path.write_text("version = 2")
    with pytest.raises(StorageError, match="newer"):
        store.save(timeout=1)
    assert store.path.read_text() == "version = 2"


def test_export_has_no_secret_and_import_previews_backs_up_and_keeps_secrets(store, tmp_path):
    store.save(**SECRETS)
    original, exported = store.current(), tmp_path / "team.toml"
    assert "hunter2" not in store.export(exported) + repr(store) + store._repr_html_() + repr(original) + str(original)
    store.save(timeout=3)
    before = store.path.read_bytes()
    assert store.import_(exported).changes == {"timeout": (3, 10)}
    assert store.path.read_bytes() == before
    assert store.import_(exported, apply=True).backup.read_bytes() == before
    assert store.current() == original


def test_a_state_folder_that_is_a_file_is_named_with_the_remedy(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(StorageError, match=r"taken.*BROWSERLAB_HOME"):
        resolve_home(tmp_path / "taken")
