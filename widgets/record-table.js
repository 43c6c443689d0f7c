// A page of a log's rows, newest first, and a pane with the details of the chosen one.

import { button, h, pollWhileInSight, tableOf, toolbar } from "./link.js";

/**
 * @typedef {string | {seconds: number}} Shown A text, or a time.
 * @typedef {{key: string, cells: Shown[], tone: string}} Row
 * @typedef {{rows: Row[], offset: number, size: number, count: number, total: number}} RowPage
 * @typedef {{heading: string, text?: string, facts?: [string, Shown][]}} Section
 */

const TYPING_PAUSE_MS = 120;

/** The options of a filter, led by the one that lets everything through. @param {string} all @param {string[]} values */
export const anyOf = (all, values) => ({ "": all, ...Object.fromEntries(values.map((value) => [value, value])) });

/** A time of today has no date. @param {Shown} value */
function shownText(value) {
  if (typeof value === "string") return value;
  const time = new Date(value.seconds * 1000);
  return time.toDateString() === new Date().toDateString() ? time.toLocaleTimeString() : time.toLocaleString();
}

/** @param {Section} section */
function sectionOf({ heading, text, facts = [] }) {
  const pairs = facts.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, shownText(value))]);
  const content = text === undefined ? h("dl", {}, ...pairs) : h("pre", {}, text);
  return heading ? h("section", { "aria-label": heading }, h("b", {}, heading), content) : content;
}

export class RecordTable {
  /**
   * @param {import("./link.js").Link} link
   * @param {{filter: string, detail: string}} names Of the search field and of the pane.
   * @param {() => object} filters What to ask the kernel for, besides the text and the offset.
   */
  constructor(link, names, filters) {
    this.link = link;
    this.filters = filters;
    this.offset = 0;
    this.size = 0;
    /** The key of the row whose details are open. */
    this.chosen = "";
    /** Counts the choices, so that the kernel answers each, even of the same row. */
    this.opening = 0;

    let typing = 0;
    const oninput = () => {
      clearTimeout(typing);
      typing = setTimeout(() => this.ask(0), TYPING_PAUSE_MS);
    };
    const search = { type: "search", class: "bl-grow", "aria-label": names.filter, placeholder: "Filter", oninput };
    this.search = h("input", search);
    this.range = h("span", { class: "bl-faint" });
    this.newer = button("Newer", () => this.ask(Math.max(0, this.offset - this.size)));
    this.older = button("Older", () => this.ask(this.offset + this.size));
    this.pager = [this.range, this.newer, this.older];
    this.body = h("tbody");
    this.table = h("div", { class: "bl-scroll bl-records" });
    this.title = h("b", { class: "bl-grow" });
    this.sections = h("div", { class: "bl-scroll" });
    const close = button("Close", () => this.closeDetail());
    const pane = { class: "bl-detail", role: "region", "aria-label": names.detail, tabindex: -1, hidden: true };
    this.detail = h("div", pane, toolbar(this.title, close), this.sections);

    link.on("rows", (page) => this.showRows(page));
    link.on("detail", (detail) => this.showDetail(detail));
  }

  /** Start with an empty table. @param {string} name @param {string[]} columns */
  setColumns(name, columns) {
    this.body.replaceChildren();
    this.range.replaceChildren();
    this.table.replaceChildren(tableOf(name, columns, this.body));
    this.closeDetail();
  }

  /** Keeps it up to date, and returns a function that stops that. @param {HTMLElement} widget @param {number} ms */
  follow(widget, ms) {
    widget.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !this.chosen) return;
      event.preventDefault(); // In the search field it would also erase the text.
      this.closeDetail();
    });
    return pollWhileInSight(widget, ms, () => this.ask());
  }

  ask(offset = this.offset) {
    this.offset = offset;
    this.link.send("query", { ...this.filters(), text: this.search.value, offset });
    this.askForDetail();
  }

  askForDetail() {
    if (this.chosen) this.link.send("detail", { key: this.chosen, opening: this.opening });
  }

  /** @param {RowPage} page */
  showRows({ rows, offset, size, count, total }) {
    [this.offset, this.size] = [offset, size];
    const focused = this.rows().find((row) => row.matches(":focus"))?.dataset.key;
    // A row that stays is kept in place, so that a click which has begun on it still lands.
    const kept = new Map(this.rows().map((row) => [row.dataset.content, row]));
    const wanted = rows.map((row) => kept.get(JSON.stringify(row)) ?? this.rowOf(row));
    for (const row of this.rows()) if (!wanted.includes(row)) row.remove();
    for (const [position, row] of wanted.entries()) {
      if (this.body.rows[position] !== row) this.body.insertBefore(row, this.body.rows[position] ?? null);
    }
    if (focused) (wanted.find((row) => row.dataset.key === focused) ?? this.detail).focus({ preventScroll: true });
    this.markChosen();

    const shown = count ? `${(offset + 1).toLocaleString()}–${(offset + rows.length).toLocaleString()}` : "0";
    const inAll = count < total ? ` (${total.toLocaleString()} in all)` : "";
    this.range.textContent = `${shown} of ${count.toLocaleString()}${inAll}`;
    [this.newer.disabled, this.older.disabled] = [offset === 0, offset + size >= count];
  }

  rows() {
    return [...this.body.rows];
  }

  /** @param {Row} row */
  rowOf(row) {
    const onclick = () => this.choose(row.key);
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && onclick();
    const data = { "data-key": row.key, "data-tone": row.tone, "data-content": JSON.stringify(row) };
    const cells = row.cells.map(shownText).map((text) => h("td", { title: text }, text));
    return h("tr", { ...data, tabindex: 0, onclick, onkeydown }, ...cells);
  }

  /** @param {string} key */
  choose(key) {
    this.chosen = key;
    this.opening++;
    this.title.replaceChildren("Loading");
    this.sections.replaceChildren();
    this.detail.hidden = false;
    this.markChosen();
    this.askForDetail();
  }

  markChosen() {
    for (const row of this.rows()) row.setAttribute("aria-current", `${row.dataset.key === this.chosen}`);
  }

  /** @param {{key: string, title: string, sections: Section[]}} detail */
  showDetail({ key, title, sections }) {
    if (key !== this.chosen) return;
    this.title.textContent = title;
    const next = h("div", {}, ...sections.map(sectionOf));
    // Drawing the same again would lose the text that the reader has selected.
    if (!next.isEqualNode(this.sections.firstChild)) this.sections.replaceChildren(next);
  }

  closeDetail() {
    const row = this.rows().find((each) => each.dataset.key === this.chosen);
    this.chosen = "";
    this.detail.hidden = true;
    this.markChosen();
    row?.focus({ preventScroll: true });
  }
}
