import asyncio
import http.client
import json
import os
import re
import sys
from urllib.parse import urlsplit

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from playwright.async_api import async_playwright, expect
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from browserlab.browsers.discovery import discover
from tests.site import LOOPBACK_ONLY

PAGE = "<title>Draft</title><button style='width: 90vw; height: 90vh' onclick='this.append(`!`)'>Publish</button>"


@pytest.fixture
def client(tmp_path):
    def start(*options):
        own = {"BROWSERLAB_HOME": str(tmp_path), "BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY])}
        command = StdioServerParameters(
            command=sys.executable, args=["-m", "browserlab", "mcp", *options], env=os.environ | own
        )
        return Client(stdio_client(command, errlog=errors))

    with (tmp_path / "stderr").open("w") as errors:
        yield start


async def answer(client, tool, **arguments):
    return json.loads((await client.call_tool(f"browser_{tool}", arguments)).content[0].text)


@pytest.mark.slow
def test_the_official_client_lists_calls_and_gets_pictures_and_the_guide(client, site):
    async def talk():
        async with client("--group", "core", "--confirm", "Publish") as server:
            names = [each.name for each in (await server.list_tools()).tools]
            assert ("browser_click" in names, "browser_eval" in names) == (True, False)
            assert (await answer(server, "open", url=site.page(PAGE)))["title"] == "Draft"
            assert (await server.call_tool("browser_screenshot", {})).content[1].mime_type == "image/png"
            wrong = await server.call_tool("browser_click", {})
            assert (wrong.is_error, "Call browser_click(" in wrong.content[0].text) == (True, True)
            assert "nobody to ask" in (await answer(server, "click", target="button"))["message"]
            assert "Observe, act, verify" in (await server.get_prompt("guide")).messages[0].content.text

    asyncio.run(talk())


@pytest.mark.slow
def test_the_watch_page_shows_and_approves_behind_its_token(client, site, tmp_path, new_lab):
    def status(address, path, **headers):
        connection = http.client.HTTPConnection(address.netloc)
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    async def talk():
        async with client("--watch", "--confirm", "Publish") as server, async_playwright() as playwright:
            url = re.search(r"http://\S+", (tmp_path / "stderr").read_text())[0]
            address = urlsplit(url)
            refused = [
                status(address, "/"),
                status(address, "/wrong/"),
                status(address, address.path, Host="example.com"),
            ]
            assert [*refused, status(address, address.path + "../pyproject.toml")] == [403, 403, 403, 404]
            for origin in (None, site.url):
                with pytest.raises(InvalidStatus, match="403"):
                    await connect(f"ws://{address.netloc}{address.path}socket", origin=origin, proxy=None)
            assert (await answer(server, "open", url=url))["error"] == "denied"
            assert (await new_lab().tools().aio.call("browser_open", {"url": url}))["error"] == "denied"

            person = await playwright.chromium.launch(executable_path=discover()[0].path, args=[LOOPBACK_ONLY])
            page = await person.new_page()
            await page.goto(url)
            await answer(server, "open", url=site.page(PAGE))
            await expect(page.get_by_role("status").get_by_text("Live")).to_be_visible(timeout=30_000)
            clicking = asyncio.create_task(answer(server, "click", target="button"))
            await page.get_by_role("button", name="Approve").click()
            assert "Publish!" in (await clicking)["text"]
            asking = asyncio.create_task(answer(server, "ask", message="Press it"))
            await page.get_by_text("The agent asks: Press it").wait_for()
            await page.get_by_role("img", name="Live browser view").click()
            await page.get_by_role("log").get_by_text("person").wait_for()
            await page.get_by_role("button", name="Hand back").click()
            assert "Publish!!" in (await asking)["text"]

    asyncio.run(talk())
