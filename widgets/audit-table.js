// The audit log: a page of records at a time, newest first.

import { button, chooser, footerBar, frame, h, Link, pollWhileInSight, tableOf, toolbar } from "./link.js";

const AUDIT_COLUMNS = ["#", "Time", "Actor", "Tab", "Action", "Element or address", "Outcome"];

/** @param {string} all @param {string[]} values */
const anyOf = (all, values) => ({ "": all, ...Object.fromEntries(values.map((value) => [value, value])) });

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  let [offset, size, typing] = [0, 0, 0];
  const ask = (from = offset) => {
    offset = from;
    link.send("query", { text: text.value, actor: actor.value, outcome: outcome.value, offset });
  };
  const text = h("input", { type: "search", class: "bl-grow", "aria-label": "Filter records", placeholder: "Filter" });
  text.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => ask(0), 120);
  });
  const actor = chooser("Actor", anyOf("Any actor", ["code", "person", "agent", "workflow", "page"]), () => ask(0));
  const outcome = chooser("Outcome", anyOf("Any outcome", ["ok", "error", "denied"]), () => ask(0));
  const newer = button("Newer", () => ask(Math.max(0, offset - size)));
  const older = button("Older", () => ask(offset + size));
  const body = h("tbody");
  const range = h("span", { class: "bl-faint" });
  const details = h("pre", { "aria-label": "Record", hidden: true });
  const chain = h("span", { class: "bl-health", role: "status" }, "Checking the chain");
  const head = h("code", { class: "bl-grow", title: "Head hash" });

  /** @param {Record<string, any>} record */
  function rowOf(record) {
    const open = () => Object.assign(details, { hidden: false, textContent: JSON.stringify(record, null, 2) });
    const { seq, time, actor, tab, action, element, outcome } = record;
    const cells = [seq, new Date(time).toLocaleString(), actor, tab, action, element ?? record.url_after, outcome];
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && open();
    const attributes = { tabindex: 0, "data-outcome": outcome, onclick: open, onkeydown };
    return h("tr", attributes, ...cells.map((cell) => h("td", {}, `${cell ?? ""}`)));
  }
  link.on("records", (page) => {
    size = page.size;
    body.replaceChildren(...page.records.map(rowOf));
    const shown = page.count ? `${page.offset + 1}–${page.offset + page.records.length}` : "0";
    range.textContent = `${shown} of ${page.count.toLocaleString()}${page.count < page.total ? ` (${page.total.toLocaleString()} in all)` : ""}`;
    [newer.disabled, older.disabled] = [!page.offset, page.offset + size >= page.count];
  });
  link.on("chain", (state) => {
    chain.textContent = state.text;
    chain.dataset.colour = state.ok ? "good" : "bad";
    head.textContent = state.head;
  });

  const table = h("div", { class: "bl-scroll" }, tableOf("Audit log", AUDIT_COLUMNS, body));
  const verify = button("Verify", () => link.send("verify"));
  const filters = toolbar(text, actor, outcome, range, newer, older);
  const widget = frame("bl-audit", filters, link.problem, table, details, footerBar(chain, head, verify));
  const stopPolling = pollWhileInSight(widget, 1000, () => ask());
  el.append(widget);
  return () => {
    stopPolling();
    link.close();
  };
}

export default { render };
