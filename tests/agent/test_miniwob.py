"""MiniWoB++ (Farama Foundation), whose pages score themselves. It shows that the tools suffice, not what a model can do."""

import os
from importlib import metadata

import pytest

from tests.agent.miniwob_scripts import SCRIPTS, Player
from tests.site import Site

PAGES = metadata.distribution("miniwob").locate_file("miniwob/html")


@pytest.fixture(scope="module")
def miniwob():
    site = Site(PAGES)
    yield site
    site.close()


@pytest.mark.parametrize("seed", os.environ.get("MINIWOB_SEEDS", "1").split())
@pytest.mark.parametrize("task", SCRIPTS)
@pytest.mark.slow
def test_a_script_solves_the_task_through_the_tools(lab, call, restrict, miniwob, task, seed):
    scripts_asked_for = restrict(allow=[miniwob.url])
    tab = lab.open(f"{miniwob.url}/miniwob/{task}.html")
    tab.eval("seed => { Math.seedrandom(seed), core.EPISODE_MAX_TIME = 600000 }", seed)
    call("click", target='by(text="START")')
    SCRIPTS[task](Player(call))
    tab.wait(js="WOB_DONE_GLOBAL")
    assert (tab.eval("WOB_RAW_REWARD_GLOBAL"), scripts_asked_for) == (1, [])
