// Messages that pass: a hint over the live view's picture, and the end of an error that is out of date.

import { h } from "./link.js";

const HINT_MS = 5000;

/** It lies over the picture, so that nothing moves under the pointer. */
export class Hint {
  constructor() {
    this.element = h("div", { class: "bl-hint", "aria-live": "polite" });
    this.timer = 0;
  }

  /** @param {string} words @param {number} height Where the person looks, as a share of the picture's height. */
  show(words, height) {
    clearTimeout(this.timer);
    this.element.textContent = words;
    this.element.style.top = `clamp(2.5em, ${height * 100}%, 100% - 2.5em)`;
    this.timer = setTimeout(() => this.hide(), HINT_MS);
  }

  hide() {
    this.element.replaceChildren();
  }
}

/** An error goes when the person does the next thing. @param {HTMLElement} widget @param {HTMLElement} problem */
export function dismissOnNextAction(widget, problem) {
  /** @type {ChildNode | null} */
  let shownAtPress = null;
  // It goes at the release, since the picture moves up. By then the press may have caused a new one, which stays.
  const notePress = () => {
    shownAtPress = problem.firstChild;
  };
  widget.addEventListener("pointerdown", notePress, true);
  widget.addEventListener("click", () => shownAtPress?.remove(), true);
  widget.addEventListener("keydown", () => problem.replaceChildren(), true);
}
