"""The person's own browser."""

from browserlab.agent import reports
from browserlab.agent.desk import Turn
from browserlab.agent.record import Reply, tool
from browserlab.controller.extension import STEPS
from browserlab.controller.gate import Call, audited
from browserlab.controller.questions import Question, ask
from browserlab.errors import DeniedError


@tool("core", "lab")
async def extension_setup(turn: Turn) -> Reply:
    """Pair the person's own browser."""
    lab, bridge = turn.lab, turn.lab.extension.bridge
    with audited(lab, Call("extension_setup", verb="set up the extension")):
        if not await lab.extension.browsers() or (
            turn.browser and lab.browser_named(turn.browser) not in ("lab", *bridge.browsers)
        ):
            if not lab.front_end.is_present():
                raise DeniedError("there is nobody to show the code to. Tell the person to run: browserlab extension")
            invitation = await lab.extension.invite()
            facts = {f"Step {number}": step for number, step in enumerate(STEPS, 1)}
            question = Question("The agent asks for your own browser", facts, hands_over=True)
            question.copies = {"Folder": str(invitation.folder), "Pairing code": invitation.pairing_code}
            question.seconds = lab.settings.current().answer_timeout
            stop = bridge.connected.connect(lambda _: question.settle("connected"))
            try:
                await ask(lab.front_end, question)
            finally:
                stop()
    return Reply(f"Connected: {', '.join(bridge.browsers) or 'none'}.")


@tool("extension", "acts")
async def continue_in_lab(turn: Turn) -> Reply:
    """Open the person's tab in the lab's browser, with its login."""
    turn.chosen = turn.desk.use((await turn.tab.continue_in_lab())._state)
    return await reports.arrival(turn, {})
