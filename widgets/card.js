// A card that asks for approval, for a typed answer, or to take the tab.

import { button, frame, h } from "./link.js";

/** @param {string} word */
const capitalized = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {Record<string, string>} values */
export function copyRows(values) {
  return Object.entries(values).map(([name, value]) => {
    const field = h("input", { class: "bl-grow", "aria-label": name, readonly: true, value });
    const copy = async () => {
      field.select();
      await navigator.clipboard.writeText(value);
      copier.textContent = "Copied";
    };
    const copier = button(`Copy the ${name.toLowerCase()}`, copy, "Copy");
    return h("div", { class: "bl-row bl-copy" }, h("span", {}, name), field, copier);
  });
}

/** @param {Record<string, any>} question As the kernel tells it. @param {import("./link.js").Link} link */
export function questionCard(question, link) {
  const { id, text, facts, copies, picture, typed, options, masked, handOver, seconds, verdict } = question;
  const field = h("input", {
    "aria-label": "Answer",
    type: masked ? "password" : "text",
    autocomplete: "off",
    hidden: !typed,
  });
  const yes = button(handOver ? "I am done" : typed ? "Send" : "Approve", () =>
    link.send("answer", { id, yes: true, text: field.value }),
  );
  yes.classList.add("bl-primary");
  field.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && yes.click());
  const [clock, ends] = [h("small"), performance.now() + seconds * 1000];
  const timer = setInterval(() => {
    const left = Math.round((ends - performance.now()) / 1000);
    clock.replaceChildren(left > 0 ? `${left} s left to answer` : "");
    if (left <= 0) clearInterval(timer);
  }, 500);
  const no = handOver ? "" : button(options.length ? "Cancel" : "Deny", () => link.send("answer", { id, yes: false }));
  /** @param {string} word */
  const option = (word) => button(capitalized(word), () => link.send("answer", { id, yes: true, text: word }));
  const choices = h("div", { class: "bl-row" }, ...(options.length ? options.map(option) : [field, yes]), no, clock);
  const details = h(
    "dl",
    {},
    ...Object.entries(facts).flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
  const element = frame(
    "bl-question",
    h("div", { class: "bl-words" }, h("h4", {}, text), details, ...copyRows(copies), choices),
  );
  if (picture) element.append(h("img", { src: picture, alt: "What the request is about" }));

  /** @param {string} outcome */
  function settle(outcome) {
    clearInterval(timer);
    element.dataset.verdict = outcome;
    choices.replaceChildren(h("b", { role: "status" }, capitalized(outcome)));
  }
  if (verdict) settle(verdict);
  return { element, settle };
}
