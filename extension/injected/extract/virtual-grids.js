// Whether scrolling a grid would show rows or columns that it has not drawn.

/** A column without a name or a value only keeps room, for other columns or a scroll bar, unless it is about this wide. */
const BLANK_COLUMN = { narrowest: 25, widest: 80 };

/** @param {number} id @param {PageGrid} grid @param {Element} sample */
function findScrollings(id, grid, sample) {
  const root = canvasAround(grid.body) ?? grid.root;
  const found = { down: findScrolling(root, sample, "down"), across: findScrolling(root, sample, "across") };
  keepLatest(scrollings, id, found);
  return found;
}

/** @param {PageGrid} grid @param {GridView} view */
function findWhatIsUndrawn(grid, view) {
  if (!view.sample || view.body.length > MOST_VIRTUAL_ROWS) return { rows: false, columns: false };
  const { down, across } = findScrollings(idOf(grid.body), grid, view.sample);
  return { rows: !!down && lacksRows(grid, view, down), columns: !!across && lacksColumns(grid, view, across) };
}

/** @param {PageGrid} grid @param {GridView} view @param {Scrolling} down */
function lacksRows(grid, view, down) {
  const isWritten = (/** @type {ViewLine} */ line) => line.texts.some(Boolean);
  const rowHeight = medianOf(view.body.filter(isWritten).map((line) => line.bottom - line.top));
  const isSpacer = (/** @type {ViewLine} */ line) => !isWritten(line) && line.bottom - line.top > 1.5 * rowHeight;
  const lines = [...view.above, ...view.body, ...view.below].filter((line) => !isSpacer(line));
  const rowBoxes = lines.map(({ top, bottom }) => ({ left: 0, right: 0, top, bottom, element: view.sample }));
  const headerBoxes = view.header.filter((box) => isWithin(box.element, down.frame));
  const statesMore = statedBy(grid, "aria-rowcount") > lines.length + view.headerRows;
  return mayHaveMore(down, "down", rowBoxes, headerBoxes, statesMore);
}

/** @param {PageGrid} grid @param {GridView} view @param {Scrolling} across */
function lacksColumns(grid, { columns, body, sample }, across) {
  const hasCells = (/** @type {number} */ at) => body.some((line) => line.texts[at] !== null);
  /** @param {number} at */
  const isSpacer = (at) => {
    const { names, left, right } = columns[at];
    const isBlank = !names.length && !body.some((line) => line.texts[at]);
    return isBlank && (right - left < BLANK_COLUMN.narrowest || right - left > BLANK_COLUMN.widest);
  };
  const drawn = columns.filter((_, at) => hasCells(at) && !isSpacer(at));
  const statesMore = statedBy(grid, "aria-colcount") > drawn.length;
  const canScroll = across.kind !== "wheel" || scrollRangeOf(across.frame, "across") > EDGE_SLACK;
  if (columns.some((column) => column.isNominal)) return canScroll && statesMore;
  if (canScroll && columns.some((column, at) => column.names.length && !hasCells(at))) return true;
  // Only moving them tells which of two overlapping columns is pinned, and so where it belongs.
  const overlaps = drawn.some((column, at) => at > 0 && column.left < drawn[at - 1].right - 2 * EDGE_SLACK);
  if (overlaps && !isPlainTable(grid)) return true;
  const boxes = drawn.map(({ left, right }) => ({ left, right, top: 0, bottom: 0, element: sample }));
  return mayHaveMore(across, "across", boxes, [], statesMore);
}
