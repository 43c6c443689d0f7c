// A screenshot with boxes beside a list of the same things. Picking gives a line of Python.

import { button, chooser, copyButton, footerBar, frame, h, Link, place, toolbar } from "./link.js";
import { dismissOnNextAction } from "./notices.js";

const MAX_LISTED = 400;

/** @typedef {{key: string | number, kind: string, words: string, box: number[]}} Pickable */

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  /** @type {{width: number, height: number, elements: any[], parts: any[]}} */
  let page = { width: 1, height: 1, elements: [], parts: [] };
  /** @type {(string | number)[]} */
  let picked = [];
  const [picture, boxes, list] = [h("img", { alt: "The page" }), h("div"), h("ul", { "aria-label": "Elements" })];
  const code = h("code", { class: "bl-grow", "aria-label": "Python", role: "status" });
  const preview = h("div", { class: "bl-scroll" });
  const filter = h("input", {
    type: "search",
    class: "bl-grow",
    "aria-label": "Filter elements",
    placeholder: "Filter",
    oninput: draw,
  });
  const mode = chooser("What to pick", { element: "Pick an element", fields: "Pick fields of a list" }, startOver);

  function startOver() {
    picked = [];
    code.textContent = "";
    preview.replaceChildren();
    draw();
  }

  /** @param {Pickable} thing */
  function pick({ key }) {
    if (mode.value === "element") picked = [key];
    else picked = picked.includes(key) ? picked.filter((each) => each !== key) : [...picked, key];
    if (!picked.length) return startOver();
    link.send(mode.value === "element" ? "pick" : "fields", { ref: key, ids: picked });
    for (const each of widget.querySelectorAll("[data-key]")) markPicked(each);
  }

  /** @param {Element} each */
  const markPicked = (each) =>
    each.classList.toggle("bl-picked", picked.map(String).includes(each.getAttribute("data-key") ?? ""));

  function draw() {
    /** @type {Pickable[]} */
    const things =
      mode.value === "element"
        ? page.elements.map(({ ref, role, name, box }) => ({ key: ref, kind: role, words: name, box }))
        : page.parts.map(({ id, column, text, box }) => ({ key: id, kind: column, words: text, box }));
    const matching = things.filter(({ key, kind, words }) =>
      `${key} ${kind} ${words}`.toLowerCase().includes(filter.value.toLowerCase()),
    );
    const pairs = matching.map(pairOf);
    // Small boxes lie on top of large ones.
    boxes.replaceChildren(...pairs.toSorted((a, b) => b.area - a.area).map(({ box }) => box));
    list.replaceChildren(...pairs.slice(0, MAX_LISTED).map(({ row }) => h("li", {}, row)));
    if (pairs.length > MAX_LISTED)
      list.append(h("li", { class: "bl-faint" }, `${pairs.length - MAX_LISTED} more. Filter to see them.`));
  }

  /** @param {Pickable} thing */
  function pairOf(thing) {
    const shared = { "data-key": thing.key, onclick: () => pick(thing) };
    const box = h("div", { class: "bl-box", ...shared });
    const row = h("button", shared, h("small", {}, thing.kind), " ", thing.words);
    place(box, thing.box, page);
    for (const [own, other] of [
      [box, row],
      [row, box],
    ]) {
      /** @param {Event} event */
      const light = ({ type }) => {
        const on = type === "mouseenter" || type === "focus";
        for (const each of [box, row]) each.classList.toggle("bl-lit", on);
        if (on) reveal(other);
      };
      for (const type of ["mouseenter", "mouseleave", "focus", "blur"]) own.addEventListener(type, light);
      markPicked(own);
    }
    return { box, row, area: thing.box[2] * thing.box[3] };
  }

  link.on("page", (message) => {
    [page, picture.src] = [message, message.picture];
    startOver();
  });
  link.on("code", ({ code: line, columns, rows, count }) => {
    code.textContent = line;
    if (!columns) return;
    const cells = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ values) =>
      h("tr", {}, ...values.map((value) => h(tag, {}, value)));
    const body = rows.map((/** @type {string[]} */ row) => cells("td", row));
    preview.replaceChildren(
      h("table", { "aria-label": "Preview" }, h("caption", {}, `${count} rows`), cells("th", columns), ...body),
    );
  });
  const pane = (/** @type {Node} */ content) => h("div", { class: "bl-pane" }, content);
  const panes = h("div", { class: "bl-panes" }, pane(h("div", { class: "bl-picture" }, picture, boxes)), pane(list));
  const refresh = button("Refresh", () => link.send("refresh"));
  const bar = toolbar(mode, filter, refresh);
  const widget = frame("bl-inspector", bar, link.problem, panes, footerBar(code, copyButton(code)), preview);
  dismissOnNextAction(widget, link.problem);
  el.append(widget);
  link.send("hello");
  return () => link.close();
}

/** Scrolls its own pane only, never the notebook. @param {HTMLElement} element */
function reveal(element) {
  const pane = element.closest(".bl-pane");
  if (!pane) return;
  const [own, port] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (own.bottom < port.top + 8 || own.top > port.bottom - 8) pane.scrollTop += own.top - port.top - port.height / 3;
}

export default { render };
