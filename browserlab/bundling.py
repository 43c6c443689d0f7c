"""A widget's script and style, each as one text."""

import functools
import re

from browserlab import assets

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+)\.js";\n', re.M)


@functools.cache
def module(name: str) -> str:
    """A widget's module with those that it imports in front of it: a module that is sent as text has no neighbours."""
    sources: dict[str, str] = {}

    def add(each: str) -> None:
        source = (assets.folder("widgets") / f"{each}.js").read_text(encoding="utf-8")
        for needed in _IMPORT.findall(source):
            add(needed)
        sources.setdefault(each, _IMPORT.sub("", source))

    add(name)
    return "\n".join(sources.values())


def stylesheet(*names: str) -> str:
    folder = assets.folder("widgets")
    return "\n".join((folder / f"{each}.css").read_text(encoding="utf-8") for each in ("theme", *names))
