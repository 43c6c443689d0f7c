// Whether an element has stopped moving. Waiting for a frame would double the cost of a click, so it is done only on a hint.

const MOVES_ITSELF = /^(transform|translate|rotate|scale|offset[A-Z])/;
const MOVES_OTHERS = /^(left|top|right|bottom|inset|margin|padding|width|height|m(in|ax)[WH]|flex|grid|gap|fontSize)/;

/** An element that has stayed near one spot for this long can be clicked, though it still moves. */
const NEAR_ONE_SPOT_MS = 700;
/** Two measurements that are further apart in time say nothing about what happened between them. */
const LONGEST_UNWATCHED_MS = 400;
const RECENT_SCROLL_MS = 100;

/** The spot that each moving element has stayed near. @type {WeakMap<Element, {x: number, y: number, since: number, seen: number}>} */
const movingElements = new WeakMap();

/** @param {Animation} animation @param {Element[]} lineage */
function mayMove({ playState, effect }, lineage) {
  if (playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
  const carries = !effect.pseudoElement && !!effect.target && lineage.includes(effect.target);
  const properties = effect.getKeyframes().flatMap(Object.keys);
  return properties.some((name) => MOVES_OTHERS.test(name) || (carries && MOVES_ITSELF.test(name)));
}

/** How many frames an element must be watched for. @param {Element} element */
function framesToWatch(element) {
  const lineage = lineageOf(element);
  const roots = new Set(lineage.map(rootOf));
  // An animation that has only just been created does not move in its first frame.
  if ([...roots].some((root) => root.getAnimations().some((each) => mayMove(each, lineage)))) return 3;
  // Scripts move things by their inline style.
  const placed = /(^|;)\s*(left|top|right|bottom|transform|translate|margin-(left|top))\s*:/;
  if (lineage.some((each) => placed.test(attr(each, "style") ?? ""))) return 1;
  return performance.now() - pointerState.scrolledAt < RECENT_SCROLL_MS ? 2 : 0;
}

/** @param {Element} element */
function middleOf(element) {
  const { left, top, width, height } = rectOf(element);
  return { x: left + width / 2, y: top + height / 2, leeway: Math.min(width, height) / 3 };
}

/** @param {Element} element */
async function isStable(element) {
  const frames = framesToWatch(element);
  if (!frames) return true;
  const before = middleOf(element);
  for (let frame = 0; frame < frames; frame++) await nextFrame();
  const { x, y, leeway } = middleOf(element);
  if (Math.hypot(x - before.x, y - before.y) < 0.01) return true;
  // A person would click a button that bounces on the spot for ever.
  const now = performance.now();
  const known = movingElements.get(element);
  const stayed = known && now - known.seen < LONGEST_UNWATCHED_MS && Math.hypot(x - known.x, y - known.y) < leeway;
  movingElements.set(element, stayed ? { ...known, seen: now } : { x, y, since: now, seen: now });
  return !!stayed && now - known.since > NEAR_ONE_SPOT_MS;
}
