"""A snap's view of the files, made with a mount namespace: its own temporary folder, and no hidden folders."""

import json
import os
import shlex
import subprocess
import sys

import pytest

import browserlab as bl
from browserlab.browsers.confinement import package_folder
from tests.browsers.rig import RUN_REAL, script
from tests.site import LOOPBACK_ONLY

UNSHARE = ["unshare", "--map-root-user", "--mount"]
SHOW_FILES = """<script>
async function show(files) { window.got = await Promise.all([...files].map(async (f) => [f.name, await f.text()])) }
</script>
<input id=input type=file onchange="show(this.files)">
<input id=folder type=file webkitdirectory onchange="show(this.files)">
<button id=chooser onclick="input.click()">Choose</button>
<div id=zone style="height: 80px" ondragover="event.preventDefault()" ondrop="event.preventDefault(); show(event.dataTransfer.files)">Drop</div>"""


@pytest.fixture
def user_home(tmp_path, monkeypatch):
    if sys.platform != "linux" or subprocess.run([*UNSHARE, "true"]).returncode:
        pytest.skip("this system gives no mount namespace")
    home = tmp_path / "user"
    (home / ".local").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(home))
    return home


def confined(path, *hidden):
    mounts = "".join(f"mount -t tmpfs none {shlex.quote(str(folder))}; " for folder in hidden)
    inner = shlex.quote(mounts + RUN_REAL + " --no-sandbox")
    return script(path, f'exec {" ".join(UNSHARE)} sh -c {inner} sh "$@"')


@pytest.fixture
def snap(tmp_path, user_home, scratch):
    return confined(tmp_path / "snap/bin/chromium", scratch, user_home / ".local")


@pytest.fixture
def letter(scratch):
    (scratch / "letters").mkdir()
    file = scratch / "letters/letter.txt"
    file.write_text("Dear Ada")
    return file


@pytest.mark.parametrize("command", ["snap/bin/chromium", pytest.param("bin/chromium", marks=pytest.mark.slow)])
def test_files_go_to_and_from_a_confined_browser(command, new_lab, site, letter, scratch, user_home, tmp_path):
    executable = confined(tmp_path / command, scratch, user_home / ".local")
    lab = new_lab(home=user_home / ".local/state", executable=executable)
    export = site.add("a,b\n1,2\n", headers={"Content-Disposition": "attachment; filename=orders.csv"})
    tab = lab.open(site.page(f"{SHOW_FILES}<a href={export}>Export</a>"))
    for target, path in (("#input", letter), ("#zone", letter), ("#folder", letter.parent), ("#chooser", letter)):
        tab.eval("window.got = null")
        tab.upload(target, path)
        tab.wait(js="window.got")
        assert tab.eval("window.got") == [["letter.txt", "Dear Ada"]]
    download = tab.click("a", expect="download").download
    assert download.path == user_home / ".local/state/downloads/orders.csv"
    assert download.path.read_text() == "a,b\n1,2\n"
    lab.close()
    assert not list((user_home / "snap/chromium/common").iterdir())


@pytest.mark.slow
def test_a_confined_browser_keeps_the_logins_of_a_named_profile(new_lab, site, snap, user_home):
    options = {"home": user_home / ".local/state", "executable": snap, "profile": "work"}
    with new_lab(**options) as lab:
        lab.open(site.page("")).eval("document.cookie = 'user=ada'")
    assert new_lab(**options).open(site.page("")).eval("document.cookie") == "user=ada"


@pytest.mark.slow
def test_a_named_profile_stays_in_a_state_folder_that_the_snap_can_read(new_lab, snap, user_home):
    home = user_home / "snap/chromium/common"
    with new_lab(home=home, executable=snap, profile="work") as lab:
        lab.open()
    assert (home / "profiles/chromium/work/data/Local State").exists()


@pytest.mark.slow
def test_a_file_that_the_browser_cannot_read_never_reaches_the_page(new_lab, site, letter, user_home, tmp_path):
    tab = new_lab(executable=confined(tmp_path / "chromium", letter.parent)).open(site.page(SHOW_FILES))
    for target in ("#input", "#zone"):
        with pytest.raises(bl.InputError, match=r"cannot read .*letter\.txt \(8 bytes\)"):
            tab.upload(target, letter)
    assert tab.eval("window.got") is None


@pytest.mark.slow
@pytest.mark.parametrize(("hides_temporary_folder", "verdict"), [(True, "ok"), (False, "PROBLEM")])
def test_doctor_tries_a_download(hides_temporary_folder, verdict, scratch, user_home, tmp_path):
    hidden = [user_home / ".local", scratch] if hides_temporary_folder else [user_home / ".local"]
    variables = {
        "BROWSERLAB_HOME": str(user_home / ".local/state"),
        "BROWSERLAB_EXECUTABLE": str(confined(tmp_path / "chromium", *hidden)),
        "BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY]),
    }
    command = [sys.executable, "-m", "browserlab", "doctor"]
    report = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True).stdout
    assert "ok        Uploads" in report
    assert f"{verdict:<9} Downloads" in report


@pytest.mark.parametrize(
    ("launcher", "folder"),
    [
        ('if ! [ -x /snap/bin/chromium ]; then exit 1; fi\nexec /snap/bin/chromium "$@"', "snap/chromium/common"),
        (
            'exec /usr/bin/flatpak run --branch=stable --arch=x86_64 com.google.Chrome "$@"',
            ".var/app/com.google.Chrome",
        ),
    ],
)
def test_a_launcher_script_tells_its_package(launcher, folder, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert package_folder(script(tmp_path / "chromium-browser", launcher)) == tmp_path / folder
