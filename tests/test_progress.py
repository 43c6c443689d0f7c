import subprocess
import sys

import pytest


@pytest.mark.slow
def test_a_map_with_a_progress_bar_starts_no_thread_of_tqdm(tmp_path):
    code = """import sys, threading, browserlab as bl
bl.Lab(sys.argv[1]).map(print, [])
print("tqdm" in sys.modules, [each.name for each in threading.enumerate() if "tqdm" in each.name])"""
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "True []\n"
