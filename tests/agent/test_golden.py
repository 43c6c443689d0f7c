"""What an agent reads, word for word. After a change that is meant: UPDATE_GOLDEN=1 pytest tests/agent/test_golden.py"""

import json
import os
from pathlib import Path

import pytest

from tests.agent.golden_steps import take_steps

GOLDEN = Path(__file__).with_name("golden")


def as_text(answer, site):
    """A field a line, with the text at the end. The port and the tab's number differ from run to run."""
    fields = answer | {"tab": "TAB"}
    text = fields.pop("text", "")
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items()]
    return "\n".join([*lines, "", text]).replace(site.url, "SITE").strip() + "\n"


@pytest.mark.slow
@pytest.mark.usefixtures("patient_answers")
def test_typical_steps_are_answered_as_the_golden_files_say(new_lab, site):
    tools = new_lab().tools()  # A shared Lab has given out refs already.
    answers = {f"{name}.txt": as_text(answer, site) for name, answer in take_steps(tools, site)}
    if os.environ.get("UPDATE_GOLDEN"):
        for name, text in answers.items():
            (GOLDEN / name).write_text(text, encoding="utf-8")
    assert answers == {each.name: each.read_text(encoding="utf-8") for each in GOLDEN.glob("*.txt")}
