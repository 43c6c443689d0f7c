"""A browser's process: started apart from the kernel's signals, watched, and cleared away when it ends."""

import asyncio
import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence

from browserlab.browsers.profiles import Profile

# Popen cannot choose descriptor numbers without preexec_fn, which is unsafe beside threads. The shell can.
_ON_DESCRIPTORS_3_AND_4 = ("/bin/sh", "-c", 'exec "$@" 3<&0 4<&0 </dev/null', "sh")
_OUTPUT_BYTES = 8192


class BrowserProcess:
    """Once made, it owns the profile. `ended` is set when the browser is gone and the profile released."""

    def __init__(self, command: Sequence[str], profile: Profile, pipe: socket.socket | None) -> None:
        self.ended = asyncio.Event()
        self.output = ""
        """The end of what the browser printed, once it has ended."""
        self._profile = profile
        self._loop = asyncio.get_running_loop()
        self._reaped, self._owns_profile = False, True
        # A file, since a pipe would fill up, or break under a browser that is still saving after the kernel died.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        if sys.platform == "win32":
            from browserlab.browsers.windows import Job

            self._job = Job()
            self._popen = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
            )
            self._job.add(self._popen.pid)
        else:
            # Its own session, because Interrupt signals the kernel's whole process group.
            self._popen = subprocess.Popen(
                [*_ON_DESCRIPTORS_3_AND_4, *command],
                stdin=pipe.fileno() if pipe else subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                start_new_session=True,
            )
        self.pid = self._popen.pid
        # Started now: an interpreter that is exiting starts no threads, and that is when most browsers are closed.
        threading.Thread(target=self._watch, name="browserlab-process", daemon=True).start()

    @property
    def exit_code(self) -> int | None:
        return self._popen.returncode

    def keep_profile(self) -> Profile:
        """Take the profile back, so that it outlives the browser."""
        self._owns_profile = False
        return self._profile

    async def stop(self, *, grace: float) -> None:
        """Give the browser `grace` seconds to exit, then kill it, and wait until all is cleared away."""
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.ended.wait(), grace)
        finally:
            self._kill()
        await self.ended.wait()

    def _kill(self) -> None:
        if self._reaped:
            return
        if sys.platform == "win32":
            self._job.close()
            self._popen.kill()
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)

    def _watch(self) -> None:
        try:
            with contextlib.suppress(OSError):
                self._profile.note_holder(self.pid)
            self._popen.wait()
            self._kill()  # Its helpers, which would go on writing into the profile.
            self._reaped = True
            if self._owns_profile:
                self._profile.release()
            with self._log as log:
                log.seek(max(0, log.seek(0, os.SEEK_END) - _OUTPUT_BYTES))
                self.output = log.read().decode(errors="replace")
        finally:
            self._loop.call_soon_threadsafe(self.ended.set)
