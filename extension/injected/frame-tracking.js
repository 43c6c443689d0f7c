// Records where a frame's element is, each time that the page is drawn, while the extension takes a screenshot.

// Tracking ends by itself, or a worker that has gone would leave the page measuring for ever.
const TRACKING_MS = 60_000;
/** Each function records the present position, and returns all so far. @type {Map<string, () => number[][]>} */
const frameTracks = new Map();

/** @param {string} key @param {Element} owner */
function startFrameTracking(key, owner) {
  /** @type {Map<string, number[]>} */
  const places = new Map();
  const measure = () => {
    const { left, top, right, bottom } = rectOf(owner);
    const place = [left, top, right, bottom, scrollX, scrollY];
    return [...places.set(String(place), place).values()];
  };
  // A fresh observation is reported after the page's own animation callbacks, just before it is drawn.
  const observer = new ResizeObserver(measure);
  const follow = () => {
    observer.disconnect();
    if (!frameTracks.has(key)) return;
    observer.observe(owner);
    requestAnimationFrame(follow);
  };
  frameTracks.set(key, measure);
  setTimeout(() => frameTracks.delete(key), TRACKING_MS);
  measure();
  follow();
}

/** Each position as [left, top, right, bottom, scrollX, scrollY], or null if tracking had ended. @param {string} key */
function endFrameTracking(key) {
  const places = frameTracks.get(key)?.() ?? null;
  frameTracks.delete(key);
  return places;
}
