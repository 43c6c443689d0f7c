import json

import pytest

import browserlab as bl
from tests.agent.scripted import ScriptedServer


@pytest.fixture
def lab(lab):
    for tab in lab.tabs():  # One that another test left with a filled password would keep scripts off its origin.
        tab.close()
    yield lab
    lab.configure(policy=None, approve=None)
    lab._state.scripted_origins.clear()
    for name in lab.secrets:
        lab.secrets.delete(name)


@pytest.fixture
def tools(lab):
    return lab.tools()


@pytest.fixture
def call(tools):
    """Calls a tool, and checks what holds of every answer. `error` is the one that is expected."""

    def call(tool, /, error=None, **arguments):
        answer = tools.call(f"browser_{tool}", arguments)
        assert (answer["ok"], answer.get("error")) == (error is None, error), answer
        assert len(json.dumps(answer)) <= 24_000
        assert {"tab", "browser"} <= set(answer)
        assert "untrusted" in answer or "text" not in answer
        return answer

    return call


@pytest.fixture
def restrict(lab):
    """Sets a policy, and returns the requests that are then made for approval."""

    def restrict(answer=False, **policy):
        asked = []
        lab.configure(policy=bl.Policy(**policy), approve=lambda request: asked.append(request) or answer)
        return asked

    return restrict


@pytest.fixture
def scripted(site):
    return lambda *script: ScriptedServer(site, script)


@pytest.fixture
def patient_answers(monkeypatch):
    """An answer waits only a moment for the page and its server, which a busy machine may miss."""
    monkeypatch.setattr("browserlab.agent.reports._SETTLING_SECONDS", 20)
    monkeypatch.setattr("browserlab.agent.reports._SNAPSHOT_SECONDS", 40)
    monkeypatch.setattr("browserlab.agent.effect_facts._READING_SECONDS", 20)
    monkeypatch.setattr("browserlab.agent.effect_facts._CATCH_UP_SECONDS", 20)
    monkeypatch.setattr("browserlab.page.activity._BODY_SECONDS", 20)
