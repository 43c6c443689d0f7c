// A conversation with the agent: its steps, its questions, and a box to write in.

import { focusedElement } from "./focus.js";
import { QuestionSlot } from "./card.js";
import { button, chooser, footerBar, frame, h, inRow, Link, primaryButton, toolbar } from "./link.js";

/** @param {{kind: string, text: string, state?: string, problem?: string}} entry */
function chatEntry({ kind, text, state, problem }) {
  const cause = problem ? h("small", {}, problem) : "";
  return h("li", { "data-kind": kind, "data-state": state }, text, cause);
}

/** A button that stays down until the next message has gone. @param {string} name */
function attachment(name) {
  const toggle = button(name, () => toggle.setAttribute("aria-pressed", String(toggle.ariaPressed !== "true")));
  toggle.ariaPressed = "false";
  return toggle;
}

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  const entries = h("ol", { role: "log", "aria-label": "Conversation" });
  const questions = new QuestionSlot(link);
  const usage = h("small", { class: "bl-grow" });
  const scroller = h("div", { class: "bl-messages" }, entries, questions.element);
  const field = h("textarea", { class: "bl-grow", rows: 2, "aria-label": "Message", placeholder: "What should I do?" });
  const [screenshot, notes] = ["Attach screenshot", "Attach notes"].map(attachment);
  const stop = button("Stop", () => link.send("stop"));
  function say() {
    if (!field.value.trim()) return;
    link.problem.replaceChildren();
    const attached = { screenshot: screenshot.ariaPressed === "true", annotations: notes.ariaPressed === "true" };
    link.send("say", { text: field.value, ...attached });
    field.value = "";
    screenshot.ariaPressed = notes.ariaPressed = "false";
  }
  const send = primaryButton("Send message", say, "Send");
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send.click();
  });
  const saved = chooser("Saved chats", {}, (id) => link.send("resume", { id }));
  saved.classList.add("bl-grow");
  const startOver = button("New chat", () => link.send("resume", { id: "" }));
  const header = toolbar(saved, startOver);
  const composer = footerBar(field, send, inRow(screenshot, notes));

  /** @param {() => void} change It follows the end, unless the person has scrolled back. */
  function following(change) {
    const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;
    change();
    if (atEnd) scroller.scrollTop = scroller.scrollHeight;
  }
  /** @type {string[]} */
  let shown = [];
  link.on("chat", (chat) => {
    const now = chat.entries.map((/** @type {object} */ each) => JSON.stringify(each));
    following(() => {
      while (entries.children.length > now.length) entries.lastChild?.remove();
      for (const [at, entry] of chat.entries.entries()) {
        if (!entries.children[at]) entries.append(chatEntry(entry));
        else if (shown[at] !== now[at]) entries.children[at].replaceWith(chatEntry(entry));
      }
    });
    shown = now;
    header.hidden = composer.hidden = !chat.open;
    stop.hidden = !chat.busy;
    send.disabled = chat.busy;
    usage.textContent = chat.usage;
  });
  link.on("saved", ({ chats, id }) => {
    const own = chats.some((/** @type {string[]} */ [each]) => each === id) ? [] : [[id, "New chat"]];
    saved.replaceChildren(...[...own, ...chats].map(([value, title]) => h("option", { value }, title)));
    saved.value = id;
  });
  link.on("question", (question) => following(() => questions.show(question)));
  questions.element.addEventListener("load", () => scroller.scrollTo({ top: scroller.scrollHeight }), true);
  link.on("unsent", ({ text }) => Object.assign(field, { value: field.value || text }));
  link.on("verdict", ({ verdict }) => {
    questions.clear();
    // After any other end the person may still be typing their answer, which is not for the model.
    const wasAnswered = ["approved", "answered", "denied"].includes(verdict);
    if (wasAnswered && focusedElement() === questions.element) field.focus({ preventScroll: true });
  });
  el.append(frame("bl-chat", header, scroller, link.problem, composer, footerBar(usage, stop)));
  link.send("hello");
  return () => {
    questions.clear();
    link.close();
  };
}

export default { render };
