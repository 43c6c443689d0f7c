// Draws a tab's frames, and tells the kernel whether anybody is looking at them.

import { h } from "./link.js";

const LOOK_EVERY_MS = 2000;

export class LiveScreen {
  /** @param {import("./link.js").Link} link */
  constructor(link) {
    this.link = link;
    this.canvas = h("canvas", { role: "img", "aria-label": "Live browser view", width: 1280, height: 720 });
    /** The page's size, in the pixels that input is given in. */
    this.page = { width: 1280, height: 720 };
    this.drawnAt = 0;
    this.drawn = 0;
    this.inSight = false;
    this.looking = false;
    link.on("frame", (frame, [jpeg]) => this.looking && this.draw(frame, jpeg));
    this.observer = new IntersectionObserver((entries) => {
      this.inSight = entries[entries.length - 1].isIntersecting;
      this.report();
    });
    this.observer.observe(this.canvas);
    this.report = this.report.bind(this);
    document.addEventListener("visibilitychange", this.report);
    this.timer = setInterval(this.report, LOOK_EVERY_MS);
  }

  report() {
    const looking = this.inSight && document.visibilityState === "visible";
    if (looking || this.looking) this.link.send(looking ? "look" : "leave");
    this.looking = looking;
  }

  /**
   * @param {{number: number, width: number, height: number, windowWidth: number}} frame
   * @param {DataView<ArrayBuffer>} jpeg
   */
  async draw({ number, width, height, windowWidth }, jpeg) {
    try {
      const picture = await createImageBitmap(new Blob([jpeg], { type: "image/jpeg" }));
      if (number > this.drawn) {
        const { canvas } = this;
        if (canvas.width !== picture.width || canvas.height !== picture.height) {
          Object.assign(canvas, { width: picture.width, height: picture.height });
        }
        canvas.style.setProperty("--bl-window-width", `${windowWidth}px`);
        canvas.style.setProperty("--bl-ratio", String(picture.width / picture.height));
        canvas.getContext("2d")?.drawImage(picture, 0, 0);
        Object.assign(this, { drawn: number, drawnAt: performance.now(), page: { width, height } });
      }
      picture.close();
    } finally {
      this.link.send("drawn", { number });
    }
  }

  close() {
    clearInterval(this.timer);
    this.observer.disconnect();
    document.removeEventListener("visibilitychange", this.report);
    this.link.send("leave");
  }
}
