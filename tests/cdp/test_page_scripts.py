import collections
import re

from browserlab import assets


def test_no_two_page_scripts_declare_one_name():
    """They share a scope, where a later function would replace an earlier one without a word."""
    sources = [file.read_text(encoding="utf-8") for file in (assets.folder("extension") / "injected").rglob("*.js")]
    names = re.findall(r"^(?:async function|function\*?|const|class) (\w+)", "\n".join(sources), re.MULTILINE)
    assert [name for name, count in collections.Counter(names).items() if count > 1] == []
