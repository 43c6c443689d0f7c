// Keeps the second half of a double click, or a held key, from a control that the first half brought up.

import { innermostElementAt, innermostTarget } from "./focus.js";

/** Longer than the slowest double click that Windows can be set to. */
const DOUBLE_CLICK_MS = 1000;
const JITTER_PIXELS = 6;
/** Each widget has its own copy of this module, and a click in one can bring up a question in another. */
const INSTALLED = Symbol.for("browserlab.pressGuard");

/** The control of ours that a click on an element would operate. @param {EventTarget | null} target */
function controlOf(target) {
  if (!(target instanceof Element && target.closest(".bl-widget"))) return null;
  return target.closest("button, select, [type=checkbox]") ?? target.closest("label")?.control ?? null;
}

/**
 * One click. For a second after it, a control that comes under the pointer or changes its words there is disabled.
 * That is done by aria-disabled, which keeps the focus and tells screen readers and test tools to wait.
 */
class Press {
  /** @param {MouseEvent} event */
  constructor(event) {
    this.control = controlOf(innermostTarget(event));
    this.words = this.control?.textContent;
    /** A click that a key made has none. */
    this.point = event.detail ? { x: event.clientX, y: event.clientY } : null;
    /** @type {Set<Element>} */
    this.disabled = new Set();
    this.isRecent = true;
    this.timer = setTimeout(() => this.end(), DOUBLE_CLICK_MS);
    this.observer = new MutationObserver(() => this.disableNewControl());
    for (const root of event.composedPath())
      if (root instanceof Document || root instanceof ShadowRoot)
        this.observer.observe(root, { subtree: true, childList: true });
    this.followLayout();
  }

  followLayout() {
    if (!this.isRecent) return;
    this.disableNewControl();
    requestAnimationFrame(() => this.followLayout());
  }

  disableNewControl() {
    const control = this.point ? controlOf(innermostElementAt(this.point)) : this.control;
    if (!control || this.wasOn(control)) return;
    if (control === this.control) this.words = undefined; // It asks something new, even if its words change back.
    control.ariaDisabled = "true";
    this.disabled.add(control);
  }

  /** @param {Element} control */
  wasOn(control) {
    return control === this.control && control.textContent === this.words;
  }

  /** @param {MouseEvent} event */
  isNear({ clientX, clientY }) {
    return !!this.point && Math.hypot(clientX - this.point.x, clientY - this.point.y) <= JITTER_PIXELS;
  }

  /** Whether a click repeats this one, on something else. The system's count covers slower settings. @param {MouseEvent} event */
  isRepeatedBy(event) {
    const control = controlOf(innermostTarget(event));
    if (!control || this.wasOn(control)) return false;
    return this.disabled.has(control) || (this.isNear(event) && (this.isRecent || event.detail > 1));
  }

  prolong() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.end(), DOUBLE_CLICK_MS);
  }

  end() {
    clearTimeout(this.timer);
    this.isRecent = false;
    this.observer.disconnect();
    for (const control of this.disabled) control.ariaDisabled = null;
    this.disabled.clear();
  }
}

/** @param {Event} event */
function ignore(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function guardClicks() {
  /** @type {Press | undefined} */
  let last;
  /** @param {MouseEvent} event */
  function onClick(event) {
    if (!event.isTrusted) return;
    if (last?.isRepeatedBy(event)) {
      last.prolong();
      return ignore(event);
    }
    last?.end();
    last = new Press(event);
  }
  addEventListener("mousedown", (event) => last?.isRepeatedBy(event) && last.prolong(), true);
  addEventListener("click", onClick, true);
}

/** A held key repeats only where it went down, and a held Enter only where it makes lines. */
function guardHeldKeys() {
  /** @type {EventTarget | null} */
  let pressedOn = null;
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { repeat, key } = event;
    const target = innermostTarget(event);
    if (!repeat) pressedOn = target;
    if (!(repeat && target instanceof Element && target.closest(".bl-widget")) || key === "Tab") return;
    if (target !== pressedOn || (key === "Enter" && !target.matches("textarea"))) ignore(event);
  }
  addEventListener("keydown", onKey, true);
}

/** Guards every widget on the page, from now on. */
export function guardPresses() {
  if (Reflect.has(window, INSTALLED)) return;
  Reflect.set(window, INSTALLED, true);
  guardClicks();
  guardHeldKeys();
}
