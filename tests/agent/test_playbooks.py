"""The calls in the skill's playbooks are ones that a model could make, in that order, from the default tools."""

import json
import re

from browserlab.agent.toolbox import skill


def test_each_playbook_fits_the_schemas_that_are_listed_by_then(lab):
    playbooks = re.findall(r"(?:^    browser_.*\n)+", skill(), re.M)
    assert len(playbooks) >= 6
    for playbook in playbooks:
        tools = lab.tools()
        for line in playbook.splitlines():
            name, written = line.split(maxsplit=1)
            arguments, tool = json.loads(written), tools.records[name]
            assert set(arguments) <= set(tool.schema["properties"]), line
            tool.validate(arguments)
            if name == "browser_tools":
                assert tools.call(name, arguments)["ok"], line
