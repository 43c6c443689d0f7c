"""The ways to name an element."""

import ast
import json
import numbers
import re
from dataclasses import dataclass, fields
from typing import Any

from browserlab.errors import InvalidArgumentError
from browserlab.interact.elements import Element

Words = str | re.Pattern[str]
Point = tuple[float, float]


@dataclass(frozen=True, kw_only=True, repr=False)
class By:
    """A description of an element. Make one with `bl.by`.

    >>> pay = bl.by(role="button", name="Pay")
    >>> tab.click(pay)
    """

    role: str | None = None
    name: Words | None = None
    text: Words | None = None
    label: Words | None = None
    test_id: str | None = None
    css: str | None = None
    after: str | None = None
    before: str | None = None
    beside: str | None = None
    within: "Target | None" = None
    nth: int | None = None

    def __post_init__(self) -> None:
        for key, words in self.words().items():
            if not isinstance(words, str | re.Pattern):
                raise InvalidArgumentError(f"{key}={words!r} is not text. Pass a string or a regular expression.")
        for key in ("role", "test_id", "css", "after", "before", "beside"):
            if not isinstance(getattr(self, key), str | None):
                raise InvalidArgumentError(f"{key}={getattr(self, key)!r} is not text. Pass a string.")
        if not isinstance(self.nth, numbers.Integral | None):
            raise InvalidArgumentError(f"nth={self.nth!r} is not a position. Pass 0 for the first, or -1 for the last.")

    def words(self) -> dict[str, Words]:
        given = {"name": self.name, "text": self.text, "label": self.label}
        return {kind: words for kind, words in given.items() if words is not None}

    def _query(self, within: int | None) -> dict[str, Any]:
        """The description as page scripts take it, without its words."""
        given = {"role": self.role and self.role.strip().lower(), "css": self.css, "testId": self.test_id}
        given |= {"after": self.after, "before": self.before, "beside": self.beside}
        return {"within": within} | {key: value for key, value in given.items() if value is not None}

    def __repr__(self) -> str:
        given = ((each.name, getattr(self, each.name)) for each in fields(self))
        return f"bl.by({', '.join(f'{key}={describe_target(value)}' for key, value in given if value is not None)})"


Target = str | Element | Point | By


def by(
    *,
    role: str | None = None,
    name: Words | None = None,
    text: Words | None = None,
    label: Words | None = None,
    test_id: str | None = None,
    css: str | None = None,
    after: str | None = None,
    before: str | None = None,
    beside: str | None = None,
    within: Target | None = None,
    nth: int | None = None,
) -> By:
    """Name an element by what the snapshot shows, in any frame.

    Names, texts and labels match whole, ignoring case and extra spaces, or take a regular expression.

    Args:
        role: Its role, such as "button" or "link".
        name: Its accessible name, which the snapshot shows in quotes.
        text: The text that it shows.
        label: The label of a form control.
        test_id: Its test id, as in `data-testid`.
        css: A CSS selector.
        after: A text that it comes right after.
        before: A text that it comes right before.
        beside: A text in its row or card.
        within: An element that it is inside.
        nth: Which of several matches, counted from 0.

    Raises:
        InvalidArgumentError: None of `role`, `name`, `text`, `label`, `test_id` and `css` is given.

    >>> tab.click(bl.by(role="button", name="Sign in"))
    >>> tab.click(bl.by(name=re.compile("^Delete"), within="#orders", nth=0))
    """
    if all(part is None for part in (role, name, text, label, test_id, css)):
        raise InvalidArgumentError("bl.by needs one of role=, name=, text=, label=, test_id= or css=.")
    return By(
        role=role,
        name=name,
        text=text,
        label=label,
        test_id=test_id,
        css=css,
        after=after,
        before=before,
        beside=beside,
        within=within,
        nth=nth,
    )


def parsed_by(written: str) -> By:
    """The reverse of a description's `repr`, without running it. ValueError or TypeError if it is none."""

    def value(node: ast.expr) -> Any:
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("by", "bl.by") and not node.args:
            return by(**{str(each.arg): value(each.value) for each in node.keywords})
        return ast.literal_eval(node)

    try:
        parsed = value(ast.parse(written.strip()[:2000], mode="eval").body)
    except (SyntaxError, MemoryError, RecursionError):
        parsed = None
    if not isinstance(parsed, By):
        raise TypeError(written)
    return parsed


def describe_target(target: object) -> str:
    """A target as errors and the audit log show it."""
    if isinstance(target, str) and '"' not in target:
        return json.dumps(target, ensure_ascii=False)
    return target.description if isinstance(target, Element) else repr(target)


def folded(text: str) -> str:
    """Text as it is compared: without regard to case and spacing."""
    return " ".join(text.split()).casefold()
