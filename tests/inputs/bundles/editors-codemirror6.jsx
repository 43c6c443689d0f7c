import { autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { html } from "@codemirror/lang-html";
import { indentOnInput } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";

const usual = [lineNumbers(), keymap.of(defaultKeymap), html(), closeBrackets(), autocompletion(), indentOnInput()];
const setups = {
  usual: [usual, placeholder("Write here")],
  bare: [],
  readonly: [usual, EditorState.readOnly.of(true)],
  locked: [usual, EditorView.editable.of(false)],
  limited: [usual, EditorState.changeFilter.of((change) => change.newDoc.length <= 20)],
};
const view = new EditorView({
  doc: start,
  parent: box,
  extensions: [setups[setup], EditorView.theme({ "&": { height: "300px" }, ".cm-scroller": { overflow: "auto" } })],
});
window.held = () => view.state.doc.toString();
window.ready = true;
