// A tab's screenshots and screencast.

import { withFramesMasked } from "./hidden-frames.js";

// A frame of the live view can be this much older than the page.
const STALE_MS = 1000;
const AWAKE_MS = 3000;
/** A screencast that only keeps the tab drawing. */
const KEEP_AWAKE = { format: "jpeg", maxWidth: 1, maxHeight: 1, everyNthFrame: 1e6 };

export class Capture {
  /** @param {import("./tab.js").Tab} tab */
  constructor(tab) {
    this.tab = tab;
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
    this.lastFrame = "";
    this.lastHiddenAt = 0;
    /** What the kernel has asked for. @type {Record<string, unknown> | null} */
    this.screencast = null;
    this.isAwake = false;
    this.jobs = 0;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    this.sleepTimer = undefined;
  }

  /** Starts anew, so that a frame comes at once. */
  async setScreencast(screencast = this.screencast) {
    this.screencast = screencast;
    this.lastFrame = "";
    const wanted = screencast ?? (this.isAwake && KEEP_AWAKE);
    this.tab.session.trySend("Page.stopScreencast");
    if (wanted) await this.tab.session.trySend("Page.startScreencast", wanted);
  }

  /** A background tab draws once a second unless a screencast runs, and scroll events wait for that. @param {() => Promise<unknown>} job */
  async awakeFor(job) {
    clearTimeout(this.sleepTimer);
    this.jobs++;
    this.setAwake(true);
    try {
      return await job();
    } finally {
      this.jobs--;
      if (!this.jobs) this.sleepTimer = setTimeout(() => this.setAwake(false), AWAKE_MS);
    }
  }

  /** @param {boolean} isAwake */
  setAwake(isAwake) {
    if (this.isAwake === isAwake) return;
    this.isAwake = isAwake;
    if (!this.screencast) this.setScreencast();
  }

  /** Screenshots are taken one at a time, since one of a part of the page shifts the view for the others too. @param {Record<string, any>} params */
  screenshot(params) {
    const take = async () => (await this.tab.session.send("Page.captureScreenshot", params)).data;
    const picture = this.queue.then(() => withFramesMasked(this.tab, take, `image/${params.format}`, params.clip));
    this.queue = picture.catch(() => {});
    return picture;
  }

  /**
   * The image to send for a frame of the screencast, or null for none. Nothing says where a hidden iframe was when the
   * frame was drawn, so a new screenshot takes its place.
   * @param {string} data
   */
  async imageFor(data) {
    if (!this.screencast) return null;
    const { isAllowed, frames } = this.tab;
    if (!isAllowed || frames.hidden().length) this.lastHiddenAt = Date.now();
    if (Date.now() - this.lastHiddenAt > STALE_MS) return data;
    if (!isAllowed) return withFramesMasked(this.tab, async () => data, "image/jpeg");
    if (data === this.lastFrame) return null; // Taking a picture causes a frame.
    this.lastFrame = data;
    return this.screenshot({ format: "jpeg", quality: this.screencast.quality });
  }
}
