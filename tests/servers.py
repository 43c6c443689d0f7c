"""Other people's programs, served on loopback."""

import socket
import subprocess
import time
import urllib.request


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def start_server(command, url, **options):
    """A process that is answering at the URL."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while process.poll() is None:
        try:
            direct.open(url).close()
            return process
        except OSError:
            time.sleep(0.1)
    raise AssertionError(f"{command} exited with {process.returncode}")
