// Grids whose cells have no tag or role that says so: boxes that stand in rows and columns under a line of headings.

/**
 * @typedef {object} BoxGrid
 * @property {Element} element What holds its rows.
 * @property {Edges[]} columns @property {Edges[]} rows @property {Box[]} cells
 */

const SAMPLED_PARTS = 12;
const SAMPLED_CELLS = 150;
/** How far above or below its rows a grid's headings and totals may lie, and how many elements further out. */
const HEADING_REACH = 160;
const MOST_WRAPPERS = 10;
/** Boxes stand in one line if together they are less than this many times as high as the highest. */
const ONE_LINE = 1.5;
/** The share of its cells that a grid must have in regular columns. */
const REGULAR_SHARE = 0.8;
/** In pixels. Taller boxes are cards. */
const TALLEST_CELL = 130;
/** A box with more parts is a pane or a form. */
const MOST_CELL_PARTS = 5;
/** In pixels: the widest gap between a grid and a line of its headings or totals. */
const LINE_GAP = 24;
/** Such a line has cells in this share of the columns, and each matches its column's sides this well. */
const LINE_FIT = { share: 0.6, match: 0.75 };
const NO_GRID_INSIDE =
  "nav, footer, select, svg, pre, p, [role=navigation], [role=menu], [role=listbox], [role=tablist]";

/** The boxes that an element is divided into, looking through wrappers. @param {Element} element */
function divisionsOf(element, most = Infinity) {
  let boxes = childBoxes(element, most);
  while (boxes.length === 1 && !matchesCss(boxes[0].element, MARKED_CELLS)) boxes = childBoxes(boxes[0].element, most);
  return boxes;
}

/** The cells of a box that only groups some of a row's cells, as pinned ones; else the box. @param {Box} box @returns {Box[]} */
function ungrouped(box) {
  const parts = matchesCss(box.element, MARKED_CELLS) ? [] : divisionsOf(box.element, SAMPLED_CELLS);
  const asHigh = parts.every((part) => isNear(heightOf(part), heightOf(box)));
  const touching = parts.every((part, at) => !at || isNear(part.left, parts[at - 1].right, 1));
  const fills = widthOf(boxAround(parts)) > 0.95 * widthOf(box);
  const written = parts.filter(
    (part) => holdsText(part.element) && getComputedStyle(part.element).display !== "inline",
  );
  return written.length > 1 && asHigh && touching && fills ? parts.flatMap(ungrouped) : [box];
}

/** The box grid of an element's children, or of its grandchildren by rows or by columns. @param {Element} element */
function boxGridOf(element, isSample = false) {
  const children = childBoxes(element, isSample ? SAMPLED_CELLS : Infinity);
  if (children.length < 2) return null;
  const parts = isSample ? children.slice(0, SAMPLED_PARTS) : children;
  const isStack = parts.filter((part) => hasSameSides(part, middleItemOf(parts))).length > parts.length / 2;
  const isSideBySide = parts.every((part) => isNear(part.top, parts[0].top));
  if (!isStack && !isSideBySide) return boxGridOfCells(element, children);
  const most = isSample && isSideBySide ? SAMPLED_PARTS : Infinity;
  const divided = parts.map((part) => divisionsOf(part.element, most));
  const lengthOf = isStack ? heightOf : widthOf;
  const isOneLine = (/** @type {Box[]} */ boxes) =>
    lengthOf(boxAround(boxes)) < ONE_LINE * Math.max(...boxes.map(lengthOf));
  const cells = divided.filter(isOneLine).flat();
  if (!isStack) return boxGridOfCells(element, cells);
  const finer = boxGridOfCells(element, cells.flatMap(ungrouped));
  return finer ?? boxGridOfCells(element, cells);
}

/** @param {Element} element @param {Box[]} cells @returns {BoxGrid | null} */
function boxGridOfCells(element, cells) {
  /** @type {Box[][]} */
  const lines = [];
  for (const cell of cells.toSorted((a, b) => middleY(a) - middleY(b))) {
    const line = lines.at(-1);
    if (line && (spansY(line[0], middleY(cell)) || spansY(cell, middleY(line[0])))) line.push(cell);
    else lines.push([cell]);
  }
  const full = lines.filter((line) => line.length > 1);
  if (full.length < 2 || full.length < lines.length / 2) return null;
  const stacks = [...Map.groupBy(full.flat(), (cell) => `${Math.round(cell.left)} ${Math.round(cell.right)}`).values()];
  const columns = stacks.filter((stack) => stack.length > Math.max(1, full.length / 2));
  if (columns.length < 2 || columns.flat().length < REGULAR_SHARE * full.flat().length) return null;
  // A title or a pager may stand in the same element, before or after the rows.
  const inColumns = new Set(columns.flat());
  const isRow = (/** @type {Box[]} */ line) =>
    line.filter((cell) => inColumns.has(cell)).length > Math.max(1, line.length / 2);
  const rows = lines.slice(lines.findIndex(isRow), lines.findLastIndex(isRow) + 1);
  return { element, cells: rows.flat(), columns: columns.map(boxAround), rows: rows.map(boxAround) };
}

/** The box grids in a part of the page, the outermost only. @param {Element} scope @param {Set<Element>} passedOver */
function boxGridsIn(scope, passedOver) {
  const found = [];
  const pending = [scope];
  for (let element = pending.pop(); element; element = pending.pop()) {
    if (passedOver.has(element) || (element !== scope && matchesCss(element, NO_GRID_INSIDE))) continue;
    const children = childElementsOf(element);
    const boxGrid = children.length > 1 && boxGridOf(element, true);
    if (boxGrid && holdsValues(boxGrid)) found.push(boxGrid);
    else for (const child of children.reverse()) pending.push(child);
  }
  return found;
}

/** Whether its cells are a few lines of text each, and not cards, panes or parts of a form. @param {BoxGrid} boxGrid */
function holdsValues({ cells, columns }) {
  const written = cells.filter((cell) => holdsText(cell.element));
  const writtenColumns = columns.filter((column) => written.some((cell) => hasSameSides(cell, column)));
  const isPane = (/** @type {Box} */ cell) => divisionsOf(cell.element, MOST_CELL_PARTS + 1).length > MOST_CELL_PARTS;
  return (
    writtenColumns.length > 1 &&
    medianOf(cells.map(heightOf)) < TALLEST_CELL &&
    written.filter(isPane).length < written.length / 3
  );
}

/** The outermost boxes under `scope` that keep to one row and one column of a box grid. @param {Element} scope @param {BoxGrid} boxGrid @param {Edges} reach */
function boxesOnGrid(scope, boxGrid, reach) {
  const holders = new Set(lineageOf(boxGrid.element));
  const rowHeight = medianOf(boxGrid.rows.map(heightOf));
  const isAsWideAsColumn = (/** @type {Box} */ box) => boxGrid.columns.some((column) => hasSameSides(column, box));
  /** @param {Box} box */
  const holdsSeveral = (box) =>
    (!isAsWideAsColumn(box) && boxGrid.columns.filter((column) => spansX(box, middleX(column))).length > 1) ||
    (heightOf(box) > ONE_LINE * rowHeight && boxGrid.rows.filter((row) => spansY(box, middleY(row))).length > 1);
  /** @param {Box} box @param {boolean} inGrid @returns {Box[]} */
  const cellsIn = (box, inGrid) => {
    const isHolder = holders.has(box.element);
    if (!isHolder && !inGrid && !showsIn(box, reach)) return [];
    if (!isHolder && matchesCss(box.element, MARKED_CELLS)) return [box];
    if (!isHolder && !holdsSeveral(box)) return isAsWideAsColumn(box) ? [box] : ungrouped(box);
    const hasOwnText = childrenOf(box.element).some((child) => child instanceof Text && child.data.trim());
    if (hasOwnText && !isHolder) return [box];
    const inside = inGrid || box.element === boxGrid.element;
    const cells = childBoxes(box.element).flatMap((child) => cellsIn(child, inside));
    // One label over several columns, such as a group's title.
    const isLabel = !isHolder && cells.length === 1 && heightOf(box) < 2 * heightOf(cells[0]) + rowHeight;
    return isLabel && !boxGrid.columns.some((each) => sideMatch(each, cells[0]) > 0.9) ? [box] : cells;
  };
  return cellsIn(elementBox(scope), false);
}

/** A box grid's cells under `scope`, with the panes beside it and the lines above and below it. @param {Element} scope @param {BoxGrid} boxGrid */
function cellsAroundBoxGrid(scope, boxGrid) {
  const drawn = boxAround(boxGrid.rows);
  const clipper = lineageUpTo(boxGrid.element, scope).find(
    (each) => clips(each) && heightOf(rectOf(each)) > EDGE_SLACK,
  );
  // What clips the rows is their port, unless it is a part of the page that holds other things too.
  const isPort = clipper && textContentOf(clipper).length < 1.5 * textContentOf(boxGrid.element).length + 200;
  const port = isPort ? shownPartOf(clipper, scope) : drawn;
  const reach = {
    left: -Infinity,
    right: Infinity,
    top: port.top - HEADING_REACH,
    bottom: port.bottom + HEADING_REACH,
  };
  const boxes = boxesOnGrid(scope, boxGrid, boxAround([reach, drawn]));
  const isOwn = (/** @type {Box} */ box) => spansY(drawn, middleY(box)) && isWithin(box.element, boxGrid.element);
  const own = boxes.filter(isOwn);
  const others = boxes.filter((box) => !isOwn(box));
  const rowHeight = medianOf(boxGrid.rows.map(heightOf));
  const inRows = (/** @type {Box} */ box) =>
    boxGrid.rows.some((row) => isNear(middleY(row), middleY(box))) && heightOf(box) < ONE_LINE * rowHeight;
  const beside = panesBeside(others.filter(inRows), boxGrid, boxAround([port, drawn]));
  const columns = [
    ...boxGrid.columns,
    ...[...Map.groupBy(beside, (box) => Math.round(box.left)).values()].map(boxAround),
  ];
  // The headings of the panes beside are found by those panes' own columns.
  const around = beside.length ? boxesOnGrid(scope, { ...boxGrid, columns }, reach) : others;
  const taken = new Set([...own, ...beside].map((box) => box.element));
  const rest = around.filter((box) => !taken.has(box.element) && !isOwn(box));
  return [...own, ...beside, ...linesAgainst(rest, port, columns, -1), ...linesAgainst(rest, port, columns, 1)];
}

/** The boxes that form further columns, in most rows and touching the grid. @param {Box[]} boxes @param {BoxGrid} boxGrid @param {Edges} body */
function panesBeside(boxes, boxGrid, body) {
  const paneOfBox = (/** @type {Box} */ box) => idOf(lineageOf(box.element)[2] ?? box.element);
  const stacks = [...Map.groupBy(boxes, (box) => `${Math.round(box.left)} ${paneOfBox(box)}`).values()];
  const columns = stacks.filter((stack) => stack.length > Math.max(1, boxGrid.rows.length / 2));
  const distance = (/** @type {Box[]} */ stack) => Math.abs(middleX(stack[0]) - middleX(body));
  let reached = body;
  const joined = [];
  for (const stack of columns.sort((a, b) => distance(a) - distance(b))) {
    if (widthOf(overlap(stack[0], reached)) < -2 * EDGE_SLACK) continue;
    reached = boxAround([reached, stack[0]]);
    joined.push(...stack);
  }
  return joined;
}

/** The lines that follow on from a grid's top (-1) or bottom (1) and keep to its columns. @param {Box[]} boxes @param {Edges} port @param {Edges[]} columns @param {number} direction */
function linesAgainst(boxes, port, columns, direction) {
  const middle = middleY(port);
  const onThatSide = boxes.filter((box) => Math.sign(middleY(box) - middle) === direction);
  const lines = [...Map.groupBy(onThatSide, (box) => Math.round(middleY(box) / EDGE_SLACK)).values()];
  lines.sort((a, b) => direction * (middleY(a[0]) - middleY(b[0])));
  const sides = new Set(
    columns
      .filter((each) => showsIn({ ...each, top: port.top, bottom: port.bottom }, port))
      .map((each) => Math.round(each.left)),
  );
  let edge = direction < 0 ? port.top : port.bottom;
  const taken = [];
  for (const line of lines) {
    const box = boxAround(line);
    const gap = direction < 0 ? edge - box.bottom : box.top - edge;
    if (gap > LINE_GAP) break;
    const fitting = line.filter((cell) => columns.some((column) => sideMatch(cell, column) > LINE_FIT.match));
    const startsAtSides = line.every((cell) => [...sides].some((side) => isNear(side, cell.left)));
    const isGroupLine = direction < 0 && taken.length > 0 && line.length > 1 && startsAtSides;
    if (
      fitting.length < Math.max(2, LINE_FIT.share * sides.size) &&
      !isGroupLine &&
      !line.every((cell) => matchesCss(cell.element, MARKED_HEADINGS))
    )
      continue;
    taken.push(...line);
    edge = direction < 0 ? Math.min(edge, box.top) : Math.max(edge, box.bottom);
  }
  return taken;
}

/** The innermost element that holds all of a box grid, with its headings. @param {BoxGrid} boxGrid */
function rootOfBoxGrid(boxGrid) {
  const wrappers = lineageOf(boxGrid.element)
    .slice(0, MOST_WRAPPERS)
    .filter((each) => tagOf(each) !== "html");
  const cells = cellsAroundBoxGrid(/** @type {Element} */ (wrappers.at(-1)), boxGrid);
  return commonAncestorOf([boxGrid.element, ...cells.map((cell) => cell.element)]);
}

/** How a cell is printed, which tells a line of headings from the rows. @param {Element} cell */
function styleOfCell(cell) {
  const written = [cell, ...descendantsOf(cell)].findLast(
    (each) => textContentOf(each).trim() === textContentOf(cell).trim(),
  );
  const { fontWeight, textTransform, fontSize } = getComputedStyle(written ?? cell);
  return `${fontWeight} ${textTransform} ${fontSize}`;
}
