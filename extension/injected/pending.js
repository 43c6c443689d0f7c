// The timers and tasks that a page has pending, as the isolated world sees them.

const MOST_TIMERS_SENT = 200;
/** In seconds. A longer timer hides a message or saves a draft; it does not settle a value. */
const LONGEST_ANSWERING_TIMER = 0.6;
const LONGEST_ANSWER_MS = 1000;
/** In seconds. */
const LONGEST_THROTTLE = 0.25;

/** What timers.js knows, or null where it is not installed. The page could answer in its place, so nothing is taken on trust. */
function askForPendingWork() {
  let answer = "";
  const listener = (/** @type {Event} */ event) => {
    answer = /** @type {CustomEvent} */ (event).detail;
  };
  addEventListener("browserlab-pending", listener);
  dispatchEvent(new Event("browserlab-ask-pending"));
  removeEventListener("browserlab-pending", listener);
  try {
    const work = /** @type {PendingWork} */ (JSON.parse(answer));
    return {
      timers: work.timers
        .slice(-MOST_TIMERS_SENT)
        .map(({ delay, followsInput, recurs }) => [Number(delay) / 1000 || 0, !!followsInput, !!recurs]),
      sinceInput: Number.isFinite(work.sinceInput) ? Number(work.sinceInput) / 1000 : null,
      isReadingBody: work.bodiesBeingRead > 0,
      usesStreams: !!work.usesStreams,
      knowsTimers: !!work.hasSeenAll,
    };
  } catch {
    return null;
  }
}

/** Whether the page has no task queued. A framework that renders in slices has. @returns {Promise<boolean>} */
function hasEmptyTaskQueue() {
  return new Promise((resolve) => {
    Reflect.get(globalThis, "scheduler").postTask(() => resolve(true), { priority: "background" });
    setTimeout(() => resolve(false), 50);
  });
}

/** Resolves once the timers have fired with which the page may be holding back an event. */
async function throttlesEnded() {
  const delays = (askForPendingWork()?.timers ?? []).map(([delay]) => Number(delay));
  const short = delays.filter((delay) => delay <= LONGEST_THROTTLE);
  if (!short.length) return;
  // Timers fire in order, so this one comes after them however busy the page is.
  await new Promise((resolve) => setTimeout(resolve, Math.max(...short) * 1000));
  await nextFrame();
}

/** Resolves once the tasks, frames and short timers that input has set off are done. An idle page costs no frame. */
async function inputAnswered() {
  if (runsNoScripts()) return;
  const isAnswering = () => {
    const work = askForPendingWork();
    const hasTimer = work?.timers.some(
      ([delay, followsInput, recurs]) => followsInput && !recurs && Number(delay) <= LONGEST_ANSWERING_TIMER,
    );
    return hasTimer || work?.isReadingBody;
  };
  const giveUp = performance.now() + LONGEST_ANSWER_MS;
  await nextTask();
  while (performance.now() < giveUp && (!(await hasEmptyTaskQueue()) || isAnswering())) await nextFrame();
}
