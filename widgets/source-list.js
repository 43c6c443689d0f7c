// What tab.data() found: a card for each source, with its first rows and its code.

import { button, copyButton, frame, h, Link, tableOf, toolbar } from "./link.js";
import { dismissOnNextAction } from "./notices.js";

/** @typedef {{size: string, columns: string[], rows: string[][]}} SourcePreview */
/** @typedef {{kind: string, name: string, code: string, isDrawn: boolean, preview: SourcePreview}} SourceCard */

const OPEN_CARDS = 4;
/** A pointer that only passes over a card must not scroll the page. */
const HOVER_MS = 250;

/** @param {Link} link @param {SourceCard} source @param {number} position */
function sourceCard(link, source, position) {
  const size = h("small", { class: "bl-grow" });
  const rows = h("div", { class: "bl-scroll" });
  /** @param {SourcePreview} preview */
  function showPreview(preview) {
    size.textContent = preview.size;
    const body = preview.rows.map((row) => h("tr", {}, ...row.map((cell) => h("td", {}, cell))));
    if (body.length) rows.replaceChildren(tableOf(`First rows of ${source.name}`, preview.columns, ...body));
    else rows.replaceChildren();
  }
  showPreview(source.preview);
  if (source.kind === "file") rows.append(button("Fetch its first rows", () => link.send("fetch", { position })));

  const highlight = () => link.send("highlight", { position });
  const code = h("code", { class: "bl-grow" }, source.code);
  const line = h("div", { class: "bl-row bl-code" }, code, copyButton(code));
  if (source.isDrawn) line.append(button(`Show ${source.name} on the page`, highlight, "Show on the page"));
  const kind = h("span", { class: "bl-kind" }, source.kind);
  const summary = h("summary", {}, h("code", {}, `[${position}]`), kind, h("b", {}, source.name), size);
  const element = h("details", { open: position < OPEN_CARDS }, summary, rows, line);
  if (source.isDrawn) onHover(element, highlight);
  return { element, showPreview };
}

/** @param {HTMLElement} element @param {() => void} action */
function onHover(element, action) {
  let timer = 0;
  element.addEventListener("mouseenter", () => {
    timer = setTimeout(action, HOVER_MS);
  });
  element.addEventListener("mouseleave", () => clearTimeout(timer));
}

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  const [count, list] = [h("b", { class: "bl-grow" }), h("div")];
  /** @type {ReturnType<typeof sourceCard>[]} */
  let cards = [];
  link.on("sources", (/** @type {{sources: SourceCard[]}} */ { sources }) => {
    count.textContent = sources.length
      ? `${sources.length} source${sources.length > 1 ? "s" : ""} of data, best first`
      : "No data on this page. For its text, use tab.read().";
    cards = sources.map((source, position) => sourceCard(link, source, position));
    list.replaceChildren(...cards.map((card) => card.element));
  });
  link.on("fetched", ({ position, preview }) => cards[position].showPreview(preview));
  const widget = frame("bl-sources", toolbar(count), link.problem, list);
  dismissOnNextAction(widget, link.problem);
  el.append(widget);
  link.send("hello");
  return () => link.close();
}

export default { render };
