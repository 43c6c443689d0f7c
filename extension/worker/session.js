// The debugger's session with a tab, or with a frame of it in another process.

import { hasControlHeader, hasControlMark } from "./control-sites.js";
import { passEvent } from "./events.js";
import { allows, setControlSite, siteOf } from "./grants.js";
import { Hooks } from "./hooks.js";
import { Scripts } from "./scripts.js";

// A kernel that has hung must not hold up the user's page.
const HOLD_MS = 5000;

export class Session {
  /** @param {import("./tab.js").Tab} tab @param {string} [nativeId] @param {string} [frameId] */
  constructor(tab, nativeId, frameId = "") {
    this.tab = tab;
    this.nativeId = nativeId;
    this.id = nativeId ?? crypto.randomUUID();
    /** Its outermost frame. */
    this.frameId = frameId;
    this.scripts = new Scripts(this);
    this.hooks = new Hooks(this);
    /** The events that wait until the kernel listens, which its first command shows. @type {(() => void)[] | null} */
    this.early = [];
    /** The addresses of the requests whose content may be read. @type {Map<string, string>} */
    this.readable = new Map();
    /** @type {Map<string, number>} */
    this.holds = new Map();
    /** The checks for a control site that are under way in new documents. @type {Set<Promise<void>>} */
    this.examinations = new Set();
    tab.sessions.set(nativeId, this);
    tab.link.sessions.set(this.id, this);
  }

  /** @param {string} method @param {Record<string, unknown>} [params] @returns {Promise<any>} */
  send(method, params) {
    return chrome.debugger.sendCommand({ tabId: this.tab.id, sessionId: this.nativeId }, method, params);
  }

  /** Sends a command whose failure means only that the page has gone. @param {string} method @param {Record<string, unknown>} [params] */
  trySend(method, params) {
    return this.send(method, params).catch(() => {});
  }

  /** Switches on the events that the grants are checked against. No command switches them off. */
  async watch() {
    this.trySend("Page.enable");
    const tree = this.send("Page.getFrameTree");
    this.trySend("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: true, flatten: true });
    const { frameTree } = await tree;
    this.frameId = frameTree.frame.id;
    this.tab.frames.adopt(this, frameTree);
    for (const { id, session } of this.tab.frames.all.values()) if (session === this) this.examine(id);
    await Promise.all(this.examinations);
  }

  /** Finds a control site by its page, where its headers came before the debugger or a proxy has dropped them. @param {string} frameId */
  examine(frameId) {
    const urlNow = () => this.tab.frames.all.get(frameId)?.url;
    const site = siteOf(urlNow());
    if (!allows(urlNow())) return;
    const examination = hasControlMark({ tabId: this.tab.id, sessionId: this.nativeId }, frameId).then((isControl) => {
      this.examinations.delete(examination);
      if (isControl && siteOf(urlNow()) === site) setControlSite(urlNow(), true);
    });
    this.examinations.add(examination);
  }

  /** @param {string} method @param {object} params */
  emit(method, params) {
    if (!this.early) this.tab.link.emit(method, params, this.id);
    else if (this.early.length < 1000) this.early.push(() => this.emit(method, params));
  }

  flushEarlyEvents() {
    /** @type {(() => void)[]} */
    const early = this.early ?? [];
    this.early = null;
    for (const emit of early) emit();
  }

  /** Sends a command after a while, unless `cancelHold` comes first. @param {string} key @param {string} method @param {Record<string, unknown>} [params] */
  hold(key, method, params) {
    const resume = () => this.holds.delete(key) && this.trySend(method, params);
    this.holds.set(key, setTimeout(resume, HOLD_MS));
  }

  /** @param {string} key */
  cancelHold(key) {
    clearTimeout(this.holds.get(key));
    this.holds.delete(key);
  }

  /** @param {string} method @param {Record<string, any>} event */
  receive(method, event) {
    this.tab.frames.follow(this, method, event);
    this.scripts.follow(method, event);
    if (method === "Network.responseReceived" && event.type === "Document" && hasControlHeader(event.response.headers))
      setControlSite(event.response.url, true);
    if (method === "Page.domContentEventFired") this.examine(this.frameId);
    if (method === "Page.frameStoppedLoading") this.examine(event.frameId);
    if (method === "Target.attachedToTarget") this.attached(event);
    else if (method === "Target.detachedFromTarget") this.detached(event.sessionId);
    else passEvent(this, method, event);
  }

  /** @param {Record<string, any>} event */
  attached({ sessionId, targetInfo: { type, targetId, url, parentFrameId } }) {
    if (type !== "iframe") {
      const worker = { tabId: this.tab.id, sessionId };
      return void chrome.debugger.sendCommand(worker, "Runtime.runIfWaitingForDebugger").catch(() => {});
    }
    const { frames } = this.tab;
    const child = new Session(this.tab, sessionId, targetId);
    // Until its address is known it counts as not allowed.
    frames.place(child, {
      id: targetId,
      parentId: parentFrameId ?? frames.all.get(targetId)?.parent ?? this.frameId,
      url: url || "unknown",
    });
    child.watch().catch(() => {});
    child.hold("start", "Runtime.runIfWaitingForDebugger");
    this.emit("Target.attachedToTarget", { sessionId, targetInfo: { type, targetId } });
  }

  /** @param {string} sessionId */
  detached(sessionId) {
    const child = this.tab.sessions.get(sessionId);
    if (!child) return;
    this.tab.frames.drop((each) => each.session === child);
    this.tab.sessions.delete(sessionId);
    this.tab.link.sessions.delete(sessionId);
    this.emit("Target.detachedFromTarget", { sessionId });
  }
}
