"""The tutorials run as tests, in a state folder of their own and with a browser that resolves nothing but loopback."""

import json
import tempfile

import pytest

from tests.site import LOOPBACK_ONLY


def pytest_itemcollected(item):
    if item.path.suffix == ".ipynb" and not item.path.name.startswith(("01", "02")):
        item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    if item.path.suffix != ".ipynb":
        return (yield)
    home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    item.config.add_cleanup(home.cleanup)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BROWSERLAB_HOME", home.name)
        patch.setenv("BROWSERLAB_ARGS", json.dumps([LOOPBACK_ONLY]))
        return (yield)
