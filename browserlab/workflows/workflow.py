"""A workflow, and its file."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import pydantic
from pydantic import Field, model_validator
from pydantic.json_schema import GenerateJsonSchema

from browserlab import display
from browserlab.errors import InvalidArgumentError, NotFoundError, StorageError
from browserlab.files import FilePath, load_file, save_file
from browserlab.known_secrets import scrub_json
from browserlab.workflows.format import validation
from browserlab.workflows.format.outline import condition_words, step_words
from browserlab.workflows.format.parameters import Parameter, parameter_named
from browserlab.workflows.format.steps import Condition, Extract, Part, Step, Success, numbered
from browserlab.workflows.format.variables import children_of

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 2
"""Version 2 only adds fields: a success check's request, status, address and message, and a target's column."""
MAX_BYTES = 2 << 20
TEMPLATES = Path(__file__).with_name("templates")


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class DoneIf(Condition):
    """Whether a row has been done already."""

    navigate: str | None = Field(None, description="The page to look on.")


class Approval(Part):
    """What needs a yes, beyond the Lab's policy and the approve steps."""

    writes: bool = Field(False, description="Each step that may write.")
    batch: int | None = Field(None, ge=0, description="A run of more rows than this, once.")
    leaving_site: bool = Field(False, description="Each origin other than the first, once.")


class Workflow(Part):
    """Steps that run again without a model. Its file is JSON, and runs no Python.

    >>> workflow = bl.Workflow.load("add-customers.json")
    >>> lab.run(workflow, params={"site": "https://example.com"}, rows="customers.csv")
    """

    schema_: str | None = Field(None, alias="$schema")
    format: Literal[1, 2] = 1
    name: str = Field(pattern=r"^[^\s/\\][^/\\\n]{0,79}$")
    description: str = ""
    parameters: list[Parameter] = Field([])
    setup: list[Step] = Field([], description="Such as a login: run first, and again only if a value in it changes.")
    steps: list[Step] = Field(min_length=1)
    success: list[Success] = Field([], description="What must hold after the steps.")
    done_if: DoneIf | None = None
    approval: Approval = Approval.model_validate({})

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        validation.check_whole(self)
        return self

    @classmethod
    def from_dict(cls, content: Any, source: str = "the workflow") -> "Workflow":
        """From what a file holds.

        Args:
            content: The parsed JSON.
            source: What an error calls it.

        Raises:
            InvalidArgumentError: It is not valid. The message names the step.

        >>> bl.Workflow.from_dict({"name": "look", "steps": [{"kind": "navigate", "url": "example.com"}]})
        """
        if not isinstance(content, dict):
            raise InvalidArgumentError(f"{source} is no workflow: that is a JSON object with a name and steps.")
        if isinstance(version := content.get("format"), int) and version > FORMAT:
            raise StorageError(f"{source} was written by a newer browserlab. Upgrade to use it.")
        try:
            validation.check_depth(content)
            return cls.model_validate(content)
        except ValueError as error:
            words = validation.explained(error) if isinstance(error, pydantic.ValidationError) else error
            end = "" if str(words).endswith("?") else "."
            raise InvalidArgumentError(f"{source} is not valid: {words}{end}") from None

    @classmethod
    def load(cls, path: FilePath) -> "Workflow":
        """Read a file.

        Args:
            path: The file to read.

        Raises:
            StorageError: It cannot be read, or comes from a newer browserlab.
            InvalidArgumentError: It is not a valid workflow.

        >>> bl.Workflow.load("add-customers.json")
        """
        try:
            content = json.loads(load_file(path, limit=MAX_BYTES), object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            raise InvalidArgumentError(f"{path} is not JSON in UTF-8 ({error}). Correct it there.") from None
        return cls.from_dict(content, f"the file {path}")

    @classmethod
    def from_audit(cls, records: "pd.DataFrame", name: str = "from-audit") -> "Workflow":
        """The actions that succeeded in a part of the audit log. Text that the log has masked becomes a parameter.

        A warning names the calls that may have changed something but get no step, such as `eval`.

        Args:
            records: Rows of `lab.audit.to_frame()`, with all their columns.
            name: The workflow's name.

        >>> bl.Workflow.from_audit(lab.audit.to_frame().tail(20)).to_cells()
        """
        from browserlab.workflows.recording.from_audit import workflow_of

        if not {"action", "arguments", "outcome", "seq"} <= set(getattr(records, "columns", ())):
            raise InvalidArgumentError("from_audit takes rows of lab.audit.to_frame(), with all their columns.")
        return workflow_of(records.to_dict("records"), name)  # type: ignore[arg-type]

    @classmethod
    def check_name(cls, name: str) -> None:
        """Check that a workflow can have a name.

        Args:
            name: The name.

        Raises:
            InvalidArgumentError: It cannot.

        >>> bl.Workflow.check_name("add-customer")
        """
        cls.from_dict({"name": name, "steps": [{"kind": "navigate", "url": "about:blank"}]})

    @classmethod
    def template(cls, name: str) -> "Workflow":
        """A ready workflow to adapt. The templates run against `demo.shop()`.

        Args:
            name: One of those that `lab.workflows.templates()` lists.

        Raises:
            NotFoundError: No template has that name.

        >>> bl.Workflow.template("collect-data")
        """
        if name not in (names := template_names()):
            raise NotFoundError(f"no template is named {name!r:.60}. There are {', '.join(names)}.")
        return cls.load(TEMPLATES / f"{name}.json")

    @classmethod
    def json_schema(cls) -> dict[str, Any]:
        """The JSON Schema of the file, for an editor.

        >>> bl.Workflow.json_schema()["required"]
        """
        schema = cls.model_json_schema(schema_generator=_Untitled)
        schema["$defs"]["Target"] = {"anyOf": [{"type": "string", "description": "CSS"}, schema["$defs"]["Target"]]}
        schema["description"] = "A browserlab workflow."
        return {"$schema": _Untitled.schema_dialect} | schema

    def to_dict(self) -> dict[str, Any]:
        """As its file has it.

        >>> workflow.to_dict()["steps"][0]
        """
        return dict(scrub_json(self._unmasked()))

    def _unmasked(self) -> dict[str, Any]:
        """For copying and running it, never for a file."""
        content = dict(_kind_first(super().to_dict()))
        content.pop("format", None)
        needs_second = any(each.is_about_write for each in self.success) or _has_column(content)
        extracts = [step for _, _, step in numbered([*self.setup, *self.steps]) if isinstance(step, Extract)]
        needs_second = needs_second or not all(step.fits_first_format for step in extracts)
        return {"format": 2 if needs_second else 1} | content

    @property
    def _begins_on_open_page(self) -> bool:
        return (self.setup or self.steps)[0].kind in ("action", "extract", "assert")

    def save(self, path: FilePath) -> Path:
        """Write its file. `lab.workflows.save` keeps it by name instead.

        Args:
            path: The file to write.

        Raises:
            StorageError: The file cannot be written.

        >>> workflow.save("add-customers.json")
        """
        text = json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n"
        return save_file(path, text.encode(errors="backslashreplace"))

    def changed(self, **fields: Any) -> "Workflow":
        """A copy with other fields.

        Args:
            **fields: The new values, written as in the file.

        Raises:
            InvalidArgumentError: The copy would not be valid.

        >>> workflow.changed(name="add-groups", success=[{"text": "was added"}])
        """
        return self.from_dict(self._unmasked() | fields)

    def parameterize(self, values: dict[str, Any] | None = None, /, **named: Any) -> "Workflow":
        """A copy in which values that were typed, chosen or visited are parameters.

        With no arguments, each value that was typed, chosen or ticked becomes one, named after its field.

        Args:
            values: The values to replace, by the names of their new parameters.
            **named: The same, as keywords.

        >>> recording.workflow.parameterize(customer="Ada", site="http://localhost:8000")
        """
        from browserlab.workflows.recording.parameterize import parameterized

        return self.from_dict(parameterized(self._unmasked(), (values or {}) | named))

    def with_defaults(self, values: dict[str, Any] | None = None, /, **named: Any) -> "Workflow":
        """A copy in which some parameters have defaults. With "", a row may leave one empty.

        Args:
            values: The defaults, by the names of their parameters.
            **named: The same, as keywords.

        >>> workflow.with_defaults(phone="", country="Peru")
        """
        given = (values or {}) | named
        defaults = {parameter_named(self.parameters, name).name: value for name, value in given.items()}
        parameters = [each.to_dict() for each in self.parameters]
        for each in parameters:
            if each["name"] in defaults:
                each["default"] = defaults[each["name"]]
        return self.changed(parameters=parameters)

    def to_cells(self, params: dict[str, Any] | None = None) -> list[str]:
        """Python that does the same, as a notebook's cells.

        Args:
            params: Values to use in place of the parameters' defaults and examples.

        >>> print(*workflow.to_cells(), sep="\\n\\n")
        """
        from browserlab.workflows.export import cells_of

        return cells_of(self, params)

    def to_notebook(self, path: FilePath, params: dict[str, Any] | None = None) -> Path:
        """Write those cells as a notebook, which nbval can run as a test.

        Args:
            path: The file to write.
            params: Values to use in place of the parameters' defaults and examples.

        >>> workflow.to_notebook("add-customer.ipynb", {"customer": "Ada"})
        """
        from browserlab.workflows.export import notebook_of

        return save_file(path, notebook_of(self, params).encode())

    def to_pytest(self, path: FilePath, params: dict[str, Any] | None = None) -> Path:
        """Write a test that uses browserlab's `lab` and `tab` fixtures.

        Args:
            path: The file to write.
            params: Values to use in place of the parameters' defaults and examples.

        >>> workflow.to_pytest("test_add_customer.py")
        """
        from browserlab.workflows.export import pytest_of

        return save_file(path, pytest_of(self, params).encode())

    def to_frame(self) -> "pd.DataFrame":
        """Its steps in plain words.

        >>> workflow.to_frame()
        """
        import pandas as pd

        return pd.DataFrame([(number, words) for number, _, words in self.outline()], columns=["step", "words"])

    def outline(self) -> list[tuple[str, int, str]]:
        """Each step's number, depth and words.

        >>> workflow.outline()[0]
        """
        steps = [*numbered(self.setup, "setup "), *numbered(self.steps)]
        checks = [
            (f"success {at}", 0, f"Check that {condition_words(each)}") for at, each in enumerate(self.success, 1)
        ]
        return [(number, depth, step_words(step)) for number, depth, step in steps] + checks

    def __repr__(self) -> str:
        parameters = ", ".join(each.name for each in self.parameters)
        return f"<Workflow {self.name}({parameters}): {len(self.outline())} steps>"

    __str__ = __repr__

    def _repr_html_(self) -> str:
        rows = [(number, "\u2003" * depth + words) for number, depth, words in self.outline()]
        facts = {"parameters": ", ".join(each.name for each in self.parameters)}
        return display.fact_line(self.name, facts) + display.table(("Step", self.description), rows)


def template_names() -> list[str]:
    return sorted(each.stem for each in TEMPLATES.glob("*.json"))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(content := dict(pairs)) < len(pairs):
        names = [name for name, _ in pairs]
        raise ValueError(f"{next(name for name in content if names.count(name) > 1)!r} is there twice in one object")
    return content


def _has_column(content: Any) -> bool:
    return (isinstance(content, dict) and "column" in content) or any(map(_has_column, children_of(content)))


def _kind_first(content: Any) -> Any:
    if isinstance(content, list):
        return [_kind_first(each) for each in content]
    if not isinstance(content, dict):
        return content
    return {key: _kind_first(content[key]) for key in sorted(content, key=lambda key: key != "kind")}
