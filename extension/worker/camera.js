// A tab's screenshots and screencast.

import { veiled } from "./veil.js";

// A frame of the live view can be this much older than the page.
const STALE_MS = 1000;
const AWAKE_MS = 3000;
const UNSEEN = { format: "jpeg", maxWidth: 1, maxHeight: 1, everyNthFrame: 1e6 };

export class Camera {
  /** @param {import("./tab.js").Tab} tab */
  constructor(tab) {
    this.tab = tab;
    /** @type {Promise<unknown>} */
    this.turn = Promise.resolve();
    this.lastFrame = "";
    this.lastHiddenAt = 0;
    /** What the kernel has asked for. @type {Record<string, unknown> | null} */
    this.screencast = null;
    this.isAwake = false;
    this.jobs = 0;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    this.rest = undefined;
  }

  /** Starts anew, so that a frame comes at once. */
  async film(screencast = this.screencast) {
    this.screencast = screencast;
    this.lastFrame = "";
    const wanted = screencast ?? (this.isAwake && UNSEEN);
    this.tab.session.offer("Page.stopScreencast");
    if (wanted) await this.tab.session.offer("Page.startScreencast", wanted);
  }

  /** A background tab draws once a second unless it is filmed, and scroll events wait for that. @param {() => Promise<unknown>} job */
  async awakeFor(job) {
    clearTimeout(this.rest);
    this.jobs++;
    this.setAwake(true);
    try {
      return await job();
    } finally {
      if (!--this.jobs) this.rest = setTimeout(() => this.setAwake(false), AWAKE_MS);
    }
  }

  /** @param {boolean} isAwake */
  setAwake(isAwake) {
    if (this.isAwake === isAwake) return;
    this.isAwake = isAwake;
    if (!this.screencast) this.film();
  }

  /** One at a time: a picture of a part shifts the view, for every other picture too. @param {Record<string, any>} params */
  shoot(params) {
    const take = async () => (await this.tab.session.send("Page.captureScreenshot", params)).data;
    const picture = this.turn.then(() => veiled(this.tab, take, `image/${params.format}`, params.clip));
    this.turn = picture.catch(() => {});
    return picture;
  }

  /**
   * What may be shown for a frame of the live view, if it is news. Nothing says where a hidden frame was when it was
   * drawn, so a new picture takes its place.
   * @param {string} data
   */
  async pass(data) {
    if (!this.screencast) return null;
    const { isAllowed, frames } = this.tab;
    if (!isAllowed || frames.hidden().length) this.lastHiddenAt = Date.now();
    if (Date.now() - this.lastHiddenAt > STALE_MS) return data;
    if (!isAllowed) return veiled(this.tab, async () => data, "image/jpeg");
    if (data === this.lastFrame) return null; // Taking a picture causes a frame.
    this.lastFrame = data;
    return this.shoot({ format: "jpeg", quality: this.screencast.quality });
  }
}
