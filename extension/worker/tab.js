// A tab that a kernel is attached to.

import { Capture } from "./capture.js";
import { afterExamining } from "./control-sites.js";
import { Frames } from "./frames.js";
import { HIDDEN } from "./grants.js";
import { Input } from "./input.js";
import { CANCELLED, Refusal, siteRefusal } from "./refusals.js";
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
    this.input = new Input(this);
    this.capture = new Capture(this);
    /** @type {Map<string | undefined, Session>} */
    this.sessions = new Map();
    this.session = new Session(this);
    /** The open dialog's frame, and whether it may be answered without "Allow input". @type {{frameId: string, isRoutine: boolean} | null} */
    this.dialog = null;
    /** The frames that were last reported to the kernel as hidden. @type {Set<string>} */
    this.reportedHidden = new Set();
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
    this.link.emit("Target.attachedToTarget", { sessionId: this.session.id, targetInfo, waitingForDebugger: false });
    showBadge();
    return targetId;
  }

  /** Updates the kernel's picture of the tab after a grant has changed. */
  review() {
    for (const { hooks } of this.sessions.values()) hooks.review();
    for (const { id, session } of this.frames.all.values()) {
      if (this.reportedHidden.has(id) !== this.frames.isAllowed(id)) continue;
      session.emit("Page.navigatedWithinDocument", { frameId: id, url: this.reportUrl(id) });
      if (!this.frames.isAllowed(id)) session.scripts.stopAnnotating(id);
      if (this.capture.screencast) this.capture.setScreencast();
    }
  }

  /** A frame's address for the kernel. With the main frame's goes its title. @param {string} frameId */
  reportUrl(frameId) {
    const url = this.frames.shownUrl(frameId);
    if (url === HIDDEN) this.reportedHidden.add(frameId);
    else this.reportedHidden.delete(frameId);
    if (url === HIDDEN && frameId === this.frames.mainId)
      this.link.emit("Target.targetInfoChanged", { targetInfo: { targetId: frameId, url, title: "" } });
    return url;
  }

  async release() {
    const tidying = [...this.frames.all.values()].map((each) => each.session.scripts.stopAnnotating(each.id));
    for (const { hooks } of this.sessions.values()) tidying.push(hooks.review(true));
    await Promise.race([Promise.all(tidying), new Promise((done) => setTimeout(done, 300))]);
    if (tabs.get(this.id) !== this) return;
    await chrome.debugger.detach({ tabId: this.id }).catch(() => {});
    this.ended({ kind: "closed", message: "the tab was let go of. lab.extension.tabs() lists the browser's tabs." });
  }

  /** The user has pressed Cancel on the debugging bar. The kernel may have the tab back after Resume. */
  cancelled() {
    const targetId = this.frames.mainId;
    this.link.cancelled.set(targetId, { id: this.id, isOurs: this.isOurs });
    this.link.emit("Browserlab.cancelled", { targetId });
    this.ended({ kind: "denied", message: CANCELLED });
  }

  /** @param {{kind: string, message: string}} [refusal] */
  ended(refusal) {
    if (tabs.get(this.id) === this) tabs.delete(this.id);
    for (const { id } of this.sessions.values()) this.link.sessions.delete(id);
    this.link.emit("Target.detachedFromTarget", { sessionId: this.session.id, refusal });
    showBadge();
  }
}

export function showBadge() {
  chrome.action.setBadgeBackgroundColor({ color: "#d32f2f" });
  chrome.action.setBadgeText({ text: tabs.size ? "ON" : "" });
}
