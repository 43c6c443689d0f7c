// The parts of the live view that only show what the kernel reports: tabs, downloads, the ticker and the health light.

import { icon } from "./icons.js";
import { button, h } from "./link.js";

const SILENCE_MS = 3500;
const FAULTS = { closed: "Tab closed", crashed: "Tab crashed", dialog: "Waiting on a dialog" };

/** An element that is redrawn only when its data changes, so that it keeps the focus. @param {HTMLElement} element @param {(data: any) => Node[]} draw */
function redrawn(element, draw) {
  let shown = "";
  /** @param {unknown} data */
  const update = (data) => {
    if (JSON.stringify(data) !== shown) element.replaceChildren(...draw(data));
    shown = JSON.stringify(data);
  };
  return Object.assign(element, { update });
}

/** @param {import("./link.js").Link} link */
export function tabStrip(link) {
  return redrawn(h("div", { class: "bl-tabs", role: "tablist", "aria-label": "Browser tabs" }), ([tabs, shown]) => [
    ...tabs.map((/** @type {{id: string, title: string}} */ { id, title }) => {
      const onclick = () => link.send("switch", { tab: id });
      const tab = h("button", { role: "tab", "aria-selected": String(id === shown), title, onclick }, title);
      const close = button(`Close ${id}`, () => link.send("close_tab", { tab: id }), icon("close"));
      return h("span", { class: "bl-tab" }, tab, close);
    }),
    button("New tab", () => link.send("new_tab"), icon("add")),
  ]);
}

/** @param {import("./link.js").Link} link */
export function downloadShelf(link) {
  /** @param {{name: string, state: string}} download @param {number} index */
  function fetcher({ name, state }, index) {
    const face = state === "completed" ? `↓ ${name}` : `${name} (${state})`;
    const element = button(`Fetch ${name}`, () => link.send("download", { index }), face);
    return Object.assign(element, { disabled: state !== "completed" });
  }
  return redrawn(h("div", { class: "bl-bar bl-shelf" }), (downloads) => downloads.map(fetcher).slice(-6));
}

export function ticker() {
  /** @param {Record<string, string>} record */
  function entry({ actor, action, element, outcome }) {
    const failure = outcome === "ok" ? "" : ` (${outcome})`;
    return h("span", { "data-outcome": outcome }, h("b", {}, actor), ` ${action} ${element ?? ""}${failure}`);
  }
  const log = h("div", { class: "bl-ticker", role: "log", "aria-live": "off", "aria-label": "Latest actions" });
  return redrawn(log, (records) => records.toReversed().map(entry));
}

export class HealthLight {
  /** @param {import("./screen.js").LiveScreen} screen */
  constructor(screen) {
    this.element = h("span", { class: "bl-health", role: "status", "aria-live": "off" }, "Connecting");
    this.status = { health: "", age: 0, receivedAt: 0 };
    this.timer = setInterval(() => {
      const [colour, words] = this.describe(screen);
      this.element.dataset.colour = colour;
      if (this.element.textContent !== words) this.element.textContent = words;
    }, 250);
  }

  /** @param {import("./screen.js").LiveScreen} screen @returns {[colour: string, words: string]} */
  describe(screen) {
    const { health, age, receivedAt } = this.status;
    const silence = performance.now() - receivedAt;
    const seconds = Math.round(Math.min(age + silence / 1000, (performance.now() - screen.drawnAt) / 1000));
    const fault = FAULTS[/** @type {keyof FAULTS} */ (health)];
    if (fault) return ["bad", fault];
    if (!screen.drawn) return ["", "Connecting"];
    if (!screen.looking) return ["", "Paused"];
    if (silence > SILENCE_MS) return ["", "Not connected"];
    if (health === "stalled") return ["warn", `Stalled · last frame ${seconds} s ago`];
    return ["good", seconds < 3 ? "Live" : `Live, idle · last frame ${seconds} s ago`];
  }
}
