import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";

const editor = new Editor({
  element: box,
  extensions: [StarterKit],
  content: `<p>${start}</p>`,
  editable: setup !== "readonly",
});
window.held = () => editor.getText({ blockSeparator: "\n" });
window.ready = true;
