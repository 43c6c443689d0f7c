// Trusted input: in order, in a tab that is in front, never into a hidden frame and never across the user's typing.

import { Refusal, requireInput } from "./refusals.js";
import { hiddenOwners } from "./hidden-frames.js";

const TYPING_MS = 3000;
const OWN_KEY_MS = 150;
const IN_FRONT_MS = 300;

export class Input {
  /** @param {import("./tab.js").Tab} tab */
  constructor(tab) {
    this.tab = tab;
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
    this.keysUnderWay = 0;
    this.ownKeyAt = 0;
    this.typedAt = 0;
    this.raisedAt = 0;
    this.isTakenOver = false;
  }

  /** A person who works the tab from a live view must keep that view in front. It applies after the events that wait. @param {boolean} isTakenOver */
  setTakenOver(isTakenOver) {
    this.queue = this.queue.then(() => {
      this.isTakenOver = isTakenOver;
    });
  }

  /** A page has reported a key. True if it was the user's. */
  noteKey() {
    if (this.keysUnderWay || Date.now() - this.ownKeyAt < OWN_KEY_MS) return false;
    this.typedAt = Date.now();
    return true;
  }

  /** Events are admitted one by one, and then sent without waiting for each other. @param {string} method @param {Record<string, any>} event */
  async dispatch(method, event) {
    requireInput();
    const admitted = this.queue.then(async () => {
      await this.admit(event);
      this.tab.requireSite();
      requireInput();
      return { sent: this.send(method, event) };
    });
    this.queue = admitted.catch(() => {});
    return (await admitted).sent;
  }

  /** @param {string} method @param {Record<string, any>} event */
  async send(method, event) {
    const isKey = method === "Input.dispatchKeyEvent";
    this.tab.drivenAt = Date.now();
    if (isKey) this.keysUnderWay++;
    try {
      // With a native code, a key that the page leaves alone goes on to the browser's own shortcuts.
      return await this.tab.session.send(method, { ...event, nativeVirtualKeyCode: undefined });
    } finally {
      if (isKey) {
        this.keysUnderWay--;
        this.ownKeyAt = Date.now();
      }
    }
  }

  /** @param {Record<string, any>} event */
  async admit({ type, x, y }) {
    this.tab.requireSite();
    if (type === "keyUp") return; // Refusing it would leave the key down.
    if (type !== "mouseReleased" && Date.now() - this.typedAt < TYPING_MS)
      throw new Refusal("the user is typing in that tab. Try again when they have paused.");
    if (!this.isTakenOver) await this.raise();
    if (type !== "mouseMoved" && (await this.reachesHidden(/^(mouse|dr)/.test(type) ? { x, y } : null)))
      throw new Refusal(
        "it would go into a frame whose site is not allowed. The user can allow it in the extension's popup.",
      );
  }

  /** Chrome drops input for a tab that is not in front, and says nothing. */
  async raise() {
    if (Date.now() - this.raisedAt < IN_FRONT_MS) return;
    const { windowId, active } = await chrome.tabs.get(this.tab.id);
    const { focused, state } = await chrome.windows.get(windowId);
    if (!active || !focused) {
      await chrome.tabs.update(this.tab.id, { active: true }).catch(() => {});
      await chrome.windows
        .update(windowId, { focused: true, state: state === "minimized" ? "normal" : undefined })
        .catch(() => {});
      if (!(await chrome.tabs.get(this.tab.id)).active || (await chrome.windows.get(windowId)).state === "minimized")
        throw new Refusal("the tab could not be brought to the front, where input needs it. Show its window.", "input");
    }
    this.raisedAt = Date.now();
  }

  /** @param {{x: number, y: number} | null} point */
  async reachesHidden(point) {
    const owners = await hiddenOwners(this.tab);
    const verdicts = owners.map(({ parent, node, edges: { left, top, right, bottom } }) => {
      if (point && (point.x < left || point.x > right || point.y < top || point.y > bottom)) return false;
      if (point && parent.parent) return true;
      return parent.session.scripts.run(parent.id, "reachesFrame", point, [node]);
    });
    return (await Promise.all(verdicts)).some(Boolean);
  }
}
