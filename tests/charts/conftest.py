from pathlib import Path

import pytest

from tests.charts.drawing import draw
from tests.libraries import LibrarySite


@pytest.fixture(scope="session")
def chart_site(tmp_path_factory):
    site = LibrarySite(Path(__file__).parent, tmp_path_factory.mktemp("chart-bundles"))
    yield site
    site.close()


@pytest.fixture
def drawn(lab, chart_site):
    """Opens a tab in New York's time zone, with a chart from a bundled library."""

    def open_and_draw(library, config):
        tab = chart_site.open(lab, f"bundled?library={library}")
        tab.emulate(timezone="America/New_York")
        draw(tab, config)
        return tab

    return open_and_draw
