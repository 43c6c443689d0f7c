// A page's request for a device.

import { button, h, inRow, primaryButton } from "./link.js";

/** @typedef {{tab: string, origin: string, devices: {id: string, name: string}[]}} DeviceChooser */

/** @param {DeviceChooser} chooser @param {import("./link.js").Link} link */
export function deviceChooser({ tab, origin, devices }, link) {
  const list = h("select", { size: Math.max(2, Math.min(devices.length, 6)), "aria-label": "Devices" });
  list.append(...devices.map(({ id, name }, at) => h("option", { value: id, selected: !at, title: id }, name)));
  const connect = primaryButton("Connect", () => link.send("choose", { tab, origin, id: list.value }));
  const cancel = button("Cancel", () => link.send("choose", { tab, origin, id: null }));
  const words = h("p", {}, h("b", {}, origin), " wants to connect to a HID device.");
  return [words, list, inRow(cancel, connect)];
}
