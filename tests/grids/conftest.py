import functools
from pathlib import Path

import pytest

from tests.libraries import LibrarySite


@pytest.fixture(scope="session")
def grid_site(tmp_path_factory):
    site = LibrarySite(Path(__file__).parent, tmp_path_factory.mktemp("grid-bundles"))
    yield site
    site.close()


@pytest.fixture
def grid_page(lab, grid_site):
    return functools.partial(grid_site.open, lab)
