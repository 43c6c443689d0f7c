// Writes to the person's clipboard, and tells the keys that use it.

import { focusedElement } from "./focus.js";
import { h } from "./link.js";

/** By key code, which is the same in layouts without Latin letters. @type {Record<number, "copy" | "cut" | "paste">} */
const EDITS_WITH_CONTROL = { 67: "copy", 88: "cut", 86: "paste" };

/** @param {KeyboardEvent} event @returns {"copy" | "cut" | "paste" | undefined} */
export function clipboardEditOf({ key, keyCode, ctrlKey, metaKey, shiftKey, altKey }) {
  if (altKey) return undefined;
  if (!ctrlKey && !metaKey) {
    if (shiftKey && key === "Insert") return "paste";
    return shiftKey && key === "Delete" ? "cut" : undefined;
  }
  const edit = key === "Insert" ? "copy" : EDITS_WITH_CONTROL[keyCode];
  return shiftKey && edit !== "paste" ? undefined : edit;
}

/** Resolves to whether the browser allowed it. @param {string} text @param {HTMLElement} sibling Of an unseen field. */
export async function writeClipboard(text, sibling) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A plain http:// address has no navigator.clipboard, and a front end's frame may forbid it.
    const [before, field] = [focusedElement(), h("textarea", { class: "bl-keys" }, text)];
    sibling.after(field);
    field.focus({ preventScroll: true });
    field.select();
    const isCopied = document.execCommand("copy");
    if (before instanceof HTMLElement) before.focus({ preventScroll: true });
    field.remove();
    return isCopied;
  }
}
