from typer.testing import CliRunner

from browserlab.cli.settings import app


def test_settings_are_set_repaired_exported_and_imported(tmp_path):
    def run(*words):
        result = CliRunner().invoke(app, ["--home", str(tmp_path), *words], catch_exceptions=False)
        assert result.exit_code == 0
        return result.output

    exported = str(tmp_path / "team.toml")
    (tmp_path / "settings.toml").write_text("timeout = -1")
    run("set", "timeout", "30")
    run("set", "args", "--lang=de")
    run("export", exported)
    run("unset", "timeout")
    assert "timeout: 10.0 -> 30.0" in run("import", exported)
    assert "30.0" not in run()
    run("import", exported, "--apply")
    assert "30.0  (settings.toml)" in run()
    assert "--lang=de" in run("show")
