import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_site_builds_without_broken_links_and_loads_nothing_from_the_network(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", str(tmp_path)]
    built = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    remote = re.compile(r'<(?:script|link|img)\b[^>]*\b(?:src|href)="(?:https?:)?//[^"]*')
    assert [url for page in tmp_path.rglob("*.html") for url in remote.findall(page.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize("name", ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md"])
def test_links_into_the_manual_lead_to_files(name):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", (ROOT / name).read_text(encoding="utf-8"))
    assert [link for link in links if not (ROOT / link).exists()] == []


@pytest.mark.parametrize("name", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_source_files_that_a_page_names_exist(name):
    paths = re.findall(r"`([\w/]+/\w+\.(?:py|js|json))`", (ROOT / name).read_text(encoding="utf-8"))
    folders = [ROOT, ROOT / "browserlab", ROOT / "extension", ROOT / "extension/injected"]
    assert [path for path in paths if not any((folder / path).exists() for folder in folders)] == []
