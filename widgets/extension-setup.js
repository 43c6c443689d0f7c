// The steps that pair a browser, and whether one has.

import { copyRows } from "./card.js";
import { button, frame, h, inRow, Link } from "./link.js";

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const [link, words] = [new Link(model), h("div", { class: "bl-words" })];
  const opener = button("Open the folder", () => {
    link.problem.replaceChildren();
    link.send("open_folder");
  });
  opener.title = "In the file manager of the machine that the kernel runs on";
  link.on("setup", ({ steps, copies, status }) =>
    words.replaceChildren(
      h("h4", {}, "Pair your own browser"),
      h("ol", {}, ...steps.map((/** @type {string} */ each) => h("li", {}, each))),
      ...copyRows(copies),
      inRow(opener, h("b", { role: "status" }, status)),
      link.problem,
    ),
  );
  el.append(frame("bl-question", words));
  link.send("hello");
  return () => link.close();
}

export default { render };
