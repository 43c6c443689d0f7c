import { ContentState, Editor, EditorState } from "draft-js";
import "draft-js/dist/Draft.css";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function App() {
  const [state, setState] = useState(() => EditorState.createWithContent(ContentState.createFromText(start)));
  window.held = () => state.getCurrentContent().getPlainText();
  window.ready = true;
  return <Editor editorState={state} onChange={setState} placeholder="Write here" readOnly={setup === "readonly"} />;
}
createRoot(box).render(<App />);
