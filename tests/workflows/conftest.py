import pytest

from browserlab import demo
from tests.workflows.steps import Ledger, Person


@pytest.fixture
def lab(lab):
    # The Lab and the site are shared, and a Lab refuses to log in where any earlier test's workflow ran a script.
    lab._state.scripted_origins.clear()
    yield lab
    lab._state.scripted_origins.clear()
    lab.configure(policy=None, approve=None)
    for name in lab.secrets:
        lab.secrets.delete(name)
    for name in list(lab.workflows):
        lab.workflows.delete(name)


@pytest.fixture
def run(lab):
    """Runs in a tab that is reused between tests, since that is quicker, and checks how it ends."""

    def run(workflow, params=None, status="done", **options):
        options.setdefault("tab", next((each for each in lab.tabs() if each.name == "shown"), None))
        result = lab.run(workflow, params, **options | {"tab": options["tab"] or lab.open(name="shown")})
        assert result.status == status, (result.step, result.error)
        return result

    return run


@pytest.fixture
def person(lab, monkeypatch):
    """Seats somebody at the notebook, who will give these answers."""

    def seat(*answers):
        monkeypatch.setattr(lab._state, "own_front_end", someone := Person(*answers))
        return someone

    return seat


@pytest.fixture
def ledger(site):
    return Ledger(site)


@pytest.fixture
def shop():
    with demo.Shop() as shop:
        yield shop
