// Counts the work that a page has pending: timers, animation frames and responses that it is reading.
// It can also pause recurring timers, so that a ticker stands still while it is scrolled through.
// The browser reports none of this, so the script runs in the page's own world, before the page's scripts.

/**
 * @typedef {object} PendingTimer
 * @property {number} delay In milliseconds.
 * @property {boolean} followsInput Whether it was set in answer to input, as a debounce is.
 * @property {boolean} recurs Whether it keeps coming by itself, as a clock's does.
 */
/** @typedef {{timers: PendingTimer[], sinceInput: number | null, bodiesBeingRead: number, usesStreams: boolean, hasSeenAll: boolean}} PendingWork */

const browserlabTimers = (() => {
  const INPUT_EVENTS = ["input", "change", "keydown", "keyup", "pointerdown", "click"];
  /** Frameworks answer input up to this many milliseconds after its event. */
  const ANSWER_TO_INPUT = 200;
  /** A debounce may set its timer again, for the time that is left. */
  const LONGEST_CHAIN = 3;
  const ROUNDS_OF_A_LOOP = 3;
  const MOST_CALLBACKS = 500;
  const FRAME = 17;
  /** A pause ends by itself after this many milliseconds, in case the kernel never ends it. */
  const LONGEST_PAUSE = 2000;
  const PAUSED_TIMER_DELAY = 100;
  const LONG_TASK = 50;

  // biome-ignore lint/suspicious/noShadowRestrictedNames: these are the built-ins, kept from before the page's scripts.
  const { Map, CustomEvent, setTimeout } = globalThis;
  const { apply } = Reflect;
  const { stringify } = JSON;
  const sourceOf = Function.prototype.toString;
  const now = performance.now.bind(performance);
  const hasSeenAll = !document.scripts.length;

  /** @typedef {{rounds: number, inputs: number}} Runs How often a callback has run since which input. */
  /** @typedef {{delay: number, chain: number, inputs: number, runs: Runs}} Timer `chain` is 1 if input set it, 2 if such a timer did. */
  /** @type {Map<unknown, Timer>} */
  const timers = new Map();
  /** @type {Map<unknown, Timer>} */
  const frames = new Map();
  /** @type {Map<string, Runs>} */
  const runsByCallback = new Map();
  /** The latest callbacks that made a long task. @type {{start: number, name: string, source: string}[]} */
  const slowCallbacks = [];
  /** @type {Timer | null} */
  let running = null;
  /** @type {number | null} */
  let inputAt = null;
  let inputs = 0;
  let bodiesBeingRead = 0;
  let usesStreams = false;
  let pausedUntil = 0;

  /** A loop makes a new closure each round, so callbacks are told apart by their source. @param {Function} callback @param {number} delay */
  function runsOf(callback, delay) {
    const source = apply(sourceOf, callback, []).slice(0, 200);
    const key = source.endsWith("[native code] }") ? `${delay}` : source;
    if (runsByCallback.size > MOST_CALLBACKS) runsByCallback.clear();
    const runs = runsByCallback.get(key) ?? { rounds: 0, inputs };
    runsByCallback.set(key, runs);
    if (runs.inputs !== inputs && runs.rounds < ROUNDS_OF_A_LOOP) Object.assign(runs, { rounds: 0, inputs });
    return runs;
  }

  /** @param {Runs} runs */
  function placeInChain(runs) {
    if (running?.chain && running.inputs !== inputs) return 1;
    if (running) return running.chain && running.chain < LONGEST_CHAIN ? running.chain + 1 : 0;
    if (inputAt === null || now() - inputAt > ANSWER_TO_INPUT) return 0;
    return runs.rounds < ROUNDS_OF_A_LOOP || INPUT_EVENTS.includes(window.event?.type ?? "") ? 1 : 0;
  }

  /** The browser would name the wrapper as a long task's script. @param {Function} callback @param {number} start */
  function noteSlow(callback, start) {
    slowCallbacks.push({ start, name: callback.name, source: apply(sourceOf, callback, []).slice(0, 1000) });
    if (slowCallbacks.length > MOST_CALLBACKS) slowCallbacks.shift();
  }

  /** @param {any} owner @param {string} name @param {(original: Function, self: unknown, args: any[]) => unknown} call */
  function wrap(owner, name, call) {
    owner[name] = new Proxy(owner[name], { apply: call });
  }

  /** @param {string} name @param {Map<unknown, Timer>} pending */
  function watchSetting(name, pending) {
    wrap(window, name, (original, self, args) => {
      const [callback, given] = args;
      if (typeof callback !== "function") return apply(original, self, args);
      const delay = pending === frames ? FRAME : (/^(number|string)$/.test(typeof given) && Number(given)) || 0;
      const runs = runsOf(callback, delay);
      const timer = { delay, runs, inputs, chain: placeInChain(runs) };
      const setsItself =
        pending === timers && (running ? running.runs === runs : !window.event) && runs.rounds >= ROUNDS_OF_A_LOOP;
      let wasPaused = false;
      /** @this {unknown} @param {unknown[]} passed */
      args[0] = function fire(...passed) {
        const start = now();
        const isPaused = start < pausedUntil;
        if ((isPaused && name === "setInterval") || (wasPaused && !pending.has(id))) return;
        if (isPaused && setsItself) {
          wasPaused = true;
          return void setTimeout(fire, PAUSED_TIMER_DELAY, ...passed);
        }
        if (name !== "setInterval") pending.delete(id);
        runs.rounds++;
        running = timer;
        try {
          return apply(callback, this, passed);
        } finally {
          running = null;
          if (now() - start >= LONG_TASK) noteSlow(callback, start);
          if (name === "setInterval") Object.assign(timer, { chain: 0, runs: { rounds: ROUNDS_OF_A_LOOP, inputs } });
        }
      };
      const id = apply(original, self, args);
      pending.set(id, timer);
      return id;
    });
  }

  /** @param {string} name @param {Map<unknown, Timer>} pending */
  function watchClearing(name, pending) {
    wrap(window, name, (original, self, args) => {
      pending.delete(args[0]);
      return apply(original, self, args);
    });
  }

  /** @returns {PendingWork} */
  function pendingWork() {
    const described = [...timers.values(), ...frames.values()].map(({ delay, chain, runs }) => ({
      delay,
      followsInput: chain > 0,
      recurs: chain === 0 && runs.rounds >= ROUNDS_OF_A_LOOP,
    }));
    const sinceInput = inputAt === null ? null : now() - inputAt;
    return { timers: described, sinceInput, bodiesBeingRead, usesStreams, hasSeenAll };
  }

  watchSetting("setTimeout", timers);
  watchSetting("setInterval", timers);
  watchSetting("requestAnimationFrame", frames);
  watchClearing("clearTimeout", timers);
  watchClearing("clearInterval", timers);
  watchClearing("cancelAnimationFrame", frames);
  for (const name of ["json", "text", "arrayBuffer", "blob"]) {
    wrap(Response.prototype, name, (original, self, args) => {
      bodiesBeingRead++;
      return /** @type {Promise<unknown>} */ (apply(original, self, args)).finally(() => bodiesBeingRead--);
    });
  }
  const body = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(Response.prototype, "body"));
  wrap(body, "get", (original, self, args) => {
    usesStreams = true;
    return apply(original, self, args);
  });
  Object.defineProperty(Response.prototype, "body", body);
  for (const type of INPUT_EVENTS) {
    const note = () => {
      inputAt = now();
      inputs++;
    };
    addEventListener(type, note, { capture: true, passive: true });
  }
  // Events are all that the isolated world shares with this one. Old libraries give arrays a toJSON that returns text.
  /** @param {string} type @param {unknown} value */
  function announce(type, value) {
    const detail = stringify(value, function (key) {
      return this[key];
    });
    dispatchEvent(new CustomEvent(type, { detail }));
  }
  addEventListener("browserlab-ask-pending", () => announce("browserlab-pending", pendingWork()));
  addEventListener("browserlab-ask-slow-timers", () => announce("browserlab-slow-timers", slowCallbacks));
  addEventListener("browserlab-pause-timers", () => {
    pausedUntil = now() + LONGEST_PAUSE;
  });
  addEventListener("browserlab-resume-timers", () => {
    pausedUntil = 0;
  });
  return pendingWork;
})();
