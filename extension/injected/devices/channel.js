// The device hooks' channel to the kernel. They run in the page's own world, before its scripts, and share this one name.

const browserlabChannel = (() => {
  const scope = /** @type {any} */ (globalThis);
  const binding = scope.browserlabPageBinding;
  delete scope.browserlabPageBinding;
  const [{ parse, stringify }, { fromCharCode }, { apply }] = [JSON, String, Reflect];
  // biome-ignore lint/suspicious/noShadowRestrictedNames: these are the built-ins, kept from before the page's scripts.
  const { Promise, scheduler, atob, btoa } = scope;
  const [{ fromBase64 }, { toBase64 }] = [scope.Uint8Array, scope.Uint8Array.prototype]; // From Chromium 140.
  const SOON = { priority: "user-blocking" };
  const KEPT_BYTES = 65536;
  // More batches or items than this are a backlog.
  const FEW = 4;
  // How many microtasks a page gets to act on an answer.
  const TICKS = 100;
  const claimed = new Set();
  /** @type {WeakMap<object, number>} */
  const sources = new WeakMap();
  let numbers = 0;

  /** @param {object} message */
  const tell = (message) => binding(stringify(message));

  /** @param {any} data */
  function bytesOf(data) {
    if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    return Object.prototype.toString.call(data) === "[object ArrayBuffer]" ? new Uint8Array(data) : null;
  }

  /** @param {unknown} data */
  function packed(data) {
    // Asking a small array for its buffer moves it off the heap, which costs more than all the rest.
    const whole = data instanceof Uint8Array ? data : (bytesOf(data) ?? new Uint8Array());
    const bytes = whole.length > KEPT_BYTES ? whole.subarray(0, KEPT_BYTES) : whole;
    return toBase64 ? apply(toBase64, bytes, []) : btoa(apply(fromCharCode, null, bytes));
  }

  /** @param {string} text */
  function unpacked(text) {
    if (fromBase64) return new DataView(fromBase64(text).buffer);
    const characters = atob(text);
    const bytes = new Uint8Array(characters.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
    return new DataView(bytes.buffer);
  }

  /**
   * A proxy keeps the name, the length and the "[native code]" of what it stands for.
   * @param {object} owner @param {string} name @param {(self: any, args: any[], native: (...args: any[]) => any) => any} hook
   * @param {"value" | "get" | "set"} part
   */
  function wrap(owner, name, hook, part = "value") {
    const property = Object.getOwnPropertyDescriptor(owner, name);
    if (!property?.[part]) return;
    const proxy = new Proxy(property[part], {
      apply: (native, self, args) => hook(self, args, (...own) => apply(native, self, own)),
    });
    Object.defineProperty(owner, name, { ...property, [part]: proxy });
  }

  /** @param {object} device @param {() => object} describe @param {Record<string, unknown>} what @param {unknown} data */
  function note(device, describe, what, data) {
    const number = ++numbers;
    try {
      if (!sources.has(device)) tell({ type: "source", key: number, ...describe() });
      sources.set(device, sources.get(device) ?? number);
      tell({ type: "passed", key: sources.get(device), number, data: packed(data), ...what });
    } catch {
      // The page's own arguments are at fault, which the browser tells it.
    }
    return number;
  }

  /** @param {number} number @param {Promise<any>} sending */
  function reportFailure(number, sending) {
    return sending.catch((error) => {
      tell({ type: "failed", number, error: `${error?.name}: ${error?.message}` });
      throw error;
    });
  }

  /** @type {{items: any[][], at: number, done: () => void}[]} */
  const batches = [];

  /** Each item gets a task of its own, as the browser's events do: a page awaits one report before it listens for the next. */
  function takeNext() {
    const batch = batches[0];
    const item = batch.items[batch.at++];
    const kind = item[0];
    if (batch.at === batch.items.length) batches.shift()?.done();
    if (batches.length && kind === "answer") afterPromises(TICKS);
    else if (batches.length) scheduler.postTask(takeNext, SOON);
    channel.handlers[kind]?.(item[1], item[2], item[3]);
  }

  /** Waits for the page's promises to run. A task would do that too, but adds a tenth to a round trip. @param {number} ticks */
  async function afterPromises(ticks) {
    for (let tick = 0; tick < ticks; tick++) await tick;
    takeNext();
  }

  const channel = {
    tell,
    bytesOf,
    packed,
    unpacked,
    wrap,
    note,
    reportFailure,
    /** @type {Record<string, (...args: any[]) => void>} */
    handlers: {},
    /** Whether the page has an interface, and it is not hooked yet. @param {string} name */
    claim: (name) => !!binding && name in scope && !claimed.has(name) && !!claimed.add(name),
    /** For a backlog it gives a promise, which paces the kernel. @param {string} text */
    receive(text) {
      const batch = { items: parse(text), at: 0, done: () => {} };
      if (batches.push(batch) === 1) takeNext();
      if (batch.items.length <= FEW && batches.length <= FEW) return;
      return new Promise((/** @type {() => void} */ resolve) => Object.assign(batch, { done: resolve }));
    },
  };
  return channel;
})();
