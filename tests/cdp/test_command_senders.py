"""Protocol commands are sent only from the layers that wrap the protocol."""

import ast
import re
from pathlib import Path

import pytest

import browserlab

PACKAGE = Path(browserlab.__file__).parent
SENDERS = ("cdp/", "browsers/", "page/", "interact/keyboard.py", "interact/mouse.py")


def lines_with_commands(source):
    """The calls that name a command, and those of `send` on a session or a frame whatever they are given."""
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and call.args:
            callee, first = ast.unparse(call.func), ast.unparse(call.args[0])
            names_command = re.fullmatch(r"'[A-Z][A-Za-z]+\.[a-z][A-Za-z]*'", first) and "send" in callee
            if names_command or re.search(r"(session(\(.*\))?|\broot|\bframe|\.main|\.parent)\.send$", callee):
                yield call.lineno


@pytest.mark.slow
def test_only_the_protocol_layers_and_the_input_files_send_commands():
    files = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    found = [
        f"{name}:{line}"
        for name, path in files.items()
        if not name.startswith(SENDERS)
        for line in lines_with_commands(path.read_text(encoding="utf-8"))
    ]
    assert found == []


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("anything.send('Page.reload')", 1),
        ("tab.page.session.send(method, params)", 1),
        ("browser.connection.root.send(f'{domain}.enable')", 1),
        ("session.on('Page.loadEventFired', listener)", 0),
        ("widget.send({'type': 'status'})", 0),
    ],
)
def test_a_command_is_told_from_other_calls(source, count):
    assert len(list(lines_with_commands(source))) == count
