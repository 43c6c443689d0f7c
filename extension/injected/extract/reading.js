// One table as the kernel gets it: by its slots if it is a plain <table> that is drawn whole, and else as a view.

/** @typedef {{id: number, links: boolean, marks: boolean, skip?: Skip | null}} TableRequest With `marks`, rows can be told apart across readings. */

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
  const isByMarkup = view.columns.some((column) => "isNominal" in column) && !canvasAround(body);
  if ((isPlain || isByMarkup) && !lacks.rows && !lacks.columns)
    return JSON.stringify({ ...facts, slots: slotsReply(body, request) });
  const origin = view.sample ? scrollOriginOf(view.sample) : 0;
  return JSON.stringify({ ...facts, view: viewReply(body, view), lacks, origin });
}

/** The view after the next frame has been drawn. @param {TableRequest} request */
async function lookAtTable(request) {
  await nextFrame();
  await nextTask();
  const body = elementOf(request.id);
  const known = body && knownGrids.get(body);
  if (!known) return "null";
  // Panes for pinned columns may be replaced as the grid scrolls.
  if (!known.panes.every(isAttached)) listTables({ within: null, unmarked: false });
  return JSON.stringify(viewReply(body, viewOfGrid(knownGrids.get(body) ?? known, request.links)));
}

/** @param {PageGrid} grid */
function isPlainTable({ body, panes }) {
  if (panes.length !== 1 || !(body instanceof HTMLTableElement) || !body.rows.length || canvasAround(body))
    return false;
  const isHeaded = !!body.rows[0].querySelector("th") || !!body.tHead?.rows.length;
  return isHeaded || !unmarkedHeadings({ root: body, panes, body }, markedCellsIn(body, SAMPLED_CELLS)).length;
}

/** A quick look that spares most tables the reading by position. @param {PageGrid} grid */
function mayBeVirtual({ body }) {
  const rows = rowsOf(body);
  if (rows.length > MOST_VIRTUAL_ROWS) return false;
  const row = rows[rows.length >> 1];
  return !!findScrolling(body, row, "down") || !!findScrolling(body, row, "across");
}

/** @param {PageGrid} grid */
function captionOf({ body, panes }) {
  return [body, ...panes].map((each) => (matchesCss(each, TABLES) ? nameOf(each, "table") : "")).find(Boolean) ?? "";
}

/** Finds what scrolls the grid, and whether scrolling would show more. @param {PageGrid} grid @param {GridView} view */
function findWhatIsUndrawn(grid, view) {
  const { sample, columns } = view;
  if (!sample || view.body.length > MOST_VIRTUAL_ROWS) return { rows: false, columns: false };
  const root = canvasAround(grid.body) ?? grid.root;
  const [down, across] = [findScrolling(root, sample, "down"), findScrolling(root, sample, "across")];
  scrollings.set(grid.body, { down, across });

  const isWritten = (/** @type {ViewLine} */ line) => line.texts.some(Boolean);
  const rowHeight = medianOf(view.body.filter(isWritten).map((line) => line.bottom - line.top));
  // A spacer is a row or a cell too, but a large one with nothing in it.
  const lines = [...view.above, ...view.body, ...view.below].filter(
    (line) => isWritten(line) || line.bottom - line.top < 1.5 * rowHeight,
  );
  const rowBoxes = lines.map(({ top, bottom }) => ({ left: 0, right: 0, top, bottom, element: sample }));
  const headerBoxes = view.header.filter(
    (box) => down && isWithin(/** @type {Box} */ (box).element ?? root, down.frame),
  );
  const statesMoreRows = statedBy(grid, "aria-rowcount") > lines.length + view.headerRows;

  const isDrawn = (/** @type {number} */ at) => view.body.some((line) => line.texts[at] !== null);
  const isSpacer = (/** @type {number} */ at) =>
    !columns[at].names.length && !view.body.some((line) => line.texts[at]) && columns[at].right - columns[at].left > 80;
  const drawn = columns.filter((_, at) => isDrawn(at) && !isSpacer(at));
  const statesMoreColumns = statedBy(grid, "aria-colcount") > drawn.length;
  const columnBoxes = drawn.map(({ left, right }) => ({ left, right, top: 0, bottom: 0, element: sample }));
  const isNominal = columns.some((column) => "isNominal" in column);
  const scrollsAcross = !!across && (across.kind !== "wheel" || scrollRangeOf(across.frame, "across") > EDGE_SLACK);
  const hasHeadingWithoutCells = columns.some((column, at) => column.names.length && !isDrawn(at));
  const lacksColumns = isNominal
    ? scrollsAcross && statesMoreColumns
    : lacksSome(across, "across", columnBoxes, statesMoreColumns) || (scrollsAcross && hasHeadingWithoutCells);
  // Only moving them tells which of two overlapping columns is pinned, and so where it belongs.
  const overlaps = drawn.some((column, at) => at > 0 && column.left < drawn[at - 1].right - 2 * EDGE_SLACK);
  return {
    rows: lacksSome(down, "down", [...rowBoxes, ...headerBoxes], statesMoreRows),
    columns: lacksColumns || (!!across && overlaps && !isPlainTable(grid)),
  };
}

/** @param {Element} body @param {GridView} view */
function viewReply(body, { sample, header, ...view }) {
  const { down, across } = scrollings.get(body) ?? {};
  const headerBottom = Math.max(...header.map((box) => box.bottom));
  const tracks = { down: trackOf(down, "down"), across: trackOf(across, "across") };
  const { left, right } = boundsOf(knownGrids.get(body)?.root ?? body);
  const around = [...lineageOf(body)].filter(clips).map(rectOf);
  const shown = around.length ? overlap({ left, right, top: 0, bottom: 0 }, boxAround(around)) : { left, right };
  const isInsideScroller = !!across && isWithin(knownGrids.get(body)?.root ?? body, across.frame);
  const sides =
    isInsideScroller || !across
      ? tracks.across?.port
      : across.sign > 0
        ? [shown.left, shown.right]
        : [-shown.right, -shown.left];
  return { ...view, ...tracks, sides, headerBottom: header.length ? headerBottom : null, busy: isBusy(body) };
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
