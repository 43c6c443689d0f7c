"""What a wrong or failed call shows its caller."""

import asyncio
import inspect
import re
import traceback

import pytest

import browserlab as bl
from tests.public import surface


def call(method, *arguments, **options):
    result = method(*arguments, **options)
    return asyncio.run(result) if inspect.iscoroutine(result) else result


@pytest.mark.parametrize("owner", ["Lab", "Tab"])
def test_a_wrong_call_and_a_signature_show_no_private_class(lab, show, owner):
    thing = lab if owner == "Lab" else show("")
    names = [each.name for each in surface.members(type(thing)).values() if each.is_called]
    for name in set(names) - {"add_init_script", "clear_stored", "eval"}:  # Those take any number of arguments.
        for method in filter(None, [getattr(thing, name), getattr(thing.aio, name, None)]):
            assert method.__qualname__ == f"{owner}.{name}"
            assert not re.search(r"Async[A-Z]|Methods\b|(Tab|Lab)State|\bself\b", str(inspect.signature(method)))
            with pytest.raises(TypeError, match=rf"^{owner}\.{name}\(\) takes"):
                call(method, *range(9))


@pytest.mark.parametrize("is_awaited", [False, True])
def test_the_librarys_frames_are_in_a_traceback_only_on_request(show, monkeypatch, is_awaited):
    tab = show("")

    def files_in_traceback():
        with pytest.raises(bl.NotFoundError) as raised:
            call((tab.aio if is_awaited else tab).click, "#nothing", timeout=0)
        return " ".join(frame.filename for frame in traceback.extract_tb(raised.tb))

    assert "deadline.py" not in files_in_traceback()
    monkeypatch.setenv("BROWSERLAB_TRACEBACKS", "1")
    assert "deadline.py" in files_in_traceback()
