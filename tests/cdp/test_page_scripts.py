"""Page scripts share one scope and are loaded by their manifests, which no linter or type checker knows about."""

import ast
import collections
import json
import re
import subprocess
from pathlib import Path

import pytest

from browserlab import assets
from tests.libraries import install_libraries

ROOT = Path(__file__).parents[2]
INJECTED = assets.folder("extension") / "injected"
ENTRIES = {
    file: entry
    for manifest in INJECTED.rglob("manifest.json")
    for file, entry in json.loads(manifest.read_bytes())["files"].items()
}
SCRIPTS = {name: file for file, entry in ENTRIES.items() for name in entry.get("scripts", {})}


def parse(folder):
    """For each file, the top-level names that it `declares`, and those that it `uses` with the file of each."""
    install_libraries(ROOT)
    return json.loads(subprocess.check_output(["node", Path(__file__).with_name("page_script_uses.cjs"), folder]))


def loaded_with(file):
    return {file}.union(*map(loaded_with, ENTRIES[file].get("needs", [])))


def is_script_name(node):
    return isinstance(node, ast.Constant) and re.fullmatch(r"[a-z]+[A-Z]\w*", str(node.value))


@pytest.fixture(scope="module")
def files():
    return parse(INJECTED)


@pytest.fixture(scope="module")
def python_nodes():
    return [node for file in (ROOT / "browserlab").rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))]


def test_a_use_is_told_from_a_local_name_a_property_and_a_comment(tmp_path):
    (tmp_path / "a.js").write_text("const called = 1, short = 2, local = 3, key = 4; class Noted {}")
    (tmp_path / "b.js").write_text("/** @type {Noted} */ const b = (local) => ({ short, key: local.key + called() });")
    assert parse(tmp_path)["b.js"] == {"declares": ["b"], "uses": {"short": "a.js", "called": "a.js"}}


@pytest.mark.slow
def test_the_manifests_list_every_file(files):
    assert files.keys() == ENTRIES.keys()


def test_no_two_page_scripts_declare_one_name(files):
    """A later function would replace an earlier one without an error."""
    counts = collections.Counter(name for file in files.values() for name in file["declares"])
    assert [name for name, count in counts.items() if count > 1] == []


def test_a_page_script_uses_only_the_files_that_it_needs(files):
    undeclared = [
        f"{file} uses {name}, but its needs do not lead to {home}"
        for file in files
        for name, home in files[file]["uses"].items()
        if home not in loaded_with(file)
    ]
    assert undeclared == []


def test_a_page_script_needs_only_files_of_its_own_world():
    pairs = [(file, need) for file, entry in ENTRIES.items() for need in entry.get("needs", [])]
    assert [(file, need) for file, need in pairs if ENTRIES[file]["world"] != ENTRIES[need]["world"]] == []


def test_each_listed_script_is_declared_in_the_files_that_load_with_it(files):
    for name, file in SCRIPTS.items():
        assert any(name in files[each]["declares"] for each in loaded_with(file)), f"{name} is not in {file}"


@pytest.mark.slow
def test_python_calls_only_listed_scripts(files, python_nodes):
    """A name counts if it is given to a method that runs scripts, or if it is a script's function and any argument."""
    functions = {name for file in files.values() for name in file["declares"]}
    called = set()
    for call in python_nodes:
        if not isinstance(call, ast.Call):
            continue
        method = getattr(call.func, "attr", None)
        names = {each.value for each in call.args if is_script_name(each)}
        if method in ("run", "tell", "run_script", "install_script"):
            called |= names
        elif method != "get":
            called |= names & functions
    assert "aimAt" in called
    assert called - SCRIPTS.keys() == set()


def test_each_listed_script_is_called(python_nodes):
    """This also finds a renamed script whose old name reaches `run` through a variable."""
    named = {node.value for node in python_nodes if is_script_name(node)}
    for file in (assets.folder("extension") / "worker").glob("*.js"):
        named.update(re.findall(r'"(\w+)"', file.read_text(encoding="utf-8")))
    assert SCRIPTS.keys() - named == set()
