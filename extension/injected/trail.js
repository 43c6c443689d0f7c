// Where a frame's element is, each time that the page is drawn, while the extension takes a picture.

// Or a worker that has gone would leave the page measuring for good.
const TRAIL_MS = 60_000;
/** Each adds the present place to a trail, and gives the trail. @type {Map<string, () => number[][]>} */
const trails = new Map();

/** @param {string} key @param {Element} owner */
function startTrail(key, owner) {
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
    if (!trails.has(key)) return;
    observer.observe(owner);
    requestAnimationFrame(follow);
  };
  trails.set(key, measure);
  setTimeout(() => trails.delete(key), TRAIL_MS);
  measure();
  follow();
}

/** Each place as [left, top, right, bottom, scrollX, scrollY], or null if the trail was lost. @param {string} key */
function endTrail(key) {
  const places = trails.get(key)?.() ?? null;
  trails.delete(key);
  return places;
}
