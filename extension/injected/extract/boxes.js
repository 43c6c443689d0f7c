// The geometry that reading by position needs.

/** @typedef {Edges & {element: Element}} Box */

/** Edges this close, in pixels, are one edge. */
const EDGE_SLACK = 3;

/** @param {Element} element @returns {Box} */
function elementBox(element) {
  const { left, right, top, bottom } = rectOf(element);
  return { element, left, right, top, bottom };
}

const widthOf = (/** @type {Edges} */ box) => box.right - box.left;
const heightOf = (/** @type {Edges} */ box) => box.bottom - box.top;
const middleX = (/** @type {Edges} */ box) => (box.left + box.right) / 2;
const middleY = (/** @type {Edges} */ box) => (box.top + box.bottom) / 2;
const hasRoomForText = (/** @type {Edges} */ box) => widthOf(box) > EDGE_SLACK && heightOf(box) > EDGE_SLACK;

/** @param {number} a @param {number} b */
const isNear = (a, b, slack = EDGE_SLACK) => Math.abs(a - b) <= slack;
/** @param {Edges} a @param {Edges} b */
const hasSameSides = (a, b) => isNear(a.left, b.left) && isNear(a.right, b.right);
/** @param {Edges} box @param {number} x */
const spansX = (box, x) => box.left <= x && x < box.right;
/** @param {Edges} box @param {number} y */
const spansY = (box, y) => box.top <= y && y < box.bottom;

/** From 1, for boxes with the same sides, to 0 for boxes that are apart. @param {Edges} a @param {Edges} b */
function sideMatch(a, b) {
  return Math.max(0, widthOf(overlap(a, b))) / (Math.max(a.right, b.right) - Math.min(a.left, b.left));
}

/** The smallest box around some boxes. @param {Edges[]} boxes @returns {Edges} */
function boxAround(boxes) {
  const around = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const box of boxes) {
    around.left = Math.min(around.left, box.left);
    around.top = Math.min(around.top, box.top);
    around.right = Math.max(around.right, box.right);
    around.bottom = Math.max(around.bottom, box.bottom);
  }
  return around;
}

/** @template T @param {ArrayLike<T>} items */
const middleItemOf = (items) => items[Math.floor(items.length / 2)];

/** @param {number[]} numbers */
function medianOf(numbers) {
  return middleItemOf(numbers.toSorted((a, b) => a - b)) ?? 0;
}

/** The item with the highest score; of several, the first. @template T @param {T[]} items @param {(item: T) => number} score */
function bestOf(items, score) {
  /** @type {T | undefined} */
  let best;
  let highest = -Infinity;
  for (const item of items) {
    const own = score(item);
    if (own > highest) [best, highest] = [item, own];
  }
  return best;
}

/** Whether an element hides what lies outside of it. @param {Element} element */
function clips(element) {
  const { overflow, display } = getComputedStyle(element);
  return (
    overflow !== "visible" && !/^(inline|contents|table-row.*)$/.test(display) && !matchesCss(element, "html, body")
  );
}

/** An element and its ancestors, up to and with `outermost`. @param {Element | null} element @param {Element} outermost */
function lineageUpTo(element, outermost) {
  const lineage = [];
  for (let each = element; each; each = parentOf(each)) {
    lineage.push(each);
    if (each === outermost) break;
  }
  return lineage;
}

/** What the ancestors up to `outermost` let show of an element. @param {Element} element @param {Element} outermost @returns {Edges} */
function shownPartOf(element, outermost) {
  const clippers = element === outermost ? [] : lineageUpTo(parentOf(element), outermost).filter(clips);
  return clippers.map(rectOf).reduce(overlap, /** @type {Edges} */ (boundsOf(element)));
}

/** The innermost element that holds all of some elements. @param {Element[]} elements */
function commonAncestorOf(elements) {
  let shared = lineageOf(elements[0]);
  for (const element of elements) {
    const lineage = new Set(lineageOf(element));
    shared = shared.filter((each) => lineage.has(each));
  }
  return shared[0];
}

/** The boxes of an element's children. A child without an area stands for its own children. @param {Element} element @returns {Box[]} */
function childBoxes(element, most = Infinity) {
  const boxes = [];
  const pending = childrenOf(element).reverse();
  for (let child = pending.pop(); child && boxes.length < most; child = pending.pop()) {
    if (!(child instanceof Element) || NEVER_DRAWN.has(tagOf(child))) continue;
    const box = elementBox(child);
    if (hasRoomForText(box)) {
      if (isShown(child)) boxes.push(box);
    } else if (getComputedStyle(child).display !== "none" && !clips(child)) {
      for (const inner of childrenOf(child).reverse()) pending.push(inner);
    }
  }
  return boxes;
}

/** Whether there is text in an element, or in what its slots and shadow roots show. @param {Element} element */
function holdsText(element) {
  /** @type {Node[]} */
  const pending = [element];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node instanceof Text && node.data.trim()) return true;
    if (!(node instanceof Element) || NEVER_DRAWN.has(tagOf(node))) continue;
    for (const child of childrenOf(node).reverse()) pending.push(child);
  }
  return false;
}
