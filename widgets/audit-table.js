// The audit log: a page of records at a time, newest first.

import { button, chooser, footerBar, frame, h, Link, toolbar } from "./link.js";
import { anyOf, RecordTable } from "./record-table.js";

const AUDIT_COLUMNS = ["#", "Time", "Actor", "Tab", "Action", "Element or address", "Outcome"];

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  const restart = () => records.ask(0);
  const actor = chooser("Actor", anyOf("Any actor", ["code", "person", "agent", "workflow", "page"]), restart);
  const outcome = chooser("Outcome", anyOf("Any outcome", ["ok", "error", "denied"]), restart);
  const filters = () => ({ actor: actor.value, outcome: outcome.value });
  const records = new RecordTable(link, { filter: "Filter records", detail: "Record" }, filters);
  records.setColumns("Audit log", AUDIT_COLUMNS);
  const chain = h("span", { class: "bl-health", role: "status" }, "Checking the chain");
  const head = h("code", { class: "bl-grow", title: "Head hash" });
  link.on("chain", (state) => {
    chain.textContent = state.text;
    chain.dataset.colour = state.ok ? "good" : "bad";
    head.textContent = state.head;
  });

  const verify = button("Verify", () => link.send("verify"));
  const bar = toolbar(records.search, actor, outcome, ...records.pager);
  const widget = frame("bl-audit", bar, link.problem, records.table, records.detail, footerBar(chain, head, verify));
  const stopFollowing = records.follow(widget, 1000);
  el.append(widget);
  return () => {
    stopFollowing();
    link.close();
  };
}

export default { render };
