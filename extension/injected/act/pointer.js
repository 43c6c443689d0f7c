// Checks each press at the moment it lands, and swallows one that would hit the wrong element.
// It loads before the page, so that its listeners come first.

/**
 * @typedef {object} PointerWatch
 * @property {Element[]} targets What may be hit. Empty in a frame that the press should only pass through.
 * @property {"waiting" | "hit" | "missed" | ReleaseVerdict} verdict
 * @property {boolean} force Whether a press that misses is let through.
 * @property {Press | null} press The press that hit, until its release.
 * @property {Press | null} unfinished An earlier press, which the page has received. It must not get this one too.
 * @property {boolean} arrived Whether the pointer has moved over a target.
 * @property {number} until When the watch ends by itself, in case the kernel never ends it.
 */

const pointerState = {
  /** @type {PointerWatch | null} */
  watch: null,
  /** The last press whose release was swallowed. @type {Press | null} */
  unfinished: null,
  scrolledAt: -Infinity,
  /** The latest drag event of each type since `watchDrag`. @type {Record<string, Event>} */
  drags: {},
};
const PRESS_EVENTS = "pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu".split(" ");
const POINTER_WATCH_MS = 5000;

/** @param {Event} event */
function judgePointer(event) {
  const { watch } = pointerState;
  if (!watch || !event.isTrusted || !(event instanceof MouseEvent) || performance.now() > watch.until) return;
  if (watch.verdict === "waiting" && (event.type === "pointermove" || event.type === "pointerdown")) {
    const path = event.composedPath();
    // The path leaves out what is in a closed shadow root.
    const isUnder = (/** @type {Element} */ target) =>
      target.getRootNode() !== document && isWithin(elementAt(event.clientX, event.clientY, target), target);
    const target = watch.targets.find((each) => path.includes(each) || isUnder(each));
    if (event.type === "pointermove") watch.arrived = !!target;
    else watch.verdict = target || watch.force ? "hit" : "missed";
    // The right button's menu opens on the press.
    if (event.type === "pointerdown" && target && event.button !== 2) watch.press = beginPress(target, event);
  }
  if (event.type === "pointermove") return;
  if (watch.press && event.type === "pointerup") {
    watch.verdict = judgeRelease(watch.press, event);
    if (watch.verdict === "unfinished") pointerState.unfinished = watch.press;
    watch.press = null;
  } else if (watch.press) {
    watch.press.events.push(event);
    if (watch.unfinished) withholdPress(event, watch.unfinished);
  }
  if (watch.verdict === "missed" || watch.verdict === "unfinished" || watch.verdict === "lost") {
    event.stopImmediatePropagation();
    // A cancelled pointerdown would hide the mousedown, whose default is what moves the focus.
    if (event.type !== "pointerdown") event.preventDefault();
  }
}

/** Keeps a second press from the page, with the default that the page chose for the first. @param {Event} event @param {Press} first */
function withholdPress(event, first) {
  event.stopImmediatePropagation();
  if (first.events.some((each) => each.type === event.type && each.defaultPrevented)) event.preventDefault();
}

/** @param {Event} event */
function noteLeavingField(event) {
  const press = pointerState.watch?.press;
  if (press && event.isTrusted) endPressHandling(press);
}

function noteCapture() {
  const press = pointerState.watch?.press;
  if (press) press.isCaptured = true;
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
  for (const type of ["change", "blur"]) addEventListener(type, noteLeavingField, true);
  addEventListener("gotpointercapture", noteCapture, true);
  addEventListener("scroll", noteScroll, { capture: true, passive: true });
}

/** @param {{ids: number[], force?: boolean, finishing?: boolean}} request */
function armPointer({ ids, force = false, finishing = false }) {
  listenForPointer(); // document.open() removes every listener.
  const targets = ids.map(elementOf).filter((element) => element !== null);
  const unfinished = finishing ? pointerState.unfinished : null;
  const until = performance.now() + POINTER_WATCH_MS;
  pointerState.watch = { targets, verdict: "waiting", force, press: null, unfinished, arrived: false, until };
}

/** The id of the element on which a swallowed release has to be made. */
function unfinishedTarget() {
  return pointerState.unfinished && idOf(pointerState.unfinished.target);
}

function pointerArrived() {
  return pointerState.watch?.arrived ?? false;
}

/** The verdict on the press, one task after it, by when the page has begun whatever it leads to. */
async function disarmPointer() {
  const verdict = pointerState.watch?.verdict ?? "hit"; // No watch: the press has already replaced the document.
  pointerState.watch?.press?.observer.disconnect();
  pointerState.watch = null;
  await nextTask();
  return verdict;
}

function watchDrag() {
  listenForPointer();
  pointerState.drags = {};
}

/** @param {number} id */
function isNativelyDraggable(id) {
  return lineageOf(elementOf(id)).some((each) => attr(each, "draggable") === "true");
}

/** Whether a native drag has picked up something other than an element. @param {number} id */
function dragsAnother(id) {
  const [source, dragged] = [elementOf(id), pointerState.drags.dragstart?.target];
  if (!source || !(dragged instanceof Element) || !isAttached(dragged)) return false;
  return !isWithin(source, dragged) && !isWithin(dragged, source);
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
