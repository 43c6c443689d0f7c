// One question, in a cell of its own.

import { questionCard } from "./card.js";
import { Link } from "./link.js";

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  link.on("question", (question) => {
    const card = questionCard(question, link);
    link.on("verdict", ({ verdict }) => card.settle(verdict));
    el.replaceChildren(card.element);
  });
  link.send("hello");
  return () => link.close();
}

export default { render };
