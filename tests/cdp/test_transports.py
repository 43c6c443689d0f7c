import asyncio

import pytest

import browserlab as bl
from browserlab.browsers import launch
from browserlab.cdp.pipe import PipeTransport
from tests.browsers.rig import family, running, until


@pytest.fixture(params=["pipe", "websocket"])
def linked_lab(request, new_lab, monkeypatch):
    """A launched browser on each transport. The websocket is how Windows launches."""
    monkeypatch.setattr(launch, "_USE_PIPE", request.param == "pipe")
    return new_lab()


@pytest.mark.slow
def test_large_and_many_messages_arrive_whole(linked_lab):
    tab = linked_lab.open()
    assert tab.eval("'ab'.repeat(25e6)", timeout=60) == "ab" * 25_000_000
    text = "é\0日本\ud800" * 100_000
    assert tab.eval("text => text", text) == text

    async def many():
        return await asyncio.gather(*(tab.aio.eval("number => number * 2", number) for number in range(100)))

    assert asyncio.run(many()) == list(range(0, 200, 2))
    processes = family(linked_lab.browser.pid)
    linked_lab.close()
    until(lambda: not running(processes))


def test_a_waiting_call_fails_when_the_browser_dies(linked_lab, site):
    tab = linked_lab.open(site.page("<p>"))
    browser = family(linked_lab.browser.pid)[0]
    with pytest.raises(bl.BrowserGoneError):
        tab.eval("url => fetch(url).then(() => new Promise(() => 0))", site.route(lambda _: browser.kill()))


@pytest.mark.parametrize("size", [1, 2, 5, 100])
def test_the_pipe_finds_messages_however_they_are_cut(size):
    async def received():
        pipe, messages, closed = PipeTransport(), [], asyncio.Event()
        pipe.start(messages.append, closed.set)
        stream = b"one\0two\0three\0unfinished"
        for start in range(0, len(stream), size):
            pipe.far_end.sendall(stream[start : start + size])
            for _ in range(2):
                await asyncio.sleep(0)
        pipe.far_end.close()
        await closed.wait()
        pipe.send(b"too late")
        await pipe.close()
        return messages

    assert asyncio.run(received()) == [b"one", b"two", b"three"]
