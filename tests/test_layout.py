"""import-linter checks the layers. These are the rules that it cannot state."""

import tomllib
from pathlib import Path

import grimp

import browserlab as bl
from browserlab import context, loop

LARGEST_CYCLE = 12


def test_no_import_cycle_is_larger_than_a_reader_can_follow():
    graph = grimp.build_graph("browserlab", cache_dir=None)
    settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
    for exception in settings["tool"]["importlinter"]["contracts"][0]["ignored_imports"]:
        importer, imported = exception.split(" -> ")
        graph.remove_import(importer=importer, imported=imported)
    cycles = [graph.find_upstream_modules(each) & graph.find_downstream_modules(each) for each in graph.modules]
    assert len(max(cycles, key=len)) + 1 <= LARGEST_CYCLE


def test_background_work_keeps_the_actor_that_started_it():
    async def actor():
        return context.current().actor

    async def both():
        return await loop.spawn(actor()), await loop.spawn_for_lab(actor())

    with bl.acting_as("agent"):
        assert loop.run(both()) == ("agent", "code")
