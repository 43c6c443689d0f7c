// One question, in a cell of its own.

import { QuestionSlot } from "./card.js";
import { Link } from "./link.js";

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  const slot = new QuestionSlot(link);
  link.on("question", (question) => slot.show(question));
  link.on("verdict", ({ verdict }) => slot.card?.settle(verdict));
  el.append(slot.element);
  link.send("hello");
  return () => {
    slot.clear();
    link.close();
  };
}

export default { render };
