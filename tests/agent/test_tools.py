import asyncio
import inspect
import io
import json
import re
import time
from pathlib import Path

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import browserlab as bl
from browserlab.agent import answers
from browserlab.agent.reference import reference

NAMES = """open navigate history tabs close state snapshot find inspect click hover drag type press scroll select check
upload wait dialog eval text read table scrape search screenshot emulate console network storage downloads highlight
annotations login ask extension_setup tools fill""".split()  # noqa: SIM905


def ref(answer, name):
    return re.search(rf'"{name}" \[(e\d+)\]', answer["text"])[1]


def test_the_default_tools_fit_their_budget_in_every_form(lab, tools):
    assert sorted(tools.names) == sorted(f"browser_{name}" for name in NAMES)
    assert len(json.dumps(tools.openai())) <= 12_000
    assert [each["input_schema"] for each in tools.anthropic()] == [
        each["function"]["parameters"] for each in tools.openai()
    ]
    assert all({"tab", "browser"} <= set(each["input_schema"]["properties"]) for each in tools.anthropic())
    few = lab.tools(["notes", "browser_open"])
    assert sorted(few.names) == ["browser_annotations", "browser_highlight", "browser_open"]
    assert few.call("browser_click", {"target": "a"})["error"] == "invalid_argument"
    with pytest.raises(bl.InvalidArgumentError, match="The groups are"):
        lab.tools("everything")


def test_the_reference_page_is_up_to_date():
    assert (Path(__file__).parents[2] / "docs/tools.md").read_text() == reference() + "\n"


def test_functions_are_typed_documented_and_come_blocking_and_async(tools, site):
    blocking, awaited = ({each.__name__: each for each in tools.functions(aio=aio)} for aio in (False, True))
    signature = str(inspect.signature(blocking["browser_type"]))
    assert signature.startswith("(target: str | None, text: str, clear: bool = True")
    assert all(each.__doc__ for each in blocking.values())
    assert blocking["browser_open"](site.page("<input>"))["ok"]
    assert inspect.iscoroutinefunction(awaited["browser_type"])
    assert asyncio.run(awaited["browser_type"]("input", text=42))["value"] == "42"


@pytest.mark.parametrize(
    ("name", "arguments", "teaches"),
    [
        ("browser_clik", {}, "Did you mean browser_click(target"),
        ("browser_click", {"ref": "e1"}, "target: Field required"),
        ("browser_click", {"target": 5}, "a target is a ref"),
        ("browser_click", {"target": "by(__import__('os'))"}, "a target is a ref"),
        ("browser_click", '{"target": ', "not valid JSON"),
        ("browser_click", ["e1"], "an object"),
        ("browser_history", {"action": "home"}, "back|forward|reload"),
        ("browser_read", {"offset": -1}, "offset"),
        ("browser_wait", {"seconds": 1e9}, "120"),
        ("browser_state", {"browser": "firefox"}, '"lab"'),
        ("browser_open", {"url": "x" * 100_000 + " y"}, "not an address"),
        (None, None, "no tool is named"),
    ],
)
def test_a_wrong_call_gets_an_answer_that_teaches(tools, name, arguments, teaches):
    answer = tools.call(name, arguments)
    assert (answer["ok"], answer["error"]) == (False, "invalid_argument")
    assert teaches in answer["message"]


def test_an_action_waits_for_an_answer_whose_body_follows_its_headers(call, site):
    def in_two_parts(request):
        request.reply("Sa", headers={"Content-Length": 5})
        time.sleep(0.1)
        request.wfile.write(b"ved")

    script = f"fetch('{site.route(in_two_parts)}').then(r => r.text()).then(t => this.after(t))"
    opened = call("open", url=site.page(f'<button onclick="{script}">Save</button>'))
    assert "+ text: Saved" in call("click", target=ref(opened, "Save"))["text"]


@pytest.mark.slow
def test_actions_answer_with_what_they_changed(call, site, restrict, tmp_path):
    restrict(files=[tmp_path])
    (tmp_path / "a.txt").write_text("a")
    late = site.route(lambda request: (time.sleep(0.2), request.reply("Saved")))
    opened = call(
        "open",
        url=site.page(f"""<title>Form</title><label>Town <input></label><label><input type=checkbox>Gift</label>
        <select aria-label=Tea><option>Green<option>Black</select><input type=file id=f><p id=out></p>
        <button onclick="fetch('{late}').then(r => r.text()).then(t => out.append(t))">Save</button><button>Idle</button>
        <button onmouseover="this.after('Tip')" onclick="out.append(prompt('Name?'))">Ask</button>
        <p draggable=true id=card>Card<p id=bin ondragover="event.preventDefault()" ondrop="bin.append(' full')">Bin</p>
        <a href={site.page("<h1>Next</h1>")}>On</a>"""),
    )
    assert (opened["title"], opened["status"], opened["browser"]) == ("Form", 200, "lab")
    assert '~ textbox "Town"' in call("type", target=ref(opened, "Town"), text="Ghent")["text"]
    assert call("press", keys="Backspace")["text"].count('value="Ghen"') == 1
    assert "checked" in call("check", target='by(label="Gift")')["text"]
    assert call("select", target={"role": "combobox"}, option="Black")["value"] == "Black"
    assert "a.txt" in call("upload", target="#f", path=str(tmp_path / "a.txt"))["text"]
    assert "+ text: Saved" in call("click", target=ref(opened, "Save"))["text"]
    x, y, *_ = call("inspect", target=ref(opened, "Idle"))["box"]
    call("click", target=f"{x + 5},{y + 5}")
    assert call("click", target=[x + 5, y + 5])["text"] == "Nothing on the page has changed."
    assert "+ text: Tip" in call("hover", target=ref(opened, "Ask"))["text"]
    assert call("click", target=ref(opened, "Ask"))["dialog"] == "prompt: Name?"
    assert "browser_dialog" in call("snapshot", error="dialog_open")["message"]
    assert "SavedAnn" in call("dialog", accept=True, text="Ann")["text"]
    assert "Bin full" in call("drag", source="#card", destination="#bin")["text"]
    assert 'heading "Next"' in call("click", target=ref(opened, "On"))["text"]
    assert "Take a new snapshot" in call("click", error="stale_ref", target=ref(opened, "On"))["message"]
    assert call("history", action="back")["title"] == "Form"


@pytest.mark.slow
def test_errors_speak_in_the_tools_terms(call, site, lab):
    html = "<button>Sign in</button><div role=dialog aria-label=Cookies style='position: fixed; inset: 0'>"
    call("open", url=site.page(html))
    lab.configure(timeout=3)
    try:
        assert call("click", error="covered", target="button")["message"].endswith("Close that first.")
        assert 'mean by(name="Sign in")' in call("click", error="not_found", target="Sign in")["message"]
    finally:
        lab.configure(timeout=20)


def test_the_last_used_tab_is_the_default_and_no_other_stands_in_for_it(call, site, lab):
    own = lab.open(site.page("<title>Own</title>"))
    assert call("state")["tab"] == own.id
    second = call("open", url=site.page(f"<title>Second</title><a target=_blank href={own.url}>Pop</a>"))["tab"]
    popup = call("click", target="a")["popup"]
    assert [call("text")["tab"], call("text", tab=popup)["tab"], call("text")["tab"]] == [second, popup, popup]
    assert f'{second} lab "Second"' in call("tabs")["text"]
    assert call("close")["text"].endswith(f"{second}.")
    lab.tab(second).close()
    call("press", error="tab_closed", keys="Enter")
    assert own.id in call("state", error="not_found", tab="t0")["message"]


def test_a_snapshot_keeps_to_the_viewport_and_a_challenge_says_to_ask(call, site):
    call("open", url=site.page("".join(f"<p style='height: 184px'><button>B{n}</button>" for n in range(50))))
    assert call("snapshot")["text"].endswith("… 46 more controls outside the viewport")
    assert "B49" in call("snapshot", whole=True)["text"]
    assert "B49" in call("scroll", to="bottom")["text"]
    assert call("find", query="b17")["text"].startswith('button "B17" [e')
    assert "B0" in call("scroll", target="by(name='B0')")["text"]
    wall = site.page("<h1>Verify you are human</h1>")
    assert all(
        "browser_ask" in each["challenge"] for each in (call("navigate", url=wall), call("snapshot"), call("read"))
    )
    assert "nobody" in call("ask", error="denied", message="Please solve it")["message"]


@pytest.mark.parametrize("words", ["Plain words. " * 30, '茶 "🍵" \\ ' * 60])
def test_pages_of_a_long_text_join_up_exactly_while_the_page_changes(call, site, lab, words):
    tab = lab.open(site.page("<meta charset=utf-8><main>" + "".join(f"<p>{n} {words}" for n in range(120))))
    whole, pages, offset = tab.read().markdown, [], 0
    while offset is not None:
        answer = call("read", offset=offset)
        tab.eval("document.querySelector('p').remove()")
        pages.append(answer["text"])
        offset = answer["next_offset"]
        assert offset is None or (f"offset={offset}" in answer["left_out"] and pages[-1].endswith("\n\n"))
    assert ("".join(pages), len(pages) > 2) == (whole, True)
    assert "past the end" in call("read", error="invalid_argument", offset=10**7)["message"]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.text(max_size=4), st.sampled_from([1, 50, 9000])), max_size=6), st.text(max_size=3))
def test_any_text_is_paged_within_the_budget_and_without_loss(runs, title):
    text, pages, offset = "".join(each * times for each, times in runs), [], 0
    while offset is not None:
        answer = answers.fitted({"ok": True, "title": title * 9000}, text, offset)
        assert len(json.dumps(answer)) <= 24_000
        assert len(answer["text"]) <= 20_000
        pages.append(answer["text"])
        offset = answer["next_offset"]
    assert "".join(pages) == text
    assert len(pages) == 1 or len(json.dumps(text)) > 20_000


def test_a_table_is_cut_at_a_row_turned_once_and_kept_whole(call, tools, site):
    rows = lambda start: "".join(f"<tr><td>{n}<td>Item number {n}" for n in range(start, start + 1000))  # noqa: E731
    last = site.page(f"<table><tr><th>Id<th>Name{rows(1000)}</table><ul><li><b>x</b><li><b>y</b></ul>")
    call("open", url=site.page(f"<table><tr><th>Id<th>Name{rows(0)}</table><a href={last}>Next</a>"))
    pages = [call("table", next="a")]
    while pages[-1]["next_offset"]:
        pages.append(call("table", next="a", offset=pages[-1]["next_offset"]))
    assert all(each["text"].endswith("\n") and each["rows"] == 2000 for each in pages)
    assert "".join(each["text"] for each in pages) == tools.frames["table1"].to_csv(index=False)
    scraped = call("scrape", item="li", fields={"b": "b", "none": "i"})
    assert (scraped["text"], "matched nothing" in scraped["note"]) == ("b,none\nx,\ny,\n", True)


def test_a_screenshot_goes_to_disk_whole_and_to_the_model_small(call, site):
    call("open", url=site.page("<meta name=viewport content='width=device-width'><p style='height: 9000px'>Long"))
    long = call("screenshot", full_page=True)
    assert (Image.open(long["path"]).height > 9000, max(Image.open(io.BytesIO(long.image)).size)) == (True, 1568)
    assert "top 28%" in long["text"]
    call("emulate", device="iPhone 15 Pro")
    assert call("screenshot")["width"] == 393


def test_logs_storage_downloads_search_and_notes(call, site, lab, restrict):
    restrict(eval=True)
    file = site.add("a,b", headers={"Content-Disposition": "attachment; filename=rows.csv"})
    call(
        "open",
        url=site.page(
            f"<a href={file}>Get</a><script>console.error('Broken'); fetch('/missing').then(() => document.body.append('Done'))</script>"
        ),
    )
    call("wait", text="Done")
    assert call("console", level="error")["text"] == "error: Broken"
    request = re.search(r"(r\d+),GET,404,fetch", call("network", failed=True)["text"])[1]
    assert "status: 404" in call("network", id=request)["text"]
    assert "theme,dark" in call("storage", action="set", key="theme", value="dark")["text"]
    assert call("eval", script="[localStorage.theme]")["text"] == '["dark"]'
    call("storage", action="clear")
    assert call("click", target="a")["download"] == "rows.csv"
    assert "rows.csv: completed, 3 bytes" in call("downloads", wait=True)["text"]
    call("highlight", target="a")
    lab.annotations.add(lab.active, "a", "Too small")
    assert '#1 draft: "Too small"' in call("annotations")["text"]
    assert "status: 'resolved'" in call("annotations", number=1, resolve=True)["text"]
    lab.annotations.clear()
    results = site.page("<li><a href=https://example.com/tea>Tea</a>")
    lab.configure(search_engines={"own": {"url": results + "?q={query}", "item": "li", "title": "a", "link": "a"}})
    assert "Tea,https://example.com/tea" in call("search", query="tea", engine="own")["text"]
    lab.configure(search_engines={})


@pytest.mark.slow
def test_an_idle_browser_is_released_with_its_logins_but_not_under_anybodys_tab(new_lab, site):
    def until(condition):
        for _ in range(400):
            if condition():
                return
            time.sleep(0.05)
        pytest.fail("It never came about.")

    lab = new_lab(idle_timeout=0.3)
    tools = lab.tools()
    assert lab.browser is None
    own = lab.open(site.page("<script>document.cookie = 'in=yes'; localStorage.kept = 'too'</script>"))
    tools.call(
        "browser_open",
        {"url": site.page("<body><script>document.body.append(document.cookie, localStorage.kept)</script>")},
    )
    until(lambda: lab.tabs() == [own])
    browser = psutil.Process(lab.browser.pid)
    own.close()
    assert "Nothing was done" in tools.call("browser_press", {"keys": "Enter"})["message"]
    until(lambda: lab.browser is None and not browser.is_running())
    answer = tools.call("browser_text")
    assert (answer["text"], "afresh" in answer["note"]) == ("in=yestoo", True)
    profile = Path(re.search(r"--user-data-dir=(\S+)", " ".join(psutil.Process(lab.browser.pid).cmdline()))[1])
    until(lambda: lab.browser is None)
    lab.close()
    assert not profile.exists()


def test_a_table_that_is_not_whole_is_an_error_and_its_rows_are_kept(call, tools, site):
    call("open", url=site.page("<table><tr><th>Id<th>Tea<tr><td>1<td>Green</table><p>1–5 of 9"))
    answer = call("table", error="incomplete")
    assert "1–5 of 9" in json.dumps(answer, ensure_ascii=False)
    assert tools.frames["table1"]["Tea"].tolist() == ["Green"]
