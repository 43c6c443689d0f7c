"""The user's own JavaScript and protocol commands."""

from typing import Any

from browserlab.cdp.scripts import DocumentGone
from browserlab.controller.call import Call, Intent
from browserlab.controller.gate import checking
from browserlab.controller.tab_calls import on_tab
from browserlab.interact.targets import Target
from browserlab.loop import on_core
from browserlab.page.evaluation import PyCdpCommand, evaluate, send_command, unpack_command
from browserlab.tab.methods import TabMethods


class ScriptMethods(TabMethods):
    @on_core
    async def eval(self, script: str, *args: Any, target: Target | None = None, timeout: float | None = None) -> Any:
        """Run JavaScript in the page and return its result as JSON values. A promise is awaited.

        Args:
            script: An expression, or a function.
            *args: The function's arguments.
            target: An element, which the function gets first. The script runs in its frame.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            ScriptError: It threw, or returned what JSON cannot hold.
            DeadlineError: It did not finish in time.

        >>> tab.eval("document.title")
        >>> tab.eval("(a, b) => a + b", 1, 2)
        >>> tab.eval("link => link.href", target=bl.by(name="Next page"))
        """

        async def act(call: Call) -> Any:
            if call.found is None:
                return await evaluate(self._tab.page.frames.main, script, args)
            node = await call.found.frame.run("nodeOfId", call.found.id)
            if node is None:
                raise DocumentGone(started=False)
            return await evaluate(call.found.frame, script, args, [node])

        # Nothing says what an argument is, and it is how a password would be passed: only their number is recorded.
        arguments = {"script": script, **({"args": len(args)} if args else {})}
        verb = "run the script" if target is None else "run the script on"
        call = Call("eval", arguments, timeout, target, intent=Intent(script=str(script))).but(verb=verb)
        return await on_tab(self._tab, call, act)

    @on_core
    async def cdp(self, command: str | PyCdpCommand, /, *, timeout: float | None = None, **params: Any) -> Any:
        """Send a DevTools protocol command to the tab.

        Args:
            command: Its name, for a dict as the result; or a PyCDP command, for PyCDP's types.
            timeout: Seconds to wait, in place of the Lab's `timeout`.
            **params: The parameters of a command that is given by name.

        Raises:
            ProtocolError: The browser refused it.

        >>> tab.cdp("Page.printToPDF", landscape=True)
        >>> tab.cdp(cdp.page.get_layout_metrics())
        """
        call = Call("cdp", {}, timeout)
        with checking(self._tab, call):
            method, params = unpack_command(command, params)
        call.arguments, call.intent.script = {"method": method, "params": params}, method
        return await on_tab(self._tab, call, lambda _: send_command(self._tab.page.session, command, method, params))
