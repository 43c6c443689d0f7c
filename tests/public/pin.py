"""What has been released, and what would break its callers. To pin additions: python -m tests.public.pin

An entry is a name with its parameters, as a signature has them. Commands and tools are written in the same way.
"""

import enum
import json
import sys
import typing
from pathlib import Path

import typer.main

from browserlab.agent.toolbox import chosen
from browserlab.cli.main import app
from tests.public import surface

PINNED = Path(__file__).with_name("pinned.json")
_PROTOCOLS = ("__enter__", "__aenter__", "__getitem__", "__setitem__", "__delitem__", "__iter__", "__len__", "__bool__")


def current():
    return dict([*_python(), *_commands("browserlab", typer.main.get_command(app)), *_tools()])


def breaks(pinned, now):
    """In words. Additions are none, unless every caller would have to pass them."""
    gone = [f"{name} is gone" for name in pinned if name not in now]
    return gone + [f"{name}: {each}" for name in pinned if name in now for each in _changes(pinned[name], now[name])]


def _changes(old, new):
    (old_order, old_named), (new_order, new_named) = _parsed(old), _parsed(new)
    if new_order[: len(old_order)] != old_order:
        yield f"its positional arguments were {old_order}, and are {new_order}"
    for name, default in old_named.items():
        if name not in new_named:
            yield f"{name} is gone"
        elif default and new_named[name] != default:
            yield f"the default of {name} was {default}, and is {new_named[name] or 'gone'}"
    if "/" in new and new.index("/") > (old.index("/") if "/" in old else 0):
        yield "an argument can no longer be named"
    for name in new_named.keys() - old_named.keys():
        if not new_named[name] and name[0] != "*":
            yield f"{name} is new and required"


def _parsed(words):
    """The names that go by position, and every name's default, which is empty for a required one."""
    pairs = [each.partition("=")[::2] for each in words if each != "/"]
    end = next((at for at, (name, _) in enumerate(pairs) if name[0] == "*"), len(pairs))
    return [name for name, _ in pairs[:end]], {name: default for name, default in pairs if name != "*"}


def _python():
    for name, function in surface.functions().items():
        yield f"{name}()", surface.written(function.parameters)
    for name, kind in surface.classes().items():
        yield name, []
        if kind.__name__ in surface.CONSTRUCTED:
            yield f"{name}()", surface.written(surface.parameters_of(kind))
        for base in kind.__mro__[1:]:
            if base in (
                *surface.classes().values(),
                ValueError,
                TimeoutError,
                AssertionError,
                Warning,
                list,
                dict,
                tuple,
            ):
                yield f"{name} is a {base.__name__}", []
        own = [vars(each) for each in kind.__mro__ if each.__module__.startswith("browserlab.")]
        yield from ((f"{name}.{method}", []) for method in _PROTOCOLS if any(method in each for each in own))
        for each in surface.members(kind).values():
            yield (
                (f"{name}.{each.name}()", surface.written(each.parameters))
                if each.is_called
                else (f"{name}.{each.name}", [])
            )


def _commands(name, command):
    def words(parameter, spelling):
        default = getattr(parameter.default, "value", parameter.default)
        return spelling if parameter.required else f"{spelling}={default!r}"

    arguments = [words(each, each.name) for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each.param_type_name == "option"]
    flags = [words(each, flag) for each in options for flag in (*each.opts, *each.secondary_opts)]
    yield f"$ {name}", [*arguments, "*", *flags]
    for parameter, hint in typing.get_type_hints(command.callback or type).items():
        for choices in (each for each in (hint, *typing.get_args(hint)) if isinstance(each, enum.EnumType)):
            yield from ((f"$ {name}: {parameter} takes {each.value}", []) for each in choices)
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", inner)


def _tools():
    for name, tool in chosen("all").items():
        yield (
            f"tool {name}",
            [
                "*",
                *surface.written(
                    [each.replace(annotation=each.empty, kind=each.POSITIONAL_OR_KEYWORD) for each in tool.parameters]
                ),
            ],
        )
        yield f"tool {name} is in the group {tool.group}", []
        for argument, schema in tool.schema["properties"].items():
            if argument not in ("tab", "browser"):
                yield from ((f"tool {name}: {argument} takes {each}", []) for each in schema.get("enum", ()))


if __name__ == "__main__":
    entries = current()
    if broken := breaks(json.loads(PINNED.read_text()), entries):
        sys.exit("\n".join(broken))
    lines = (f" {json.dumps(name)}: {json.dumps(entries[name])}" for name in sorted(entries))
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
