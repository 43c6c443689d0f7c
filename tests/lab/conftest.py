import contextlib

import pytest

from tests.lab.crawling import Web


@pytest.fixture
def web(tmp_path):
    """A site of the test's own, since an origin has only one robots.txt."""
    (tmp_path / "web").mkdir()
    with contextlib.closing(Web(tmp_path / "web")) as web:
        yield web
