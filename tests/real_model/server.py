"""llama.cpp's server on loopback."""

import contextlib
import os
import socket
import subprocess
import sys
import time
import urllib.request

from tests.real_model.install import FOLDER, PROGRAMS, WEIGHTS

LOG = FOLDER / "server.log"


@contextlib.contextmanager
def llama_server():
    """Gives its base URL. One slot keeps the prompt cache from task to task, and temperature 0 takes chance out."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["nice", "-n", "10", PROGRAMS / "llama-server", "--model", WEIGHTS, "--host", "127.0.0.1"]
    options = f"--port {port} --ctx-size 8192 --parallel 1 --temp 0 --n-predict 100".split()
    # Threads that spin while they wait for each other waste most of their time on a busy machine.
    environment = os.environ | {"OMP_WAIT_POLICY": "PASSIVE"}
    with LOG.open("w") as log, subprocess.Popen(command + options, env=environment, stdout=log, stderr=log) as server:
        try:
            while not _is_ready(port):
                if server.poll() is not None:
                    sys.exit(f"llama-server has stopped. See {LOG}.")
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_ready(port):
    try:
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
            return True
    except OSError:
        return False
