"""A workflow as Python: a notebook's cells, or a pytest test."""

import json
import keyword
import pprint
import re
import textwrap
import unicodedata
from typing import Any

from browserlab.controller.actions import STEP_FLAGS
from browserlab.known_secrets import scrub_json
from browserlab.python_code import literal
from browserlab.workflows.format import steps as model
from browserlab.workflows.format.outline import step_words
from browserlab.workflows.format.parameters import given_values
from browserlab.workflows.format.steps import Target
from browserlab.workflows.format.variables import names_in, pieces, place_in_url
from browserlab.workflows.storage.masking import has_mask, refuse_masked_steps
from browserlab.workflows.workflow import Workflow

_TAKEN = {"bl", "lab", "tab", "tabs", "earlier", "each", "os", "json", "getpass", "quote", "run", "str", "len"}


def cells_of(workflow: Workflow, params: dict[str, Any] | None) -> list[str]:
    imports, *blocks = _Writer(workflow).blocks(params)
    return [f"{imports}\n\ntab = bl.open()\nlab = bl.default_lab()", *blocks]


def notebook_of(workflow: Workflow, params: dict[str, Any] | None) -> str:
    title = re.sub(r"[\\`*_\[\]<>$&]", r"\\\g<0>", f"{workflow.name}\n\n{workflow.description}".strip())
    cells: list[dict[str, Any]] = [{"cell_type": "markdown", "source": f"# {title}"}]
    cells += [
        {"cell_type": "code", "execution_count": None, "outputs": [], "source": each}
        for each in cells_of(workflow, params)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    numbered = [each | {"id": f"cell-{at}", "metadata": {}} for at, each in enumerate(cells)]
    notebook = {"cells": numbered, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1)


def pytest_of(workflow: Workflow, params: dict[str, Any] | None) -> str:
    imports, *blocks = _Writer(workflow).blocks(params)
    body = "\n".join(line and f"    {line}" for line in "\n\n".join(blocks).split("\n"))
    return f"{imports}\n\n\ndef test_{Expressions().of(workflow.name).rstrip('_')}(lab, tab):\n{body}\n"


def _call(function: str, *arguments: str | None, **named: str | None) -> str:
    written = [*filter(None, arguments), *(f"{key}={each}" for key, each in named.items() if each is not None)]
    return f"{function}({', '.join(written)})"


def _plain_checks(check: model.Success, *, ends_with_write: bool) -> list[dict[str, Any]]:
    """Code sees only the page, so of a message it checks the longest part that is the same for every row."""
    checks = [on_page.to_dict()] if (on_page := check.on_page()) else []
    if ends_with_write and check.message and (text := max(check.message.split("*"), key=len).strip()):
        checks.append({"text": text})
    return checks


def _with_their_dialogs(steps: list[model.Step]) -> list[list[model.Step]]:
    """A run must answer the dialog that it opens, so the two cannot be parted."""
    groups: list[list[model.Step]] = []
    for step in steps:
        if groups and getattr(step, "action", None) == "dialog":
            groups[-1].append(step)
        else:
            groups.append([step])
    return groups


class _Writer:
    """Writes a workflow's steps as lines of Python."""

    def __init__(self, workflow: Workflow) -> None:
        masked = Workflow.from_dict(workflow.to_dict())
        refuse_masked_steps(masked)
        self._workflow, self._expressions = masked, Expressions()
        self._tables: set[str] = set()
        self._environment: dict[str, str] = {}
        """What each environment variable stands for."""

    def blocks(self, params: dict[str, Any] | None) -> list[str]:
        """The imports, the parameters, and the steps from each navigation to the next."""
        workflow, expressions = self._workflow, self._expressions
        given, opening = given_values(workflow.parameters, params), []
        for each in workflow.parameters:
            value = next((v for v in (given.get(each.name), each.default, each.example) if v is not None), None)
            if each.is_confidential or value is None or has_mask(scrub_json(value)):
                code = self._variable(each.name)
                if each.type in ("number", "integer", "boolean", "list"):
                    expressions.imports.add("import json")
                    code = f"json.loads({code})"
            else:
                value = each.taken(value)
                code = literal(value) if isinstance(value, str) else repr(value)
            opening.append(f"{expressions.of(each.name)} = {code}")
        last = workflow.steps[-1]
        ends_with_write = isinstance(last, model.Act) and last.may_write
        checks = [
            model.Assert(kind="assert", **each)
            for check in workflow.success
            for each in _plain_checks(check, ends_with_write=ends_with_write)
        ]
        steps: list[model.Step] = [*workflow.setup, *workflow.steps, *checks]
        if any(getattr(step, "action", None) == "switch_tab" for _, _, step in model.numbered(steps)):
            opening.append("tabs, earlier = [tab], lab.tabs()")
        blocks = [opening]
        for group in _with_their_dialogs(steps):
            if isinstance(group[0], model.Navigate) or len(blocks) == 1:
                blocks.append([])
            blocks[-1] += self._top_level(group)
        imports = "\n".join(sorted(expressions.imports, key=lambda line: (line.startswith("from"), line)))
        return [f"{imports}\n\nimport browserlab as bl".strip(), *("\n".join(each) for each in blocks if each)]

    def _variable(self, name: str, *, required: bool = True) -> str:
        self._expressions.imports.add("import os")
        variable = Expressions().of(name).upper().rstrip("_")
        while self._environment.setdefault(variable, name) != name:
            variable += "_"
        key = literal(variable)
        return f"os.environ[{key}]" if required else f"os.environ.get({key})"

    def _top_level(self, steps: list[model.Step]) -> list[str]:
        try:
            return [line for step in steps for line in self._lines(step)]
        except NotPlain:
            return self._lab_run(steps)

    def _lab_run(self, steps: list[model.Step]) -> list[str]:
        """A `lab.run` call, for steps that have no plain Python."""
        every = [each for _, _, each in model.numbered(steps)]
        own = [name for each in every if (name := getattr(each, "name", None))]
        used = sorted(set().union(*map(model.references, every)) - set(own))
        lists = self._tables | {each.name for each in self._workflow.parameters if each.type == "list"}
        parameters = [{"name": name} | ({"type": "list"} if name in lists else {}) for name in used]
        content = {"name": "part", "parameters": parameters, "steps": [each.to_dict() for each in steps]}
        values = ", ".join(f"{literal(name)}: {self._expressions.of(name)}" for name in used)
        arguments = f"{pprint.pformat(content, width=110, sort_dicts=False)},\nparams={{{values}}},\ntab=tab,"
        lines = [f"# {ascii(step_words(steps[0]))[1:-1]}", "run = lab.run("]
        lines += [*textwrap.indent(arguments, "    ").split("\n"), ")", "assert run.ok, run.error"]
        for each in every:
            if not isinstance(each, model.Loop) and (name := getattr(each, "name", None)):
                lines.append(f"{self._expressions.of(name)} = run.outputs.get({literal(name)})")
        return lines

    def _block(self, steps: list[model.Step]) -> list[str]:
        return [f"    {line}" for step in steps for line in self._lines(step)] or ["    pass"]

    def _lines(self, step: model.Step) -> list[str]:
        expressions, timeout = self._expressions, None if step.timeout is None else f"{step.timeout:g}"
        if step.retries or step.on_error != "stop":
            raise NotPlain
        match step:
            case model.Navigate():
                return [_call("tab.goto", expressions.text(step.url, is_url=True), timeout=timeout)]
            case model.Act():
                return self._action(step, timeout)
            case model.Extract():
                return [f"{expressions.of(step.name)} = {self._extraction(step)}"]
            case model.Wait() | model.Assert():
                return self._checks(step, timeout)
            case model.Ask(masked=True):
                expressions.imports.add("import getpass")
                return [
                    f"{expressions.of(step.name)} = getpass.getpass({expressions.text(step.question, as_text=True)})"
                ]
            case model.Ask():
                return [f"{expressions.of(step.name)} = lab.ask({expressions.text(step.question, as_text=True)})"]
            case model.Approve():
                return [
                    f"if not lab.confirm({expressions.text(step.reason)}):",
                    '    raise bl.DeniedError("it was not approved.")',
                ]
            case model.Loop(over=str(over)):
                source = expressions.text(over)
                if names_in(over) & self._tables:
                    source += '.to_dict("records")'
                return [f"for {expressions.of(step.name)} in {source}:", *self._block(step.steps)]
            case model.Branch():
                otherwise = ["else:", *self._block(step.otherwise)] if step.otherwise else []
                return [f"if {self._test(step.condition)}:", *self._block(step.then), *otherwise]
        raise NotPlain

    def _action(self, step: model.Act, timeout: str | None) -> list[str]:
        expressions, options = self._expressions, dict(step.options)
        target = expressions.optional(step.target)
        value = None if step.value is None else expressions.value(step.value)
        truths = [options[key] for key in STEP_FLAGS & options.keys()]
        if step.action == "check":
            truths.append(step.value)
        if not all(map(self._is_truth, truths)) or (step.action == "dialog" and names_in(options)):
            raise NotPlain
        if step.action == "switch_tab":
            return self._switch(step)
        if step.action == "dialog":
            return [_call("tab.dialog.accept", value) if options.get("accept", True) else "tab.dialog.dismiss()"]
        if step.action == "fetch" or step.rules.file_suffix or (step.name and step.action != "eval"):
            raise NotPlain
        arguments = [expressions.optional(step.destination), value]
        if step.action == "eval":
            arguments = [literal(str(step.value)), *map(expressions.value, options.pop("args", ()))]  # type: ignore[arg-type]
        named = {key: expressions.value(each) for key, each in options.items()} | {"timeout": timeout}
        if step.rules.target_by_keyword:
            target, named["target"] = None, target
        line = _call(f"tab.{step.action}", target, *arguments, **named)
        if step.action != "login":
            return [f"{expressions.of(step.name)} = {line}" if step.name else line]
        password = self._variable(f"password {step.value}", required=False)
        user = None if step.target else self._variable(f"username {step.value}")
        return [
            f"if {value} not in lab.secrets:",
            _call("    lab.secrets.add", value, origin="tab.url", username=user, password=password, persist="False"),
            line,
        ]

    def _is_truth(self, value: Any) -> bool:
        """Whether Python reads it as a run does, to which the text "no" is false."""
        flags = [f"${{{each.name}}}" for each in self._workflow.parameters if each.type == "boolean"]
        return isinstance(value, bool | None) or value in flags

    def _switch(self, step: model.Act) -> list[str]:
        if not isinstance(step.value, int):
            raise NotPlain
        return ["tabs += [each for each in lab.tabs() if each not in earlier + tabs]", f"tab = tabs[{step.value - 1}]"]

    def _extraction(self, step: model.Extract) -> str:
        expressions = self._expressions
        target = expressions.optional(step.target)
        if not step.gives_rows:
            simple = {"text": _call("tab.text", target), "value": f"tab.inspect({target}).value"}
            return (simple | {"article": f"{_call('tab.read', target)}.markdown"}).get(step.what, f"tab.{step.what}")
        if names_in(step.fields):
            raise NotPlain
        self._tables.add(step.name)
        typing = {key: repr(each) for key in ("raw", "locale") if (each := getattr(step, key))}
        paging = {key: repr(each) for key in ("scroll", "limit") if (each := getattr(step, key))} | typing
        pager = "True" if step.next is True else expressions.optional(step.next)
        url, key = step.url and expressions.text(step.url, is_url=True), step.key and literal(step.key)
        first_rows = f".head({step.limit})" if step.limit else ""
        match step.what:
            case "chart":
                return _call("tab.chart", target) + first_rows
            case "embedded":
                return _call("tab.embedded", target, key=key, **typing) + first_rows
            case "file":
                return _call(f"tab.fetch({url}).to_frame", key=key, **typing) + first_rows
            case "responses":
                return _call("tab.responses", url, key=key, next=pager, **paging)
        fields = expressions.value(step.fields) if step.fields else None
        return _call("tab.table" if step.what == "table" else "tab.scrape", target, fields, next=pager, **paging)

    def _waits(self, condition: model.Condition) -> dict[str, str | None]:
        expressions = self._expressions
        return {
            "text": expressions.text(condition.text, as_text=True) if condition.text and not condition.target else None,
            "gone": expressions.optional(condition.gone),
            "url": condition.url and expressions.text(condition.url, is_url=True),
            "js": condition.js and literal(condition.js),
        }

    def _checks(self, step: model.Wait | model.Assert, timeout: str | None) -> list[str]:
        if step.variable:
            raise NotPlain
        expressions, waits = self._expressions, self._waits(step)
        waits |= {key: repr(each) for key in ("seconds", "load", "network_idle") if (each := getattr(step, key, None))}
        lines = [_call("tab.wait", **waits, timeout=timeout)] if any(waits.values()) else []
        if step.target:
            facts = {
                key: expressions.text(each, as_text=True)
                for key in ("text", "value", "state")
                if (each := getattr(step, key)) is not None
            }
            count = None if step.count is None else expressions.value(step.count)
            lines.append(_call("tab.expect", expressions.target(step.target), **facts, count=count, timeout=timeout))
        return lines

    def _test(self, condition: model.Condition) -> str:
        facts = (condition.text, condition.value, condition.count, condition.state)
        if condition.variable or (condition.target and any(each is not None for each in facts)):
            raise NotPlain
        target, seconds = self._expressions.optional(condition.target), condition.timeout
        timeout = f"{0.5 if seconds is None else seconds:g}"
        return _call("tab.wait", target=target, **self._waits(condition), required="False", timeout=timeout)


class NotPlain(Exception):
    """It has no plain Python, so it is left to `lab.run`."""


class Expressions:
    """Writes values and targets as Python. Every text goes through `repr` or an escaped f-string."""

    def __init__(self) -> None:
        self.imports: set[str] = set()
        self._known: dict[str, str] = {}

    def of(self, name: str) -> str:
        if name not in self._known:
            # Python reads a name in this form, so two that differ only before it would be one.
            letters = unicodedata.normalize("NFKC", name.lower())
            own = "_".join("".join(each if f"a{each}".isidentifier() else " " for each in letters).split())
            own = own.strip("_") or "value"
            if not own.isidentifier():
                own = f"value_{own}"
            while keyword.iskeyword(own) or own in _TAKEN or own in self._known.values():
                own += "_"
            self._known[name] = own
        return self._known[name]

    def reference(self, reference: str) -> str:
        name, _, part = reference.partition(".")
        return self.of(name) + (f"[{literal(part)}]" if part else "")

    def value(self, value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(self.value, value))}]"
        if isinstance(value, dict):
            return f"{{{', '.join(f'{literal(key)}: {self.value(each)}' for key, each in value.items())}}}"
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
            return literal("".join(code for code, _ in parts))
        if any('"' in code or "\\" in code or not code.isprintable() for code, _ in parts):
            return " + ".join(f"str({code})" if is_reference else literal(code) for code, is_reference in parts)
        inner = (
            f"{{{code}}}" if is_reference else code.replace("{", "{{").replace("}", "}}")
            for code, is_reference in parts
        )
        return f'f"{"".join(inner)}"'

    def optional(self, target: Target | None) -> str | None:
        return self.target(target) if target else None

    def target(self, target: Target) -> str:
        """Code has no fallbacks, so it finds the element by the target's first locator only."""
        if target.point:
            return repr(target.point)
        if target.item or names_in(target.css):
            raise NotPlain
        anchor = {target.anchor.position: target.anchor.text} if target.anchor else {}
        locators = {key: getattr(target, key) for key in ("name", "label", "test_id", "text")}
        locators = {key: each for key, each in (locators | anchor | {"css": target.css}).items() if each}
        first = next(iter(sorted(locators, key=lambda key: (key == "beside", not names_in(locators[key])))), None)
        chosen = {"role": target.role} | {key: locators[key] for key in (first, "beside") if key in locators}
        written = [f"{key}={self.text(each, as_text=True)}" for key, each in chosen.items() if each]
        if target.within:
            written.append(f"within={self.target(target.within)}")
        if target.nth is not None:
            written.append(f"nth={target.nth}")
        is_selector = len(written) == 1 and first == "css" and not target.frame
        return literal(target.css or "") if is_selector else f"bl.by({', '.join(written)})"
