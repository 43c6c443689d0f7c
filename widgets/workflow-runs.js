// The runs that are going on, and those that are over.

import { button, h, toolbar } from "./link.js";
import { valuesForm } from "./workflow-form.js";

/** @typedef {(type: "run" | "resume", content: object) => void} Start */

const RUN_COLOURS = { done: "good", running: "", failed: "bad", denied: "bad", unreadable: "bad" };

/**
 * Gives `parent` a child for each item. One whose key has not changed stays, with its focus and what was typed in it.
 * @template Item
 * @param {HTMLElement} parent @param {Item[]} items @param {(item: Item) => string} keyOf @param {(item: Item) => HTMLElement} make
 */
export function keepChildren(parent, items, keyOf, make) {
  const keys = items.map((item) => keyOf(item));
  for (const child of [...parent.children]) if (!keys.includes(child.getAttribute("data-key") ?? "")) child.remove();
  return items.map((item, at) => {
    const child = [...parent.children].find((each) => each.getAttribute("data-key") === keys[at]) ?? make(item);
    child.setAttribute("data-key", keys[at]);
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
    return child;
  });
}

/** @param {import("./link.js").Link} link */
export function liveRuns(link) {
  const element = h("div", { class: "bl-runs" });
  /** @param {Record<string, any>} run */
  function line({ id, name }) {
    const stop = () => {
      link.send("stop", { id });
      stopper.textContent = "Stopping…";
    };
    const stopper = button(`Stop ${name}`, stop, "Stop");
    const bar = h("progress", { "aria-label": `Progress of ${name}` });
    return toolbar(h("b", {}, name), bar, stopper, h("span", { class: "bl-faint" }));
  }
  /** @param {Record<string, any>[]} runs */
  function update(runs) {
    const lines = keepChildren(element, runs, ({ id }) => id, line);
    for (const [at, { step, rows, ended }] of runs.entries()) {
      const [, bar, , words] = lines[at].children;
      if (rows > 1) Object.assign(bar, { max: rows, value: ended });
      const row = rows > 1 && `Row ${Math.min(rows, ended + 1)} of ${rows}`;
      words.textContent = [row, step].filter(Boolean).join(" · ") || "Starting";
    }
  }
  return { element, update };
}

/** @param {{name: string, count: number, width: number, columns: string[], cells: string[][]}} table */
function outputTable({ name, count, width, columns, cells }) {
  const head = h("tr", {}, ...columns.map((each) => h("th", {}, each)));
  const body = cells.map((row) => h("tr", {}, ...row.map((each) => h("td", { title: each }, each))));
  const cuts = [];
  if (count > cells.length) cuts.push(`${cells.length} of ${count} rows`);
  if (width > columns.length) cuts.push(`${columns.length} of ${width} columns`);
  return [
    h("small", {}, cuts.length ? `${name}: ${cuts.join(", ")}` : name),
    h("div", { class: "bl-scroll", tabindex: 0 }, h("table", { "aria-label": name }, head, ...body)),
  ];
}

/** @param {Record<string, any>} details */
function runDetails({ id, facts, tables, picture }) {
  return [
    ...facts.map((/** @type {string[]} */ [name, value]) => h("div", {}, h("small", {}, `${name}: `), value)),
    ...tables.flatMap(outputTable),
    picture ? h("img", { src: picture, alt: "The page when it failed" }) : "",
    h("code", { class: "bl-faint" }, `lab.workflows.get_run("${id}")`),
  ];
}

/** @param {import("./link.js").Link} link @param {Start} start */
export function pastRuns(link, start) {
  const element = h("ul", { "aria-label": "History" });
  /** @param {Record<string, any>} run */
  function entry({ id, name, started, status, rows, done, error, resumable, withheld = [] }) {
    const details = h("div", { class: "bl-details", "data-run": id, hidden: true });
    const opener = h("button", { type: "button", class: "bl-opener", "aria-expanded": "false" });
    opener.addEventListener("click", () => {
      opener.ariaExpanded = String(!details.toggleAttribute("hidden"));
      if (!details.hidden) link.send("details", { id });
    });
    const when = started && new Date(started).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    opener.append(
      h("span", { class: "bl-health", "data-colour": Reflect.get(RUN_COLOURS, status) ?? "warn" }, status),
      h("b", {}, name || id),
      h("small", {}, rows > 1 ? `${done} of ${rows} rows done` : ""),
      h("small", {}, when),
    );
    // A run's file keeps no secret, so it is asked for again.
    const secrets = withheld.map((/** @type {string} */ name) => ({ name, masked: true, required: true }));
    const goOn = h("button", { class: "bl-primary" }, "Go on");
    const form = valuesForm(secrets, link.problem, (values) => start("resume", { id, ...values }), goOn);
    form.hidden = true;
    const resume = () => {
      if (!secrets.length) return start("resume", { id });
      form.hidden = !form.hidden;
      form.querySelector("input")?.focus();
    };
    return h(
      "li",
      {},
      h("div", { class: "bl-summary" }, opener, resumable ? button(`Resume ${name}`, resume, "Resume") : ""),
      error ? h("div", { class: "bl-cause" }, error) : "",
      secrets.length ? form : "",
      details,
    );
  }
  link.on("details", (details) => {
    element.querySelector(`[data-run="${CSS.escape(details.id)}"]`)?.replaceChildren(...runDetails(details));
  });
  /** @param {Record<string, any>[]} runs */
  const update = (runs) => keepChildren(element, runs, (each) => JSON.stringify(each), entry);
  return { element, update };
}
