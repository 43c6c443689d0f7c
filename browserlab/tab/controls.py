"""The keyboard, and form controls."""

import contextlib
import datetime
import decimal
import numbers
from collections.abc import Sequence

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.controller.call import Call, Intent
from browserlab.controller.gate import checking
from browserlab.errors import InvalidArgumentError
from browserlab.guard.policy import policy_applies
from browserlab.interact.actionability import run_checked
from browserlab.interact.dates import date_fields, segmented_fields
from browserlab.interact.forms import checkboxes, editors, focused_field, sliders, uploads
from browserlab.interact.forms.number_fields import NumberEntry, takes_number
from browserlab.interact.forms.text_fields import TextEntry
from browserlab.interact.frame_owners import focused
from browserlab.interact.keys import combination, named_key
from browserlab.interact.lists import selection
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON, Expected
from browserlab.interact.targets import Target
from browserlab.interact.typed_secrets import is_confidential
from browserlab.known_secrets import REDACTED
from browserlab.loop import on_core
from browserlab.tab.input import send_input
from browserlab.tab.methods import TabMethods
from browserlab.tab.outcome import Outcome

Typed = str | float | decimal.Decimal | datetime.date | datetime.time

MAX_TYPED_CHARACTERS = 1_000_000


class ControlMethods(TabMethods):
    @on_core
    async def type(
        self,
        target: Target | None,
        text: Typed,
        *,
        clear: bool = True,
        submit: bool = False,
        force: bool = False,
        expect: Expected | None = None,
        timeout: float | None = None,
    ) -> Outcome:
        """Put text, a number or a date into a field, and read it back once the page has taken it.

        Args:
            target: The field. With None the keys go wherever the focus is, and nothing is cleared.
            text: Text, a number, a date or a time.
            clear: Replace what the field holds. False adds to its end.
            submit: Press Enter afterwards.
            force: Skip the checks that a person could do it.
            expect: "navigation", "popup" or "download", to wait for one that the page starts late.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: Nothing matches the target.
            NotActionableError: It is hidden, disabled or read-only, or takes no text.
            InputError: The field holds something else afterwards.

        >>> tab.type(bl.by(label="Search"), "kettle", submit=True)
        >>> tab.type(bl.by(label="Start"), datetime.date(2031, 4, 9))
        """
        inputs = self._tab.inputs

        async def type_into_target(call: Call) -> str:
            shown = await date_fields.fill(inputs, call.node, text, force=force, will_submit=submit) if clear else None
            if shown is not None:
                call.arguments["text"] = call.given["text"]
                return shown
            frame = call.node.frame
            field = await run_checked(inputs, frame, "examineField", call.node.id)
            words = _as_text(text, field["type"])
            self._note_typed(call, field, words)
            if field["type"] == "slider":
                return await sliders.fill(inputs, call.node, field["id"], words, force=force)
            if field["type"] == "parts":
                return await segmented_fields.fill(inputs, frame, field, words, force=force)
            if field["type"] in editors.EDITOR_TYPES:
                return await editors.fill(inputs, frame, field, words, clear=clear, force=force)
            entry = TextEntry(inputs, frame, field, force)
            if clear and takes_number(field, words):
                return await NumberEntry(entry, words, is_text=isinstance(text, str), will_submit=submit).fill()
            return await entry.fill(words, clear=clear)

        async def type_at_focus(call: Call) -> str | None:
            words = _as_text(text, "text")
            _, active = await focused(inputs.page)
            may_leave_field = "\n" in words or "\t" in words
            if policy_applies() and may_leave_field:
                raise InvalidArgumentError("a line break or tab is a key of its own. Use press for it.")
            if active:
                self._note_typed(call, active, words)
            if may_leave_field:  # The next field may be a password's.
                call.arguments["text"] = REDACTED
            return await focused_field.type_at_focus(inputs, words)

        async def send(call: Call) -> str | None:
            value = await (type_at_focus(call) if target is None else type_into_target(call))
            if submit:
                with contextlib.suppress(*PAGE_MOVED_ON):
                    await call.node.frame.run("disarmKeys")
                    await inputs.keyboard.press(named_key("Enter"))
            return value

        call = Call("type", {"text": REDACTED, "clear": clear, "submit": submit}, timeout, target)
        call.intent = Intent(keys="Enter" if submit else None, texts=(str(text),))
        call.given["text"] = text.isoformat() if isinstance(text, datetime.date | datetime.time) else str(text)
        if target is None:
            call.at_focus, call.arguments["clear"] = True, False
            if not submit:
                call.intent.keys = "Space"  # A space presses a button that has the focus, and a letter picks an option.
        return await send_input(self._tab, call, send, expect, task_passed=not submit)

    def _note_typed(self, call: Call, field: Json, words: str) -> None:
        """What goes into a secret field is masked from now on. Anything else goes into the audit log."""
        if is_confidential(field) and words == REDACTED:
            raise InvalidArgumentError(
                f"{REDACTED} only stands for a secret. Store the secret, and log in by its name."
            )
        is_code = field.get("maxLength") == 1  # One-time codes are typed into one-character boxes.
        if is_confidential(field) or is_code:
            self._tab.typed_secrets.remember(field, words)
        else:
            call.arguments["text"] = self._tab.typed_secrets.user_name = words

    @on_core
    async def press(
        self, keys: str, *, target: Target | None = None, expect: Expected | None = None, timeout: float | None = None
    ) -> Outcome:
        """Press a key or a combination.

        Args:
            keys: Such as "Enter" or "Control+A".
            target: An element to focus first.
            expect: "navigation", "popup" or "download", to wait for one that the page starts late.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            InvalidArgumentError: A key is unknown.

        >>> tab.press("Enter")
        >>> tab.press("Control+A", target="#notes")
        """
        inputs = self._tab.inputs

        async def send(call: Call) -> None:
            pressed = combination(keys)
            if call.found and target is not None:
                await run_checked(inputs, call.found.frame, "focusElement", call.found.id)
            frame, element = await focused(inputs.page)
            if len(pressed[-1].key) > 1 or (element and not is_confidential(element)):
                call.arguments["keys"] = keys
            deadline.current().next_step()
            with contextlib.suppress(*PAGE_MOVED_ON):
                await inputs.keyboard.press(*pressed)
                await frame.run("nextTask")

        verb = "press the key" if target is None and not policy_applies() else "press a key in"
        call = Call("press", {"keys": REDACTED}, timeout, target, intent=Intent(keys=keys)).but(verb=verb)
        return await send_input(self._tab, call, send, expect, task_passed=True)

    @on_core
    async def check(
        self,
        target: Target,
        checked: bool = True,
        *,
        force: bool = False,
        expect: Expected | None = None,
        timeout: float | None = None,
    ) -> Outcome:
        """Make a checkbox, radio button or switch checked or not, clicking it only if it is not so already.

        Args:
            target: A ref, a CSS selector, `bl.by(...)` or an `Element`.
            checked: The state that it should have.
            force: Skip the checks that a person could do it.
            expect: "navigation", "popup" or "download", to wait for one that the page starts late.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotActionableError: It is hidden, disabled or covered, or cannot be checked.
            InputError: The click did not change it.

        >>> tab.check(bl.by(label="Gift wrap"))
        >>> tab.check("#newsletter", False)
        """

        async def send(call: Call) -> None:
            if checked not in (True, False):
                raise InvalidArgumentError(f"{checked!r} is neither True nor False. Pass one of those.")
            await checkboxes.set_checked(self._tab.inputs, call.node, bool(checked), force=force)

        call = Call("check", {"checked": checked}, timeout, target).but(verb="check" if checked is True else "set")
        return await send_input(self._tab, call, send, expect, task_passed=True)

    @on_core
    async def select(
        self,
        target: Target,
        option: str | int | Sequence[str | int],
        *,
        force: bool = False,
        expect: Expected | None = None,
        timeout: float | None = None,
    ) -> Outcome:
        """Make an option, or several, the choice of a list or of a group of radio buttons, and read it back.

        The list may be the browser's or one that the page draws.

        Args:
            target: A ref, a CSS selector, `bl.by(...)` or an `Element`.
            option: An option's label or value, or a list of them.
            force: Skip the checks that a person could do it.
            expect: "navigation", "popup" or "download", to wait for one that the page starts late.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: Nothing matches the target, or it has no such option.
            InputError: The page did not keep the choice.

        >>> tab.select(bl.by(label="Country"), "Portugal")
        """
        inputs = self._tab.inputs
        wanted = [str(each) for each in option] if isinstance(option, list | tuple | set) else [str(option)]

        async def send(call: Call) -> str:
            return await selection.select(inputs, call.node, wanted, force=force)

        call = Call("select", {"option": option}, timeout, target, intent=Intent(texts=tuple(wanted)))
        return await send_input(self._tab, call, send, expect)

    @on_core
    async def upload(
        self,
        target: Target,
        path: uploads.Paths,
        *,
        force: bool = False,
        expect: Expected | None = None,
        timeout: float | None = None,
    ) -> Outcome:
        """Give a file, or a list of files, to a file input, a button that opens a chooser, or a drop zone.

        Args:
            target: A ref, a CSS selector, `bl.by(...)` or an `Element`.
            path: The file, or a list of files.
            force: Skip the checks that a person could do it.
            expect: "navigation", "popup" or "download", to wait for one that the page starts late.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: Nothing matches the target.

        >>> tab.upload(bl.by(name="Attach file"), "report.pdf")
        """
        call = Call("upload", {"path": path}, timeout, target)
        with checking(self._tab, call):
            call.intent.files = uploads.resolved(path)
            if policy_applies():  # This comes first, or an agent could learn which files exist.
                self._tab.lab.policy.check_files(call.intent.files)
            uploads.check_existing(call.intent.files)
        return await send_input(
            self._tab,
            call,
            lambda call: uploads.upload(self._tab.inputs, call.node, call.intent.files, force=force),
            expect,
        )


def _as_text(value: Typed, field_type: str) -> str:
    if isinstance(value, datetime.datetime) and field_type == "date":
        value = value.date()
    if isinstance(value, datetime.datetime | datetime.time):
        return value.isoformat(timespec="seconds" if value.second else "minutes")
    # An empty cell of a DataFrame must not be typed as "nan" or "None".
    if not isinstance(value, str | numbers.Real | decimal.Decimal | datetime.date) or value != value:
        raise InvalidArgumentError('the text is missing, or is not text, a number or a date. Pass "" to empty a field.')
    text = str(value).replace("\r\n", "\n")
    if len(text) > MAX_TYPED_CHARACTERS:
        raise InvalidArgumentError(
            f"the text passes the limit of {MAX_TYPED_CHARACTERS:,} characters. Upload it instead."
        )
    return text
