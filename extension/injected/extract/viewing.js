// How much of a virtualised grid is drawn, and how far it may be scrolled without passing over anything.

/** @typedef {[from: number, to: number]} Stretch */

/** Borders and spacing between cells, which are no missing cell. */
const CELL_GAP = 24;

/** @param {GridRow[]} rows */
const filledRows = (rows) => rows.filter((row) => row.kind === "body" && row.cells.some(Boolean));
/** One from the middle, since those at the ends may be pinned. @param {GridRow[]} body */
const typicalRow = (body) => body[body.length >> 1];
/** @param {GridRow} row */
const isHeadRow = (row) => row.kind === "head" || row.kind === "labels";
/** @param {GridRow} row */
const slotsOf = (row) => row.cells.filter(() => true).length;
/** @param {GridRow} row */
const cellsOf = (row) => (row.parts ?? [row.element]).flatMap((part) => ownParts(part, ARIA_CELLS));

/** Whether a table keeps room for rows that it does not hold. @param {Element} table @param {GridRow[]} rows */
function lacksRows(table, rows) {
  const { element } = typicalRow(filledRows(rows));
  const scroller = scrollerOf(element);
  if (scroller.scrollHeight <= scroller.clientHeight + 1) return false;
  const rects = rows.filter((row) => row.cells.some(Boolean)).map((row) => boundsOf(row.element));
  const filled = rects.reduce((sum, rect) => sum + rect.height, 0);
  // The room is kept by the table, or by a wrapper that holds nothing else.
  const length = textContentOf(table).length;
  const holders = lineageOf(element).filter(
    (each) => isWithin(each, scroller) && !matchesCss(each, "html, body") && textContentOf(each).length <= length + 50,
  );
  const room = Math.max(0, ...holders.map((each) => (each === scroller ? each.scrollHeight : rectOf(each).height)));
  const spare = room - filled - 4 * rects.length;
  const promised = Number(attr(table, "aria-rowcount")) > rows.length;
  return spare > (promised ? 10 : Math.max(100, (2 * filled) / rects.length)) && room > scroller.clientHeight;
}

/** Whether a table has more rows or columns than it holds. @param {Element} table @param {GridRow[]} rows */
function isVirtual(table, rows) {
  const body = filledRows(rows);
  if (!body.length || body.length > 2000) return false;
  const narrow = Number(attr(table, "aria-colcount")) > slotsOf(typicalRow(body));
  return (narrow && !!sideScroller(typicalRow(body))) || lacksRows(table, rows);
}

/** Pinned columns may lie outside of it. @param {GridRow} row */
function sideScroller(row) {
  return (row.parts ?? [row.element])
    .flatMap(lineageOf)
    .find((each) => each.scrollWidth > each.clientWidth + 1 && /auto|scroll/.test(getComputedStyle(each).overflowX));
}

/** Where body rows show: a scroller's port, less a header that sticks to its top. @param {Element} scroller @param {GridRow[]} rows */
function viewOf(scroller, rows) {
  const port = portOf(scroller);
  const heads = rows.filter(isHeadRow).filter((row) => isWithin(row.element, scroller));
  const top = Math.max(port.top, ...heads.map((row) => boundsOf(row.element).bottom));
  return top < port.bottom ? { ...port, top } : port;
}

/** How far stretches lead on from a place without a gap. A focused cell stays drawn far from the rest. @param {Stretch[]} stretches @param {number} start @param {number} gap */
function unbrokenEnd(stretches, start, gap) {
  const ordered = stretches.toSorted(([a], [b]) => a - b);
  return ordered.reduce((reached, [from, to]) => (from <= reached + gap ? Math.max(reached, to) : reached), start);
}

/** Where the drawn rows end, and how high one is. @param {GridRow[]} body @param {Element} scroller @param {Edges} view */
function depthOf(body, scroller, view) {
  const rects = body.map((row) => boundsOf(row.element)).sort((a, b) => a.top - b.top);
  const { height } = rects[0];
  const start = view.top + (scroller.scrollTop < 1 || view.top > portOf(scroller).top ? 150 : height / 2);
  /** @type {Stretch[]} */
  const stretches = rects.map(({ top, bottom }) => [top, bottom]);
  return { end: unbrokenEnd(stretches, start, height / 2), height };
}

/** Whether rows lie without a gap over all of the table that is in view. @param {GridRow[]} body @param {Element} table @param {Element} scroller @param {Edges} view */
function fillsView(body, table, scroller, view) {
  const shown = scroller === document.scrollingElement ? overlap(view, rectOf(table)) : view;
  const { end, height } = depthOf(body, scroller, shown);
  const atEnd = scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 1;
  return end >= shown.bottom - (atEnd ? height * 0.9 : height);
}

/** Whether a row has cells all across what scrolls sideways. @param {GridRow} row @param {Element} side */
function spansView(row, side) {
  const { left, right } = portOf(side);
  /** @type {Stretch[]} */
  const stretches = cellsOf(row)
    .map(rectOf)
    .map((rect) => [rect.left, rect.right]);
  return unbrokenEnd(stretches, left, CELL_GAP) >= right - CELL_GAP;
}

/** The distance that brings a row's first undrawn cell beside the pinned ones. @param {GridRow} row @param {Element} side @param {number} heading 1 for right, -1 for left. */
function sideStep(row, side, heading) {
  /** @param {Edges} edges @returns {Stretch} */
  const along = ({ left, right }) => (heading > 0 ? [left, right] : [-right, -left]);
  /** @param {Element} cell */
  const isPinned = (cell) => {
    const around = lineageOf(cell);
    const inRow = around.slice(
      0,
      around.findIndex((each) => matchesCss(each, "[role=row], tr")),
    );
    return !around.includes(side) || inRow.some((each) => getComputedStyle(each).position === "sticky");
  };
  const cells = Map.groupBy(cellsOf(row), isPinned);
  const [pinned, moving] = [true, false].map((each) => (cells.get(each) ?? []).map(rectOf).map(along));
  const edge = unbrokenEnd(pinned, along(portOf(side))[0], CELL_GAP);
  return Math.max(unbrokenEnd(moving, edge, CELL_GAP) - edge, side.clientWidth / 4);
}
