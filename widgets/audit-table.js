// The audit log: a page of records at a time, newest first.

import { button, chooser, frame, h, Link, tableOf } from "./link.js";

const AUDIT_COLUMNS = ["#", "Time", "Actor", "Tab", "Action", "Element or address", "Outcome"];

/** @param {string} all @param {string[]} values @returns {[string, string][]} */
const anyOf = (all, values) => [["", all], ...values.map((value) => /** @type {[string, string]} */ ([value, value]))];

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  let [offset, size, inSight, typing] = [0, 0, false, 0];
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
  const [newer, older] = [
    button("Newer", () => ask(Math.max(0, offset - size))),
    button("Older", () => ask(offset + size)),
  ];
  const [body, range, details] = [
    h("tbody"),
    h("span", { class: "bl-faint" }),
    h("pre", { "aria-label": "Record", hidden: true }),
  ];
  const [chain, head] = [
    h("span", { class: "bl-health", role: "status" }, "Checking the chain"),
    h("code", { class: "bl-grow", title: "Head hash" }),
  ];

  /** @param {Record<string, any>} record */
  function rowOf(record) {
    const open = () => Object.assign(details, { hidden: false, textContent: JSON.stringify(record, null, 2) });
    const cells = [
      record.seq,
      new Date(record.time).toLocaleString(),
      record.actor,
      record.tab,
      record.action,
      record.element ?? record.url_after,
      record.outcome,
    ];
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && open();
    return h(
      "tr",
      { tabindex: 0, "data-outcome": record.outcome, onclick: open, onkeydown },
      ...cells.map((cell) => h("td", {}, `${cell ?? ""}`)),
    );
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

  const table = tableOf("Audit log", AUDIT_COLUMNS, body);
  const footer = h(
    "div",
    { class: "bl-bar bl-footer" },
    chain,
    head,
    button("Verify", () => link.send("verify")),
  );
  const widget = frame(
    "bl-audit",
    h("div", { class: "bl-bar" }, text, actor, outcome, range, newer, older),
    link.problem,
    h("div", { class: "bl-scroll" }, table),
    details,
    footer,
  );
  const observer = new IntersectionObserver((entries) => {
    inSight = entries[entries.length - 1].isIntersecting;
    if (inSight) ask();
  });
  observer.observe(widget);
  const timer = setInterval(() => inSight && !document.hidden && ask(), 1000);
  el.append(widget);
  return () => {
    clearInterval(timer);
    observer.disconnect();
    link.close();
  };
}

export default { render };
