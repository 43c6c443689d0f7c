"""The user's own JavaScript and protocol commands."""

from typing import Any

from browserlab import urls
from browserlab.cdp.scripts import DocumentGone
from browserlab.controller.actions import NEVER
from browserlab.controller.call import Call, Intent
from browserlab.controller.gate import checking
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.errors import DeniedError, UnsupportedError
from browserlab.guard.policy import policy_applies
from browserlab.interact.targets import Target
from browserlab.loop import on_core
from browserlab.page.evaluation import PyCdpCommand, evaluate, send_command, unpack_command
from browserlab.page.init_scripts import Script
from browserlab.tab.methods import TabMethods
from browserlab.tab.stoppable import Stoppable


class InitScript(Stoppable):
    """A script that runs before each page of a tab, until `stop()` or the end of its `with` block.

    >>> with tab.add_init_script("Math.random = () => 0.5"):
    ...     tab.reload()
    """

    def __init__(self, tab: TabState, script: Script) -> None:
        self._tab, self._script = tab, script

    @on_core
    async def astop(self) -> None:
        page, call = self._tab.page, Call("remove_init_script")
        if self._script.origin is None:
            call.but(access=NEVER)  # It is the owner's, and may be what keeps a page harmless.
        if self._script in page.init_scripts.scripts and not page.is_closed:
            await on_tab(self._tab, call, lambda _: page.init_scripts.remove(self._script))

    def __repr__(self) -> str:
        return "<InitScript>"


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
    async def add_init_script(self, script: str, *args: Any, timeout: float | None = None) -> InitScript:
        """Run JavaScript before the page's own, in each page, frame and popup that the tab loads from now on.

        An agent needs the same approval as for `eval`, and its script runs only on the tab's present origin.

        Args:
            script: Statements, or a function.
            *args: The function's arguments.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            ScriptError: It has a syntax error. What it throws later is in `tab.console()`.
            UnsupportedError: The tab is in your everyday browser.

        >>> tab.add_init_script("window.confirm = () => true")
        >>> tab.add_init_script("flags => { window.flags = flags }", {"beta": True})
        """
        page = self._tab.page

        async def act(_: Call) -> InitScript:
            if page.browser.is_users_browser:
                raise UnsupportedError("the extension runs no script of yours before a page. Use the lab's browser.")
            origin = urls.origin(page.url) if policy_applies() else None
            if origin == "null":  # Sandboxed frames of every site have that origin too.
                raise DeniedError("an agent's script runs only on the tab's present site. Open the site first.")
            return InitScript(self._tab, await page.init_scripts.add(script, args, origin))

        arguments = {"script": script, **({"args": len(args)} if args else {})}
        call = Call("add_init_script", arguments, timeout, intent=Intent(script=str(script)))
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
