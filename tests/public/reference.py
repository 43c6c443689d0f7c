"""The API's page of the manual: python -m tests.public.reference > docs/api.md"""

import re

from tests.public import surface

_HEAD = """# API

<!-- Made by: python -m tests.public.reference > docs/api.md -->

```python
import browserlab as bl
from browserlab import demo
```

`?` in a notebook shows the rest of each docstring, with an example. Times are in seconds. An option shown as `=...` has its
default in [settings](settings.md) or in the docstring. Where a class has `aio`, that has its blocking methods, to be awaited.
A class without `bl.` is not imported: a call gives it to you.

These names, their arguments and their defaults stay, as do the commands' flags and the [tools](tools.md). What is not listed
is internal, with or without an underscore."""

_FIRST = ("bl.Lab", "bl.Tab")


def reference():
    classes = surface.classes()
    errors = {name: each for name, each in classes.items() if issubclass(each, Exception)}
    others = sorted(classes.keys() - errors.keys() - set(_FIRST), key=lambda name: name.rpartition(".")[2])
    functions = _table(_row(name, each) for name, each in surface.functions().items())
    sections = [_section(name, classes[name]) for name in (*_FIRST, *others)]
    return "\n\n".join([_HEAD, "## Functions", functions, *sections, "## Errors", _errors(errors)]) + "\n"


def _section(name, kind):
    members = surface.members(kind)
    parent = next((each for each, base in surface.classes().items() if base in kind.__bases__), None)
    inherited = surface.members(surface.classes()[parent]) if parent else {}
    own = [each for each in members.values() if each != inherited.get(each.name)]
    parts = [f"## {name}", _summary(kind) + (f" It has all that `{parent}` has." if parent else "")]
    if kind.__name__ in surface.CONSTRUCTED:
        parts.append(f"`{name}({', '.join(surface.written(surface.parameters_of(kind)))})`")
    if attributes := [f"`{each.name}`" for each in own if not each.function]:
        parts.append(f"Attributes: {', '.join(attributes)}.")
    if rows := [_row(each.name, each) for each in own if each.function]:
        parts.append(_table(rows))
    return "\n\n".join(parts)


def _errors(errors):
    def row(name, kind):
        bases = ", ".join(f"`{each.__name__}`" for each in kind.__bases__)
        return f"`{name}`", bases, _summary(kind)

    return _table((row(*each) for each in errors.items()), ("Name", "Is a", "Meaning"))


def _row(name, member):
    arguments = f"({', '.join(surface.written(member.parameters))})" if member.is_called else ""
    gives = "" if member.returns == "None" else f"`{re.sub(r'pd[.]', '', member.returns)}`"
    return f"`{name}{arguments}`", gives, _summary(member.function)


def _summary(thing):
    return surface.own_docstring(thing).partition("\n")[0]


def _table(rows, head=("Name", "Gives", "What it is or does")):
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


if __name__ == "__main__":
    print(reference(), end="")
