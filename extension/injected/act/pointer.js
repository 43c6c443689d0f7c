// Checks each press at the moment it lands, and swallows one that would hit the wrong element.
// It loads before the page, so that its listeners come first.

/**
 * @typedef {object} PointerWatch
 * @property {Element[]} targets What may be hit. Empty in a frame that the press should only pass through.
 * @property {"waiting" | "hit" | "missed"} verdict
 * @property {boolean} arrived Whether the pointer has moved over a target.
 * @property {number} until When to stand down, should the kernel never come back.
 */

const pointerState = {
  /** @type {PointerWatch | null} */
  watch: null,
  scrolledAt: -Infinity,
  /** The latest drag event of each type since `watchDrag`. @type {Record<string, Event>} */
  drags: {},
};
const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];

/** @param {Event} event */
function judgePointer(event) {
  const { watch } = pointerState;
  if (!watch || !event.isTrusted || !(event instanceof MouseEvent) || performance.now() > watch.until) return;
  if (watch.verdict === "waiting" && (event.type === "pointermove" || event.type === "pointerdown")) {
    const path = event.composedPath();
    // The path leaves out what is in a closed shadow root.
    const isUnder = (/** @type {Element} */ target) =>
      target.getRootNode() !== document && isWithin(elementAt(event.clientX, event.clientY, target), target);
    const onTarget = watch.targets.some((target) => path.includes(target) || isUnder(target));
    if (event.type === "pointermove") watch.arrived = onTarget;
    else watch.verdict = onTarget ? "hit" : "missed";
  }
  if (watch.verdict === "missed" && event.type !== "pointermove") {
    event.stopImmediatePropagation();
    // A cancelled pointerdown would hide the mousedown, whose default is what moves the focus.
    if (event.type !== "pointerdown") event.preventDefault();
  }
}

function noteScroll() {
  pointerState.scrolledAt = performance.now();
}

/** @param {Event} event */
function noteDrag(event) {
  pointerState.drags[event.type] = event;
}

function listenForPointer() {
  for (const type of ["dragstart", "dragover", "drop"]) addEventListener(type, noteDrag, true);
  for (const type of ["pointermove", ...PRESS_EVENTS]) addEventListener(type, judgePointer, true);
  addEventListener("scroll", noteScroll, { capture: true, passive: true });
}

/** @param {number[]} ids */
function armPointer(ids) {
  listenForPointer(); // document.open() removes every listener.
  const targets = ids.map(elementOf).filter((element) => element !== null);
  pointerState.watch = { targets, verdict: "waiting", arrived: false, until: performance.now() + 5000 };
}

function pointerArrived() {
  return pointerState.watch?.arrived ?? false;
}

/** The verdict on the press, one task after it, by when the page has begun whatever it leads to. */
async function disarmPointer() {
  const verdict = pointerState.watch?.verdict ?? "hit"; // No watch: the press has already replaced the document.
  pointerState.watch = null;
  await nextTask();
  return verdict;
}

function watchDrag() {
  listenForPointer();
  pointerState.drags = {};
}

/** How far a native drag has come. */
async function dragProgress() {
  await nextTask();
  const { dragstart, dragover, drop } = pointerState.drags;
  return { started: dragstart?.defaultPrevented === false, welcome: !!dragover?.defaultPrevented, dropped: !!drop };
}

/** Resolves when nothing has scrolled for a few frames. A page that scrolls itself for ever gets two seconds. */
async function scrollingSettled() {
  const giveUp = performance.now() + 2000;
  for (let quiet = 0; quiet < 4 && performance.now() < giveUp; ) {
    const before = pointerState.scrolledAt;
    await nextFrame();
    quiet = pointerState.scrolledAt === before ? quiet + 1 : 0;
  }
}

listenForPointer();
