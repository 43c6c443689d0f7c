import asyncio
import os
import shutil
import signal
import subprocess

import psutil
import pytest

import browserlab as bl
from browserlab.browsers import launch
from tests.browsers.rig import RUN_REAL, family, pages, profile_of, running, script, until


def failing(path, log, words="it broke"):
    retry = 'case "$*" in *--in-process-gpu*) retry=" retry";; esac'
    return script(path, f'{retry}\necho "{path.name}$retry" >> {log}\necho "{words}" >&2\nexit 7')


def test_each_browser_is_retried_before_the_next_is_tried(commands, scratch, new_lab, tmp_path):
    log = tmp_path / "log"
    failing(commands / "google-chrome", log)
    failing(commands / "chromium", log)
    script(commands / "brave-browser")
    lab = new_lab()
    assert lab.open().eval("6 * 7") == 42
    assert log.read_text().splitlines() == ["google-chrome", "google-chrome retry", "chromium", "chromium retry"]
    assert lab.browser.brand == "brave"
    assert len(list(scratch.glob("browserlab-*"))) == 1


def test_a_browser_whose_gpu_process_keeps_crashing_works_on_the_retry(new_lab):
    lab = new_lab(args=["--no-zygote", "--no-sandbox", f"--gpu-launcher={shutil.which('false')}"])
    assert lab.open().eval("6 * 7") == 42
    assert "--in-process-gpu" in " ".join(psutil.Process(lab.browser.pid).cmdline())


@pytest.mark.parametrize("options", [{"profile": "work"}, {"executable": "google-chrome"}])
def test_a_named_profile_or_executable_never_falls_back(commands, new_lab, tmp_path, options):
    failing(commands / "google-chrome", tmp_path / "log", "error while loading shared libraries: libnss3.so")
    script(commands / "chromium")
    with pytest.raises(bl.LaunchError, match=r"(?s)exited with code 7.*libnss3\.so.*Install the library"):
        new_lab(**options).open()


def test_a_browser_that_never_answers_is_killed(scratch, new_lab, tmp_path, monkeypatch):
    monkeypatch.setattr(launch, "_ATTEMPT_DEADLINE", 0.3)
    with pytest.raises(bl.LaunchError, match="did not answer"):
        new_lab(executable=script(tmp_path / "mute", "sleep 600")).open()
    assert not list(scratch.iterdir())


def test_a_cancelled_launch_leaves_nothing(scratch, new_lab, tmp_path):
    noted = tmp_path / "pid"
    lab = new_lab(executable=script(tmp_path / "mute", f"sleep 600 &\necho $$ > {noted}\nwait"))

    async def cancel():
        opening = asyncio.ensure_future(lab.aio.open())
        processes = family(int(await asyncio.to_thread(until, lambda: noted.exists() and noted.read_text())))
        opening.cancel()
        return processes

    processes = asyncio.run(cancel())
    assert len(processes) == 2
    until(lambda: not running(processes) and not list(scratch.iterdir()))


def test_paths_may_have_spaces_and_accents(new_lab, tmp_path):
    folder = tmp_path / "Zoë's $things; 日本"
    lab = new_lab(home=folder / "état", executable=script(folder / "mon chromium"), profile="équipe 1")
    assert lab.open().eval("6 * 7") == 42
    assert profile_of(lab.browser.pid) == folder / "état/profiles/chromium/équipe 1/data"


def test_a_users_features_join_ours_and_their_switches_win(new_lab, tmp_path):
    noted = tmp_path / "args"
    executable = script(tmp_path / "chromium", f'printf "%s\\n" "$@" > {noted}')
    with pytest.raises(bl.LaunchError):
        new_lab(executable=executable, args=["--disable-features=A", "--enable-features=Translate", "--lang=de"]).open()
    args = noted.read_text().splitlines()
    (disabled,) = [arg.partition("=")[2].split(",") for arg in args if arg.startswith("--disable-features=")]
    assert {"A", "MediaRouter"} <= set(disabled)
    assert "Translate" not in disabled
    assert args[-1] == "--lang=de"


def test_a_profile_folder_among_the_args_is_refused(new_lab, tmp_path):
    with pytest.raises(bl.InvalidArgumentError, match="profile="):
        new_lab(args=[f"--user-data-dir={tmp_path}"]).open()


def test_a_headless_browser_has_a_mouse(show):
    assert show("<p>").eval("matchMedia('(hover: hover) and (pointer: fine)').matches")


def test_close_ends_every_process_and_removes_the_profile(scratch, new_lab, tmp_path):
    lab = new_lab(executable=script(tmp_path / "chromium", f"sleep 600 &\n{RUN_REAL}"))
    assert pages(lab.open()) == ["about:blank"]
    processes = family(lab.browser.pid)
    lab.close()
    assert not list(scratch.iterdir())
    until(lambda: not running(processes))


def test_a_frozen_browser_is_killed_on_close(scratch, new_lab, monkeypatch):
    monkeypatch.setattr("browserlab.browsers.browser._CLOSE_GRACE", 0.2)
    lab = new_lab()
    lab.open().close()
    processes = family(lab.browser.pid)
    processes[0].suspend()
    lab.close()
    until(lambda: not running(processes))
    assert not list(scratch.glob("browserlab-*"))


@pytest.mark.slow
def test_a_browser_that_dies_is_cleared_away_and_replaced(scratch, new_lab):
    lab = new_lab()
    tab, pid = lab.open(), lab.browser.pid
    os.kill(pid, signal.SIGKILL)
    with pytest.raises(bl.BrowserGoneError):
        tab.eval("1")
    until(lambda: not psutil.pid_exists(pid) and not list(scratch.glob("browserlab-*")))
    assert lab.open().eval("6 * 7") == 42


def test_a_window_needs_a_display(commands, new_lab, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with pytest.raises(bl.LaunchError, match="needs a display"):
        new_lab(headless=False).open()


@pytest.fixture
def display(monkeypatch):
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield
        server.terminate()


@pytest.mark.slow
def test_a_windowed_browser_and_its_login_outlive_the_last_tab(new_lab, site, display):
    with new_lab(headless=False) as lab:
        tab = lab.open(site.add("in", headers={"Set-Cookie": "login=ada"}))
        pid = lab.browser.pid
        assert "Headless" not in tab.eval("navigator.userAgent")
        tab.close()
        tab = lab.open(url := site.page("again"))
        assert (tab.eval("document.cookie"), pages(tab), lab.browser.pid) == ("login=ada", [url], pid)


@pytest.mark.slow
def test_an_agent_pastes_the_computers_clipboard_only_with_approval(new_lab, site, display):
    answers = [True, False, False]
    with new_lab(headless=False, approve=lambda _: answers.pop(0)) as lab:
        tab = lab.open(site.page("<input>"))
        tab.clipboard.write("private")
        with bl.acting_as("agent"):
            tab.press("Control+V", target="input")
            for keys in ("Control+V", "Shift+Insert"):
                with pytest.raises(bl.DeniedError):
                    tab.press(keys, target="input")
        tab.expect("input", value="private")
