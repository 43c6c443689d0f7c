"""The API's page of the manual: python -m tests.public.reference > docs/api.md"""

import re
import textwrap

from tests.public import surface

_HEAD = """# Python API

<!-- Made by: python -m tests.public.reference > docs/api.md -->
<!-- fmt:off -->

```python
import browserlab as bl
from browserlab import demo
```

This page is made from the docstrings, which `?` shows in a notebook.

- Times are in seconds. An option shown as `=...` has its default in the [settings](settings.md) or in its description.
- If a class has `aio`, each of its blocking methods can be awaited there, as in `await tab.aio.click(...)`.
- You do not import a class that is shown without `bl.`. A call returns it.
- These names, their arguments and their defaults are stable, as are the commands' flags and the [tools](tools.md). Anything that
  is not listed is internal, with or without an underscore."""

_FIRST = ("bl.Lab", "bl.Tab")
_SECTION = re.compile(r"^(Args|Attributes|Returns|Yields|Raises):\n((?:    .*\n?)+)", re.MULTILINE)
_EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)


def reference():
    classes = surface.classes()
    errors = [name for name, each in classes.items() if issubclass(each, Exception)]
    others = sorted(classes.keys() - {*errors, *_FIRST}, key=lambda name: name.rpartition(".")[2])
    parts = [_HEAD, "## Functions"]
    parts += [_member(name, each) for name, each in surface.functions().items()]
    parts += [_class(name, classes[name]) for name in (*_FIRST, *others)]
    parts += ["## Errors", "[Troubleshooting](troubleshooting.md) says what to do about each."]
    parts += [_error(name, classes[name]) for name in errors]
    return "\n\n".join(parts) + "\n"


def _class(name, kind):
    parent = next((each for each, base in surface.classes().items() if base in kind.__bases__), None)
    inherited = surface.members(surface.classes()[parent]) if parent else {}
    own = [each for each in surface.members(kind).values() if each != inherited.get(each.name)]
    parts = [f"## {name}"]
    if kind.__name__ in surface.CONSTRUCTED:
        parts.append(_signature(name, surface.parameters_of(kind)))
    parts.append(_markdown(kind))
    if parent:
        parts.append(f"It has everything that `{parent}` has.")
    if attributes := [f"`{each.name}`" for each in own if not each.function]:
        parts.append(f"Attributes: {', '.join(attributes)}.")
    parts += [_member(f"{kind.__name__}.{each.name}", each) for each in own if each.function]
    return "\n\n".join(parts)


def _error(name, kind):
    bases = " and ".join(f"`{each.__name__}`" for each in kind.__bases__)
    return f"### {name}\n\nA subclass of {bases}.\n\n{_markdown(kind)}"


def _member(name, member):
    returns = member.returns.replace("pd.", "")
    if member.is_called:
        signature = _signature(name, member.parameters, f" -> {returns}")
    else:
        signature = f"```py\n{name}: {returns}\n```"
    return f"### {name}\n\n{signature}\n\n{_markdown(member.function)}"


def _signature(name, parameters, returns=""):
    # A placeholder keeps a parameter such as `sep=", "` on one line.
    words = [each.replace(" ", "\0") for each in surface.written(parameters)]
    lines = textwrap.fill(f"{name}({', '.join(words)}){returns}", 76, subsequent_indent="    ", break_on_hyphens=False)
    return "```py\n" + lines.replace("\0", " ") + "\n```"


def _markdown(thing):
    """A docstring with its Google-style sections as lists, and its examples as code blocks."""
    text = _SECTION.sub(_section, surface.own_docstring(thing))
    return _EXAMPLE.sub(r"```pycon\n\g<0>\n```", text).strip()


def _section(match):
    title, body = match[1], textwrap.dedent(match[2]).strip()
    entries = re.sub(r"\n +", " ", body)
    if title in ("Returns", "Yields"):
        return f"**{title}:** {entries}\n"
    items = [re.sub(r"^([\w*, .]+):", r"`\1`:", line) for line in entries.splitlines()]
    return f"**{'Parameters' if title == 'Args' else title}**\n\n" + "".join(f"- {each}\n" for each in items)


if __name__ == "__main__":
    print(reference(), end="")
