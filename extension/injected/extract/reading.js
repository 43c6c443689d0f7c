// One table as the kernel gets it: by its slots if it is a plain <table> that is drawn whole, and else as a view.

/** @typedef {{id: number, links: boolean, marks: boolean, skip?: Skip | null}} TableRequest With `marks`, rows can be told apart across readings. */

/** By the id that the kernel uses. @type {Map<number, {grid: PageGrid, ancestors: Element[]}>} */
const sweptGrids = new Map();

/** @param {TableRequest} request */
function readTable(request) {
  const body = elementOf(request.id);
  const grid = body && knownGrids.get(body);
  if (!grid) return "null";
  const facts = {
    caption: captionOf(grid),
    language: languageOf(body),
    busy: isBusy(body),
    stated: statedBy(grid, "aria-rowcount"),
    ...captionsOfGrid(grid),
  };
  const isPlain = isPlainTable(grid);
  if (isPlain && !mayBeVirtual(grid)) return JSON.stringify({ ...facts, slots: slotsReply(body, request) });
  const view = viewOfGrid(grid, request.links);
  if (Math.max(view.columns.length, statedBy(grid, "aria-colcount")) > MAX_COLUMNS)
    return JSON.stringify({ columnLimit: MAX_COLUMNS });
  const lacks = findWhatIsUndrawn(grid, view);
  const isByMarkup = view.columns.some((column) => column.isNominal) && !canvasAround(body);
  if ((isPlain || isByMarkup) && !lacks.rows && !lacks.columns)
    return JSON.stringify({ ...facts, slots: slotsReply(body, request) });
  if (lacks.rows || lacks.columns) keepLatest(sweptGrids, request.id, { grid, ancestors: lineageOf(grid.root) });
  const origin = view.sample ? scrollOriginOf(view.sample) : 0;
  return JSON.stringify({ ...facts, view: viewReply(request.id, grid, view), lacks, origin });
}

/** The view after the next frame has been drawn. @param {TableRequest} request */
async function readTableView({ id, links }) {
  await nextFrame();
  await nextTask();
  const swept = sweptGrids.get(id);
  if (!swept) return "null";
  if (![swept.grid.body, ...swept.grid.panes].every(isAttached)) {
    const successor = gridInPlaceOf(swept.ancestors);
    if (!successor) return "null";
    swept.grid = successor;
  }
  const view = viewOfGrid(swept.grid, links);
  const hasLostScroller = Object.values(scrollings.get(id) ?? {}).some((each) => each && !isAttached(each.scroller));
  if (hasLostScroller && view.sample) findScrollings(id, swept.grid, view.sample);
  return JSON.stringify(viewReply(id, swept.grid, view));
}

/** Some grids replace their tables as they scroll. @param {Element[]} ancestors Those of the old grid's root. */
function gridInPlaceOf(ancestors) {
  const scope = ancestors.slice(0, MOST_WRAPPERS).find(isAttached);
  const listed = scope ? listTables({ within: idOf(scope), unmarked: true }) : [];
  const body = elementOf(bestOf(listed, (table) => table.weight)?.id);
  return body && knownGrids.get(body);
}

/** A quick test, which spares most tables the slower reading by position. @param {PageGrid} grid */
function mayBeVirtual({ body }) {
  const rows = rowsOf(body);
  if (rows.length > MOST_VIRTUAL_ROWS) return false;
  const row = middleItemOf(rows);
  return !!findScrolling(body, row, "down") || !!findScrolling(body, row, "across");
}

/** @param {PageGrid} grid */
function captionOf({ body, panes }) {
  return [body, ...panes].map((each) => (matchesCss(each, TABLES) ? nameOf(each, "table") : "")).find(Boolean) ?? "";
}

/** @param {number} id @param {PageGrid} grid @param {GridView} view */
function viewReply(id, grid, { sample, header, ...view }) {
  const { down, across } = scrollings.get(id) ?? {};
  const { left, right } = shownPartOf(grid.root, document.documentElement);
  return {
    ...view,
    down: trackOf(down, "down"),
    across: trackOf(across, "across"),
    sides: across?.sign === -1 ? [-right, -left] : [left, right],
    headerBottom: header.length ? boxAround(header).bottom : null,
    busy: isBusy(grid.body),
  };
}

/** @param {Element} table @param {TableRequest} request */
function slotsReply(table, request) {
  const skipped = request.marks ? skippedRange(rowsOf(table), request.skip) : { start: 0, end: 0 };
  const { rows, begun, filters } = slotsOfTable(table, request.links, !request.marks, skipped);
  if (begun.length > MAX_COLUMNS) return { columnLimit: MAX_COLUMNS };
  const width = rows.reduce((most, row) => (row.kind === "wide" ? most : Math.max(most, row.cells.length)), 1);
  const hasOwnValue = (/** @type {number} */ column) =>
    rows.some((row) => row.kind !== "wide" && row.cells[column] && row.cells[column] !== row.cells[column - 1]);
  const columns = [...Array(width).keys()].filter((column) => begun[column] ?? hasOwnValue(column));
  const first = rows.find((row) => row.kind !== "wide" && row.cells.filter(Boolean).length > 1);
  const second = first && rows[rows.indexOf(first) + 1];
  /** @param {SlotRow} row */
  const letterOf = (row) => {
    const spansOnlySome = row.kind === "wide" && row.cells.length <= (columns.at(-1) ?? 0);
    if (!spansOnlySome) return row.kind[0];
    return row.element.closest("thead") ? "h" : "b";
  };
  return {
    rows: rows.map((row) => columns.map((column) => row.cells[column] ?? "")),
    more: rows.flatMap((row, at) => (row.more === undefined ? [] : [[at, row.more]])),
    columns,
    links: request.links ? rows.map((row) => columns.map((column) => row.links[column] ?? "")) : null,
    kinds: rows.map(letterOf).join(""),
    marks: request.marks ? marksOf(rows.map((row) => row.element)) : null,
    bold: !!first && !!second && isBold(first.element) && !isBold(second.element),
    rowHeading: !!first && startsWithRowHeading(first.element, columns.length),
    filters,
    skipped: skipped.end - skipped.start,
  };
}

/** In a wider table, a lone th may be the corner of a header of plain cells. @param {Element} row @param {number} width */
function startsWithRowHeading(row, width) {
  const [cell] = ownParts(row, MARKED_CELLS);
  if (!cell || !textContentOf(cell).trim()) return false;
  return matchesCss(cell, "[scope=row i], [role=rowheader]") || (width === 2 && matchesCss(cell, "th:not([scope])"));
}

/** @param {Element} row */
function isBold(row) {
  const written = ownParts(row, MARKED_CELLS).filter((cell) => textContentOf(cell).trim());
  /** @param {Element} each */
  const heavy = (each) => Number(getComputedStyle(each).fontWeight) >= 600;
  return written.every(
    (cell) =>
      heavy(cell) ||
      queryWithin(cell, "*").some((each) => heavy(each) && textContentOf(each).trim() === textContentOf(cell).trim()),
  );
}
