"""Reads a docstring's examples against the public API, without running them."""

import ast
import doctest
import inspect

import browserlab as bl
from browserlab import demo
from tests.public import surface

# What the examples' usual variables hold. Some names stand for one of several classes.
VARIABLES = {
    "agent": "Agent",
    "annotation": "bl.Annotation",
    "article": "bl.Article",
    "chat": "Chat",
    "chooser": "Chooser",
    "descriptor": "bl.ReportDescriptor",
    "device": "bl.Device",
    "download": "bl.Download",
    "element": "bl.Element",
    "first": "bl.Tab",
    "heading": "Heading",
    "lab": "bl.Lab",
    "link": "Link",
    "pad": "bl.VirtualDevice",
    "quiet": "bl.DeviceRecording",
    "recording": "Recording bl.DeviceRecording HarRecording",
    "report": "bl.Report",
    "request": "Request",
    "route": "Route",
    "run": "bl.Run",
    "second": "bl.Tab",
    "snap": "bl.Snapshot",
    "source": "bl.Source",
    "tab": "bl.Tab",
    "tools": "Tools",
    "trace": "Trace",
    "workflow": "bl.Workflow",
}


class Reading(ast.NodeVisitor):
    """Visiting an expression gives what it may be: modules, members, or classes, which stand for their instances too.

    It gives nothing for what is not browserlab's.
    """

    def __init__(self, docstring):
        self.faults, self.used = [], set()
        self._variables = {name: [surface.classes()[each] for each in of.split()] for name, of in VARIABLES.items()}
        self._variables |= {"bl": [bl], "demo": [demo]}
        for example in doctest.DocTestParser().get_examples(docstring):
            try:
                compile(example.source, "<example>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            except SyntaxError as error:
                self.faults.append(f"it does not compile: {error.msg}")
            else:
                self.visit(ast.parse(example.source))

    def visit_Name(self, node):
        return self._variables.get(node.id)

    def visit_Await(self, node):
        return self.visit(node.value)

    def visit_Assign(self, node):
        value = self.visit(node.value)
        for target in node.targets:
            self._bind(target, value)

    def visit_withitem(self, node):
        value = self.visit(node.context_expr)
        if node.optional_vars:
            self._bind(node.optional_vars, value)

    def visit_ExceptHandler(self, node):
        self._variables[node.name] = self.visit(node.type)
        self.generic_visit(node)

    def visit_Attribute(self, node):
        owners = [each for each in self.visit(node.value) or () if not isinstance(each, surface.Member)]
        found = [each for owner in owners if (each := _member(owner, node.attr))]
        if owners and not found and not any(_is_borrowed(owner, node.attr) for owner in owners):
            self.faults.append(f"{ast.unparse(node)} does not exist")
        self.used |= {getattr(each, "function", each) for each in found}
        if node.attr == "aio":
            return owners
        return [kind for each in found for kind in (_result(each) if _is_value(each) else [each])]

    def visit_Call(self, node):
        for argument in (*node.args, *node.keywords):
            self.visit(argument)
        callees = self.visit(node.func) or []
        misfits = [_misfit(callee, node) for callee in callees]
        if misfits and all(misfits):
            self.faults.append(f"{ast.unparse(node.func)}: {misfits[0]}")
        return [kind for each in callees for kind in ([each] if inspect.isclass(each) else _result(each))]

    def _bind(self, target, value):
        if isinstance(target, ast.Name) and value:
            self._variables[target.id] = value
        self.visit(target)


def _member(owner, name):
    if inspect.ismodule(owner):
        typed = f"{'bl' if owner is bl else 'demo'}.{name}"
        return surface.functions().get(typed) or surface.classes().get(typed)
    return surface.members(owner).get(name)


def _is_borrowed(owner, name):
    """From a base such as `list`."""
    return any(hasattr(each, name) for each in getattr(owner, "__mro__", ()) if each.__module__ == "builtins")


def _is_value(found):
    return isinstance(found, surface.Member) and not found.is_called


def _result(member):
    """A list of a class is not that class."""
    return [] if "[" in member.returns else [each for each in member.classes if each in surface.classes().values()]


def _misfit(callee, call):
    parameters = surface.parameters_of(callee) if inspect.isclass(callee) else callee.parameters
    signature = inspect.Signature(parameters)
    is_spread = any(isinstance(each, ast.Starred) for each in call.args) or any(not each.arg for each in call.keywords)
    try:
        bind = signature.bind_partial if is_spread else signature.bind
        bind(*call.args, **{each.arg: each for each in call.keywords if each.arg})
    except TypeError as error:
        return str(error)
    return None
