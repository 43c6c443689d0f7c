import { HeadingNode, QuoteNode, registerRichText } from "@lexical/rich-text";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";

const editor = createEditor({ namespace: "test", nodes: [HeadingNode, QuoteNode] });
box.contentEditable = "true";
editor.setRootElement(box);
registerRichText(editor);
editor.update(() => $getRoot().append($createParagraphNode().append($createTextNode(start))), { discrete: true });
const lines = () => $getRoot().getChildren().map((block) => block.getTextContent());
window.held = () => editor.getEditorState().read(lines).join("\n");
window.ready = true;
