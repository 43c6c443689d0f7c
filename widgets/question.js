// A card that asks for approval, or for a typed answer.

import { button, frame, h, Link } from "./link.js";

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  const card = frame("bl-question");
  const choices = h("div", { class: "bl-row" });
  let timer = 0;

  /** @param {string} verdict */
  function settle(verdict) {
    clearInterval(timer);
    card.dataset.verdict = verdict;
    choices.replaceChildren(h("b", { role: "status" }, verdict[0].toUpperCase() + verdict.slice(1)));
  }
  link.on("verdict", ({ verdict }) => settle(verdict));
  link.on("question", ({ text, facts, picture, typed, masked, seconds, verdict }) => {
    const field = h("input", {
      "aria-label": "Answer",
      type: masked ? "password" : "text",
      autocomplete: "off",
      hidden: !typed,
    });
    const yes = button(typed ? "Send" : "Approve", () => link.send("answer", { yes: true, text: field.value }));
    yes.classList.add("bl-primary");
    field.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && yes.click());
    const [clock, ends] = [h("small"), performance.now() + seconds * 1000];
    timer = setInterval(
      () =>
        clock.replaceChildren(`Denied by itself in ${Math.max(0, Math.round((ends - performance.now()) / 1000))} s`),
      500,
    );
    choices.replaceChildren(
      field,
      yes,
      button("Deny", () => link.send("answer", { yes: false })),
      clock,
    );
    const details = h(
      "dl",
      {},
      ...Object.entries(facts).flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
    );
    card.replaceChildren(h("div", { class: "bl-words" }, h("h4", {}, text), details, choices));
    if (picture) card.append(h("img", { src: picture, alt: "What the request is about" }));
    if (verdict) settle(verdict);
  });
  el.append(card);
  link.send("hello");
  return () => {
    clearInterval(timer);
    link.close();
  };
}

export default { render };
