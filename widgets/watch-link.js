// A link to the watch page, for as long as a question is open. The kernel cannot hear this view, so it has no Link.

import { frame, h, toolbar } from "./link.js";

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const [words, link] = [h("span"), h("a", { target: "_blank", rel: "noreferrer" }, "Open the watch page")];
  const widget = frame("bl-watch-link", toolbar(words, link));
  /** @param {{text: string, address: string | null}} message */
  function update({ text, address }) {
    if (!address) return widget.remove();
    words.textContent = text;
    link.href = address;
    if (!widget.parentNode) el.append(widget);
  }
  model.on("msg:custom", update);
  return () => model.off("msg:custom", update);
}

export default { render };
