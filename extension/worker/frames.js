// A tab's frames as the browser reports them, and which of them the grants cover.

import { allows, grants, HIDDEN, siteOf } from "./grants.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {{id: string, parent: string | undefined, url: string, session: Session}} Frame */

export class Frames {
  /** @param {boolean} mayBeBlank */
  constructor(mayBeBlank) {
    this.mayBeBlank = mayBeBlank;
    this.mainId = "";
    /** @type {Map<string, Frame>} */
    this.all = new Map();
  }

  get mainUrl() {
    return this.all.get(this.mainId)?.url ?? "";
  }

  /** A frame that its parent has written counts as the parent's. @param {string | undefined} id @returns {boolean} */
  isAllowed(id) {
    const frame = this.all.get(id ?? "");
    if (!frame) return false;
    if (id === this.mainId)
      return allows(frame.url) || (this.mayBeBlank && !grants.paused && frame.url === "about:blank");
    const isWritten = !siteOf(frame.url) && /^(about:|data:|blob:|:?$)/.test(frame.url);
    return (isWritten || allows(frame.url)) && this.isAllowed(frame.parent);
  }

  /** @param {string} id */
  shownUrl(id) {
    return this.isAllowed(id) ? this.all.get(id)?.url : HIDDEN;
  }

  /** The outermost of those that are not allowed, in a page that is. */
  hidden() {
    return [...this.all.values()].filter((each) => !this.isAllowed(each.id) && this.isAllowed(each.parent));
  }

  /** @param {Session} session @param {Record<string, any>} described As the protocol describes a frame. */
  place(session, { id, parentId, url, urlFragment = "", unreachableUrl }) {
    const known = this.all.get(id);
    const address = unreachableUrl ?? (url === undefined || url === ":" ? (known?.url ?? "") : url + urlFragment);
    this.all.set(id, { id, parent: parentId ?? known?.parent, url: address, session });
  }

  /** @param {Session} session @param {Record<string, any>} tree */
  adopt(session, { frame, childFrames = [] }) {
    this.place(session, frame);
    for (const child of childFrames) this.adopt(session, child);
  }

  /** @param {Session} session @param {string} method @param {Record<string, any>} event */
  follow(session, method, event) {
    if (method === "Page.frameAttached") this.place(session, { id: event.frameId, parentId: event.parentFrameId });
    else if (method === "Page.navigatedWithinDocument") this.place(session, { id: event.frameId, url: event.url });
    else if (method === "Page.frameDetached" && event.reason !== "swap") this.drop((each) => each.id === event.frameId);
    else if (method === "Page.frameNavigated") {
      this.drop((each) => each.parent === event.frame.id);
      this.place(session, event.frame);
    }
  }

  /** With all that is in them. @param {(frame: Frame) => boolean} which */
  drop(which) {
    for (const { id } of [...this.all.values()].filter(which)) {
      this.all.delete(id);
      this.drop((each) => each.parent === id);
    }
  }
}
