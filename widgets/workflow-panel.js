// Workflows: the saved ones and the templates, one's steps and form, and their runs.

import { containsFocus } from "./focus.js";
import { QuestionSlot } from "./card.js";
import { icon } from "./icons.js";
import { button, confirmingButton, frame, h, Link } from "./link.js";
import { valuesForm } from "./workflow-form.js";
import { keepChildren, liveRuns, pastRuns } from "./workflow-runs.js";

/** @typedef {{name: string, template: boolean, description: string, parameters: import("./workflow-form.js").Parameter[], steps: [string, number, string][]}} Sheet */

/** @param {{name: string, template: boolean}} workflow */
const sheetKey = ({ name, template }) => `${template ? "templates" : "saved"}/${name}`;

/** A variable is set off by its look, in place of the file's braces. @param {string} words */
function withVariables(words) {
  return words.split(/(?<!\$)\$\{([^}]+)\}/).map((part, at) => (at % 2 ? h("var", {}, part) : part));
}

/** @param {Sheet} workflow @param {Link} link @param {import("./workflow-runs.js").Start} start */
function workflowSheet({ name, template, description, parameters, steps }, link, start) {
  const tryFirst = h("input", { type: "checkbox" });
  const remove = confirmingButton("Delete", () => link.send("delete", { name }));
  const form = valuesForm(
    parameters,
    link.problem,
    (values) => start("run", { name, template, ...values, tryFirst: tryFirst.checked }),
    h("button", { class: "bl-primary" }, "Run"),
    parameters.length ? h("label", {}, tryFirst, "Try one row first") : "",
    h("span", { class: "bl-gap" }),
    template ? button("Save a copy", () => link.send("copy", { name })) : remove,
  );
  const lines = steps.map(([number, depth, words]) => {
    const indented = h("span", { style: `padding-left: ${depth * 1.2}em` }, ...withVariables(words));
    return h("li", {}, h("small", {}, number), indented);
  });
  return h(
    "section",
    { "aria-label": name },
    h("div", {}, h("h4", {}, name), h("div", { class: "bl-faint" }, description)),
    h("ol", { "aria-label": "Steps", tabindex: 0 }, ...lines),
    form,
  );
}

/** The list, and the sheet of the one that is chosen. @param {Link} link @param {import("./workflow-runs.js").Start} start */
function workflowList(link, start) {
  const [saved, templates] = ["Saved", "Templates"].map((name) => h("div", { role: "group", "aria-label": name }));
  const list = h("nav", { "aria-label": "Workflows" }, h("small", {}, "Saved"), saved, h("small", {}, "Templates"));
  list.append(templates);
  const sheetPane = h("div", { class: "bl-sheet" });
  /** @type {Sheet[]} */
  let every = [];
  /** @type {Sheet | undefined} */
  let current;

  /** @param {string} [key] */
  function choose(key) {
    current = every.find((each) => sheetKey(each) === key) ?? every[0];
    for (const each of list.querySelectorAll("button"))
      each.ariaCurrent = String(each.dataset.key === sheetKey(current));
    keepChildren(sheetPane, [current], JSON.stringify, (each) => workflowSheet(each, link, start));
  }
  /** @param {Sheet} workflow */
  function choice(workflow) {
    const own = button(workflow.name, () => {
      link.problem.replaceChildren();
      choose(sheetKey(workflow));
    });
    return Object.assign(own, { title: workflow.name });
  }
  /** @param {{saved: Sheet[], templates: Sheet[]}} listing */
  function update(listing) {
    const own = listing.saved.map((each) => ({ ...each, template: false }));
    const given = listing.templates.map((each) => ({ ...each, template: true }));
    keepChildren(saved, own, sheetKey, choice);
    keepChildren(templates, given, sheetKey, choice);
    every = [...own, ...given];
    choose(current && sheetKey(current));
  }
  link.on("choose", ({ name, run }) => {
    choose(sheetKey({ name, template: false }));
    if (!run) return;
    // Not with what was typed for an earlier run. If it needs values, the form says which.
    const form = sheetPane.querySelector("form");
    form?.reset();
    form?.requestSubmit();
  });
  return { element: h("div", { class: "bl-columns" }, list, sheetPane), update };
}

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  let isStarting = false;
  /** @type {string[]} */
  let running = [];
  /** A second press must not start a second run. @param {string} type @param {{name?: string}} content */
  function start(type, content) {
    if (isStarting) return;
    if (running.includes(content.name ?? ""))
      return link.problem.replaceChildren(`${content.name} is running already.`);
    isStarting = true;
    link.problem.replaceChildren();
    link.send(type, content);
  }
  const [list, runs, history] = [workflowList(link, start), liveRuns(link), pastRuns(link, start)];
  const questions = new QuestionSlot(link);
  const doing = h("span", { class: "bl-grow", role: "status" });
  const abandon = button("Abandon", () => link.send("abandon"));
  const banner = h("div", { class: "bl-bar bl-exploring", hidden: true }, doing, abandon);
  const activity = h("div", { class: "bl-activity", tabindex: -1 }, link.problem, runs.element, questions.element);
  const refresh = button("Refresh", () => link.send("hello"), icon("reload"));
  const heading = h("div", { class: "bl-bar bl-heading" }, h("small", { class: "bl-grow" }, "History"), refresh);
  const root = frame("bl-workflows", banner, list.element, activity, heading, history.element);

  /** Where a change takes the focused element away, the focus stays in the widget. @param {string} type @param {(message: any) => void} change */
  function redrawOn(type, change) {
    link.on(type, (message) => {
      const hadFocus = containsFocus(root);
      change(message);
      if (hadFocus && !containsFocus(root)) activity.focus({ preventScroll: true });
    });
  }
  redrawOn("workflows", (listing) => {
    list.update(listing);
    history.update(listing.history);
  });
  redrawOn("progress", (now) => {
    runs.update(now.runs);
    running = now.runs.map((/** @type {{name: string}} */ { name }) => name);
    [banner.hidden, abandon.hidden] = [!now.banner, !now.exploring];
    if (doing.textContent !== now.banner) doing.textContent = now.banner;
  });
  link.on("question", (question) => questions.show(question));
  link.on("verdict", () => questions.clear());
  link.on("started", () => {
    isStarting = false;
  });
  el.append(root);
  // From the side panel: after a reconnection, in which an answer may have been lost, and for /run.
  el.addEventListener("bl-refresh", () => {
    isStarting = false;
    link.send("hello");
  });
  el.addEventListener("bl-run", (event) => link.send("find", { name: /** @type {CustomEvent} */ (event).detail }));
  link.send("hello");
  return () => {
    questions.clear();
    link.close();
  };
}

export default { render };
