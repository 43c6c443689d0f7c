"""What is public: the names that browserlab and its demo export, and the members of all that those give back."""

import ast
import functools
import importlib
import inspect
import re
import sys
import textwrap
import typing
from dataclasses import dataclass
from inspect import Parameter

import browserlab as bl
from browserlab import demo

# Callbacks get these, so no result leads to them.
HANDED_TO_CALLBACKS = ["browserlab.guard.policy:Request"]
CONSTRUCTED = ("Engine", "Lab", "Policy", "ReportDescriptor", "VirtualDevice")
# Widgets, the awaitable twins, and the parts of a workflow, which its schema describes.
OPAQUE = re.compile(r"browserlab\.(ui\.(?!inspector)|workflows\.format\.|.*\.(Async\w+|DoneIf|Approval)$)")
# The package's own modules share these, so they have no underscore. They are no promise.
INTERNAL = {
    "Audit": {"append", "appended", "close", "ensure_writable", "flush", "has_unwritten"},
    "BrowserlabError": {"came_after_input"},
    "By": {"words"},
    "Engine": {"address", "fields", "label"},
    "Policy": {"check_address", "check_files", "confirmed_name", "needs_approval"},
    "ReportDescriptor": {"check_id"},
    "Report": {"source"},
    "Schedule": {"advance"},
    "Screen": {"changed"},
    "Tools": {"records"},
    "Workflow": {"schema_"},
}
EVERYWHERE_INTERNAL = {"astop", "model_config"}
ONLY = {"Browser": {"brand", "pid", "version"}, "Inspector": {"code", "frame"}}


@dataclass(frozen=True)
class Member:
    """A function, method or property; or an attribute, which has no `function`."""

    name: str
    module: str
    returns: str = ""
    function: typing.Any = None
    is_called: bool = False
    is_bound: bool = False

    @property
    def parameters(self):
        return parameters_of(self.function, is_bound=self.is_bound)

    @property
    def classes(self):
        """Those of browserlab that its type names."""
        found = (_look_up(self.module, word) for word in re.findall(r"\w+", self.returns))
        return [each for each in found if inspect.isclass(each) and each.__module__.startswith("browserlab.")]


def functions():
    """By the name that people type."""
    return {
        name: _callable(each.__name__, each, is_bound=False)
        for name, each in _exported().items()
        if inspect.isfunction(each)
    }


@functools.cache
def classes():
    """By the name that people type if they are exported, and else by their own."""
    exported = {each: name for name, each in _exported().items() if inspect.isclass(each)}
    found = [*exported, *(_look_up(*each.split(":")) for each in HANDED_TO_CALLBACKS)]
    found += [kind for each in functions().values() for kind in each.classes if kind not in found]
    for kind in found:
        for reached in (each for member in members(kind).values() for each in member.classes):
            if reached not in found and not OPAQUE.match(f"{reached.__module__}.{reached.__name__}"):
                found.append(reached)
    named = {exported.get(each, each.__name__): each for each in found}
    assert len(named) == len(set(found)), "Two public classes have one name."
    return named


@functools.cache
def members(kind):
    """With those that it inherits from browserlab's classes."""
    found, hidden = {}, set(EVERYWHERE_INTERNAL)
    for base in reversed([each for each in kind.__mro__ if each.__module__.startswith("browserlab.")]):
        hidden |= INTERNAL.get(base.__name__, set())
        found |= {name: Member(name, base.__module__, text) for name, text in _attributes(base)}
        for name, value in vars(base).items():
            if isinstance(value, property | functools.cached_property):
                getter = value.fget if isinstance(value, property) else value.func
                found[name] = Member(name, getter.__module__, _returns(getter), getter)
            elif name[0] != "_" and inspect.isfunction(function := getattr(value, "__func__", value)):
                found[name] = _callable(name, function, is_bound=not isinstance(value, staticmethod))
    shown = ONLY.get(kind.__name__, found.keys() - hidden)
    return {name: each for name, each in found.items() if name[0] != "_" and name in shown}


def parameters_of(function, *, is_bound=False):
    """As a caller sees them: without `self`, and with `**options: Unpack[...]` spelled out."""
    spelled = []
    for each in list(inspect.signature(function).parameters.values())[is_bound:]:
        options = each.annotation
        if isinstance(options, str) and (named := re.fullmatch(r"Unpack\[(\w+)\]", options)):
            options = typing.Unpack[_look_up(function.__module__, named[1])]
        if typing.get_origin(options) is typing.Unpack:
            names = typing.get_args(options)[0].__annotations__
            spelled += [Parameter(name, Parameter.KEYWORD_ONLY, default=...) for name in names]
        else:
            # A dataclass stands a marker of its own in for a default that is made afresh.
            default = ... if repr(each.default) == "<factory>" else each.default
            spelled.append(each.replace(annotation=Parameter.empty, default=default))
    return spelled


def written(parameters):
    """Each as a signature has it, with the markers `/` and `*` among them."""
    words = [str(each) if each.default is not ... else f"{each.name}=..." for each in parameters]
    kinds = [each.kind for each in parameters]
    if Parameter.KEYWORD_ONLY in kinds and Parameter.VAR_POSITIONAL not in kinds:
        words.insert(kinds.index(Parameter.KEYWORD_ONLY), "*")
    if count := kinds.count(Parameter.POSITIONAL_ONLY):
        words.insert(count, "/")
    return words


def own_docstring(thing):
    """Not an inherited one, nor the one that a dataclass makes up."""
    return ast.get_docstring(_definition(thing)) or ""


def _exported():
    packages = {"bl": bl, "demo": demo}
    return {f"{short}.{name}": getattr(each, name) for short, each in packages.items() for name in each.__all__}


def _callable(name, function, *, is_bound):
    return Member(name, function.__module__, _returns(function), function, True, is_bound)


def _attributes(kind):
    definition = _definition(kind)
    for node in definition.body:
        if isinstance(node, ast.AnnAssign):
            yield node.target.id, _type_text(node.annotation)
        elif isinstance(node, ast.Assign):
            yield node.targets[0].id, ""
        elif getattr(node, "name", "") == "__init__":
            for each in ast.walk(node):
                is_set = isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store)
                if is_set and getattr(each.value, "id", "") == "self":
                    yield each.attr, ""


def _returns(function):
    return _type_text(_definition(function).returns)


def _type_text(node):
    """From the source, since each Python prints types in its own way."""
    return node.value if isinstance(getattr(node, "value", None), str) else ast.unparse(node)


@functools.cache
def _definition(thing):
    if inspect.isclass(thing):
        return next(each for each in _tree(thing.__module__).body if getattr(each, "name", "") == thing.__name__)
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


@functools.cache
def _tree(module):
    return ast.parse(inspect.getsource(sys.modules[module]))


@functools.cache
def _look_up(module, name):
    """What a name means in a module, also if that imports it only for the type checker."""
    if found := vars(importlib.import_module(module)).get(name):
        return found
    for node in ast.walk(_tree(module)):
        is_own = isinstance(node, ast.ImportFrom) and node.module.startswith("browserlab")
        if is_own and name in [each.name for each in node.names]:
            return getattr(importlib.import_module(node.module), name)
    return None
