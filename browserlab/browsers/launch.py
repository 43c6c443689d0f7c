"""Starts a browser: tries each in turn until one works, or raises an error that quotes their output."""

import asyncio
import contextlib
import os
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from browserlab.browsers.attach import active_address
from browserlab.browsers.confinement import package_folder, reachable_home, snap_folder
from browserlab.browsers.discovery import Executable, discover, how_to_install, locate
from browserlab.browsers.flags import flags
from browserlab.browsers.options import LaunchOptions
from browserlab.browsers.process import BrowserProcess
from browserlab.browsers.profiles import Profile, profile_folder, sweep
from browserlab.cdp.connection import Connection
from browserlab.cdp.pipe import PipeTransport
from browserlab.cdp.session import Json
from browserlab.cdp.websocket import WebSocketTransport
from browserlab.errors import BrowserGoneError, LaunchError, ProtocolError

_USE_PIPE = sys.platform != "win32"
_DEADLINE = 40.0
_ATTEMPT_DEADLINE = 15.0
_POLL = 0.02
_GPU_CALM = 2.0
_QUOTED_LINES = 8
_REMEDIES = {
    "error while loading shared libraries": "Install the library that it names with the system's package manager.",
    "sandbox": 'If this system cannot give it a sandbox and you trust the pages, pass args=["--no-sandbox"].',
    "missing x server": "The display cannot be opened: correct DISPLAY, or use headless=True.",
    "remote debugging is disallowed": "An administrator's policy forbids remote debugging: use another browser.",
    "socket path too long": "Set TMPDIR to a folder with a shorter path.",
}


@dataclass(frozen=True)
class Launched:
    connection: Connection
    about: Json
    executable: Executable
    process: BrowserProcess
    profile: Profile
    is_confined: bool


class _Failed(Exception):
    """One attempt came to nothing. The text says how, and what the browser printed."""


async def launch(options: LaunchOptions, kept: Profile | None = None) -> Launched:
    """`kept` is a temporary profile to use again."""
    switches = flags(options)
    candidates = _candidates(options)
    deadline = time.monotonic() + _DEADLINE
    failures: dict[Executable, list[str]] = {}
    for executable in candidates:
        # Without a usable GPU process, as in some containers and virtual machines, the browser gives up.
        for extra in ([], ["--in-process-gpu"]):
            seconds = min(_ATTEMPT_DEADLINE, deadline - time.monotonic())
            if seconds <= 0:
                break
            try:
                return await _start(executable, [*extra, *switches], options, seconds, kept)
            except _Failed as failure:
                kept = None
                failures.setdefault(executable, []).append(str(failure))
    raise LaunchError(_explain(failures, options))


def _candidates(options: LaunchOptions) -> list[Executable]:
    if options.executable:
        return [locate(options.executable)]
    found = discover()
    if not found:
        raise LaunchError(f"no browser was found. {how_to_install()}")
    if options.profile is None:
        return found
    # Another brand has other logins: keep to the one that has this profile, even if a preferred one came since.
    for executable in found:
        home = reachable_home(options.home, package_folder(executable.path))
        if os.access(profile_folder(home, executable.brand, options.profile) / "data/Local State", os.F_OK):
            return [executable]
    return found[:1]


async def _start(
    executable: Executable, switches: list[str], options: LaunchOptions, seconds: float, kept: Profile | None
) -> Launched:
    """Start the browser on a profile that it can reach."""
    package = package_folder(executable.path)
    if kept:
        await kept.take_over()
        is_confined = kept.folder.is_relative_to(package or snap_folder(executable.brand))
        return await _attempt(executable, switches, kept, seconds, is_confined)
    profile = await _new_profile(executable, options, package)
    launched = await _attempt(executable, switches, profile, seconds, is_confined=package is not None)
    if package or not _missed_its_profile(launched):
        return launched
    # The command hides that it starts a snap.
    await launched.process.stop(grace=0)
    await launched.connection.close()
    profile = await _new_profile(executable, options, snap_folder(executable.brand))
    return await _attempt(executable, switches, profile, seconds, is_confined=True)


async def _new_profile(executable: Executable, options: LaunchOptions, package: Path | None) -> Profile:
    threading.Thread(target=sweep, args=[package], name="browserlab-sweep", daemon=True).start()
    if options.profile is None:
        return Profile.temporary(package)
    return await Profile.named(reachable_home(options.home, package), executable.brand, options.profile)


def _missed_its_profile(launched: Launched) -> bool:
    """Whether the browser has made a folder of the same name in a file system of its own."""
    takes_lock = sys.platform == "linux" and not launched.about["product"].startswith("HeadlessChrome")
    return takes_lock and not launched.profile.is_in_use()


async def _attempt(
    executable: Executable, switches: list[str], profile: Profile, seconds: float, is_confined: bool
) -> Launched:
    channel = "--remote-debugging-pipe" if _USE_PIPE else "--remote-debugging-port=0"
    command = [str(executable.path), channel, f"--user-data-dir={profile.data}", *switches]
    pipe = None
    try:
        pipe = PipeTransport() if _USE_PIPE else None
        process = BrowserProcess(command, profile, pipe.far_end if pipe else None)
    except OSError as error:
        profile.release()
        if pipe:
            await pipe.close()
        raise _Failed(f"could not be run ({error}).") from None
    connection = None
    try:
        try:
            async with asyncio.timeout(seconds):
                if pipe:
                    pipe.far_end.close()
                connection = Connection(pipe or await _open_port(profile.data, process))
                return Launched(connection, await _await_ready(connection), executable, process, profile, is_confined)
        except TimeoutError:
            await process.stop(grace=0)
            how = f"did not answer within {seconds:.0f} s"
        except (BrowserGoneError, ProtocolError, OSError):
            await process.stop(grace=1)  # It may still print why it failed.
            code = process.exit_code or 0
            how = f"was ended by signal {-code}" if code < 0 else f"exited with code {code}"
        raise _Failed(f"{how}{_quote(process.output)}")
    except BaseException:
        await process.stop(grace=0)
        if connection:
            await connection.close()
        raise


async def _await_ready(connection: Connection) -> Json:
    about = await connection.root.send("Browser.getVersion")
    if sys.platform == "linux":  # On Windows the question is slow: it starts a further process.
        with contextlib.suppress(ProtocolError):
            await _outlive_gpu_crashes(connection)
    return about


async def _outlive_gpu_crashes(connection: Connection) -> None:
    # A browser whose GPU process keeps crashing answers at first, and gives up only after several restarts of it.
    seen, last_crash = 0, 0.0
    while True:
        gpu = (await connection.root.send("SystemInfo.getInfo"))["gpu"].get("auxAttributes", {})
        if (crashes := gpu.get("processCrashCount", 0)) != seen:
            seen, last_crash = crashes, time.monotonic()
        if not crashes or gpu.get("glRenderer") or time.monotonic() - last_crash > _GPU_CALM:
            return
        await asyncio.sleep(_POLL)


async def _open_port(folder: Path, process: BrowserProcess) -> WebSocketTransport:
    while (address := active_address(folder)) is None:
        if process.ended.is_set():
            raise BrowserGoneError
        await asyncio.sleep(_POLL)
    return await WebSocketTransport.open(address)


def _quote(output: str) -> str:
    # Every browser without a desktop complains of D-Bus, and a crash's reason comes before its long stack trace.
    lines = [line.strip() for line in output.splitlines() if line.strip() and ":ERROR:dbus/" not in line]
    fatal = next((number for number, line in enumerate(lines) if ":FATAL:" in line), len(lines))
    lines = lines[: fatal + 1][-_QUOTED_LINES:]
    if not lines:
        return " and said nothing."
    return " and said:" + "".join(f"\n    {line[:500]}" for line in lines)


def _explain(failures: dict[Executable, list[str]], options: LaunchOptions) -> str:
    reports = []
    for executable, (first, *retries) in failures.items():
        reports.append(f"{executable.path} {first}")
        reports += [f"With --in-process-gpu it {'did the same.' if each == first else each}" for each in retries]
    report = "\n".join(reports)
    remedies = [remedy for sign, remedy in _REMEDIES.items() if sign in report.lower()]
    if options.profile is not None and not options.executable:
        remedies.append("No other browser was tried, since it would not have this profile's logins.")
    return f"the browser did not start.\n{report}\n{' '.join([*remedies, how_to_install()])}"
