// A tab's requests and console messages.

import { button, chooser, footerBar, frame, h, Link, toolbar } from "./link.js";
import { anyOf, RecordTable } from "./record-table.js";

const LOG_TABLES = {
  network: { name: "Requests", columns: ["Time", "Status", "Method", "Address", "Type", "Size", "Took"] },
  console: { name: "Console messages", columns: ["Time", "Level", "Message", "Place"] },
};
const REQUEST_TYPES =
  "document fetch xhr websocket eventsource script stylesheet image font media ping preflight manifest other";
const LEAST_LEVELS = { "": "Any level", log: "log and above", info: "info and above", warning: "warning and above" };

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  /** @type {keyof typeof LOG_TABLES} */
  let log = "network";
  const restart = () => records.ask(0);
  const kind = chooser("Type", anyOf("Any type", REQUEST_TYPES.split(" ")), restart);
  const status = chooser("Status", anyOf("Any status", ["1xx", "2xx", "3xx", "4xx", "5xx"]), restart);
  const failed = h("input", { type: "checkbox", onchange: restart });
  const level = chooser("Level", { ...LEAST_LEVELS, error: "error" }, restart);
  const filters = () => ({ log, kind: kind.value, status: status.value, failed: failed.checked, level: level.value });
  const records = new RecordTable(link, { filter: "Filter rows", detail: "Details" }, filters);
  const networkFilters = [kind, status, h("label", {}, failed, "Failed")];
  const switches = {
    network: button("Network", () => show("network")),
    console: button("Console", () => show("console")),
  };
  const counts = h("span", { class: "bl-health", role: "status" });
  const notes = h("span", { class: "bl-grow" });

  /** @param {keyof typeof LOG_TABLES} wanted */
  function show(wanted) {
    if (wanted === widget.dataset.log) return;
    log = widget.dataset.log = wanted;
    for (const [name, each] of Object.entries(switches)) each.setAttribute("aria-pressed", `${name === log}`);
    for (const each of networkFilters) each.hidden = log !== "network";
    level.hidden = log !== "console";
    records.search.value = "";
    records.setColumns(LOG_TABLES[log].name, LOG_TABLES[log].columns);
    restart();
  }
  link.on("rows", (page) => page.log === log && records.showRows(page));
  link.on("summary", ({ failures, errors, dropped, isClosed }) => {
    counts.textContent = `Failed requests: ${failures.toLocaleString()}. Console errors: ${errors.toLocaleString()}.`;
    counts.dataset.colour = failures || errors ? "bad" : "good";
    notes.textContent = isClosed ? `The tab is closed. ${dropped}` : dropped;
  });

  const bar = toolbar(switches.network, switches.console, records.search, ...networkFilters, level, ...records.pager);
  const widget = frame("bl-logs", bar, link.problem, records.table, records.detail, footerBar(counts, notes));
  show("network");
  const stopFollowing = records.follow(widget, 500);
  el.append(widget);
  return () => {
    stopFollowing();
    link.close();
  };
}

export default { render };
