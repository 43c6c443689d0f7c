import { createRoot } from "react-dom/client";
import { createEditor, Node } from "slate";
import { Editable, Slate, withReact } from "slate-react";

const editor = withReact(createEditor());
window.held = () => editor.children.map((block) => Node.string(block)).join("\n");
createRoot(box).render(
  <Slate editor={editor} initialValue={[{ children: [{ text: start }] }]}>
    <Editable placeholder="Write here" readOnly={setup === "readonly"} ref={() => (window.ready = true)} />
  </Slate>,
);
