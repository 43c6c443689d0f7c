"""A workflow's values and targets as Python expressions. Every text goes through `repr` or an escaped f-string."""

import json
import keyword
import unicodedata
from typing import Any

from browserlab.workflows.steps import Target
from browserlab.workflows.values import names_in, pieces, place_in_url

_TAKEN = {"bl", "lab", "tab", "tabs", "earlier", "each", "os", "json", "getpass", "quote", "run", "str", "len"}


class NotPlain(Exception):
    """It has no plain Python, so it is left to `lab.run`."""


def string(text: str) -> str:
    written = json.dumps(text, ensure_ascii=False)
    return written if text.isprintable() and '"' not in text else repr(text)


class Names:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self._known: dict[str, str] = {}

    def of(self, name: str) -> str:
        if name not in self._known:
            # Python reads a name in this form, so two that differ only before it would be one.
            letters = unicodedata.normalize("NFKC", name.lower())
            own = "_".join("".join(each if f"a{each}".isidentifier() else " " for each in letters).split())
            own = own.strip("_") or "value"
            own = f"value_{own}" if not own.isidentifier() else own
            while keyword.iskeyword(own) or own in _TAKEN or own in self._known.values():
                own += "_"
            self._known[name] = own
        return self._known[name]

    def reference(self, reference: str) -> str:
        name, _, part = reference.partition(".")
        return self.of(name) + (f"[{string(part)}]" if part else "")

    def value(self, value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(self.value, value))}]"
        if isinstance(value, dict):
            return f"{{{', '.join(f'{string(key)}: {self.value(each)}' for key, each in value.items())}}}"
        return self.text(value) if isinstance(value, str) else repr(value)

    def text(self, template: str, *, is_url: bool = False, as_text: bool = False) -> str:
        parts: list[tuple[str, bool]] = []
        before = ""
        for piece, is_reference in (each for each in pieces(template) if each[0]):
            code = self.reference(piece) if is_reference else piece
            if is_url and not is_reference and piece.startswith("/") and before == "x" and parts[0][1]:
                parts[0] = (f"{parts[0][0]}.rstrip('/')", True)
            if is_reference and is_url and place_in_url(before) == "rest":
                self.imports.add("from urllib.parse import quote")
                code = f"quote(str({code}), safe='')"
            parts.append((code, is_reference))
            before += "x" if is_reference else piece
        if len(parts) == 1 and parts[0][1]:
            return f"str({parts[0][0]})" if as_text else parts[0][0]
        if not any(is_reference for _, is_reference in parts):
            return string("".join(code for code, _ in parts))
        if any('"' in code or "\\" in code or not code.isprintable() for code, _ in parts):
            return " + ".join(f"str({code})" if is_reference else string(code) for code, is_reference in parts)
        inner = (
            f"{{{code}}}" if is_reference else code.replace("{", "{{").replace("}", "}}")
            for code, is_reference in parts
        )
        return f'f"{"".join(inner)}"'

    def optional(self, target: Target | None) -> str | None:
        return self.target(target) if target else None

    def target(self, target: Target) -> str:
        """By its first way."""
        if target.point:
            return repr(target.point)
        if target.item or names_in(target.css):
            raise NotPlain
        anchor = {target.anchor.position: target.anchor.text} if target.anchor else {}
        ways = {key: getattr(target, key) for key in ("name", "label", "test_id", "text")}
        ways = {key: each for key, each in (ways | anchor | {"css": target.css}).items() if each}
        first = next(iter(sorted(ways, key=lambda key: (key == "beside", not names_in(ways[key])))), None)
        chosen = {"role": target.role} | {key: ways[key] for key in (first, "beside") if key in ways}
        written = [f"{key}={self.text(each, as_text=True)}" for key, each in chosen.items() if each]
        written += [f"within={self.target(target.within)}"] if target.within else []
        written += [f"nth={target.nth}"] * (target.nth is not None)
        is_selector = len(written) == 1 and first == "css" and not target.frame
        return string(target.css or "") if is_selector else f"bl.by({', '.join(written)})"
