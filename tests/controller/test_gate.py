import asyncio
import inspect
import subprocess
import sys
import threading
import time

import pytest

import browserlab as bl
from browserlab.tab.tab import AsyncTab


def log_text(lab):
    return "".join(file.read_text() for file in (lab.home / "audit").glob("*.jsonl"))


def test_importing_and_making_a_lab_load_no_heavy_library(tmp_path):
    heavy = {"pandas", "numpy", "ipywidgets", "anywidget", "IPython", "PIL", "cdp", "babel", "pydantic", "pyarrow"}
    heavy |= {"lxml", "trafilatura", "pdfplumber", "openpyxl", "keyring", "websockets", "typer", "tqdm", "mcp"}
    code = "import sys, browserlab; browserlab.Lab(sys.argv[1]); print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).split())


def test_every_coroutine_has_a_blocking_twin_with_its_signature_and_help():
    for name, method in inspect.getmembers(AsyncTab, inspect.iscoroutinefunction):
        if not name.startswith("_"):
            twin = getattr(bl.Tab, name)
            assert (inspect.signature(twin), twin.__doc__) == (inspect.signature(method), method.__doc__)
            assert ">>>" in twin.__doc__


def test_blocking_and_awaited_calls_mix_inside_a_running_loop(lab, site):
    async def cell():
        tab = await lab.aio.open(site.page("<input>"))
        await tab.aio.type("input", "both")
        return tab.eval("document.querySelector('input').value")

    assert asyncio.run(cell()) == "both"


def test_a_call_that_waits_holds_no_lock(show):
    tab = show("""<button id=go onclick="window.done = true">Go</button>
        <div style="position: fixed; inset: 0"><button id=shut style="margin: 99px" onclick="parentNode.remove()">x""")

    async def both():
        waiting = asyncio.gather(tab.aio.click("#go"), tab.aio.wait(js="window.done"))
        await asyncio.sleep(0.1)
        await tab.aio.click("#shut")
        return await waiting

    assert asyncio.run(both())[1] is True


def test_input_to_one_tab_does_not_interleave(show):
    tab = show("<input id=a><input id=b>")

    async def both():
        await asyncio.gather(tab.aio.type("#a", "1111111111"), tab.aio.type("#b", "2222222222"))

    asyncio.run(both())
    assert tab.eval("[a.value, b.value]") == ["1111111111", "2222222222"]


@pytest.mark.parametrize("timeout", [-1, "5", float("nan"), True])
def test_a_timeout_that_is_no_time_is_refused(show, timeout):
    with pytest.raises(bl.InvalidArgumentError, match="timeout="):
        show("").eval("1", timeout=timeout)


def test_changed_settings_apply_from_the_next_call(new_lab, site):
    lab = new_lab()
    tab = lab.open(site.page(""))
    lab.settings.save(viewport=(800, 600))
    assert tab.eval("[innerWidth, innerHeight]") == [800, 600]
    with pytest.raises(bl.SettingsError, match="timeout"):
        lab.configure(viewport=(500, 500), timeout="soon")
    assert tab.eval("innerWidth") == 800
    first = lab.browser
    lab.configure(args=[*lab.settings.args, "--user-agent=changed"])
    assert (lab.open().eval("navigator.userAgent"), tab.eval("1")) == ("changed", 1)
    assert lab.browser is not first


def test_calls_failures_and_the_pages_own_navigations_are_audited(new_lab, site):
    lab, later = new_lab(), site.page("")
    first = site.page(f"<a href={later}>On</a>")
    tab = lab.open(first)
    with pytest.raises(bl.NotFoundError):
        tab.click("#missing", timeout=0)
    with pytest.raises(bl.InvalidArgumentError):
        tab.goto("two words")
    tab.click("a")
    tab.eval("history.pushState(0, '', '#x')")
    log = lab.audit.to_frame()
    assert log[["actor", "action", "outcome"]].values.tolist() == [
        ["code", "open", "ok"],
        ["code", "goto", "ok"],
        ["code", "click", "error"],
        ["code", "goto", "error"],
        ["page", "navigate", "ok"],
        ["code", "click", "ok"],
        ["page", "navigate", "ok"],
        ["code", "eval", "ok"],
    ]
    click = log.iloc[5]
    assert (click.tab, click.url_before, click.url_after) == (tab.id, first, later)
    assert click.element.startswith('link "On"')
    assert lab.audit.verify().ok


def test_typed_text_is_logged_only_once_its_field_is_known_not_to_be_secret(new_lab, site):
    lab = new_lab()
    page = """<input id=city><input id=a type=password><label>API token <input id=b></label>
        <input id=c type=password maxlength=3><input id=d autocomplete=cc-number><button onclick=prompt()>Ask</button>"""
    tab = lab.open(site.page(page) + "?token=hush-url")
    shown = [tab.type("#city", "Porto"), *(tab.type(f"#{field}", "hush-typed") for field in "abd")]
    for target in ("#missing", "#c", "button"):
        with pytest.raises(bl.BrowserlabError) as caught:
            tab.type(target, "hush-typed", timeout=0)
        shown.append(caught.value)
    with pytest.raises(bl.InvalidArgumentError):
        tab.press("hush-pressed", target="#a")
    tab.press("§", target="#a")
    tab.eval("text => 1", "hush-argument")
    tab.cdp("Input.insertText", text="hush-raw")
    tab.click("button").dialog.accept("hush-prompt")
    written = log_text(lab)
    assert "Porto" in written
    assert not [leak for leak in ("hush", "§", "\\u00a7") if leak in written + repr(shown)]


def test_an_unwritable_state_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(bl.StorageError, match="file"):
        bl.Lab(tmp_path / "file" / "home")


class TestPolicy:
    PAGE = "<button onclick='window.sent = this.textContent'>Publish</button><input type=file>"

    @pytest.fixture
    def tab(self, show, lab):
        yield show(self.PAGE)
        lab.configure(policy=None, approve=None)

    def test_it_binds_agents_and_workflows_but_not_code(self, tab, lab):
        lab.configure(policy=bl.Policy(read_only=True))
        for actor in ("agent", "workflow"):
            with bl.acting_as(actor):
                assert "Publish" in tab.snapshot().text
                with pytest.raises(bl.DeniedError, match="read-only"):
                    tab.click("button")
        assert lab.audit.to_frame().iloc[-1][["actor", "outcome"]].tolist() == ["workflow", "denied"]
        assert tab.eval("window.sent") is None
        tab.click("button")
        assert tab.eval("sent") == "Publish"

    def test_origins_scripts_and_files_are_limited(self, tab, lab, site, tmp_path):
        lab.configure(policy=bl.Policy(allow=[site.url], files=[tmp_path]))
        (inside := tmp_path / "a.txt").touch()
        with bl.acting_as("agent"):
            tab.upload("input", inside)
            for refused in (
                lambda: tab.goto(site.other_url),
                lambda: lab.open(inside),
                lambda: tab.upload("input", __file__),
                lambda: tab.eval("1"),
                lambda: tab.wait(js="true"),
            ):
                with pytest.raises(bl.DeniedError):
                    refused()

    @pytest.mark.slow
    def test_approval_runs_off_the_loop_and_stops_the_deadline(self, tab, lab):
        asked = []

        def approve(request):
            time.sleep(3.2)
            asked.append((request.action, request.name, threading.current_thread().name == "browserlab"))
            return True

        lab.configure(policy=bl.Policy(confirm=["publish"]), approve=approve)
        with bl.acting_as("agent"):
            tab.click("button", timeout=3)
        assert (asked, tab.eval("sent")) == ([("click", "Publish", False)], "Publish")

    def test_an_approval_does_not_carry_over_to_another_document(self, tab, lab):
        answers = [False, True]

        def approve(request):
            with bl.acting_as("code"):
                tab.reload()
            return answers.pop()

        lab.configure(policy=bl.Policy(confirm=["Publish"]), approve=approve)
        with bl.acting_as("agent"), pytest.raises(bl.DeniedError, match="not approved"):
            tab.click("button")
        assert tab.eval("window.sent") is None
