// The list of annotations.

import { focusedElement } from "./focus.js";
import { button, confirmingButton, frame, h, inRow, Link, toolbar } from "./link.js";

/** @typedef {{number: number, note: string, status: string, title: string, url: string, selector: string, description: string, time: string, picture_after: string | null, gone: boolean}} Row */

/** One annotation. It is kept between updates, so that a note that is being edited is not disturbed. @param {Link} link @param {number} number */
function annotationItem(link, number) {
  const note = h("textarea", {
    rows: 1,
    "aria-label": `Note ${number}`,
    placeholder: "Add a note",
    onchange: () => link.send("edit", { number, note: note.value }),
  });
  const [pictures, what, where, state, actions] = ["pictures", "what", "where", "state", "row"].map((part) =>
    h("div", { class: `bl-${part}` }),
  );
  function showOnPage() {
    link.problem.replaceChildren();
    link.send("show", { number });
  }
  const show = button(`Show ${number} on its page`, showOnPage, "Show");
  const words = h("div", { class: "bl-words" }, what, where, note, inRow(show, actions, state));
  const element = h("li", {}, h("span", { class: "bl-badge" }, `${number}`), words, pictures);
  let pictured = "";
  /** @param {Row} row */
  function update(row) {
    Object.assign(element.dataset, { status: row.status, gone: row.gone });
    what.textContent = row.description;
    what.title = row.selector;
    where.textContent = where.title = row.title ? `${row.title} · ${row.url}` : row.url;
    state.textContent = row.gone ? `${row.status}, element gone` : row.status;
    if (note !== focusedElement()) note.value = row.note;
    const offered = { draft: ["Submit", "Resolve"], submitted: ["Retract", "Resolve"] }[row.status] ?? ["Retract"];
    const signature = `${row.time} ${row.status} ${row.picture_after}`;
    if (signature === pictured) return;
    pictured = signature;
    const change = (/** @type {string} */ name) => () =>
      link.send("change", { how: name.toLowerCase(), numbers: [number] });
    actions.replaceChildren(...[...offered, "Delete"].map((name) => button(`${name} ${number}`, change(name), name)));
    link.send("pictures", { number });
  }
  return { element, update, pictures };
}

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  /** @type {Map<number, ReturnType<typeof annotationItem>>} */
  const items = new Map();
  const [list, count] = [h("ol", { "aria-label": "Annotations" }), h("b", { class: "bl-grow" })];
  const changeAll = (/** @type {string} */ how) => link.send("change", { how, numbers: [] });
  const clear = confirmingButton("Clear all", () => changeAll("clear"));
  link.on("annotations", (/** @type {{rows: Row[]}} */ { rows }) => {
    count.textContent = rows.length
      ? `${rows.length} annotation${rows.length > 1 ? "s" : ""}`
      : "No annotations. Press Annotate in a live view.";
    for (const [number, item] of items)
      if (!rows.some((row) => row.number === number) && items.delete(number)) item.element.remove();
    for (const row of rows) {
      const item = items.get(row.number) ?? annotationItem(link, row.number);
      if (!items.has(row.number)) list.append(item.element);
      items.set(row.number, item);
      item.update(row);
    }
  });
  link.on("pictures", ({ number, before, after }) => {
    const shots = Object.entries({ Before: before, After: after }).filter(([, src]) => src);
    const figures = shots.map(([name, src]) =>
      h("figure", {}, h("img", { src, alt: `${name} ${number}` }), after ? h("figcaption", {}, name) : ""),
    );
    items.get(number)?.pictures.replaceChildren(...figures);
  });
  const submit = button("Submit all", () => changeAll("submit"));
  const retract = button("Retract all", () => changeAll("retract"));
  el.append(frame("bl-annotations", toolbar(count, submit, retract, clear), link.problem, list));
  link.send("hello");
  return () => link.close();
}

export default { render };
