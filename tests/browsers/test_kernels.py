"""What becomes of a browser when its kernel is interrupted, restarted or killed."""

import ast
import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest
from jupyter_client.manager import KernelManager

import browserlab as bl
from tests.browsers.rig import family, profile_of, running, until
from tests.site import LOOPBACK_ONLY


class Kernel:
    def __init__(self):
        self.manager = KernelManager(kernel_name="python3")
        self.manager.start_kernel(env={**os.environ, "JPY_SESSION_NAME": "orders.ipynb"})
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(timeout=60)

    def run(self, code, result="None"):
        reply = self.client.execute(code, user_expressions={"result": result}, reply=True, timeout=60)["content"]
        assert reply["status"] == "ok", reply
        return ast.literal_eval(reply["user_expressions"]["result"]["data"]["text/plain"])

    def open(self, url, **options):
        """Open a tab, and return the browser's pid."""
        return self.run(opening(url, **options), "bl.default_lab().browser.pid")


def opening(url, **options):
    return f"import browserlab as bl\nbl.configure(args={[LOOPBACK_ONLY]}, **{options})\ntab = bl.open({url!r})"


@pytest.fixture
def kernel(scratch, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSERLAB_HOME", str(tmp_path / "home"))
    kernel = Kernel()
    yield kernel
    kernel.client.stop_channels()
    kernel.manager.shutdown_kernel(now=not kernel.manager.is_alive())


@pytest.fixture
def login(site):
    return site.add("in", headers={"Set-Cookie": "login=ada"})


@pytest.mark.slow
def test_interrupt_cancels_a_call_and_keeps_the_browser_and_its_login(kernel, site, login):
    pid = kernel.open(login)
    begun = threading.Semaphore(0)
    signal_url = site.route(lambda request: (begun.release(), request.reply("")))
    for call in ("tab.eval", "await tab.aio.eval"):
        kernel.client.execute(
            f"{call}('url => fetch(url).then(() => new Promise(() => 0))', {signal_url!r}, timeout=99)"
        )
        assert begun.acquire(timeout=30)
        kernel.manager.interrupt_kernel()
        assert kernel.client.get_shell_msg(timeout=30)["content"]["ename"] in ("KeyboardInterrupt", "CancelledError")
        kernel.client.wait_for_ready(timeout=30)
        assert kernel.run("", "(tab.eval('document.cookie'), bl.default_lab().browser.pid)") == ("login=ada", pid)


@pytest.mark.slow
def test_running_the_opening_cell_again_piles_up_nothing(kernel, scratch, login):
    assert len({kernel.open(login) for _ in range(3)}) == 1
    targets = kernel.run("", "tab.cdp('Target.getTargets')['targetInfos']")
    assert [target["url"] for target in targets if target["type"] == "page"] == [login]
    assert len(list(scratch.glob("browserlab-*"))) == 1


@pytest.mark.slow
def test_a_held_profile_names_its_notebook_and_passes_on_with_its_login_at_restart(kernel, new_lab, site, login):
    processes = family(kernel.open(login, profile="work"))
    lab = new_lab(profile="work")
    with pytest.raises(bl.ProfileInUseError, match=rf"orders\.ipynb.*process {kernel.manager.provisioner.pid}"):
        lab.open()
    kernel.manager.restart_kernel()
    assert lab.open(site.page("again")).eval("document.cookie") == "login=ada"
    until(lambda: not running(processes))


@pytest.mark.slow
def test_a_killed_kernel_leaves_its_login_and_no_browser_though_a_fork_lives_on(kernel, new_lab, site, login):
    processes = family(kernel.open(login, profile="work"))
    forking = "import os, signal\nchild = os.fork()\nwhile not child: signal.pause()"
    child = psutil.Process(kernel.run(forking, "child"))
    try:
        os.kill(kernel.manager.provisioner.pid, signal.SIGKILL)
        until(lambda: not running(processes))
        assert new_lab(profile="work").open(site.page("again")).eval("document.cookie") == "login=ada"
    finally:
        child.kill()


@pytest.mark.slow
def test_a_temporary_profile_is_swept_only_once_its_kernel_is_dead(kernel, new_lab, login):
    pid = kernel.open(login)
    processes, folder = family(pid), profile_of(pid).parent
    new_lab().open()
    until(lambda: "browserlab-sweep" not in [thread.name for thread in threading.enumerate()])
    assert (folder / "data/Default").exists()
    os.kill(kernel.manager.provisioner.pid, signal.SIGKILL)
    until(lambda: not running(processes))
    new_lab().open()
    until(lambda: not folder.exists())


@pytest.mark.slow
def test_a_script_that_never_closes_keeps_its_login_and_leaves_no_profile(scratch, new_lab, tmp_path, site, login):
    code = opening(login, home=str(tmp_path / "home"), profile="work") + f"\nbl.Lab(args={[LOOPBACK_ONLY]}).open()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    assert not list(scratch.glob("browserlab-*"))
    assert new_lab(profile="work").open(site.page("again")).eval("document.cookie") == "login=ada"
