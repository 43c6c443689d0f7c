// The live view: a tab's picture under its address.

import { h, Link } from "./link.js";
import { LiveScreen } from "./screen.js";

const SILENCE_MS = 3500;

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  const screen = new LiveScreen(link);
  const light = h("span", { class: "bl-health", role: "status" }, "Connecting");
  const address = h("span", { class: "bl-address" });
  let [heardAt, fault] = [0, ""];
  link.on("status", (status) => {
    [heardAt, fault, address.textContent] = [performance.now(), status.fault, status.url];
  });
  const timer = setInterval(() => {
    const alive = screen.drawn > 0 && !fault && performance.now() - heardAt < SILENCE_MS;
    light.dataset.alive = String(alive);
    light.textContent = fault ? `Tab ${fault}` : alive ? "Live" : heardAt ? "Not connected" : "Connecting";
  }, 250);
  el.append(h("div", { class: "bl-widget bl-live" }, h("div", { class: "bl-bar" }, address, light), screen.canvas));
  return () => {
    clearInterval(timer);
    screen.close();
    link.close();
  };
}

export default { render };
