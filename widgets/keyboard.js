// Gives the keyboard to a widget that waits for a person, so that what they type does not go into the notebook.

import { focusedElement, focusPath, innermostTarget } from "./focus.js";

const FOCUS_CHECK_MS = 100;
/** A person who is in one of these went there on purpose, or is answering something else. */
const NEVER_INTERRUPTED = "dialog, iframe, .lm-Menu, [data-keys-for]";
/** For this long after a key, a person counts as being in the middle of their text. */
const EDITING_MS = 5000;
const TEXT_FIELDS = "input, textarea, [contenteditable=true]";

/**
 * When each field last got a character that has not been sent with Enter. Every widget loads a copy of this module.
 * @type {WeakMap<Element, number>}
 */
const typedAt = /** @type {any} */ (globalThis).browserlabTypedAt ?? watchTyping();

function watchTyping() {
  const times = new WeakMap();
  /** @param {KeyboardEvent} event */
  const note = (event) => {
    const { key, isComposing } = event;
    const target = innermostTarget(event);
    if (!(target instanceof Element && target.matches(TEXT_FIELDS)) || target.matches("[data-keys-for]")) return;
    if (key.length === 1 || isComposing) times.set(target, Date.now());
    else if (key === "Enter") times.delete(target);
  };
  addEventListener("keydown", note, true);
  Object.assign(globalThis, { browserlabTypedAt: times });
  return times;
}

/** Running a cell takes the focus out of its editor, so an editor that has it was entered since. */
function isPersonEditing() {
  const focused = /** @type {any} */ (focusedElement());
  // The first widget loads when the typing is under way. CodeMirror, the editor of cells, has the time of its last key.
  const editor = focused?.cmTile?.view ?? focused?.cmView?.view;
  const lastKey = editor?.inputState?.lastKeyTime ?? typedAt.get(focused) ?? 0;
  return Date.now() - lastKey < EDITING_MS;
}

/** Whether JupyterLab would take a typed key for a command, as it does "d", "d". @param {KeyboardEvent} event */
function isNotebookShortcut(event) {
  const { key, shiftKey, ctrlKey, metaKey } = event;
  const target = innermostTarget(event);
  const isTyped = (key.length === 1 || (key === "Enter" && !shiftKey)) && !ctrlKey && !metaKey;
  if (!(isTyped && target instanceof HTMLElement && target.closest(".jp-Notebook"))) return false;
  return !target.isContentEditable && !target.closest("input, textarea, select, .bl-widget");
}

/**
 * JupyterLab moves the focus at times of its own after Shift+Enter and Run All, and draws an output before it shows it.
 * So the focus is taken again and again, until the person moves it themselves.
 * It is never taken from a person who is editing, or the rest of their line would become the answer.
 */
export class KeyboardClaim {
  /**
   * @param {HTMLElement} widget @param {HTMLElement} target What gets the focus.
   * @param {object} options
   * @param {string} [options.keysFor] Names what typed text goes to, if any does. Two views of one thing give one name.
   * @param {"now" | "in sight" | "never"} [options.take] When to take the focus. "now" scrolls to the widget.
   * @param {(hasKeyboard: boolean) => void} [options.report]
   */
  constructor(widget, target, { keysFor, take = "now", report = () => {} }) {
    this.widget = widget;
    this.target = target;
    this.keysFor = keysFor;
    this.take = take;
    this.report = report;
    this.hasTaken = false;
    if (keysFor) target.dataset.keysFor = keysFor;
    this.listeners = new AbortController();
    const listening = { capture: true, signal: this.listeners.signal };
    addEventListener("pointerdown", (event) => this.onPointer(event), listening);
    addEventListener("keydown", (event) => this.onKey(event), listening);
    for (const type of ["focus", "blur"]) addEventListener(type, () => report(this.hasKeyboard), listening);
    this.timer = setInterval(() => this.update(), FOCUS_CHECK_MS);
    queueMicrotask(() => this.listeners.signal.aborted || this.update()); // By then the caller has placed the widget.
  }

  get hasKeyboard() {
    return document.hasFocus() && this.isTarget(focusedElement());
  }

  /** @param {Element | null} element */
  isTarget(element) {
    return element === this.target || (!!this.keysFor && element?.getAttribute("data-keys-for") === this.keysFor);
  }

  get isInSight() {
    const { top, bottom, height } = this.widget.getBoundingClientRect();
    return height > 0 && bottom > 0 && top < innerHeight;
  }

  get shouldTake() {
    const focused = focusedElement();
    if (this.take === "never" || (this.take === "in sight" && !this.isInSight)) return false;
    if (this.isTarget(focused)) return this.take === "now" && !this.hasTaken;
    if (focusPath().some((each) => each.closest(NEVER_INTERRUPTED))) return false;
    return !this.hasTaken || !focused?.closest(".bl-widget");
  }

  update() {
    if (this.widget.closest(".bl-disconnected")) return;
    if (!this.hasTaken && isPersonEditing()) this.take = "never";
    if (this.shouldTake) {
      this.target.focus({ preventScroll: true });
      if (focusedElement() === this.target) {
        this.hasTaken = true;
        if (this.take === "now") this.widget.scrollIntoView({ block: "nearest" });
      }
    }
    this.report(this.hasKeyboard);
  }

  /** A click that brings a hidden notebook to the front does not turn the widget down. @param {PointerEvent} event */
  onPointer(event) {
    if (this.widget.offsetHeight && !event.composedPath().includes(this.widget)) this.take = "never";
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (this.widget.closest(".bl-disconnected")) return;
    const before = focusedElement();
    this.update();
    const hasMoved = focusedElement() !== before;
    if (hasMoved || (this.keysFor && this.isInSight && isNotebookShortcut(event))) event.stopPropagation();
    if (event.key === "Tab" && this.hasTaken) this.take = "never";
  }

  release() {
    clearInterval(this.timer);
    this.listeners.abort();
    delete this.target.dataset.keysFor;
  }
}
