import inspect
import re
from pathlib import Path

import pytest

import browserlab as bl
from tests.public import surface
from tests.public.examples import Reading
from tests.public.reference import reference


def documented():
    """Every public class, function, method and property. An attribute is described by its class."""
    things = {each.function: name for name, each in surface.functions().items()}
    for name, kind in surface.classes().items():
        things[kind] = name
        things |= {each.function: f"{name}.{each.name}" for each in surface.members(kind).values() if each.function}
    return {name: thing for thing, name in things.items()}


def test_the_walk_reaches_what_calls_give_back():
    assert {"bl.open", "bl.Tab.click", "Hid.attach", "Verification.ok", "demo.shop"} <= documented().keys()


def test_every_public_name_has_a_line_and_then_an_example():
    docstrings = {name: surface.own_docstring(thing) for name, thing in documented().items()}
    assert [name for name, text in docstrings.items() if "\n\n" not in text or "\n>>> " not in text] == []
    assert [name for name, text in docstrings.items() if text.split("\n")[1]] == []


def section(thing, title):
    """The entries of a docstring's "Args:" or "Raises:", by name."""
    body = surface.own_docstring(thing).partition(f"\n{title}:\n")[2].partition("\n\n")[0]
    return dict(re.findall(r"^    \**(\w+): (.+)", body, re.M))


def test_every_parameter_is_explained_and_no_other():
    faults = {}
    for name, thing in documented().items():
        if isinstance(thing, type) and thing.__name__ not in surface.CONSTRUCTED:
            continue
        explained = section(thing, "Args")
        if explained.get("options", "").startswith("Those of `"):  # They are explained once, at the call that is named.
            parameters = inspect.signature(thing).parameters.values()
        else:
            parameters = surface.parameters_of(thing)
        if differing := ({each.name for each in parameters} - {"self", "cls"}) ^ explained.keys():
            faults[name] = differing
    assert faults == {}


def test_the_errors_that_docstrings_name_are_public():
    named = {error for thing in documented().values() for error in section(thing, "Raises")}
    assert "NotFoundError" in named
    assert named <= set(bl.__all__)


def test_examples_compile_and_name_only_what_exists():
    faults = {name: Reading(surface.own_docstring(thing)).faults for name, thing in documented().items()}
    assert {name: each for name, each in faults.items() if each} == {}


def test_an_example_uses_what_it_describes():
    members = {name: thing for name, thing in documented().items() if not isinstance(thing, type)}
    assert [name for name, thing in members.items() if thing not in Reading(surface.own_docstring(thing)).used] == []


@pytest.mark.parametrize(
    ("example", "words"),
    [
        ("tab.click(", "does not compile"),
        ("tab.tap('#pay')", "tab.tap does not exist"),
        ("await tab.aio.tap('#pay')", "tap does not exist"),
        ("bl.opne(url)", "bl.opne does not exist"),
        ("tab.click('#pay', clicks=2)", "clicks"),
        ("tab.click()", "target"),
        ("bl.Lab(headles=False)", "headles"),
        ("lab.open(url).screenshot().diff('a.png').ratio", "ratio does not exist"),
        ("shot = tab.screenshot(); print(shot.bytes)", "shot.bytes does not exist"),
    ],
)
def test_a_wrong_example_is_caught(example, words):
    (fault,) = Reading(f">>> {example}").faults
    assert words in fault


def test_the_reference_page_is_up_to_date():
    page = (Path(__file__).parents[2] / "docs/api.md").read_text(encoding="utf-8")
    assert page == reference(), "Run: python -m tests.public.reference > docs/api.md"
