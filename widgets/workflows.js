// Workflows: the saved ones and the templates, one's steps and form, the runs that are going on, and the history.

import { questionCard } from "./card.js";
import { button, frame, h, Link } from "./link.js";

const FIELD_TYPES = { number: "number", integer: "number", date: "date" };
const COLOURS = { done: "good", running: "", failed: "bad", denied: "bad", unreadable: "bad" };

/** @param {Record<string, any>} parameter */
function parameterField({ type, masked, choices, hint, default: value }) {
  const options = choices ?? (type === "boolean" && ["true", "false"]);
  if (options)
    return h("select", {}, ...["", ...options].map((each) => h("option", { selected: each === value }, each)));
  if (type === "list") return h("textarea", { rows: 2, placeholder: hint || "One to a line" }, value);
  const kind = masked ? "password" : (Reflect.get(FIELD_TYPES, type) ?? "text");
  return h("input", { type: kind, step: "any", value, placeholder: hint, autocomplete: "off" });
}

/** @param {Record<string, any>} workflow @param {boolean} template @param {Link} link */
function workflowSheet({ name, description, parameters, steps }, template, link) {
  /** @type {[string, HTMLInputElement][]} */
  const fields = parameters.map((/** @type {any} */ each) => [each.name, parameterField(each)]);
  const rows = h("input", { placeholder: "The path of a CSV or Excel file, if any" });
  const tryFirst = h("input", { type: "checkbox" });
  const run = button("Run", () => {
    const params = Object.fromEntries(fields.map(([key, field]) => [key, field.value]));
    link.problem.replaceChildren();
    link.send("run", { name, template, params, rows: rows.value, tryFirst: tryFirst.checked });
  });
  run.classList.add("bl-primary");
  const sure = button("Delete for good", () => link.send("delete", { name }));
  sure.hidden = true;
  const other = template
    ? button("Save a copy", () => link.send("copy", { name }))
    : button("Delete", () => sure.toggleAttribute("hidden"));
  /** @param {[string, number, string]} step */
  const line = ([number, depth, words]) =>
    h("li", { style: `margin-left: ${depth * 1.2}em` }, h("small", {}, number), h("span", {}, words));
  /** @param {[string, HTMLElement]} field */
  const labelled = ([label, field]) => h("label", {}, h("span", {}, label), field);
  return [
    h("h4", {}, name),
    h("p", { class: "bl-faint" }, description),
    h("ol", { "aria-label": "Steps" }, ...steps.map(line)),
    h("div", { class: "bl-form" }, ...fields.map(labelled), fields.length ? labelled(["Rows", rows]) : ""),
    h(
      "div",
      { class: "bl-row" },
      run,
      fields.length ? h("label", {}, tryFirst, "Try one row first") : "",
      h("span", { class: "bl-grow" }),
      sure,
      other,
    ),
  ];
}

/** @param {Record<string, any>} run @param {Link} link */
function pastRun({ id, name, started, status, rows, done, error }, link) {
  const state = h("span", { class: "bl-health", "data-colour": Reflect.get(COLOURS, status) ?? "warn" }, status);
  const resume = /^(failed|stopped|interrupted)$/.test(status)
    ? button(`Resume ${name}`, () => link.send("resume", { id }), "Resume")
    : "";
  const when = started && new Date(started).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  const cells = [state, name, `${done} of ${rows}`, when, resume].map((each) => h("td", {}, each));
  const cause = error ? [h("tr", {}, h("td", { colspan: 5, class: "bl-cause bl-faint" }, error))] : [];
  return [h("tr", { title: id }, ...cells), ...cause];
}

/** A run keeps its element while it goes on, or Stop could not be pressed. @param {Link} link */
function liveRuns(link) {
  const element = h("div");
  /** @type {Map<string, {line: HTMLElement, bar: HTMLProgressElement, words: HTMLElement}>} */
  const shown = new Map();
  /** @param {Record<string, any>[]} runs */
  function update(runs) {
    for (const [id, { line }] of shown) if (!runs.some((each) => each.id === id) && shown.delete(id)) line.remove();
    for (const { id, name, step, rows, ended } of runs) {
      if (!shown.has(id)) {
        const [bar, words] = [
          h("progress", { "aria-label": `Progress of ${name}` }),
          h("span", { class: "bl-grow bl-faint" }),
        ];
        const line = h(
          "div",
          { class: "bl-bar" },
          h("b", {}, name),
          bar,
          words,
          button("Stop", () => link.send("stop", { id })),
        );
        shown.set(id, { line, bar, words });
        element.append(line);
      }
      const own = shown.get(id);
      if (own && rows > 1) Object.assign(own.bar, { max: rows, value: ended });
      own?.words.replaceChildren(`${rows > 1 ? `Row ${Math.min(rows, ended + 1)} of ${rows} · ` : ""}${step ?? ""}`);
    }
  }
  return { element, update };
}

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  const [list, sheet, cards, history, runs] = [
    h("nav", { "aria-label": "Workflows" }),
    h("section"),
    h("div"),
    h("tbody"),
    liveRuns(link),
  ];
  const [doing, abandon] = [
    h("span", { class: "bl-grow", role: "status" }),
    button("Abandon", () => link.send("abandon")),
  ];
  const banner = h("div", { class: "bl-bar bl-exploring", hidden: true }, doing, abandon);
  /** @type {Record<string, Record<string, any>[]>} */
  let groups = { saved: [], templates: [] };
  let [chosen, drawn, runsAtOnce] = ["", "", false];

  function draw() {
    const every = Object.entries(groups).flatMap(([group, own]) =>
      own.map((each) => ({ key: `${group}/${each.name}`, group, each })),
    );
    const current = every.find(({ key }) => key.toLowerCase() === chosen.toLowerCase()) ?? every[0];
    if (!current) return;
    /** @param {(typeof every)[0]} entry */
    const choice = (entry) => {
      const own = button(entry.each.name, () => {
        chosen = entry.key;
        draw();
      });
      own.ariaPressed = String(entry === current);
      return own;
    };
    const part = (/** @type {string} */ group) => every.filter((each) => each.group === group).map(choice);
    list.replaceChildren(
      h("small", {}, groups.saved.length ? "Saved" : "None is saved yet"),
      ...part("saved"),
      h("small", {}, "Templates"),
      ...part("templates"),
    );
    // What has been typed into the form stays.
    if (drawn !== JSON.stringify(current))
      sheet.replaceChildren(...workflowSheet(current.each, current.group === "templates", link));
    drawn = JSON.stringify(current);
    if (runsAtOnce && current.key.toLowerCase() !== chosen.toLowerCase())
      link.problem.replaceChildren(`No saved workflow is named ${chosen.slice(6)}.`);
    else if (runsAtOnce && current.each.parameters.every((/** @type {any} */ each) => each.default))
      link.send("run", { name: current.each.name, params: {} });
    runsAtOnce = false;
  }

  link.on("workflows", ({ saved, templates, history: past }) => {
    groups = { saved, templates };
    draw();
    history.replaceChildren(...past.flatMap((/** @type {object} */ each) => pastRun(each, link)));
  });
  link.on("progress", (now) => {
    runs.update(now.runs);
    [banner.hidden, doing.textContent, abandon.hidden] = [!now.banner, now.banner, !now.exploring];
  });
  link.on("question", (question) => cards.replaceChildren(questionCard(question, link).element));
  link.on("verdict", () => cards.replaceChildren());
  const past = h("div", { class: "bl-scroll" }, h("table", { "aria-label": "History" }, history));
  el.append(
    frame(
      "bl-workflows",
      banner,
      cards,
      runs.element,
      link.problem,
      h("div", { class: "bl-columns" }, list, sheet),
      past,
    ),
  );
  // From the side panel's /run. One that needs values is shown with its form.
  el.addEventListener("bl-run", (event) => {
    [chosen, runsAtOnce] = [`saved/${/** @type {CustomEvent} */ (event).detail}`, true];
    link.send("hello");
  });
  link.send("hello");
  return () => link.close();
}

export default { render };
