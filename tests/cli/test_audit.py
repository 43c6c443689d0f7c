from typer.testing import CliRunner

from browserlab.cli.audit import app
from browserlab.guard.audit import AuditLog


def test_verify_passes_a_whole_log_and_fails_an_edited_or_cut_one(tmp_path):
    def run(*words):
        return CliRunner().invoke(app, [*words, "--home", str(tmp_path)], catch_exceptions=False)

    unknown = dict.fromkeys(["cell", "browser", "tab", "url_before", "url_after"])
    AuditLog(tmp_path).append(actor="code", action="eval", arguments={}, duration=0, outcome="ok", **unknown)
    head = run("head").output
    assert run("verify", "--head", head).exit_code == 0
    (path,) = tmp_path.glob("audit/*.jsonl")
    path.write_bytes(path.read_bytes().replace(b"eval", b"goto"))
    assert run("verify").exit_code == 1
    assert "line 1 (edit)" in run("verify").output
    path.unlink()
    assert "(cut)" in run("verify", "--head", head).output
