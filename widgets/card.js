// A card that asks for approval, for a typed answer, or to take the tab.

import { containsFocus } from "./focus.js";
import { KeyboardClaim } from "./keyboard.js";
import { button, frame, h, inRow, primaryButton } from "./link.js";

const NO_KEYS = "Your keys do not reach this question. Click a button to answer.";
const NO_KEYS_FOR_FIELD = "Your keys do not reach this question. Click its field before you type.";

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

/** @param {Record<string, any>} question As the kernel sends it. @param {import("./link.js").Link} link */
function questionCard(question, link) {
  const { id, text, facts, copies, picture, typed, options, masked, handOver, seconds, verdict } = question;
  const field = h("input", {
    "aria-label": "Answer",
    type: masked ? "password" : "text",
    autocomplete: "off",
    hidden: !typed,
  });
  let yesLabel = typed ? "Send" : "Approve";
  if (handOver) yesLabel = "I am done";
  const yes = primaryButton(yesLabel, () => link.send("answer", { id, yes: true, text: field.value }));
  // Shift+Enter, or Enter before anything is typed, was meant for the notebook or for an earlier question.
  field.addEventListener("keydown", ({ key, shiftKey, isComposing }) => {
    if (key === "Enter" && field.value && !shiftKey && !isComposing) yes.click();
  });
  const [clock, ends] = [h("small"), performance.now() + seconds * 1000];
  const timer = setInterval(() => {
    const left = Math.round((ends - performance.now()) / 1000);
    clock.replaceChildren(left > 0 && link.isConnected ? `${left} s left to answer` : "");
    if (left <= 0) clearInterval(timer);
  }, 500);
  const no = handOver ? "" : button(options.length ? "Cancel" : "Deny", () => link.send("answer", { id, yes: false }));
  /** @param {string} word */
  const option = (word) => button(capitalized(word), () => link.send("answer", { id, yes: true, text: word }));
  const choices = inRow(...(options.length ? options.map(option) : [field, yes]), no, clock);
  const factRows = Object.entries(facts).flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]);
  const details = h("dl", {}, ...factRows);
  const wantsText = typed && !options.length;
  const warning = h("div", { class: "bl-no-keyboard", role: "alert" }, wantsText ? NO_KEYS_FOR_FIELD : NO_KEYS);
  const words = h("div", { class: "bl-words" }, h("h4", {}, text), details, ...copyRows(copies), choices, warning);
  const element = frame("bl-question", words);
  if (picture) element.append(h("img", { src: picture, alt: "What the request is about" }));

  // The card itself takes the focus, never a button, so that no stray key answers. Typing that passes a Tab comes back.
  Object.assign(element, { tabIndex: -1, role: "group", ariaLabel: "Question" });
  element.addEventListener("keydown", ({ key, target }) => {
    if (target instanceof HTMLButtonElement && /^\S$/u.test(key)) element.focus({ preventScroll: true });
  });
  /** @param {boolean} hasKeyboard */
  function report(hasKeyboard) {
    field.placeholder = hasKeyboard ? "" : "Click here to answer";
    const isOnButton = document.hasFocus() && containsFocus(choices);
    warning.classList.toggle("bl-shown", !hasKeyboard && !isOnButton);
  }
  const claim = wantsText
    ? new KeyboardClaim(element, field, { keysFor: id, report })
    : new KeyboardClaim(element, element, { report });

  function close() {
    clearInterval(timer);
    claim.release();
  }
  /** @param {string} outcome */
  function settle(outcome) {
    close();
    if (containsFocus(element)) element.focus({ preventScroll: true });
    warning.remove();
    element.dataset.verdict = outcome;
    choices.replaceChildren(h("b", { role: "status" }, capitalized(outcome)));
  }
  if (verdict) settle(verdict);
  return { id, element, settle, close };
}

/** Shows one question at a time. It keeps the focus when a card goes, so that late keys reach nothing else. */
export class QuestionSlot {
  /** @param {import("./link.js").Link} link */
  constructor(link) {
    this.link = link;
    this.element = h("div", { class: "bl-slot", "aria-live": "polite", tabindex: -1 });
    /** @type {ReturnType<typeof questionCard> | null} */
    this.card = null;
  }

  /** @param {Record<string, any>} question */
  show(question) {
    if (question.id === this.card?.id) {
      if (question.verdict) this.card?.settle(question.verdict);
      return;
    }
    this.clear();
    this.card = questionCard(question, this.link);
    this.element.append(this.card.element);
    if (!this.element.closest(".bl-widget")) this.link.showConnectionOn(this.card.element);
  }

  clear() {
    if (containsFocus(this.element)) this.element.focus({ preventScroll: true });
    if (this.card) this.link.frames.delete(this.card.element);
    this.card?.close();
    this.card = null;
    this.element.replaceChildren();
  }
}
