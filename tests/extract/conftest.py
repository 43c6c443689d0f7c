import warnings

import pytest

import browserlab as bl


@pytest.fixture(autouse=True)
def _no_unexpected_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error", bl.BrowserlabWarning)
        yield
