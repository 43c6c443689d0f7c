import functools
from pathlib import Path

import pytest

from tests.libraries import LibrarySite


@pytest.fixture(scope="session")
def form_site(tmp_path_factory):
    site = LibrarySite(Path(__file__).parent, tmp_path_factory.mktemp("form-bundles"))
    yield site
    site.close()


@pytest.fixture
def form_page(lab, form_site):
    return functools.partial(form_site.open, lab)
