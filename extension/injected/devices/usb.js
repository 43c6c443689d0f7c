// Reports WebUSB's transfers.

if (browserlabChannel.claim("USBDevice")) {
  const { wrap, note, reportFailure } = browserlabChannel;
  const { prototype } = Reflect.get(globalThis, "USBDevice");
  const kinds = { transfer: "transfer", controlTransfer: "control", isochronousTransfer: "isochronous" };

  for (const [method, kind] of Object.entries(kinds)) {
    /** @param {any} device @param {any} place An endpoint, or a control transfer's setup. @param {string} direction @param {unknown} data */
    const report = (device, place, direction, data) => {
      const { vendorId, productId, productName } = device;
      const { requestType, recipient, request, value, index } = place ?? {};
      const where =
        kind === "control"
          ? { id: 0, requestType, recipient, request: request & 0xff, value: value & 0xffff, index: index & 0xffff }
          : { id: place & 0xff };
      const describe = () => ({ api: "usb", name: productName ?? "", vendorId, productId });
      return note(device, describe, { direction, kind, ...where }, data);
    };
    wrap(prototype, `${method}Out`, (device, args, native) => {
      const sending = native(...args);
      return device?.opened ? reportFailure(report(device, args[0], "out", args[1]), sending) : sending;
    });
    wrap(prototype, `${method}In`, (device, args, native) =>
      native(...args).then((/** @type {any} */ result) => {
        for (const { data } of result.packets ?? [result]) report(device, args[0], "in", data);
        return result;
      }),
    );
  }
}
