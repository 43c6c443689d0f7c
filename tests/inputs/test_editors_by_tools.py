"""An agent edits real editors with the default tools alone."""

import re

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("page", ["codemirror5", "codemirror6", "monaco", "tiptap"])
def test_an_agent_replaces_an_editors_text_types_on_and_reads_it(lab, form_page, page):
    tab, tools = form_page(f"editors/{page}"), lab.tools()

    def call(name, **arguments):
        answer = tools.call(f"browser_{name}", {"tab": tab.id, **arguments})
        assert answer["ok"], answer
        return answer["text"]

    editor = re.search(r'textbox "Body" \[(e\d+)\]', call("snapshot"))[1]
    call("type", target=editor, text="f(a) {\n  return [1]\n}")
    call("press", keys="Backspace")
    call("type", text="12")
    assert call("text", target=editor) == tab.eval("held()") == "f(a) {\n  return [1]\n12"
