"""Loading libhidapi as on Windows and macOS. Linux's own library stands in, under their names. No device is listed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from browserlab.devices import hidapi

PROGRAM = """
import ctypes, platform, sys
from browserlab.devices import hidapi

load, loader = ctypes.CDLL.__init__, ctypes.cdll

def load_by_path_alone(self, name, *args, **kwargs):
    if "/" not in name:
        raise OSError(name)
    load(self, name, *args, **kwargs)
    self.hid_darwin_set_open_exclusive = lambda value: print("exclusive", value)

ctypes.CDLL.__init__ = load_by_path_alone
platform.system = lambda: sys.argv[1]
print(hidapi.library().hidapi._name, ctypes.cdll is loader)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "variable", "file", "calls"),
    [("Windows", "PATH", "hidapi.dll", []), ("Darwin", "HOMEBREW_PREFIX", "lib/libhidapi.dylib", ["exclusive 0"])],
)
def test_it_is_found_where_ctypes_does_not_look_and_seizes_no_device(tmp_path, system, variable, file, calls):
    hidapi.library()
    loaded = Path("/proc/self/maps").read_text().splitlines()
    real = next(line.split()[-1] for line in loaded if "libhidapi" in line)
    path = tmp_path / file
    path.parent.mkdir(exist_ok=True)
    path.symlink_to(real)
    environment = os.environ | {variable: str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM, system], env=environment, text=True)
    assert printed.splitlines() == [*calls, f"{path} True"]
