"""Annotations as Markdown, and back. All that a page or a person wrote stands in fences, where it is only text."""

import json
import re
from collections.abc import Iterable

from browserlab.annotations.model import FORMAT, Annotation
from browserlab.errors import StorageError
from browserlab.files import refuse_newer

_FENCED = re.compile(r"^(`{3,})(note|json)\n(.*?)\n\1$", re.M | re.S)
_VERSION = re.compile(r"<!-- browserlab annotations, format (\d+) -->")


def to_markdown(annotations: Iterable[Annotation]) -> str:
    parts = [f"# Annotations\n\n<!-- browserlab annotations, format {FORMAT} -->"]
    for annotation in annotations:
        details = annotation.to_dict()
        parts.append(f"## {annotation.number} ({annotation.status})")
        # A note that an editor or a file could alter goes among the details, escaped.
        if all(line.isprintable() for line in annotation.note.split("\n")):
            parts.append(_fenced("note", details.pop("note")))
        lines = (f" {_json(name)}: {_json(value)}" for name, value in details.items())
        parts.append(_fenced("json", "{\n" + ",\n".join(lines) + "\n}"))
    return "\n\n".join(parts) + "\n"


def from_markdown(text: str) -> list[Annotation]:
    """The annotations in text that `to_markdown` gave. They are not stored.

    Args:
        text: The Markdown, which may have other text around it.

    Raises:
        StorageError: It is not such Markdown, or is damaged.

    >>> lab.annotations.from_markdown(text)[0].selector
    """
    version = _VERSION.search(text)
    if not version:
        raise StorageError("that is not Markdown from annotations.to_markdown(): its format line is missing.")
    refuse_newer("that Markdown", int(version[1]), FORMAT)
    annotations, note = [], ""
    for _, kind, content in _FENCED.findall(text[version.end() :].replace("\r\n", "\n")):
        if kind == "note":
            note = content
            continue
        if not content.startswith('{\n "number":'):  # Somebody's own block, in the text around.
            continue
        try:
            annotations.append(Annotation.from_dict({"note": note} | json.loads(content)))
        except (ValueError, TypeError, KeyError) as error:
            raise StorageError(
                f"annotation {len(annotations) + 1} of that text is damaged ({error}). Mend it."
            ) from None
        note = ""
    return annotations


def _json(value: object) -> str:
    readable = json.dumps(value, ensure_ascii=False)
    return readable if readable.isprintable() else json.dumps(value)


def _fenced(kind: str, content: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
    return f"{fence}{kind}\n{content}\n{fence}"
