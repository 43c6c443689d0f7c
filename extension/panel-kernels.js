// The side panel's list of kernels, which shows when there is more than one.

import { chooser, h } from "./widgets/link.js";

/** @param {(port: number) => void} choose */
export function kernelList(choose) {
  const list = chooser("Kernel", {}, (port) => choose(Number(port)));
  list.classList.add("bl-grow");
  const element = h("label", { class: "bl-bar", hidden: true }, "Kernel", list);
  let listed = "";

  /** @param {Record<string, string>} names By port. */
  function offer(names) {
    if (listed === JSON.stringify(names)) return; // The list may be open.
    listed = JSON.stringify(names);
    const selected = list.value;
    const options = Object.entries(names).map(([port, name]) =>
      h("option", { value: port, selected: port === selected }, `${name || "Python"} (port ${port})`),
    );
    list.replaceChildren(...options);
    element.hidden = options.length < 2;
  }

  /** @param {number | undefined} port */
  function select(port) {
    if (port && list.value !== String(port)) list.value = String(port);
  }
  return { element, offer, select };
}
