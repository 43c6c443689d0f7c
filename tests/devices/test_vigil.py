"""When the loop polls for a page's next request, on a clock that the test moves."""

import asyncio
from types import SimpleNamespace

import pytest

from browserlab import loop
from browserlab.webhid import vigil


@pytest.mark.parametrize(("gap", "is_polled"), [(0.001, True), (0.003, False)])
def test_the_loop_polls_only_while_requests_come_back_to_back(monkeypatch, gap, is_polled):
    clock, polls = [0.0], []
    monkeypatch.setattr(vigil, "time", SimpleNamespace(perf_counter=lambda: clock[0]))
    monkeypatch.setattr(vigil, "os", SimpleNamespace(sched_yield=lambda: polls.append(clock[0])))

    async def requests():
        own = vigil.Vigil()
        for now, is_request in ((0, True), (gap, True), (gap + 0.003, False)):
            clock[0] = now
            if is_request:
                own.expect_more()
            for _ in range(5):
                await asyncio.sleep(0)

    asyncio.run_coroutine_threadsafe(requests(), loop.core_loop()).result()
    assert set(polls) == ({gap} if is_polled else set())
