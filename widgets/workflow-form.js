// The values that a run begins with: a field for each parameter, and a file of rows.

import { h, inRow } from "./link.js";

/** @typedef {{name: string, type?: string, masked?: boolean, required: boolean, choices?: string[], value?: string, hint?: string}} Parameter */

const FIELD_TYPES = { number: "number", integer: "number", date: "date" };
const FIELD_HINTS = { list: "One to a line", secret: "The name of a stored login" };

/** @param {Parameter} parameter */
function parameterField({ name, type = "text", masked, required, choices, value = "", hint }) {
  const common = { "aria-label": name, "aria-required": String(required), title: hint || undefined };
  const options = choices ?? (type === "boolean" && ["true", "false"]);
  if (options) {
    /** @param {string} each */
    const option = (each) => {
      const words = choices ? each : ({ true: "Yes", false: "No" }[each] ?? "");
      return h("option", { value: each, selected: each === value }, words);
    };
    return h("select", common, ...(required ? ["", ...options] : options).map(option));
  }
  // An emptied field means the default.
  const placeholder = value || hint || Reflect.get(FIELD_HINTS, type);
  if (type === "list") return h("textarea", { ...common, rows: 2, placeholder }, value);
  const kind = masked ? "password" : (Reflect.get(FIELD_TYPES, type) ?? "text");
  const autocomplete = masked ? "new-password" : "off";
  return h("input", { ...common, type: kind, step: "any", value, placeholder, autocomplete, spellcheck: "false" });
}

/**
 * @param {Parameter[]} parameters @param {HTMLElement} problem
 * @param {(values: {params: Record<string, string>, rows: string}) => void} start
 * @param {...(Node | string)} controls Its submit button is among them.
 */
export function valuesForm(parameters, problem, start, ...controls) {
  const fields = parameters.map((each) => ({ ...each, field: parameterField(each) }));
  const rows = h("input", { placeholder: "A CSV or Excel file, if any", spellcheck: "false" });

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    // A browser gives an empty value for half a number or date, which would pass for the default.
    const garbled = fields.filter(({ field }) => field.validity.badInput);
    const missing = fields.filter(({ field, required }) => required && !field.value && !rows.value.trim());
    const wrong = garbled.length ? garbled : missing;
    for (const each of fields) each.field.ariaInvalid = String(wrong.includes(each));
    if (!wrong.length) {
      problem.replaceChildren();
      return start({
        params: Object.fromEntries(fields.map((each) => [each.name, each.field.value])),
        rows: rows.value,
      });
    }
    const names = new Intl.ListFormat("en").format(wrong.map(({ name }) => name));
    problem.replaceChildren(garbled.length ? `Correct ${names}.` : `Fill in ${names}, or give a file of rows.`);
    wrong[0].field.focus();
  }
  const labels = fields.map(({ name, field }) => h("label", {}, h("span", {}, name), field));
  if (fields.length) labels.push(h("label", {}, h("span", { class: "bl-faint" }, "File of rows"), rows));
  const oninput = (/** @type {Event} */ { target }) => /** @type {Element} */ (target).removeAttribute("aria-invalid");
  return h(
    "form",
    { novalidate: true, onsubmit, oninput },
    h("div", { class: "bl-fields", hidden: !fields.length }, ...labels),
    inRow(...controls),
  );
}
