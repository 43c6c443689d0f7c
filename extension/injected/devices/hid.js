// WebHID with the kernel's devices beside the browser's own. The browser's objects and prototypes stay, and are hooked.

const browserlabDevices = browserlabChannel.receive;

if (browserlabChannel.claim("HID")) {
  const { tell, bytesOf, packed, unpacked, wrap, note, reportFailure, handlers } = browserlabChannel;
  // biome-ignore lint/suspicious/noShadowRestrictedNames: these are the built-ins, kept from before the page's scripts.
  const { HID, HIDDevice, HIDInputReportEvent, HIDConnectionEvent, Promise, DOMException, Event, EventTarget } =
    /** @type {any} */ (globalThis);
  const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
  // biome-ignore lint/suspicious/noShadowRestrictedNames: a page's top-level names would hide these.
  const { setTimeout, clearTimeout, Set, origin } = globalThis;
  // A local file's origin reads "null" too.
  const isOpaque = origin === "null" && location.protocol !== "file:";
  // After that long the kernel counts as gone, and the browser's own devices are all that there is.
  const TIMEOUT_MS = 8000;

  /**
   * @typedef {{key: number, opened: boolean, isChanging: boolean, isForgotten: boolean, oninputreport: any,
   *   pending: Set<(error: Error) => void>} & Record<string, any>} State
   */
  /** The attributes of our devices and events. @type {WeakMap<object, any>} */
  const ours = new WeakMap();
  /** @type {Map<number, EventTarget>} */
  const byKey = new Map();
  /** @type {Map<number, (value: any) => void>} */
  const waiting = new Map();
  const watched = new WeakSet();
  let [numbers, isAbsent] = [0, false];
  /** @type {any} */
  let hid;

  /** @param {Record<string, unknown>} message @param {(value: any) => void} then Null is a failure. */
  const send = (message, then) => {
    message.number = ++numbers;
    tell(message);
    if (isAbsent) then(null);
    else waiting.set(numbers, then);
  };

  /** @param {string} type @param {object} [content] @returns {Promise<any>} */
  const ask = (type, content) => new Promise((/** @type {any} */ resolve) => send({ type, ...content }, resolve));

  /** @param {any} kind @param {string} type @param {EventTarget} target @param {object} attributes */
  const fire = (kind, type, target, attributes) => {
    const event = Object.setPrototypeOf(new Event(type), kind.prototype);
    ours.set(event, attributes);
    dispatchEvent.call(target, event);
  };

  /** @param {Record<string, any>} info */
  const deviceOf = (info) => {
    /** @type {EventTarget} */
    const device = byKey.get(info.key) ?? /** @type {any} */ (Reflect.construct(EventTarget, [], HIDDevice));
    if (!ours.has(device)) {
      const state = { opened: false, isChanging: false, isForgotten: false, oninputreport: null, pending: new Set() };
      const collections = { get: () => Object.freeze(structuredClone(info.collections)) };
      ours.set(device, Object.defineProperty({ ...info, ...state }, "collections", collections));
      byKey.set(info.key, device);
    }
    return device;
  };

  /** @param {State} state @param {string} name @param {string} words */
  const shut = (state, name, words) => {
    state.opened = false;
    for (const reject of state.pending) reject(new DOMException(words, name));
    state.pending.clear();
  };

  /** @param {number} key */
  const disconnect = (key) => {
    const device = byKey.get(key);
    if (!device) return;
    byKey.delete(key);
    shut(ours.get(device), "InvalidStateError", "The device was closed unexpectedly.");
    if (hid) fire(HIDConnectionEvent, "disconnect", hid, { device });
  };

  const markAbsent = () => {
    isAbsent = true;
    for (const key of [...byKey.keys()]) disconnect(key);
    for (const resolve of waiting.values()) resolve(null);
    waiting.clear();
  };

  Object.assign(handlers, {
    absent: markAbsent,
    present() {
      isAbsent = false;
      tell({ type: "back" });
    },
    answer(/** @type {number} */ number, /** @type {unknown} */ value) {
      isAbsent = false;
      waiting.get(number)?.(value);
      waiting.delete(number);
    },
    connect(/** @type {Record<string, any>} */ info) {
      isAbsent = false;
      if (hid) fire(HIDConnectionEvent, "connect", hid, { device: deviceOf(info) });
    },
    disconnect(/** @type {Record<string, any>} */ info) {
      deviceOf(info);
      disconnect(info.key);
    },
    input(/** @type {number} */ key, /** @type {number} */ reportId, /** @type {string} */ data) {
      const device = byKey.get(key);
      if (device && ours.get(device).opened)
        fire(HIDInputReportEvent, "inputreport", device, { device, reportId, data: unpacked(data) });
    },
  });

  /** @param {any} device @param {string} direction @param {string} kind @param {number} id @param {unknown} data */
  const report = (device, direction, kind, id, data) => {
    const { productName, vendorId, productId } = device;
    const describe = () => ({ api: "hid", name: productName, vendorId, productId, collections: device.collections });
    return note(device, describe, { direction, kind, id: id & 0xff }, data);
  };

  /** One of the browser's own. Our listener comes before any of the page's. @param {EventTarget} device */
  const watch = (device) => {
    if (watched.has(device) || ours.has(device)) return device;
    watched.add(device);
    const listener = (/** @type {any} */ { reportId, data }) => report(device, "in", "input", reportId, data);
    addEventListener.call(device, "inputreport", listener, true);
    return device;
  };

  /** @param {any} self */
  const greet = (self) => {
    if (self && !hid) {
      hid = self;
      tell({ type: "hello" });
    }
    return self;
  };

  const listed = async () => {
    const timer = setTimeout(markAbsent, TIMEOUT_MS);
    const info = await ask("list");
    clearTimeout(timer);
    return info;
  };

  /** @param {Iterable<any>} filters */
  const filtersOf = (filters) =>
    Array.from(filters, (filter) => {
      const given = ["vendorId", "productId", "usagePage", "usage"].filter((name) => filter?.[name] !== undefined);
      return Object.fromEntries(
        given.map((name) => [name, name === "vendorId" ? filter[name] >>> 0 : filter[name] & 0xffff]),
      );
    });

  /** @param {Record<string, number>} filter */
  const isValid = (filter) =>
    Object.keys(filter).length > 0 &&
    ("vendorId" in filter || !("productId" in filter)) &&
    ("usagePage" in filter || !("usage" in filter));

  /** Null for all that the browser refuses, so that it does so in its own words. @param {any} options */
  const requestOf = (options) => {
    const policy = Reflect.get(document, "featurePolicy");
    if (!navigator.userActivation.isActive || policy?.allowsFeature("hid") === false || isOpaque) return null;
    const lists = [options?.filters, options?.exclusionFilters ?? [{ vendorId: 0 }]];
    if (!lists.every((each) => typeof each === "object" && each?.[Symbol.iterator])) return null;
    const [filters, exclusions] = lists.map(filtersOf);
    if (!exclusions.length || ![...filters, ...exclusions].every(isValid)) return null;
    return { filters, exclusionFilters: options.exclusionFilters ? exclusions : [] };
  };

  wrap(Navigator.prototype, "hid", (_, __, native) => greet(native()), "get");
  wrap(HID.prototype, "getDevices", async (_, args, native) => {
    const own = await native(...args);
    return [...own.map(watch), ...((await listed()) ?? []).map(deviceOf)];
  });
  wrap(HID.prototype, "requestDevice", async (self, args, native) => {
    const request = self instanceof HID && requestOf(args[0]);
    const info = request && (await listed()) && (await ask("request", request));
    return info ? info.map(deviceOf) : (await native(...args)).map(watch);
  });

  const attributes = new Map([
    [HIDDevice, ["opened", "vendorId", "productId", "productName", "collections", "oninputreport"]],
    [HIDInputReportEvent, ["device", "reportId", "data"]],
    [HIDConnectionEvent, ["device"]],
  ]);
  for (const [{ prototype }, names] of attributes)
    for (const name of names)
      wrap(prototype, name, (self, _, native) => (ours.has(self) ? ours.get(self)[name] : native()), "get");

  /** @this {EventTarget} @param {Event} event */
  const callHandler = function (event) {
    const handler = ours.get(this).oninputreport;
    if (typeof handler === "function") handler.call(this, event);
  };
  /** @param {EventTarget} device @param {unknown[]} args @param {(handler: unknown) => void} native */
  const setHandler = (device, [handler], native) => {
    if (!ours.has(device)) return native(handler);
    ours.get(device).oninputreport = Object(handler) === handler ? handler : null;
    (Object(handler) === handler ? addEventListener : removeEventListener).call(device, "inputreport", callHandler);
  };
  wrap(HIDDevice.prototype, "oninputreport", setHandler, "set");

  /** @param {string} words */
  const invalid = (words) => new DOMException(words, "InvalidStateError");

  /** @param {State} state @param {boolean} mayBeForgotten */
  const requireSteady = (state, mayBeForgotten = false) => {
    if (state.isChanging) throw invalid("An operation that changes the device state is in progress.");
    if (state.isForgotten && !mayBeForgotten) throw invalid("The device is forgotten.");
  };

  /** @param {State} state @param {string} type */
  const change = async (state, type) => {
    state.isChanging = true;
    const isDone = await ask(type, { key: state.key });
    state.isChanging = false;
    return isDone;
  };

  /** @type {Record<string, (state: State) => Promise<void>>} */
  const changes = {
    async open(state) {
      requireSteady(state);
      if (state.opened) throw invalid("The device is already open.");
      state.opened = !!(await change(state, "open"));
      if (!state.opened) throw new DOMException("Failed to open the device.", "NotAllowedError");
    },
    async close(state) {
      requireSteady(state);
      shut(state, "AbortError", "The device was closed.");
      tell({ type: "close", key: state.key });
    },
    async forget(state) {
      requireSteady(state, true);
      await change(state, "forget");
      state.isForgotten = true;
      byKey.delete(state.key);
      shut(state, "AbortError", "The device was closed.");
    },
  };
  for (const [name, bridged] of Object.entries(changes))
    wrap(HIDDevice.prototype, name, (device, args, native) => {
      if (ours.has(device)) return bridged(ours.get(device));
      if (device instanceof HIDDevice) watch(device);
      return native(...args);
    });

  /** @param {string} method @param {any[]} args @param {number} needed */
  const checkedId = (method, args, needed) => {
    const refuse = (/** @type {string} */ words) =>
      new TypeError(`Failed to execute '${method}' on 'HIDDevice': ${words}`);
    if (args.length < needed)
      throw refuse(`${needed} argument${needed > 1 ? "s" : ""} required, but only ${args.length} present.`);
    const id = Math.trunc(+args[0]);
    if (!Number.isFinite(id)) throw refuse(`Value is ${Number.isNaN(id) ? "" : "infinite and "}not of type 'octet'.`);
    if (id < 0 || id > 255) throw refuse("Value is outside the 'octet' value range.");
    if (needed > 1 && !(ArrayBuffer.isView(args[1]) || bytesOf(args[1])))
      throw refuse("parameter 2 is not of type 'ArrayBuffer'.");
    return id;
  };

  const transfers = [
    { method: "sendReport", type: "write", kind: "output", failure: "Failed to write the report." },
    {
      method: "sendFeatureReport",
      type: "set_feature",
      kind: "feature",
      failure: "Failed to write the feature report.",
    },
    {
      method: "receiveFeatureReport",
      type: "get_feature",
      kind: "feature",
      failure: "Failed to receive the feature report.",
    },
  ];
  for (const { method, type, kind, failure } of transfers) {
    const isRead = type === "get_feature";
    /** @param {State} state @param {any[]} args */
    const bridged = (state, args) =>
      new Promise((/** @type {(value?: DataView) => void} */ resolve, /** @type {(error: Error) => void} */ reject) => {
        const id = checkedId(method, args, isRead ? 1 : 2);
        requireSteady(state);
        if (!state.opened) throw invalid("The device must be opened first.");
        state.pending.add(reject);
        send({ type, key: state.key, id, data: isRead ? "" : packed(args[1]) }, (value) => {
          state.pending.delete(reject);
          if (value === null) reject(new DOMException(failure, "NotAllowedError"));
          else resolve(isRead ? unpacked(value) : undefined);
        });
      });
    wrap(HIDDevice.prototype, method, (device, args, native) => {
      if (ours.has(device)) return bridged(ours.get(device), args);
      const [id, sending] = [args[0], native(...args)];
      if (!(device instanceof HIDDevice && device.opened)) return sending;
      watch(device);
      if (!isRead) return reportFailure(report(device, "out", kind, id, args[1]), sending);
      return sending.then((/** @type {DataView} */ data) => {
        report(device, "in", kind, id, bytesOf(data)?.subarray(id ? 1 : 0));
        return data;
      });
    });
  }

  // A page that was there before the hooks may be listening already. One that comes back from the cache has lost its devices.
  if (document.readyState !== "loading" && location.href !== "about:blank") Reflect.get(navigator, "hid");
  addEventListener.call(globalThis, "pageshow", (/** @type {PageTransitionEvent} */ { persisted }) => {
    if (!(persisted && hid)) return;
    for (const key of [...byKey.keys()]) disconnect(key);
    tell({ type: "back" });
  });
}
