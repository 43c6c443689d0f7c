// Which elements make up one grid. Its header, its totals and its locked columns may each be a table of their own.

/**
 * @typedef {object} PageGrid
 * @property {Element} root The innermost element that holds all of it.
 * @property {Element[]} panes Its tables. There are none where its cells are unmarked.
 * @property {Element} body The table or the box grid with its rows.
 */

/** How far apart, in pixels, a header and its rows may be, and panes that stand side by side. */
const HEADER_GAP = 20;
const PANE_GAP = 8;
/** The panes of a grid are this close in the order of the page's tables. */
const NEAREST_TABLES = 6;

/** The cells that are drawn, up to `most`: the marked ones, and the other children of marked rows. @param {Element} root @returns {Box[]} */
function markedCellsIn(root, most = Infinity) {
  const cells = [];
  const pending = childrenOf(root).reverse();
  for (let node = pending.pop(); node && cells.length < most; node = pending.pop()) {
    if (!(node instanceof Element)) continue;
    const isCell = matchesCss(node, MARKED_CELLS) || isUnmarkedCellOfRow(node);
    const box = isCell ? elementBox(node) : null;
    if (box && hasRoomForText(box) && isShown(node) && !isPlaceHolder(node)) cells.push(box);
    if (isCell && !nestedHeadingsOf(node).length) continue;
    for (const child of childrenOf(node).reverse()) pending.push(child);
  }
  return cells;
}

/** A cell whose content is invisible, because a copy in another pane shows it. @param {Element} cell */
function isPlaceHolder(cell) {
  const content = firstChildOf(cell);
  return (
    content instanceof Element &&
    !content.nextElementSibling &&
    getComputedStyle(content).visibility === "hidden" &&
    holdsText(content) &&
    !cellText(cell)
  );
}

/** @param {Element} element */
function isUnmarkedCellOfRow(element) {
  const row = parentOf(element);
  if (!row || !matchesCss(row, "tr") || Element.prototype.querySelector.call(element, MARKED_CELLS)) return false;
  return heightOf(rectOf(element)) > heightOf(rectOf(row)) / 2;
}

/** @typedef {{table: Element, lines: Box[][], headed: boolean, hasData: boolean}} Pane The first lines of a table. */

/** @param {Element} table @returns {Pane} */
function paneOf(table) {
  const cells = markedCellsIn(table, 400);
  const lines = [...Map.groupBy(cells, (cell) => Math.round(cell.top)).values()].sort((a, b) => a[0].top - b[0].top);
  const isHeading = (/** @type {Box} */ cell) =>
    matchesCss(cell.element, `${MARKED_HEADINGS}, th:not([scope^=row i], [role=rowheader], tfoot *)`);
  const headed = !!lines[0]?.every((cell) => isHeading(cell) || !holdsText(cell.element)) && lines[0].some(isHeading);
  return { table, lines, headed, hasData: lines.length > MOST_HEADER_ROWS || !cells.every(isHeading) };
}

/** Whether two panes look like parts of one table. @param {Pane} first @param {Pane} second */
function arePanesOfOneGrid(first, second) {
  if (!first.lines.length || !second.lines.length) return false;
  const around = commonAncestorOf([first.table, second.table]);
  if (around === first.table || around === second.table) return false;
  const [upper, lower] = [first, second]
    .map((pane) => ({ ...pane, port: portAround(pane.table, around) }))
    .sort((a, b) => a.port.top - b.port.top);
  const shared = overlap(upper.port, lower.port);
  const isClipped = (/** @type {Pane} */ pane) => lineageUpTo(pane.table, around).some(clips);
  if (heightOf(shared) > HEADER_GAP / 2) {
    const names = (/** @type {Pane} */ pane) => pane.lines[0].map((cell) => textContentOf(cell.element).trim()).join();
    const overlaps = widthOf(shared) > PANE_GAP;
    const level = lower.lines.every((line, at) => isNear(line[0].top, upper.lines[at]?.[0].top ?? line[0].top));
    const alike = upper.lines.length === lower.lines.length && names(upper) !== names(lower);
    const beside = widthOf(shared) >= -PANE_GAP && level && (alike || upper.lines.length > 12);
    return (isClipped(upper) || isClipped(lower)) && (overlaps || beside);
  }
  if (heightOf(shared) < -HEADER_GAP || widthOf(shared) <= 0 || !haveSameColumns(upper, lower)) return false;
  const isScrollingBody = isClipped(lower) && upper.lines.length < MOST_HEADER_ROWS;
  if (!lower.headed && (!upper.hasData || isScrollingBody)) return true;
  if (!upper.hasData && isClipped(lower)) return true;
  return isClipped(upper) && lower.lines.length < MOST_HEADER_ROWS && !(lower.headed && lower.hasData);
}

/** The box of the outermost wrapper that clips a table and holds nothing else; without one, the table's. @param {Element} table @param {Element} around */
function portAround(table, around) {
  const wrappers = lineageUpTo(table, around).slice(0, -1);
  const length = textContentOf(table).length;
  const port = wrappers.findLast((each) => clips(each) && textContentOf(each).trim().length <= length);
  return shownPartOf(port ?? table, around);
}

/** @param {Pane} upper @param {Pane} lower */
function haveSameColumns(upper, lower) {
  const [above, below] = [upper, lower].map((pane) => bestOf(pane.lines, (line) => line.length) ?? []);
  const matched = below.filter((cell) => above.some((other) => sideMatch(cell, other) > 0.6));
  return above.length === below.length || matched.length > Math.min(above.length, below.length) / 2;
}

/** The grids that some tables form, in the order of the page. @param {Element[]} tables @returns {PageGrid[]} */
function gridsOfTables(tables) {
  if (tables.length === 1) return [{ root: tables[0], panes: tables, body: tables[0] }];
  const panes = tables.map(paneOf);
  const groups = panes.map((pane) => [pane]);
  panes.forEach((pane, at) => {
    for (let before = Math.max(0, at - NEAREST_TABLES); before < at; before++) {
      const [own, other] = [groups[at], groups[before]];
      if (own === other || !arePanesOfOneGrid(panes[before], pane)) continue;
      other.push(...own);
      for (const moved of own) groups[panes.indexOf(moved)] = other;
    }
  });
  return [...new Set(groups)].map((group) => {
    const body = /** @type {Pane} */ (bestOf(group, (pane) => (pane.hasData ? pane.lines.flat().length : 0)));
    const members = tables.filter((table) => group.some((pane) => pane.table === table));
    return { root: commonAncestorOf(members), panes: members, body: body.table };
  });
}

/** The drawn cells of a grid, whatever marks them. @param {PageGrid} grid @returns {Box[]} */
function cellsOfGrid(grid) {
  if (!grid.panes.length) {
    const boxGrid = boxGridOf(grid.body);
    return boxGrid ? cellsAroundBoxGrid(grid.root, boxGrid) : [];
  }
  const cells = grid.panes.flatMap((pane) => markedCellsIn(pane));
  return [...cells, ...rowsWithoutCells(cells), ...unmarkedHeadings(grid, cells)];
}

/** Titles of groups and opened details, which stand among the rows and have no cells. @param {Box[]} cells */
function rowsWithoutCells(cells) {
  const rows = new Set(cells.map((cell) => markedRowOf(cell.element)));
  const middle = markedRowOf(middleItemOf(cells)?.element);
  const holder = middle && parentOf(middle);
  if (!middle || !holder) return [];
  const isWide = (/** @type {Box} */ box) => widthOf(box) > Math.min(300, widthOf(rectOf(middle)) / 2);
  return childBoxes(holder).filter(
    (box) =>
      !rows.has(box.element) &&
      isWide(box) &&
      holdsText(box.element) &&
      !markedCellsIn(box.element, 1).length &&
      !cells.some((cell) => cell.element === box.element),
  );
}

/** The lines of plain boxes above marked cells that have no marked heading. @param {PageGrid} grid @param {Box[]} cells */
function unmarkedHeadings(grid, cells) {
  const isLabel = (/** @type {Box} */ cell) => matchesCss(cell.element, `${MARKED_HEADINGS}, th:not([scope^=row i])`);
  const first = cells.slice(0, SAMPLED_CELLS);
  if (cells.some(isLabel)) return [];
  const boxGrid = boxGridOfCells(commonAncestorOf(first.map((cell) => cell.element)) ?? grid.body, first);
  if (!boxGrid) return [];
  const scope =
    lineageOf(grid.root)
      .slice(0, 4)
      .findLast((each) => tagOf(each) !== "html") ?? grid.root;
  const clipper = lineageUpTo(boxGrid.element, scope).find(clips);
  const port = clipper ? shownPartOf(clipper, scope) : boxAround(cells);
  const reach = { left: -Infinity, right: Infinity, top: port.top - HEADING_REACH, bottom: port.top + HEADING_REACH };
  const unmarked = boxesOnGrid(scope, boxGrid, reach).filter(
    (box) => !matchesCss(box.element, MARKED_CELLS) && !isWithin(box.element, boxGrid.element),
  );
  return linesAgainst(unmarked, port, boxGrid.columns, -1);
}

/** Whether a grid is one <table> with its own headings, or with none. @param {PageGrid} grid */
function isPlainTable({ body, panes }) {
  if (panes.length !== 1 || !(body instanceof HTMLTableElement) || !body.rows.length || canvasAround(body))
    return false;
  const isHeaded = !!body.rows[0].querySelector("th") || !!body.tHead?.rows.length;
  return isHeaded || !unmarkedHeadings({ root: body, panes, body }, markedCellsIn(body, SAMPLED_CELLS)).length;
}

/** @param {Element | undefined} cell */
function markedRowOf(cell) {
  let row = cell && parentOf(cell);
  for (let depth = 0; row && depth < 5; depth++, row = parentOf(row)) {
    if (matchesCss(row, "tr, [role=row]")) return row;
  }
  return null;
}
