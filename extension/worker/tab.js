// A tab that a kernel is attached to.

import { Camera } from "./camera.js";
import { afterExamining } from "./control-sites.js";
import { Frames } from "./frames.js";
import { HIDDEN } from "./grants.js";
import { Hands } from "./input.js";
import { Refusal, siteRefusal } from "./refusals.js";
import { Session } from "./session.js";

// For this long after a kernel's action, a dialog, popup or download counts as its doing and not the user's.
const DRIVEN_MS = 10_000;

/** @type {Map<number, Tab>} */
export const tabs = new Map();

export class Tab {
  /** @param {import("./link.js").Link} link @param {number} id @param {boolean} isOurs @param {Tab} [opener] */
  constructor(link, id, isOurs, opener) {
    this.link = link;
    this.id = id;
    /** Whether the kernel opened it, and not the user. */
    this.isOurs = isOurs;
    this.drivenAt = opener?.drivenAt ?? 0;
    this.frames = new Frames(isOurs);
    this.hands = new Hands(this);
    this.camera = new Camera(this);
    /** @type {Map<string | undefined, Session>} */
    this.sessions = new Map();
    this.session = new Session(this);
    /** The open dialog's frame, and whether it may be answered without leave to give input. @type {{frameId: string, isRoutine: boolean} | null} */
    this.dialog = null;
    /** The frames that the kernel last heard are hidden. @type {Set<string>} */
    this.toldHidden = new Set();
    tabs.set(id, this);
    this.ready = this.attach(opener);
  }

  get isDriven() {
    return Date.now() - this.drivenAt < DRIVEN_MS;
  }

  get isAllowed() {
    return this.frames.isAllowed(this.frames.mainId);
  }

  requireSite() {
    if (!this.isAllowed) throw siteRefusal(this.frames.mainUrl);
  }

  /** A child's refusal lets the rest of the page be read. @param {string} frameId */
  requireFrame(frameId) {
    this.requireSite();
    if (!this.frames.isAllowed(frameId))
      throw new Refusal("the frame has gone, or its site is not allowed in the extension's popup.", "gone");
  }

  /** @param {Tab} [opener] */
  async attach(opener) {
    try {
      await afterExamining(() => chrome.debugger.attach({ tabId: this.id }, "1.3"));
      await this.session.watch();
      if (!this.link.isOpen) throw new Error("the kernel has gone");
    } catch (error) {
      await this.release();
      throw new Refusal(
        `the browser does not let an extension into that tab (${/** @type {Error} */ (error).message}).`,
      );
    }
    const targetId = this.session.frameId;
    this.frames.mainId = targetId;
    const targetInfo = { type: "page", targetId, openerId: opener?.frames.mainId };
    this.link.tell("Target.attachedToTarget", { sessionId: this.session.id, targetInfo, waitingForDebugger: false });
    showBadge();
    return targetId;
  }

  /** What the kernel was told before a grant changed is put right at once. */
  review() {
    for (const { hooks } of this.sessions.values()) hooks.review();
    for (const { id, session } of this.frames.all.values()) {
      if (this.toldHidden.has(id) !== this.frames.isAllowed(id)) continue;
      session.tell("Page.navigatedWithinDocument", { frameId: id, url: this.tellUrl(id) });
      if (!this.frames.isAllowed(id)) session.scripts.standDown(id);
      if (this.camera.screencast) this.camera.film();
    }
  }

  /** A frame's address for the kernel. With the main frame's goes its title. @param {string} frameId */
  tellUrl(frameId) {
    const url = this.frames.shownUrl(frameId);
    this.toldHidden[url === HIDDEN ? "add" : "delete"](frameId);
    if (url === HIDDEN && frameId === this.frames.mainId)
      this.link.tell("Target.targetInfoChanged", { targetInfo: { targetId: frameId, url, title: "" } });
    return url;
  }

  async release() {
    const tidying = [...this.frames.all.values()].map((each) => each.session.scripts.standDown(each.id));
    for (const { hooks } of this.sessions.values()) tidying.push(hooks.review(true));
    await Promise.race([Promise.all(tidying), new Promise((done) => setTimeout(done, 300))]);
    if (tabs.get(this.id) !== this) return;
    await chrome.debugger.detach({ tabId: this.id }).catch(() => {});
    this.ended({ kind: "closed", message: "the tab was let go of. lab.extension.tabs() lists the browser's tabs." });
  }

  /** @param {{kind: string, message: string}} [refusal] */
  ended(refusal) {
    if (tabs.get(this.id) === this) tabs.delete(this.id);
    for (const { id } of this.sessions.values()) this.link.sessions.delete(id);
    this.link.tell("Target.detachedFromTarget", { sessionId: this.session.id, refusal });
    showBadge();
  }
}

export function showBadge() {
  chrome.action.setBadgeBackgroundColor({ color: "#d32f2f" });
  chrome.action.setBadgeText({ text: tabs.size ? "ON" : "" });
}
