"""Saved workflows: a folder for each name, and a plain workflow file for each revision."""

import contextlib
import difflib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from browserlab.errors import BrowserlabError, InvalidArgumentError, NotFoundError, StorageError
from browserlab.events import log
from browserlab.files import load_file, locked
from browserlab.workflows.format.parameters import folded_name
from browserlab.workflows.format.steps import Subflow, numbered
from browserlab.workflows.storage.names import file_name, name_key
from browserlab.workflows.workflow import MAX_BYTES, Workflow

MAX_SUBFLOW_DEPTH = 5


class Store:
    def __init__(self, home: Path) -> None:
        self._root = home / "workflows"
        self._migrated: set[Path] = set()

    def save(self, workflow: Workflow, after: int | None = None) -> int:
        folder = self._folder(workflow.name)
        with locked(folder):
            latest = max(revisions_in(folder), default=0)
            if after not in (None, latest):
                raise StorageError(f"{workflow.name!r} is at revision {latest}, not {after}. Load it, and change that.")
            if latest and self.get(workflow.name).to_dict() == workflow.to_dict():
                return latest
            workflow.save(folder / f"{latest + 1}.json")
            return latest + 1

    def get(self, name: str, revision: int | None = None) -> Workflow:
        revisions = self.revisions(name)
        if revision is not None and revision not in revisions:
            raise NotFoundError(f"{name!r} has no revision {revision!r}. Its latest is {revisions[-1]}.")
        return Workflow.load(self._folder(name) / f"{revision or revisions[-1]}.json")

    def revisions(self, name: str) -> list[int]:
        if found := revisions_in(self._folder(name)):
            return found
        names = [each.name for each, _ in self.all()]
        listed = ", ".join(difflib.get_close_matches(str(name), names, 3) or names[:20]) or "none"
        raise NotFoundError(f"no saved workflow is named {name!r:.80}. There are: {listed}.")

    def all(self) -> Iterator[tuple[Workflow, int]]:
        """Each at its latest revision. One that cannot be read does not hide the others."""
        self._migrate()
        for folder in sorted(self._root.glob("*/")):
            try:
                if revisions := revisions_in(folder):
                    yield Workflow.load(folder / f"{revisions[-1]}.json"), revisions[-1]
            except BrowserlabError as error:
                log.warning("%s", error)

    def delete(self, name: str) -> None:
        with locked(folder := self._folder(name)):
            self.revisions(name)
            shutil.rmtree(folder)

    def subflows(self, workflow: Workflow) -> dict[str, Workflow]:
        """Every workflow that it calls, at any depth."""
        found: dict[str, Workflow] = {}
        visited: set[tuple[str, int]] = set()

        def visit(caller: Workflow, path: list[str]) -> None:
            for _, _, step in (*numbered(caller.setup), *numbered(caller.steps)):
                if not isinstance(step, Subflow):
                    continue
                chain = " → ".join([*path, step.workflow])
                if name_key(step.workflow) in map(name_key, path):
                    raise InvalidArgumentError(f"its subflows call each other in a cycle: {chain}. Use a loop.")
                if len(path) > MAX_SUBFLOW_DEPTH:
                    raise InvalidArgumentError(f"subflows may be {MAX_SUBFLOW_DEPTH} deep: {chain}.")
                if (step.workflow, len(path)) not in visited:
                    visited.add((step.workflow, len(path)))
                    found[step.workflow] = found.get(step.workflow) or self.get(step.workflow)
                    visit(found[step.workflow], [*path, step.workflow])
                _check_params(step, found[step.workflow])

        visit(workflow, [workflow.name])
        return found

    def _folder(self, name: str) -> Path:
        self._migrate()
        return folder_of(self._root, name)

    def _migrate(self) -> None:
        for folder in sorted(set(self._root.glob("*/")) - self._migrated):
            try:
                migrate(folder)
            except StorageError as error:
                log.warning("%s", error)
            self._migrated.add(folder)


def _check_params(step: Subflow, called: Workflow) -> None:
    """A typo that is found only when its step runs would fail a row that is already half done."""
    own, given = {folded_name(each.name): each for each in called.parameters}, set(map(folded_name, step.params))
    if unknown := [name for name in step.params if folded_name(name) not in own]:
        names = ", ".join(each.name for each in called.parameters) or "none"
        raise InvalidArgumentError(f"the subflow {called.name} has no parameter {unknown[0]!r}. It has: {names}.")
    if missing := [each.name for key, each in own.items() if key not in given and each.default is None]:
        raise InvalidArgumentError(f'the subflow {called.name} needs {", ".join(missing)}, in its step\'s "params".')


def folder_of(root: Path, name: str) -> Path:
    return root / file_name(name_key(name))


def revisions_in(folder: Path) -> list[int]:
    return sorted(int(each.stem) for each in folder.glob("*.json") if each.stem.isdecimal())


def migrate(folder: Path) -> None:
    """Move each revision to the folder of the name in it. Version 0.1 cut long names, so one folder may have several.

    Files are renamed one by one and never changed, so it can be cut off and done again.
    """
    name, has_moved = None, False
    for revision in revisions_in(folder):
        path = folder / f"{revision}.json"
        name = _name_in(path) or name  # A damaged revision stays with the one before it.
        if name and folder.name == _old_folder_name(name) and folder != (target := folder_of(folder.parent, name)):
            _move(path, target)
            has_moved = True
    if has_moved:
        with contextlib.suppress(OSError):  # Something else is still in it.
            folder.rmdir()
            folder.with_name(f".{folder.name}.lock").unlink()


def _old_folder_name(name: str) -> str:
    return quote(name.casefold(), safe="", errors="replace").replace(".", "%2E")[:240]


def _name_in(path: Path) -> str | None:
    try:
        return str(json.loads(load_file(path, limit=MAX_BYTES))["name"])
    except (StorageError, ValueError, KeyError, TypeError, RecursionError):
        return None


def _move(path: Path, target: Path) -> None:
    """A revision keeps its number, unless the target folder already has that number or a later one."""
    with locked(target):
        revision = max(int(path.stem), max(revisions_in(target), default=0) + 1)
        try:
            if path.exists():  # Or another kernel has moved it.
                target.mkdir(exist_ok=True)
                path.rename(target / f"{revision}.json")
        except OSError as error:
            raise StorageError(f"{path} cannot be moved to {target} ({error.strerror}). Check its folder.") from None
