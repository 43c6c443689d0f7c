"""The person's own browser."""

from browserlab.agent import reports
from browserlab.agent.definition import Reply, tool
from browserlab.agent.session import ToolCall
from browserlab.browsers.pairings import PAIRING_STEPS
from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.questions import Question, ask
from browserlab.errors import DeniedError

_NOBODY = "there is nobody to show the code to. Tell the person to run: browserlab extension"


@tool("core", "lab")
async def extension_setup(call: ToolCall) -> Reply:
    """Pair the user's browser."""
    lab, bridge = call.lab, call.lab.browsers.bridge
    async with gate(lab, Call("extension_setup")):
        if not await lab.browsers.connected_users() or (
            call.browser and lab.browsers.full_name(call.browser) not in ("lab", *bridge.browsers)
        ):
            if not lab.front_end.is_present():
                raise DeniedError(_NOBODY)
            invitation = await lab.browsers.invite()
            facts = {f"Step {number}": step for number, step in enumerate(PAIRING_STEPS, 1)}
            question = Question("The agent asks for your own browser", facts, hands_over=True)
            question.copies = {"Folder": str(invitation.folder), "Pairing code": invitation.pairing_code}
            question.seconds = lab.settings.current().answer_timeout
            stop = bridge.connected.connect(lambda _: question.settle("connected"))
            try:
                await ask(lab.front_end, question)
            finally:
                stop()
            if question.verdict == "nobody to ask":
                raise DeniedError(_NOBODY)
    return Reply(f"Connected: {', '.join(bridge.browsers) or 'none'}.")


@tool("extension", "acts")
async def continue_in_lab(call: ToolCall) -> Reply:
    """Open the person's tab in the lab's browser, with its login."""
    call.chosen = call.session.use((await call.tab.continue_in_lab())._state)
    return await reports.of_viewport(call, {})
