import pytest

from tests.trace.saved import Saved


@pytest.fixture
def saved(tmp_path):
    """Saves a trace, and reads the file back."""
    return lambda trace: Saved(trace.save(tmp_path / "run.html"))
