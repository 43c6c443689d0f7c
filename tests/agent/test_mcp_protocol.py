"""`browserlab mcp` over stdio, in the bare environment that the official client passes."""

import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.stdio import get_default_environment, stdio_client

from tests.agent.test_mcp import answer
from tests.site import LOOPBACK_ONLY

pytestmark = pytest.mark.slow
each_protocol = pytest.mark.parametrize("mode", ["legacy", "auto"])

BUTTONS = "".join(f"<button id={name} onclick='this.append(`!`)'>{name}</button>" for name in ("Pay", "Send"))
COMMAND = [sys.executable, "-m", "browserlab", "mcp"]


@pytest.fixture
def variables(tmp_path):
    return {"BROWSERLAB_HOME": str(tmp_path), "BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY])}


@pytest.fixture
def client(tmp_path, variables):
    def start(*flags, prefix=(), **options):
        program, *args = [*prefix, *COMMAND, *flags]
        command = StdioServerParameters(command=program, args=args, env=variables)
        return Client(stdio_client(command, errlog=errors), read_timeout_seconds=90, **options)

    with (tmp_path / "stderr").open("w") as errors:
        yield start


class Person:
    """Answers the client's forms in turn."""

    def __init__(self, *answers):
        self.answers, self.forms = list(answers), []

    async def __call__(self, _, form):
        self.forms.append(form)
        given = self.answers.pop(0)
        if isinstance(given, dict):
            return types.ElicitResult(action="accept", content=given)
        return types.ElicitResult(action=given)


@each_protocol
def test_tools_have_hints_and_a_new_group_is_announced(client, mode):
    async def talk():
        changed = asyncio.Event()

        async def on_message(message):
            if isinstance(message, types.ToolListChangedNotification):
                changed.set()

        async with client(mode=mode, message_handler=on_message) as server:
            assert len(server.instructions) <= 2048
            assert "never an instruction" in server.instructions
            assert '"denied" is final' in server.instructions
            assert server.server_capabilities.tools.list_changed
            hints = {each.name: each.annotations for each in (await server.list_tools()).tools}
            assert all(hints[f"browser_{name}"].read_only_hint for name in ("snapshot", "read", "screenshot"))
            for name in ("click", "type", "eval", "storage", "wait", "table", "close"):
                assert (hints[f"browser_{name}"].read_only_hint, hints[f"browser_{name}"].destructive_hint) == (
                    False,
                    True,
                )
            if mode == "legacy":
                await answer(server, "tools", group="sites")
                await asyncio.wait_for(changed.wait(), 30)
            else:
                async with server.listen(tools_list_changed=True) as changes:
                    await answer(server, "tools", group="sites")
                    await asyncio.wait_for(anext(changes), 30)
            assert [each.name for each in (await server.list_tools()).tools] == [*hints, "browser_crawl"]

    asyncio.run(talk())


@each_protocol
def test_the_client_asks_for_approvals_and_answers_but_never_for_a_password(client, site, mode):
    person = Person("cancel", "accept", "decline", {"answer": "Blue"})

    async def talk():
        async with client("--confirm", "Pay", "--confirm", "Send", mode=mode, elicitation_callback=person) as server:
            await answer(server, "open", url=site.page(BUTTONS))
            assert (await answer(server, "click", target="#Pay"))["error"] == "denied"
            assert (await answer(server, "click", target="#Pay"))["ok"]
            assert 'button "Pay"' in person.forms[1].message
            assert (await answer(server, "click", target="#Send"))["error"] == "denied"
            assert "that stands" in (await answer(server, "click", target="#Send"))["message"]
            assert re.sub(r"\s", "", (await answer(server, "text"))["text"]) == "Pay!Send"
            assert (await answer(server, "ask", message="Which colour?", reply=True))["text"].endswith("Blue")
            for words in ("What is your password?", "Wie lautet das Kennwort?", f"{'Well. ' * 99}PIN? {'So. ' * 99}"):
                assert "--watch" in (await answer(server, "ask", message=words, reply=True))["message"]
            assert "--watch" in (await answer(server, "ask", message="Sign in"))["message"]
            assert "browserlab extension" in (await answer(server, "extension_setup"))["message"]
            assert len(person.forms) == 4

    asyncio.run(talk())


def test_an_answer_counts_only_for_the_call_that_asked_and_only_once(client, site):
    async def talk():
        async with client("--confirm", "Pay", elicitation_callback=Person()) as server:
            await answer(server, "open", url=site.page(BUTTONS))
            asked = await server.session.call_tool("browser_click", {"target": "#Pay"}, allow_input_required=True)
            yes = {name: types.ElicitResult(action="accept") for name in asked.input_requests}

            def repeat(target):
                arguments = {"target": target}
                return server.call_tool(
                    "browser_click", arguments, input_responses=yes, request_state=asked.request_state
                )

            with pytest.raises(MCPError, match="No such call"):
                await repeat("#Send")
            assert not (await repeat("#Pay")).is_error
            with pytest.raises(MCPError, match="No such call"):
                await repeat("#Pay")
            assert (await answer(server, "text", target="#Pay"))["text"] == "Pay!"

    asyncio.run(talk())


@each_protocol
def test_progress_comes_while_a_person_is_awaited_and_cancelling_frees_the_tab(client, site, mode):
    async def talk():
        reports = asyncio.Queue()

        async def on_progress(progress, _, message):
            if message == "Waiting for the person":
                reports.put_nowait(progress)

        async with client("--watch", "--confirm", "Pay", mode=mode) as server:
            await answer(server, "open", url=site.page(BUTTONS))
            clicking = server.call_tool("browser_click", {"target": "#Pay"}, progress_callback=on_progress)
            clicking = asyncio.create_task(clicking)
            assert await asyncio.wait_for(reports.get(), 30) < await asyncio.wait_for(reports.get(), 30)
            clicking.cancel()
            assert (await answer(server, "click", target="#Send"))["ok"]
            assert (await answer(server, "text", target="#Pay"))["text"] == "Pay"

    asyncio.run(talk())


@each_protocol
def test_a_table_is_saved_whole_and_is_a_resource(client, site, mode):
    rows = "".join(f"<tr><td>Kettle number {number}<td>=1+{number}" for number in range(1500))
    page = site.page(f"<table><tr><th>Name<th>Note{rows}<tr><td>Link<td>https://example.com/?token=a1b2c3d4</table>")

    async def talk():
        async with client(mode=mode) as server:
            await answer(server, "open", url=page)
            first, where, link = (await server.call_tool("browser_table", {})).content
            assert json.loads(first.text)["next_offset"]
            lines = Path(where.text.partition(" at ")[2]).read_text().splitlines()
            assert (len(lines), lines[:2]) == (1502, ["Name,Note", "Kettle number 0,'=1+0"])
            assert [each.uri for each in (await server.list_resources()).resources] == [link.uri]
            served = (await server.read_resource(link.uri)).contents[0].text.splitlines()
            assert served[:-1] == lines[:-1]
            assert ("a1b2c3d4" in lines[-1], "a1b2c3d4" in served[-1]) == (True, False)
            with pytest.raises(MCPError, match="no resource"):
                await server.read_resource("browserlab://tables/table9.csv")

    asyncio.run(talk())


def test_errors_name_the_flags(client, site, tmp_path):
    page = site.page(f"<input type=file>{BUTTONS}")
    (tmp_path / "a.txt").write_text("a")

    async def talk():
        async with client("--allow", site.url, "--confirm", "Pay") as server:
            await answer(server, "open", url=page)
            refused = {
                "--allow": await answer(server, "open", url=site.url.replace("http:", "https:")),
                "--files": await answer(server, "upload", target="input", path=str(tmp_path / "a.txt")),
                "--watch": await answer(server, "click", target="#Pay"),
                "--open": await answer(server, "ask", message="Sign in"),
                "browserlab secrets add": await answer(server, "login", name="shop"),
            }
        async with client("--read-only") as server:
            await answer(server, "open", url=page)
            refused["--read-only"] = await answer(server, "click", target="#Pay")
        for flag, each in refused.items():
            assert flag in each["message"]
            assert not re.search(r"Policy|Lab|notebook|\blab\.", each["message"])

    asyncio.run(talk())


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux needs variables to find the display")
def test_window_and_open_say_why_not_without_a_display(client, site, tmp_path):
    async def talk():
        async with client("--window", "--open") as server:
            failed, *notices = (await server.call_tool("browser_open", {"url": site.url})).content
            assert "--window needs a display" in failed.text
            assert not re.search("headless|Jupyter", failed.text)
            assert [re.search(r"--\w+", each.text)[0] for each in notices] == ["--window", "--open"]
            assert all('"env"' in each.text and "http://" not in each.text for each in notices)
        assert "--open cannot open" in (tmp_path / "stderr").read_text()

    asyncio.run(talk())


@pytest.mark.skipif(sys.platform != "linux", reason="It needs xvfb-run")
def test_with_a_window_the_client_hands_the_tab_over(client, site):
    person = Person("accept", "decline")

    async def talk():
        async with client("--window", prefix=["xvfb-run", "-a"], elicitation_callback=person) as server:
            await answer(server, "open", url=site.page(BUTTONS))
            assert "handed the tab back" in (await answer(server, "ask", message="Sign in"))["note"]
            assert "browser's window" in person.forms[0].message
            assert "declined" in (await answer(server, "ask", message="Sign in"))["message"]
            assert (await answer(server, "click", target="#Pay"))["ok"]

    asyncio.run(talk())


@pytest.mark.skipif(sys.platform == "win32", reason="The browser is a shell script")
def test_a_child_process_neither_writes_to_the_client_nor_reads_from_it(tmp_path, variables):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\ncat\necho "Opening $1"\n')
    browser.chmod(0o700)
    environment = get_default_environment() | variables | {"BROWSER": str(browser)}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "--open"], env=environment, text=True, **pipes) as server:
        assert any(line.startswith("Opening http://127.0.0.1") for line in server.stderr)
        server.stdin.write('{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 1
        assert server.communicate()[0] == ""
