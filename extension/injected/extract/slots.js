// A table's cells in the slots that the browser gives them.

/**
 * @typedef {object} SlotRow
 * @property {Element} element
 * @property {string[]} cells @property {string[]} links
 * @property {string} [more] Plain rows that follow it, as `plainStretchesOf` gives them.
 * @property {"head" | "labels" | "wide" | "foot" | "body"} kind "labels" has only header cells; "wide" has one cell, which spans.
 */

const TABLES = "table, [role=table], [role=grid], [role=treegrid]";
const MARKED_CELLS = "[role=cell], [role=gridcell], [role=columnheader], [role=rowheader], td, th";
const MARKED_HEADINGS = "[role=columnheader], thead tr > *";
const FILTER_FIELD = "select, input:not([type=checkbox])";
const FILTER_ROW = `thead > tr:not(:first-child):has(${FILTER_FIELD})`;
const MAX_COLUMNS = 2000;
const MOST_HEADER_ROWS = 4;

/** The canvas that draws a table, if the table is its accessible content. @param {Element} table */
function canvasAround(table) {
  return Element.prototype.closest.call(table, "canvas");
}

/** The descendants that match and are not part of a table inside. @param {Element} root @param {string} css @returns {Element[]} */
function ownParts(root, css) {
  return childrenOf(root).flatMap((child) => {
    if (!(child instanceof Element)) return [];
    if (matchesCss(child, css)) return [child];
    return matchesCss(child, "[role=table], [role=grid], [role=treegrid]") ? [] : ownParts(child, css);
  });
}

/** @param {Element} table @returns {ArrayLike<Element>} */
function rowsOf(table) {
  return table instanceof HTMLTableElement && table.rows.length ? table.rows : ownParts(table, "[role=row], tr");
}

/** Whether a row or cell takes up a slot. What is only invisible does. @param {Element} element */
function takesSlot(element) {
  return element.checkVisibility() || (getComputedStyle(element).display === "contents" && isShown(element));
}

/** Whether a row of fields closes the group of a grid's header rows. @param {Element} row @param {SlotRow | undefined} above @param {Element | undefined} below */
function isFilterRow(row, above, below) {
  if (above?.kind !== "labels" || row instanceof HTMLTableRowElement) return false;
  const group = row.parentElement;
  if (above.element.parentElement !== group || below?.parentElement === group) return false;
  const fields = queryWithin(row, FILTER_FIELD);
  // With no row below, it may as well be a table's only row.
  return fields.some((field) => below || /filter|search/i.test(nameOf(field, roleOf(field))));
}

/** @param {Element} table @param {boolean} withLinks @param {boolean} inBulk Whether rows may come as `more`. */
function slotsOfTable(table, withLinks, inBulk = false, skipped = { start: 0, end: 0 }) {
  /** @type {SlotRow[]} */
  const rows = [];
  /** The columns in which some cell begins. The others exist only because a span is too wide. @type {boolean[]} */
  const begun = [];
  /** @type {({text: string, link: string, rows: number} | undefined)[]} */
  let hanging = [];
  /** @type {Element | null} */
  let group = null;
  const filters = new Set();
  const [elements, stretches] = [rowsOf(table), inBulk ? plainStretchesOf(table) : null];
  for (let at = 0; at < elements.length && begun.length <= MAX_COLUMNS; at++) {
    if (at === skipped.start) at = skipped.end;
    const element = elements[at];
    if (!takesSlot(element)) continue;
    if ((at > 0 && at < 4 && matchesCss(element, FILTER_ROW)) || isFilterRow(element, rows.at(-1), elements[at + 1])) {
      filters.add(attr(element, "aria-rowindex") ?? element);
      continue;
    }
    if (element.parentElement !== group) [group, hanging] = [element.parentElement, []]; // A span ends with its row group.
    /** @type {SlotRow} */
    const row = { element, cells: [], links: [], kind: "body" };
    hanging.forEach((above, column) => {
      if (above && above.rows-- > 0) [row.cells[column], row.links[column]] = [above.text, above.link];
    });
    const alone = !row.cells.length;
    const inHeader = rows.length < MOST_HEADER_ROWS && rows.every((above) => above.kind !== "body");
    let [column, count, labels, values, widest] = [0, 0, 0, 0, 1];
    for (const cell of element instanceof HTMLTableRowElement ? element.cells : ownParts(element, MARKED_CELLS)) {
      const shown = cell.checkVisibility({ visibilityProperty: true });
      if (!shown && !takesSlot(cell)) continue;
      const isHeading = inHeader && matchesCss(cell, `${MARKED_HEADINGS}, th`);
      let text = "";
      if (shown || isShown(cell)) text = isHeading ? nameUnderGroups(cell) : cellText(cell);
      const link = withLinks ? linkIn(cell) : "";
      const [across, down, index] = cell.hasAttributes() ? spansOf(cell) : [1, 1, 0];
      if (index) column = index - 1;
      else while (row.cells[column] !== undefined) column++;
      begun[column] = true;
      for (const end = Math.min(column + across, MAX_COLUMNS); column < end; column++) {
        row.cells[column] ??= text;
        if (link) row.links[column] = link;
        if (down > 1) hanging[column] = { text, link, rows: down - 1 };
      }
      count++;
      widest = Math.max(widest, across);
      if (values) continue;
      if (matchesCss(cell, "th:not([scope^=row i], [role=rowheader]), [role=columnheader]")) labels++;
      else if (text) values++;
    }
    const section = group && tagOf(group);
    // One heading over some of the columns is a group's, whose neighbours are not drawn.
    if (alone && count === 1 && widest > 1 && !(labels && widest < Number(attr(table, "aria-colcount"))))
      row.kind = "wide";
    else if (section === "thead" || section === "tfoot") row.kind = section === "thead" ? "head" : "foot";
    else if (labels && !values) row.kind = "labels";
    const stretch = stretches?.get(at);
    if (stretch) [row.more, at] = [stretch.text, at + stretch.count];
    rows.push(row);
  }
  for (const column of collapsedColumns(table)) begun[column] = false;
  return { rows, begun, filters: filters.size };
}

/** Columns spanned, rows spanned, and the stated column from 1. @param {Element} cell */
function spansOf(cell) {
  /** @param {string} name */
  const stated = (name) => Math.min(Math.max(0, Number.parseInt(attr(cell, name) ?? "", 10) || 0), MAX_COLUMNS + 1);
  if (cell instanceof HTMLTableCellElement) return [cell.colSpan, cell.rowSpan || Infinity, stated("aria-colindex")];
  return [stated("aria-colspan") || 1, stated("aria-rowspan") || 1, stated("aria-colindex")];
}

/** @param {Element} cell */
function linkIn(cell) {
  const links = /** @type {HTMLAnchorElement[]} */ (deepQuery(cell, "a[href]:not(sup a)", true));
  return links.find((link) => isShown(link) && /^(https?|mailto|tel|ftp|file):/.test(link.href))?.href ?? "";
}

/** @param {Element} table */
function collapsedColumns(table) {
  const groups = childrenOf(table).filter((each) => each instanceof HTMLTableColElement);
  const columns = groups.flatMap((each) =>
    each.children.length ? /** @type {HTMLTableColElement[]} */ ([...each.children]) : [each],
  );
  const slots = columns.flatMap((each) => Array(each.span ?? 0).fill(getComputedStyle(each).visibility === "collapse"));
  return slots.flatMap((collapsed, column) => (collapsed ? [column] : []));
}
