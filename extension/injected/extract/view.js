// What a grid shows at one moment, as the kernel gets it: columns and lines, each with its place on the screen.

/**
 * @typedef {object} ViewLine
 * @property {number} top @property {number} bottom @property {number} id
 * @property {number | null} index Its place among all rows, in a grid that states it.
 * @property {string} kind "b" for data, "l" for header cells alone, "w" for one cell over several columns.
 * @property {(string | null)[]} texts Null where no cell is drawn. @property {string[]} links
 * @typedef {object} GridView
 * @property {{left: number, right: number, names: string[], isNominal?: boolean}[]} columns
 * @property {ViewLine[]} body @property {ViewLine[]} above @property {ViewLine[]} below
 * @property {Box[]} header The boxes of the headings. @property {number} headerRows With the rows of filter fields.
 * @property {Element | undefined} sample A cell of the body.
 */

/** The width given to a column whose place comes from markup. */
const NOMINAL_WIDTH = 100;

/** @param {PageGrid} grid @param {boolean} withLinks @returns {GridView} */
function viewOfGrid(grid, withLinks) {
  if (canvasAround(grid.body)) return viewOfCanvas(grid.body);
  const cells = cellsOfGrid(grid);
  if (grid.panes.length === 1 && !standInColumns(cells)) return viewByMarkup(grid.body, withLinks);
  return viewByPosition(cells, grid.root, withLinks);
}

/** @param {Box[]} cells @param {Element} root @param {boolean} withLinks @returns {GridView} */
function viewByPosition(cells, root, withLinks) {
  const { headings, body, above, below, filterRows } = linesOfGrid(cells, root);
  const placer = new ColumnPlacer(columnsOfHeadings(headings));
  // Columns without a heading come from the fullest lines, so that a cell over several of them is seen to span.
  const fullestFirst = [...body, ...above, ...below].sort((a, b) => b.cells.length - a.cells.length);
  const slotsByLine = new Map(fullestFirst.map((line) => [line, placer.place(line)]));
  const sample = bestOf(
    middleItemOf(body)?.cells ?? [],
    (cell) => -Math.abs(middleX(cell) - middleX(rectOf(root))),
  )?.element;
  const isMirrored = getComputedStyle(sample ?? root).direction === "rtl";
  const columns = placer.columns.map(({ left, right, names }, at) =>
    isMirrored ? { left: -right, right: -left, names, at } : { left, right, names, at },
  );
  columns.sort((a, b) => a.left - b.left);

  /** @param {Line} line @returns {ViewLine} */
  const viewLine = (line) => {
    const slots = columns.map(({ at }) => slotsByLine.get(line)?.[at]);
    const written = line.cells.filter((cell) => cell.text);
    const spanned = slots.filter((cell) => cell && cell === written[0]).length;
    const isLabel = (/** @type {PlacedCell} */ cell) =>
      matchesCss(cell.element, "th:not([scope^=row i], [role=rowheader])");
    const isWide = written.length === 1 && spanned > 1 && spanned >= slots.filter(Boolean).length - 1;
    let kind = written.length && written.every(isLabel) ? "l" : "b";
    if (isWide) kind = "w";
    const element = line.cells[0].row ?? line.cells[0].element;
    return {
      top: line.top,
      bottom: line.bottom,
      id: idOf(element),
      index: statedIndexOf(element),
      kind,
      texts: slots.map((cell) => cell?.text ?? null),
      links: withLinks ? slots.map((cell) => (cell ? linkIn(cell.element) : "")) : [],
    };
  };
  const levels = new Set(headings.map((heading) => Math.round(heading.top)));
  const lines = { body: body.map(viewLine), above: above.map(viewLine), below: below.map(viewLine) };
  return { columns, ...lines, header: headings, headerRows: levels.size + filterRows, sample };
}

/** @param {Element} row */
function statedIndexOf(row) {
  return Number.parseInt(attr(row, "aria-rowindex") ?? "", 10) || null;
}

/** For cells that do not stand in columns: their order in the row says which column they are in. @param {Element} table @param {boolean} withLinks @returns {GridView} */
function viewByMarkup(table, withLinks) {
  const { rows, begun, filters } = slotsOfTable(table, withLinks);
  const headerEnd = rows.findIndex((row) => row.kind !== "head" && row.kind !== "labels");
  const header = rows.slice(0, headerEnd < 0 ? rows.length : headerEnd);
  const slots = begun.flatMap((isBegun, slot) => (isBegun ? [slot] : []));
  /** @param {SlotRow} row @returns {ViewLine} */
  const viewLine = ({ element, kind, cells, links }) => ({
    top: boundsOf(element).top,
    bottom: boundsOf(element).bottom,
    id: idOf(element),
    index: statedIndexOf(element),
    kind: { wide: "w", labels: "l", head: "b", foot: "b", body: "b" }[kind],
    texts: slots.map((slot) => cells[slot] ?? null),
    links: withLinks ? slots.map((slot) => links[slot] ?? "") : [],
  });
  const body = rows.slice(header.length).filter((row) => row.kind !== "foot");
  return {
    columns: nominalColumns(slots.map((slot) => header.map((row) => row.cells[slot] ?? ""))),
    body: body.map(viewLine).sort((a, b) => a.top - b.top),
    above: [],
    below: rows.filter((row) => row.kind === "foot").map(viewLine),
    header: header.map((row) => elementBox(row.element)),
    headerRows: header.length + filters,
    sample: middleItemOf(body)?.element,
  };
}

/** @param {string[][]} namesOfColumns */
function nominalColumns(namesOfColumns) {
  return namesOfColumns.map((names, at) => ({
    left: at * NOMINAL_WIDTH,
    right: (at + 1) * NOMINAL_WIDTH,
    names: [...new Set(names)].filter(Boolean),
    isNominal: true,
  }));
}

/** Such a table has no layout, and holds the rows that the canvas shows. @param {Element} table @returns {GridView} */
function viewOfCanvas(table) {
  const canvas = /** @type {Element} */ (canvasAround(table));
  const rows = Array.from(rowsOf(table)).map((element) => ({ element, cells: ownParts(element, MARKED_CELLS) }));
  const isHeader = (/** @type {{cells: Element[]}} */ row) =>
    row.cells.every((cell) => matchesCss(cell, `${MARKED_HEADINGS}, th`));
  const header = rows.filter(isHeader);
  const body = rows.filter((row) => !isHeader(row));
  const textOf = (/** @type {Element | undefined} */ cell) => (cell ? tidyCell(textContentOf(cell)) : null);
  const slots = [...Array(Math.max(0, ...rows.map((row) => row.cells.length))).keys()];
  const { top, height } = rectOf(canvas);
  const rowHeight = height / body.length;
  return {
    columns: nominalColumns(slots.map((slot) => header.map((row) => textOf(row.cells[slot]) ?? ""))),
    body: body.map(({ element, cells }, at) => ({
      top: top + at * rowHeight,
      bottom: top + (at + 1) * rowHeight,
      id: idOf(element),
      index: statedIndexOf(element),
      kind: "b",
      texts: slots.map((slot) => textOf(cells[slot])),
      links: [],
    })),
    above: [],
    below: [],
    header: [],
    headerRows: header.length,
    sample: canvas,
  };
}
