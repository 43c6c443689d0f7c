// Passes a person's mouse and keyboard on to the page, while they have the tab.

import { clipboardEditOf, writeClipboard } from "./clipboard.js";
import { KeyboardClaim } from "./keyboard.js";
import { h } from "./link.js";
import { Hint } from "./notices.js";

const MOVE_EVERY_MS = 20;
const NO_KEYS = "Your keys do not reach this page. Click it before you type.";
const NOT_TAKEN = "You are only watching. Press Take over to use the page.";
const SECRET_NOT_COPIED = "Nothing was copied: the field holds a password or another secret.";
const CLIPBOARD_REFUSED = "Your browser did not let the notebook copy that. Allow it the clipboard, and copy again.";

/** As the DevTools protocol's bit mask. @param {MouseEvent | KeyboardEvent} event */
const modifiersOf = ({ altKey, ctrlKey, metaKey, shiftKey }) =>
  (altKey ? 1 : 0) | (ctrlKey ? 2 : 0) | (metaKey ? 4 : 0) | (shiftKey ? 8 : 0);

export class Takeover {
  /** @param {import("./link.js").Link} link @param {import("./screen.js").LiveScreen} screen @param {() => void} handBack */
  constructor(link, screen, handBack) {
    this.link = link;
    this.screen = screen;
    this.active = false;
    /** Where the pointer last was, as shares of the picture. */
    this.at = [0.5, 0.5];
    /** @type {object | null} */
    this.unsentMove = null;
    /** Input methods and pasting work only on a real field, so an unseen one has the focus. */
    this.keys = h("textarea", {
      class: "bl-keys",
      "aria-label": "Keyboard input for the page",
      tabindex: -1,
      autocomplete: "off",
      spellcheck: "false",
    });
    this.warning = h("div", { class: "bl-no-keys", role: "alert", "data-words": NO_KEYS, hidden: true });
    this.warning.append(h("span", {}, NO_KEYS));
    /** @type {KeyboardClaim | null} */
    this.claim = null;
    this.claimedFor = "";
    this.hint = new Hint();
    /** Copies that have not reached the clipboard yet. */
    this.copiesUnderWay = 0;
    link.on("copied", (copied) => this.finishCopy(copied));
    this.listenToMouse(screen.canvas);
    this.listenToKeys(handBack);
  }

  /**
   * Claims the keyboard while a page is held. A hand-over takes it: at once in the view that was shown for it, and in an
   * older view when that is in sight.
   * @param {HTMLElement} widget @param {{held: boolean, page: string, reason: string | null}} status @param {boolean} isNewView
   */
  followHold(widget, { held, page, reason }, isNewView) {
    this.active = held;
    const hold = held ? JSON.stringify([page, reason]) : "";
    if (hold === this.claimedFor) return;
    this.releaseKeyboard();
    this.claimedFor = hold;
    this.copiesUnderWay = 0;
    this.hint.hide();
    if (!held) return;
    const forHandOver = isNewView ? "now" : "in sight";
    this.claim = new KeyboardClaim(widget, this.keys, {
      keysFor: page,
      take: reason ? forHandOver : "never",
      report: (hasKeyboard) => this.warning.toggleAttribute("hidden", hasKeyboard),
    });
  }

  releaseKeyboard() {
    this.claim?.release();
    this.claimedFor = "";
    this.warning.hidden = true;
  }

  /** With nothing selected the clipboard stays as it is. @param {{text: string, secret: boolean}} copied */
  async finishCopy({ text, secret }) {
    if (secret) this.hint.show(SECRET_NOT_COPIED, this.at[1]);
    if (text && !(await writeClipboard(text, this.keys))) this.link.problem.replaceChildren(CLIPBOARD_REFUSED);
    this.copiesUnderWay = Math.max(0, this.copiesUnderWay - 1);
  }

  /** @param {string} kind @param {object} [content] */
  send(kind, content) {
    if (kind !== "move") this.sendMove();
    if (this.active) this.link.send("input", { ...content, kind });
  }

  sendMove() {
    const move = this.unsentMove;
    this.unsentMove = null;
    if (move) this.send("move", move);
  }

  /** @param {MouseEvent} event */
  pointOf(event) {
    const { canvas, page } = this.screen;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    this.at = [(event.clientX - left) / width, (event.clientY - top) / height];
    return { x: this.at[0] * page.width, y: this.at[1] * page.height, modifiers: modifiersOf(event) };
  }

  /** @param {HTMLCanvasElement} canvas */
  listenToMouse(canvas) {
    /** @param {string} type @param {(event: any) => void} [handle] */
    const on = (type, handle) => {
      /** @param {Event} event */
      const listener = (event) => {
        if (!this.active) return;
        if (!type.startsWith("pointer")) event.preventDefault();
        event.stopPropagation();
        handle?.(event);
      };
      canvas.addEventListener(type, listener, { passive: false });
    };
    /** @param {MouseEvent} event */
    const pressOf = (event) => ({
      ...this.pointOf(event),
      button: Math.min(event.button, 2),
      count: event.detail || 1,
    });
    on("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    on("mousedown", (event) => {
      this.send("down", pressOf(event));
      Object.assign(this.keys.style, { left: `${this.at[0] * 100}%`, top: `${this.at[1] * 100}%` });
      this.keys.focus({ preventScroll: true });
    });
    on("mouseup", (event) => this.send("up", pressOf(event)));
    on("mousemove", (event) => {
      if (!this.unsentMove) setTimeout(() => this.sendMove(), MOVE_EVERY_MS);
      this.unsentMove = this.pointOf(event);
    });
    on("wheel", (event) => {
      const unit = [1, 40, this.screen.page.height][event.deltaMode];
      this.send("wheel", { ...this.pointOf(event), dx: event.deltaX * unit, dy: event.deltaY * unit });
    });
    for (const type of ["contextmenu", "click", "dblclick"]) on(type);
    canvas.addEventListener("mousedown", (event) => {
      if (this.active || event.button !== 0 || canvas.closest(".bl-tab-closed")) return;
      this.pointOf(event);
      this.hint.show(NOT_TAKEN, this.at[1]);
    });
  }

  /** @param {() => void} handBack */
  listenToKeys(handBack) {
    const { keys } = this;
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      const { key, code, keyCode, altKey } = event;
      if (!this.active) return;
      const edit = clipboardEditOf(event);
      if (event.isComposing || keyCode === 229 || key === "Dead" || key === "Unidentified" || edit === "paste") return;
      event.preventDefault();
      if (key === "Escape" && event.shiftKey) return handBack();
      // AltGr and macOS's Option make characters, and are no shortcut.
      const makesText = key.length === 1 && (event.getModifierState("AltGraph") || (altKey && !/^[a-z\d]$/i.test(key)));
      const modifiers = makesText ? 0 : modifiersOf(event);
      const down = event.type === "keydown";
      const copies = down && edit !== undefined;
      if (copies) this.copiesUnderWay++;
      this.send("key", { down, key, code, number: keyCode, modifiers, copies });
    };
    keys.addEventListener("keydown", onKey);
    keys.addEventListener("keyup", onKey);
    keys.addEventListener("paste", (event) => {
      event.preventDefault();
      event.stopPropagation();
      const text = event.clipboardData?.getData("text/plain") ?? "";
      this.send("text", { text, overtakesCopy: this.copiesUnderWay > 0 });
    });
    keys.addEventListener("compositionupdate", ({ data }) => this.send("composing", { text: data }));
    /** @param {string} text */
    const commit = (text) => {
      keys.value = "";
      this.send(text ? "text" : "composing", { text });
    };
    keys.addEventListener("compositionend", ({ data }) => commit(data));
    keys.addEventListener("input", (event) => {
      if (keys.value && !(/** @type {InputEvent} */ (event).isComposing)) commit(keys.value);
    });
  }
}
