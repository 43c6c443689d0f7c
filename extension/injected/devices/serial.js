// Reports Web Serial's streams. Piping calls no method that could be hooked, so the page gets streams that pass all on.

if (browserlabChannel.claim("SerialPort")) {
  const { wrap, note, reportFailure } = browserlabChannel;
  const { prototype } = Reflect.get(globalThis, "SerialPort");
  /** @typedef {{stream: ReadableStream | WritableStream, release: () => void}} Relay */
  /** By the browser's own stream. @type {WeakMap<object, Relay>} */
  const relays = new WeakMap();
  /** A port's latest two. @type {WeakMap<object, Record<string, Relay | undefined>>} */
  const latest = new WeakMap();

  /** @param {any} port @param {string} direction @param {unknown} data */
  const report = (port, direction, data) => {
    const describe = () => {
      const { usbVendorId, usbProductId } = port.getInfo();
      return { api: "serial", name: usbVendorId ? "" : "Serial port", vendorId: usbVendorId, productId: usbProductId };
    };
    return note(port, describe, { direction, kind: "stream" }, data);
  };

  /** @param {object} port @param {ReadableStream<Uint8Array<ArrayBuffer>>} own @returns {Relay} */
  const reading = (port, own) => {
    const reader = own.getReader();
    let isCancelled = false;
    /** @type {ReadableByteStreamController} */
    let controller;
    const stream = new ReadableStream({
      type: "bytes",
      start(given) {
        controller = given;
      },
      async pull() {
        const { value } = await reader.read();
        if (value) report(port, "in", value);
        if (isCancelled) return;
        if (value) return controller.enqueue(value);
        controller.close();
        controller.byobRequest?.respond(0);
      },
      cancel(reason) {
        isCancelled = true;
        return reader.cancel(reason).finally(() => reader.releaseLock());
      },
    });
    reader.closed.catch((error) => isCancelled || controller.error(error));
    const release = () => {
      isCancelled = true;
      reader.releaseLock();
      stream.cancel().catch(() => {});
    };
    return { stream, release };
  };

  /** @param {object} port @param {WritableStream} own @returns {Relay} */
  const writing = (port, own) => {
    const writer = own.getWriter();
    const stream = new WritableStream({
      start(controller) {
        writer.closed.catch((error) => controller.error(error));
        // A write that the device does not take would hold up the abort for ever.
        controller.signal.addEventListener("abort", () => writer.abort(controller.signal.reason).catch(() => {}));
      },
      write: (chunk) => reportFailure(report(port, "out", chunk), writer.write(chunk)),
      close: () => writer.close(),
      abort: (reason) => writer.abort(reason),
    });
    return { stream, release: () => writer.releaseLock() };
  };

  for (const [side, relayed] of Object.entries({ readable: reading, writable: writing })) {
    const hook = (/** @type {object} */ port, /** @type {unknown} */ _, /** @type {() => any} */ native) => {
      const own = native();
      if (!own || (own.locked && !relays.has(own))) return own; // The page took it before the hooks came.
      const relay = relays.get(own) ?? relayed(port, own);
      relays.set(own, relay);
      latest.set(port, { ...latest.get(port), [side]: relay });
      return relay.stream;
    };
    wrap(prototype, side, hook, "get");
  }

  // The browser refuses to close a port whose streams are locked. Ours stay locked for as long as the page's are.
  wrap(prototype, "close", (port, args, native) => {
    const both = latest.get(port) ?? {};
    for (const [side, relay] of Object.entries(both)) {
      if (relay?.stream.locked) continue;
      relay?.release();
      both[side] = undefined;
    }
    return native(...args);
  });
}
