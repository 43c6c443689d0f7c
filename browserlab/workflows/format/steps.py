"""The steps of a workflow, and the targets and conditions in them."""

import json
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import Field, JsonValue, model_validator

from browserlab.controller import actions
from browserlab.controller.actions import STEPS
from browserlab.workflows.format.variables import names_in

MAX_LOOP = 10_000
MAX_RETRIES = 10

Name = Annotated[str, Field(pattern=r"^[^\s${}.][^${}.\n]{0,79}$")]
Seconds = Annotated[float, Field(ge=0, le=86_400)]


class Part(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, serialize_by_alias=True, validate_by_name=True, defer_build=True
    )

    def to_dict(self) -> dict[str, Any]:
        """As its file has it."""
        return self.model_dump(mode="json", exclude_defaults=True)


class Anchor(Part):
    """A text that the element is placed by. One that it is "beside", in a row or a card, is always required."""

    text: str
    position: Literal["after", "before", "beside"] = "after"


class Target(Part):
    """Ways to find one element, tried in this order: role and name, label, test id, text, anchor, CSS."""

    role: str | None = None
    name: str | None = None
    label: str | None = None
    test_id: str | None = None
    text: str | None = None
    anchor: Anchor | None = None
    css: str | None = None
    within: "Target | None" = None
    item: Name | None = Field(None, description="The element that a loop has under this name.")
    nth: int | None = None
    of: int | None = Field(None, description="How many must match for nth to count.")
    frame: str | None = Field(None, description="The path of its frame, or empty for the page, to tell twins apart.")
    column: str | None = Field(None, description="The heading above a field in a table. It only names the field.")
    point: tuple[float, float] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_selector(cls, given: Any) -> Any:
        return {"css": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _has_a_locator(self) -> Self:
        if not any((self.role, self.name, self.label, self.test_id, self.text, self.css, self.item, self.point)):
            raise ValueError("it needs one of role, name, label, test_id, text, css, item or point")
        return self


class Condition(Part):
    """All that it gives must hold."""

    text: str | None = Field(None, description="Is shown on the page or, with a target, is that element's whole text.")
    target: Target | None = None
    value: str | None = None
    count: int | str | None = None
    state: str | None = None
    gone: Target | None = None
    url: str | None = None
    js: str | None = Field(None, description="No value is substituted in it.")
    variable: str | None = Field(None, description="Alone, it must not be empty or false.")
    equals: JsonValue = None
    contains: str | None = None
    above: float | str | None = None
    below: float | str | None = None
    timeout: Seconds | None = None

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        given = self.to_dict()
        if not any(given.get(name) for name in (*_SUBJECTS, *_OF_A_WRITE, "seconds", "load", "network_idle")):
            raise ValueError(f"it checks nothing. Give one of {', '.join(_SUBJECTS)}")
        for name, subject in _ABOUT.items():
            if name in given and subject not in given:
                raise ValueError(f"{name} needs a {subject}")
        return self


_SUBJECTS = ("text", "target", "gone", "url", "js", "variable")
_OF_A_WRITE = ("request", "address", "message")
_ABOUT = dict.fromkeys(("value", "count", "state"), "target") | {"status": "request"}
_ABOUT |= dict.fromkeys(("equals", "contains", "above", "below"), "variable")


class Success(Condition):
    """A condition that may also speak of what followed the row's writes. A * stands for an id or a row's value."""

    request: str | None = Field(None, pattern=r"^[A-Z]+ /", description='One that was sent: "POST /orders/*/lines".')
    status: int | None = Field(None, ge=100, le=599, description="Its answer. Any of the same hundred will do.")
    address: str | None = Field(None, description="The path that a write led to.")
    message: str | None = Field(None, description="A whole line that appeared after a write.")

    @property
    def is_about_write(self) -> bool:
        return bool(self.request or self.address or self.message)

    def on_page(self) -> Condition | None:
        """The part of it that any condition can have."""
        given = {key: each for key, each in self.to_dict().items() if key not in (*_OF_A_WRITE, "status")}
        return Condition(**given) if given.keys() & set(_SUBJECTS) else None


class Common(Part):
    note: str | None = None
    retries: int = Field(0, ge=0, le=MAX_RETRIES)
    on_error: Literal["stop", "skip", "ask"] = "stop"
    timeout: Seconds | None = None


class Navigate(Common):
    kind: Literal["navigate"]
    url: str = Field(min_length=1)

    @model_validator(mode="after")
    def _names_its_site(self) -> Self:
        if self.url.startswith(("/", "./", "../", "?", "#")):
            raise ValueError("its url needs the site too, such as https://example.com/new or ${site}/new")
        return self


class Act(Common):
    kind: Literal["action"]
    action: Literal[tuple(STEPS)]  # type: ignore[valid-type]
    target: Target | None = None
    value: JsonValue = None
    destination: Target | None = None
    options: dict[str, JsonValue] = Field({}, description="The keyword arguments of the tab's method.")
    writes: bool | None = Field(None, description="Whether repeating it could do harm, if not as its action suggests.")
    name: Name | None = Field(None, description="The variable for its result: a script's value, or a file's path.")

    @model_validator(mode="after")
    def _fits_its_action(self) -> Self:
        rules = self.rules
        destination = "needed" if rules.needs_destination else "none"
        for field, need in {"target": rules.target, "value": rules.value, "destination": destination}.items():
            if need == "needed" and getattr(self, field) is None:
                raise ValueError(f"{self.action} needs a {field}")
            if need == "none" and getattr(self, field) is not None:
                raise ValueError(f"{self.action} takes no {field}")
        if unknown := [each for each in self.options if not rules.takes(each)]:
            raise ValueError(f"{self.action} has no option {unknown[0]!r}. It has: {rules.options or 'none'}")
        return self

    @property
    def rules(self) -> actions.Step:
        return STEPS[self.action]

    @property
    def may_write(self) -> bool:
        options = self.options
        if self.writes is not None:
            return self.writes
        if self.action == "type":
            return bool(options.get("submit")) or options.get("clear", True) is not True
        if self.action == "fetch":
            return "json" in options or "data" in options or options.get("method", "GET") != "GET"
        return self.rules.writes


class Extract(Common):
    kind: Literal["extract"]
    name: Name
    what: Literal[
        "text", "value", "url", "title", "article", "table", "list", "chart", "responses", "embedded", "file"
    ] = "text"
    target: Target | None = Field(None, description="For a list, it matches each item. Without it, the main list.")
    fields: dict[str, str | list[str]] | None = Field(None, description="As tab.scrape takes them.")
    url: str | None = Field(None, description="The address of a file, or a part of that of the responses.")
    key: str | None = Field(None, description="The path to the rows in JSON.")
    next: Target | Literal[True] | None = Field(None, description="True finds the way to the next page.")
    scroll: bool = False
    limit: int | None = Field(None, ge=1)
    raw: bool = False
    locale: str | None = None

    @model_validator(mode="after")
    def _fits_what(self) -> Self:
        if self.target is None and (self.what == "value" or self.fields):
            raise ValueError(f"a {self.what} needs a target")
        if self.url is None and self.what in _WITH_URL:
            raise ValueError(f'"what": "{self.what}" needs a url')
        for field, kinds in _ONLY_FOR.items():
            if getattr(self, field) and self.what not in kinds:
                raise ValueError(f'{field} needs "what": {" or ".join(map(json.dumps, kinds))}')
        if self.what == "embedded" and self.target and not self.target.css:
            raise ValueError("the target of embedded JSON is the css of its script")
        return self

    @property
    def gives_rows(self) -> bool:
        return self.what in _ONLY_FOR["next"] or self.what in ("chart", "embedded", "file")

    @property
    def fits_first_format(self) -> bool:
        if self.what == "list":
            return self.target is not None and self.next is not True
        return self.next is not True and (self.what == "table" or not self.gives_rows)


_WITH_URL = ("responses", "file")
_ONLY_FOR = {
    "fields": ("list",),
    "next": ("table", "list", "responses"),
    "url": _WITH_URL,
    "key": ("responses", "embedded", "file"),
}


class Wait(Common, Condition):
    kind: Literal["wait"]
    seconds: Seconds | None = None
    load: bool = False
    network_idle: bool = False


class Assert(Common, Condition):
    kind: Literal["assert"]


class Ask(Common):
    kind: Literal["ask"]
    question: str
    name: Name
    masked: bool = Field(False, description="The answer is hidden as it is typed, and is kept nowhere.")


class Approve(Common):
    kind: Literal["approve"]
    reason: str


class Loop(Common):
    kind: Literal["loop"]
    over: str | None = Field(None, description="A list parameter or extracted rows, as ${name}.")
    each: Target | None = Field(None, description="Or the elements that match.")
    name: Name = Field("item", alias="as")
    limit: int = Field(1000, ge=1, le=MAX_LOOP, description="With more, it fails before the first.")
    steps: list["Step"] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.over is None) == (self.each is None):
            raise ValueError("a loop needs either over or each")
        self.over = self.over and (self.over if "${" in self.over else f"${{{self.over}}}")
        return self


class Branch(Common):
    kind: Literal["branch"]
    condition: Condition = Field(alias="if")
    then: list["Step"] = []
    otherwise: list["Step"] = Field([], alias="else")


class Subflow(Common):
    kind: Literal["subflow"]
    workflow: str = Field(description="The name of a saved one.")
    params: dict[str, JsonValue] = {}
    name: Name | None = Field(None, description="The variable for its results, as ${name.total}.")


Step = Annotated[
    Navigate | Act | Extract | Wait | Assert | Ask | Approve | Loop | Branch | Subflow, Field(discriminator="kind")
]


def inner_lists(step: Step) -> dict[str, list[Step]]:
    """By what their numbers begin with, after the step's own."""
    if isinstance(step, Branch):
        return {".": step.then, ".else.": step.otherwise}
    return {".": step.steps} if isinstance(step, Loop) else {}


def numbered(steps: list[Step], prefix: str = "", depth: int = 0) -> Iterator[tuple[str, int, Step]]:
    """Each step at any depth, with its number, such as "3.1", and that depth."""
    for at, step in enumerate(steps, 1):
        yield f"{prefix}{at}", depth, step
        for joint, inner in inner_lists(step).items():
            yield from numbered(inner, f"{prefix}{at}{joint}", depth + 1)


def references(part: Part) -> set[str]:
    """The variables that a step or a condition uses itself, leaving out its inner steps."""
    own = {
        key: value for key, value in part.to_dict().items() if key not in ("steps", "then", "else", "note", "js", "if")
    }
    if own.get("action") == "eval":
        del own["value"]
    names = names_in(own) | items_in(part)
    if variable := own.get("variable"):
        names.add(variable.strip("${}").partition(".")[0])
    return names | references(part.condition) if isinstance(part, Branch) else names


def items_in(part: Part) -> set[str]:
    """The loops' elements that its own targets are, or lie within."""
    targets = (each for each in vars(part).values() if isinstance(each, Target))
    names = {each.item for target in targets for each in _with_containers(target) if each.item}
    return names | (items_in(part.condition) if isinstance(part, Branch) else set())


def _with_containers(target: Target | None) -> Iterator[Target]:
    while target:
        yield target
        target = target.within
