// What the browser has measured of this document. Times are milliseconds since its navigation began.
// The browser's own buffers hold no interaction under 104 ms and only the first 150 entries of a kind,
// so an observer loads before the page. It runs only when something was slow or has moved.

const MOST_SLOW_ENTRIES = 200;
/** The least that the browser lets an observer ask for. */
const SHORTEST_INTERACTION = 16;
const SHIFT_WINDOW = { gap: 1000, length: 5000 };
/** INP leaves out the slowest interaction of every so many. */
const INTERACTIONS_PER_OUTLIER = 50;

const measured = {
  /** The slowest event of each slow interaction. @type {any[]} */
  interactions: [],
  /** @type {any[]} */
  tasks: [],
  /** @type {any[]} */
  frames: [],
  shifts: {
    latest: { score: 0, entries: /** @type {any[]} */ ([]) },
    worst: { score: 0, entries: /** @type {any[]} */ ([]) },
  },
  droppedTasks: 0,
  beganLate: document.readyState !== "loading",
};

/** True if one had to make room. @param {any[]} entries @param {any} entry */
function keepSlowest(entries, entry) {
  entries.push(entry);
  if (entries.length <= MOST_SLOW_ENTRIES) return false;
  entries.sort((a, b) => b.duration - a.duration).pop();
  return true;
}

/** @param {any} event */
function noteInteraction(event) {
  const { interactions } = measured;
  const index = interactions.findIndex((each) => each.interactionId === event.interactionId);
  if (index < 0) {
    keepSlowest(interactions, event);
    return;
  }
  // Events that end in one frame have one duration. The one whose handlers ran longest is the cause.
  const handling = (/** @type {any} */ each) => each.processingEnd - each.processingStart;
  const known = interactions[index];
  if ((event.duration - known.duration || handling(event) - handling(known)) > 0) interactions[index] = event;
}

/** @param {any} shift */
function noteShift(shift) {
  const { shifts } = measured;
  const { entries } = shifts.latest;
  const continues =
    entries.length &&
    shift.startTime - entries.at(-1).startTime < SHIFT_WINDOW.gap &&
    shift.startTime - entries[0].startTime < SHIFT_WINDOW.length;
  if (!continues) shifts.latest = { score: 0, entries: [] };
  shifts.latest.score += shift.value;
  shifts.latest.entries.push(shift);
  if (shifts.latest.score > shifts.worst.score) shifts.worst = shifts.latest;
}

/** @param {any[]} entries */
function noteMeasurements(entries) {
  for (const entry of entries) {
    if (entry.interactionId) noteInteraction(entry);
    else if (entry.entryType === "layout-shift" && !entry.hadRecentInput) noteShift(entry);
    else if (entry.entryType === "long-animation-frame") keepSlowest(measured.frames, entry);
    else if (entry.entryType === "longtask" && keepSlowest(measured.tasks, entry)) measured.droppedTasks++;
  }
}

const measurementObserver = new PerformanceObserver((list) => noteMeasurements(list.getEntries()));

function observePerformance() {
  for (const type of ["event", "first-input", "layout-shift", "longtask", "long-animation-frame"]) {
    const options = { type, buffered: true, durationThreshold: SHORTEST_INTERACTION };
    measurementObserver.observe(options);
  }
}

if (window === window.top) observePerformance();

/** @param {string} type @returns {any[]} */
function bufferedEntries(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** The id of the element that is, or holds, a measured node. @param {Node | null | undefined} node */
function measuredElementId(node) {
  const element = node instanceof Text ? parentOf(node) : node;
  return element instanceof Element ? idOf(element) : null;
}

function largestPaint() {
  const hiddenAt = bufferedEntries("visibility-state").find((each) => each.name === "hidden")?.startTime ?? Infinity;
  const paint = bufferedEntries("largest-contentful-paint").findLast((each) => each.startTime < hiddenAt);
  return paint ? { time: paint.startTime, element: measuredElementId(paint.element), url: paint.url } : null;
}

function slowestInteraction() {
  const slowestFirst = measured.interactions.toSorted((a, b) => b.duration - a.duration);
  const outliers = Math.floor((Reflect.get(performance, "interactionCount") ?? 0) / INTERACTIONS_PER_OUTLIER);
  const event = slowestFirst[Math.min(outliers, slowestFirst.length - 1)];
  return event ? { duration: event.duration, element: measuredElementId(event.target) } : null;
}

/** Each shift of the worst window, with the node that it moved furthest. */
function worstShifts() {
  const distance = (/** @type {any} */ { previousRect: from, currentRect: to }) =>
    Math.hypot(to.x - from.x, to.y - from.y);
  return measured.shifts.worst.entries.map(({ startTime, value, sources }) => {
    const source = [...sources].sort((a, b) => distance(b) - distance(a))[0];
    return { start: startTime, score: value, element: measuredElementId(source?.node) };
  });
}

/** The browser takes the wrapper in timers.js for the script of every timer, so that file is asked for the real ones. */
function slowTimerCallbacks() {
  /** @type {{start: number, name: string, source: string}[]} */
  let callbacks = [];
  const receive = (/** @type {Event} */ event) => {
    const listed = /** @type {any[]} */ (JSON.parse(/** @type {CustomEvent} */ (event).detail));
    callbacks = listed.map(({ start, name, source }) => ({
      start: Number(start),
      name: `${name}`,
      source: `${source}`,
    }));
  };
  addEventListener("browserlab-slow-timers", receive);
  dispatchEvent(new CustomEvent("browserlab-ask-slow-timers"));
  removeEventListener("browserlab-slow-timers", receive);
  return callbacks;
}

function slowScripts() {
  const callbacks = slowTimerCallbacks();
  return measured.frames
    .flatMap((frame) => frame.scripts)
    .map((script) => {
      const { startTime: start, duration, sourceURL: url, sourceFunctionName: name } = script;
      const isWrapper = !url && /^(TimerHandler|FrameRequestCallback)/.test(script.invoker);
      const callback = isWrapper && callbacks.find((each) => each.start >= start - 1 && each.start < start + duration);
      const real = isWrapper
        ? { function: callback ? callback.name : "", source: callback ? callback.source : "" }
        : {};
      return {
        start,
        duration,
        url,
        function: name,
        invoker: script.invoker,
        layout: script.forcedStyleAndLayoutDuration,
        ...real,
      };
    });
}

async function readPerformance() {
  // An interaction or a shift is only reported once its frame has been shown.
  for (let frame = 0; frame < 3; frame++) await nextFrame();
  await nextTask();
  noteMeasurements(measurementObserver.takeRecords());
  const [navigation] = bufferedEntries("navigation");
  return {
    origin: performance.timeOrigin,
    now: performance.now(),
    firstByte: navigation?.responseStart || null,
    firstPaint: bufferedEntries("paint").find((each) => each.name === "first-contentful-paint")?.startTime ?? null,
    largestPaint: largestPaint(),
    interaction: slowestInteraction(),
    shifts: worstShifts(),
    tasks: measured.tasks.map(({ startTime, duration }) => ({ start: startTime, duration })),
    scripts: slowScripts(),
    resources: [navigation, ...bufferedEntries("resource")]
      .filter((each) => each?.name.startsWith("http"))
      .map((each) => ({
        url: each.name,
        type: each.initiatorType,
        status: each.responseStatus,
        size: each.decodedBodySize,
        start: each.startTime,
        firstByte: each.responseStart,
        end: each.responseEnd,
        blocksRendering: each.renderBlockingStatus === "blocking",
      })),
    droppedTasks: measured.droppedTasks,
    beganLate: measured.beganLate,
  };
}
