"""Every error that browserlab raises.

BrowserlabError
├── InvalidArgumentError      also a ValueError
│   ├── SettingsError
│   └── DescriptorError       .offset
├── NotFoundError
│   ├── NeverAppearedError    also a DeadlineError
│   └── NoRowsError           .reason
├── IncompleteError
├── AmbiguousTargetError
├── StaleRefError
├── NotActionableError        .reason
├── InputError
├── ExpectationError          also an AssertionError
├── NavigationError           .status
├── ScriptError
├── DialogOpenError
├── DeadlineError             also a TimeoutError
├── TooLargeError
├── TabClosedError
├── TabCrashedError
├── BrowserGoneError
│   └── NotConnectedError     .reason
├── LaunchError
│   └── ProfileInUseError
├── DeviceError               .reason
├── DeniedError
├── AgentError
├── UnsupportedError
├── StorageError
└── ProtocolError

BrowserlabWarning is the category of every warning.
"""

import os
import re
from typing import TYPE_CHECKING

from browserlab.known_secrets import scrub

if TYPE_CHECKING:
    import pandas as pd


class BrowserlabError(Exception):
    """The base of every browserlab error.

    It is raised with the cause and the remedy, starting in lower case. The gate adds what was attempted:

        Cannot click button "Pay" (e14): it is covered by dialog "Cookies" (e3). Close that first, or pass force=True.

    >>> try:
    ...     tab.table(next="a.next")
    ... except bl.BrowserlabError as error:
    ...     rows = error.partial
    """

    attempt: str | None = None
    """What was being done, such as 'click button "Pay" (e14)'."""

    partial: "pd.DataFrame | None" = None
    """The rows that a paging call had collected when it failed."""

    came_after_input = False
    """Whether a refusal came only when the page had had the input."""

    def __init__(self, *args: object) -> None:
        super().__init__(*(scrub(each) if isinstance(each, str) else each for each in args))

    def __str__(self) -> str:
        cause = super().__str__()
        if self.attempt:
            return f"Cannot {scrub(self.attempt)}: {cause}"
        # A path or an argument at the start keeps its spelling.
        return cause[0].upper() + cause[1:] if re.match(r"[a-z'-]+[,:]? ", cause) else cause


def without_frames(error: BrowserlabError) -> BrowserlabError:
    """Drop the library's frames, which would push the message off the screen. BROWSERLAB_TRACEBACKS=1 keeps them."""
    return error if os.environ.get("BROWSERLAB_TRACEBACKS") == "1" else error.with_traceback(None)


class InvalidArgumentError(BrowserlabError, ValueError):
    """An argument makes no sense: a malformed selector, an unknown key, a negative timeout.

    >>> with pytest.raises(bl.InvalidArgumentError):
    ...     tab.press("Control+Nothing")
    """


class SettingsError(InvalidArgumentError):
    """A setting has a bad value, or the settings file cannot be understood.

    >>> with pytest.raises(bl.SettingsError):
    ...     lab.settings.configure(timeout="soon")
    """


class DescriptorError(InvalidArgumentError):
    """A HID report descriptor is malformed at the byte `offset`.

    >>> try:
    ...     bl.ReportDescriptor(data)
    ... except bl.DescriptorError as error:
    ...     print(error.offset)
    """

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset

    def __str__(self) -> str:
        return f"The report descriptor is malformed at offset {self.offset}: {self.args[0]}. Check that it is whole."


class NotFoundError(BrowserlabError):
    """Nothing matches the target.

    >>> with pytest.raises(bl.NotFoundError):
    ...     tab.click("#no-such-button", timeout=1)
    """


class NoRowsError(NotFoundError):
    """A page gave no rows. `reason` is "not_loaded", "blocked", or what matched nothing: "item" or "fields".

    >>> try:
    ...     tab.scrape("li.product", {"name": "h3"})
    ... except bl.NoRowsError as error:
    ...     print(error.reason)
    """

    def __init__(self, message: str, reason: str = "item") -> None:
        super().__init__(message)
        self.reason = reason


class IncompleteError(BrowserlabError):
    """The rows that were read do not agree with what the page says of them. They are in `partial`.

    >>> try:
    ...     tab.table(next=bl.by(name="Next"))
    ... except bl.IncompleteError as error:
    ...     print(len(error.partial))
    """


class AmbiguousTargetError(BrowserlabError):
    """Several elements match a target that must name one.

    >>> with pytest.raises(bl.AmbiguousTargetError):
    ...     tab.click(bl.by(role="button"))
    """


class StaleRefError(BrowserlabError):
    """The element behind a ref has left the page.

    >>> try:
    ...     tab.click("e12")
    ... except bl.StaleRefError:
    ...     snap = tab.snapshot()
    """


class NotActionableError(BrowserlabError):
    """The element is there, but a person could not use it.

    `reason` is "covered", "disabled", "hidden", "readonly", "moving", "offscreen" or "unsuitable".

    >>> try:
    ...     tab.click(bl.by(name="Pay"))
    ... except bl.NotActionableError as error:
    ...     print(error.reason)
    """

    def __init__(self, message: str, reason: str = "unsuitable") -> None:
        super().__init__(message)
        self.reason = reason


class InputError(BrowserlabError):
    """Input was sent, but the page did not take it as asked.

    >>> with pytest.raises(bl.InputError):
    ...     tab.type("input[maxlength='4']", "far too long")
    """


class ExpectationError(BrowserlabError, AssertionError):
    """What `tab.expect` asked for did not come true.

    >>> with pytest.raises(bl.ExpectationError):
    ...     tab.expect("#total", text="Free", timeout=1)
    """


class NavigationError(BrowserlabError):
    """A page did not load. `status` is the HTTP status, if the server gave one.

    >>> try:
    ...     tab.fetch("/orders.csv").save("orders.csv")
    ... except bl.NavigationError as error:
    ...     print(error.status)
    """

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class ScriptError(BrowserlabError):
    """JavaScript threw, or returned what JSON cannot hold.

    >>> with pytest.raises(bl.ScriptError):
    ...     tab.eval("null.length")
    """

    is_syntax_error = False
    """Whether it threw a SyntaxError, which waiting does not mend."""


class DialogOpenError(BrowserlabError):
    """A confirm or prompt dialog holds the page until it is answered.

    >>> try:
    ...     tab.snapshot()
    ... except bl.DialogOpenError:
    ...     tab.dialog.dismiss()
    """


class DeadlineError(BrowserlabError, TimeoutError):
    """The time ran out, and no more particular cause is known.

    >>> with pytest.raises(bl.DeadlineError):
    ...     tab.eval("new Promise(() => {})", timeout=1)
    """


class NeverAppearedError(NotFoundError, DeadlineError):
    """The text or element that `tab.wait` waited for did not come.

    >>> try:
    ...     tab.wait(text="Order placed")
    ... except bl.NeverAppearedError:
    ...     tab.screenshot().save("stuck.png")
    """


class TooLargeError(BrowserlabError):
    """A value is past a stated limit.

    >>> try:
    ...     tab.screenshot(full_page=True)
    ... except bl.TooLargeError:
    ...     tab.pdf().save("page.pdf")
    """


class TabClosedError(BrowserlabError):
    """The tab has been closed.

    >>> tab.close()
    >>> with pytest.raises(bl.TabClosedError):
    ...     tab.snapshot()
    """


class TabCrashedError(BrowserlabError):
    """The tab's renderer died. `goto` or `reload` revives it.

    >>> try:
    ...     tab.snapshot()
    ... except bl.TabCrashedError:
    ...     tab.reload()
    """


class BrowserGoneError(BrowserlabError):
    """The browser exited, or the connection to it was lost.

    >>> try:
    ...     tab.reload()
    ... except bl.BrowserGoneError:
    ...     tab = lab.open(url)
    """


class NotConnectedError(BrowserGoneError):
    """Your own browser cannot be reached. `reason` is "bridge_off" or "not_connected".

    >>> try:
    ...     lab.open(url, browser="user")
    ... except bl.NotConnectedError as error:
    ...     print(error.reason)
    """

    def __init__(self, message: str, reason: str = "not_connected") -> None:
        super().__init__(message)
        self.reason = reason


class LaunchError(BrowserlabError):
    """No browser could be found, started or reached.

    >>> with pytest.raises(bl.LaunchError):
    ...     bl.Lab(executable="no-such-browser").open()
    """


class ProfileInUseError(LaunchError):
    """Another process holds the named profile.

    >>> try:
    ...     bl.Lab(profile="work").open(url)
    ... except bl.ProfileInUseError:
    ...     bl.Lab(profile="spare").open(url)
    """


class DeviceError(BrowserlabError):
    """A device cannot be used. `reason` is "library", "permission", "unplugged", "closed", "busy" or "failed".

    >>> try:
    ...     device.write(1, "01 ff")
    ... except bl.DeviceError as error:
    ...     print(error.reason)
    """

    def __init__(self, message: str, reason: str = "failed") -> None:
        super().__init__(message)
        self.reason = reason


class DeniedError(BrowserlabError):
    """The policy or a person refused the call.

    >>> with bl.acting_as("agent"), pytest.raises(bl.DeniedError):
    ...     tab.goto("file:///")
    """


class AgentError(BrowserlabError):
    """The model could not be reached or understood, or the agent used up its steps.

    >>> with pytest.raises(bl.AgentError):
    ...     lab.agent(model, max_steps=1).run("Compare every kettle")
    """


class UnsupportedError(BrowserlabError):
    """This browser or transport cannot do that.

    >>> with pytest.raises(bl.UnsupportedError):
    ...     lab.open(url, browser="user").block(type="image")
    """


class StorageError(BrowserlabError):
    """A file or folder cannot be read or written, or comes from a newer browserlab.

    >>> with pytest.raises(bl.StorageError):
    ...     bl.Workflow.load("no-such-file.json")
    """


class ProtocolError(BrowserlabError):
    """The browser refused a DevTools command.

    >>> with pytest.raises(bl.ProtocolError):
    ...     tab.cdp("Page.noSuchCommand")
    """

    kind: str | None = None
    """For the refusals that browserlab tells apart: "no document", "document gone" or "invalid"."""


class BrowserlabWarning(UserWarning):
    """The call worked, but its result may not be what was meant.

    >>> warnings.simplefilter("error", bl.BrowserlabWarning)
    """
