// The signs that a page is still at work. The kernel judges them.

const SPINNERS =
  "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]), .spinner, .loading, .loader";

/** The page's changes since it was first asked about. `elements` is how many it has gained. */
const contentChanges = {
  watchedAt: -1,
  changedAt: -Infinity,
  grewAt: [-Infinity, -Infinity],
  elements: 0,
  mostElements: 0,
};

function watchContent() {
  if (contentChanges.watchedAt >= 0) return;
  contentChanges.watchedAt = performance.now();
  const countElements = (/** @type {NodeList} */ nodes) => [...nodes].filter((node) => node instanceof Element).length;
  const observer = new MutationObserver((records) => {
    contentChanges.changedAt = performance.now();
    for (const { addedNodes, removedNodes } of records)
      contentChanges.elements += countElements(addedNodes) - countElements(removedNodes);
    if (contentChanges.elements > contentChanges.mostElements) {
      contentChanges.mostElements = contentChanges.elements;
      contentChanges.grewAt = [contentChanges.changedAt, contentChanges.grewAt[0]];
    }
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  const startAnew = () =>
    Object.assign(contentChanges, { elements: 0, mostElements: 0, grewAt: [-Infinity, -Infinity] });
  for (const type of ["input", "click"]) addEventListener(type, startAnew, true);
}

/** Pauses the page's recurring timers for a moment, or lets them go on. @param {boolean} isPaused */
function pauseTimers(isPaused) {
  dispatchEvent(new Event(isPaused ? "browserlab-pause-timers" : "browserlab-resume-timers"));
}

/** Times are in seconds, and null for never. The whole is null if the page runs no scripts. */
async function signsOfWork() {
  if (runsNoScripts()) return null;
  watchContent();
  const isIdle = await hasEmptyTaskQueue();
  const since = (/** @type {number} */ time) => (time < 0 ? null : (performance.now() - time) / 1000);
  const unknown = {
    timers: [],
    sinceInput: null,
    isReadingBody: false,
    usesStreams: true,
    knowsTimers: !document.scripts.length,
  };
  const work = askForPendingWork() ?? unknown;
  return {
    ...work,
    isIdle,
    watchedFor: since(contentChanges.watchedAt),
    sinceChange: since(contentChanges.changedAt),
    sinceGrowth: contentChanges.grewAt.map(since),
    showsSpinner: work.sinceInput !== null && showsSpinner(),
  };
}

/** @param {Element} element */
function isBusy(element) {
  return (
    lineageOf(element).some((each) => attr(each, "aria-busy") === "true") ||
    queryWithin(element, "[aria-busy=true]").some(isShown)
  );
}

function showsSpinner() {
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const onScreen = [...document.querySelectorAll(SPINNERS)].filter(
    (each) => isShown(each) && showsIn(rectOf(each), screen),
  );
  return onScreen.some((each) => getComputedStyle(each).opacity !== "0" && rectOf(each).height > 1);
}
