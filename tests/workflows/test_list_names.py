"""A drawn list is recorded by its label, and not by the choice that it shows."""

import pytest

LIST = """{label}<div style="width: 200px; border: 1px solid" onclick="options.hidden = false">
  <span id=shown>Nobody</span><button id=opener aria-haspopup=listbox aria-labelledby=shown></button></div>
<div id=options role=listbox hidden onclick="shown.textContent = event.target.textContent; hidden = true">
  <div role=option>Red</div><div role=option>Blue</div></div>"""


@pytest.mark.parametrize("label", ["<label for=opener>Team</label>", "<div>Team</div>"])
def test_a_list_that_is_named_by_its_choice_gets_a_parameter_named_by_its_label(show, label):
    tab = show(LIST.format(label=label))
    with tab.record() as recording:
        tab.select("#opener", "Red")
    step = recording.workflow.parameterize().steps[-1]
    assert (step.value, step.target.label, step.target.name) == ("${team}", "Team", None)
