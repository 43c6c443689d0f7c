// Reads a virtualised grid, which holds only the rows in view, by scrolling through it. The kernel asks for each step.

/**
 * @typedef {object} Sweep
 * @property {Element} scroller @property {[number, number]} origin Where it was scrolled to before.
 * @property {Map<number, GridRow>} rows @property {boolean[]} begun @property {GridRow[]} head
 */
/** @type {WeakMap<Element, Sweep>} */
const sweeps = new WeakMap();

/** @param {GridRow[]} rows */
const filledRows = (rows) => rows.filter((row) => row.kind === "body" && row.cells.some(Boolean));

/** What scrolls a table, if the table has more rows or columns than it holds. @param {Element} table @param {GridRow[]} rows */
function virtualScroller(table, rows) {
  const body = filledRows(rows);
  if (!body.length || body.length > 2000) return null;
  const scroller = scrollerOf(body[0].element);
  const narrow = Number(attr(table, "aria-colcount")) > body[0].cells.filter(() => true).length;
  if (narrow && sideScroller(body[0].element)) return scroller;
  if (scroller.scrollHeight <= scroller.clientHeight + 1) return null;
  const rects = rows.filter((row) => row.cells.some(Boolean)).map((row) => boundsOf(row.element));
  const filled = rects.reduce((sum, rect) => sum + rect.height, 0);
  // Room is kept for the missing rows, by the table or by a wrapper that holds nothing else.
  const length = textContentOf(table).length;
  const holders = lineageOf(body[0].element).filter(
    (each) => isWithin(each, scroller) && !matchesCss(each, "html, body") && textContentOf(each).length <= length + 50,
  );
  const room = Math.max(0, ...holders.map((each) => (each === scroller ? each.scrollHeight : rectOf(each).height)));
  const spare = room - filled - 4 * rects.length;
  const promised = Number(attr(table, "aria-rowcount")) > rows.length;
  return spare > (promised ? 10 : Math.max(100, (2 * filled) / rects.length)) && room > scroller.clientHeight
    ? scroller
    : null;
}

/** @param {Element} row */
function sideScroller(row) {
  return lineageOf(row).find(
    (each) => each.scrollWidth > each.clientWidth + 1 && /auto|scroll/.test(getComputedStyle(each).overflowX),
  );
}

/**
 * Reads what is in view and scrolls on. Gives the number of rows so far, or the table once it is whole.
 * @param {TableRequest & {start: boolean, limit: number | null, patience: number}} request
 */
async function sweepTable(request) {
  const table = elementOf(request.id);
  if (!table) return "null";
  if (request.start) {
    const { rows } = gridOf(table, false);
    const scroller = scrollerOf(filledRows(rows)[0]?.element ?? table);
    sweeps.set(table, {
      scroller,
      origin: [scroller.scrollLeft, scroller.scrollTop],
      rows: new Map(),
      begun: [],
      head: [],
    });
    if (scroller === document.scrollingElement) scrollToElement(table, "start");
    else scroller.scrollTo({ top: 0, behavior: "instant" });
  }
  const sweep = sweeps.get(table);
  if (!sweep) return "null";
  const { scroller } = sweep;
  const body = await takeInView(table, sweep, request);
  const side = body.length && attr(table, "aria-colcount") ? sideScroller(body[0].element) : null;
  for (let left = 0; side && left < side.scrollWidth; left += side.clientWidth * 0.7) {
    side.scrollTo({ left, behavior: "instant" });
    await takeInView(table, sweep, request);
  }
  const before = scroller.scrollTop;
  const port = portOf(scroller);
  const reach = Math.max(...body.map((row) => boundsOf(row.element).top)) - port.top;
  const past =
    scroller === document.scrollingElement && rectOf(table).bottom < port.bottom && !attr(table, "aria-rowcount");
  if (!past && sweep.rows.size < (request.limit ?? Infinity)) {
    scroller.scrollBy({ top: Math.max(reach, (port.bottom - port.top) / 2), behavior: "instant" });
  }
  if (scroller.scrollTop > before) return JSON.stringify({ progress: sweep.rows.size });
  scroller.scrollTo({ left: sweep.origin[0], top: sweep.origin[1], behavior: "instant" });
  sweeps.delete(table);
  const rows = [...sweep.head, ...[...sweep.rows].sort(([a], [b]) => a - b).map(([, row]) => row)];
  return tableReply(table, { rows, begun: sweep.begun }, request, false);
}

/** Waits until rows have been drawn for the place that is in view, and notes them. @param {Element} table @param {Sweep} sweep @param {TableRequest & {patience: number}} request */
async function takeInView(table, sweep, { links, patience }) {
  const { scroller } = sweep;
  const began = performance.now();
  for (;;) {
    await nextFrame();
    await nextTask();
    const grid = gridOf(table, links);
    const rows = inStatedOrder(grid.rows);
    const body = filledRows(rows).filter(
      (row) => !row.cells.every((text) => !text || /^(loading|\.\.\.|…)/i.test(text)),
    );
    const port = portOf(scroller);
    const isBehind = !body
      .map((row) => boundsOf(row.element))
      .some((at) => at.bottom > port.top && at.top < port.bottom);
    const owesRows = isBehind || attr(table, "aria-rowcount") || sweep.rows.size > body.length;
    if (!fillsPort(body, table, scroller) && performance.now() - began < (owesRows ? patience : 400)) continue;
    Object.assign(sweep.begun, grid.begun);
    rows
      .filter((row) => row.kind === "head" || row.kind === "labels")
      .forEach((row, index) => {
        sweep.head[index] = { ...row, cells: Object.assign(sweep.head[index]?.cells ?? [], row.cells) };
      });
    const origin = port.top - scroller.scrollTop;
    for (const row of body) {
      const place = Math.round(boundsOf(row.element).top - origin);
      const stated = attr(row.element, "aria-rowindex");
      const key = stated
        ? Number(stated)
        : ([0, 1, -1, 2, -2].map((slip) => place + slip).find((each) => sweep.rows.has(each)) ?? place);
      const known = sweep.rows.get(key);
      sweep.rows.set(
        key,
        known
          ? { ...row, cells: Object.assign(known.cells, row.cells), links: Object.assign(known.links, row.links) }
          : row,
      );
    }
    return body;
  }
}

/** Whether rows lie without a gap over all of the table that is in view. @param {GridRow[]} body @param {Element} table @param {Element} scroller */
function fillsPort(body, table, scroller) {
  if (!body.length || isBusy(table)) return false;
  const rects = body.map((row) => boundsOf(row.element)).sort((a, b) => a.top - b.top);
  const port = scroller === document.scrollingElement ? overlap(portOf(scroller), rectOf(table)) : portOf(scroller);
  const height = rects[0].height;
  const atEnd = scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 1;
  let reached = port.top + (scroller.scrollTop < 1 || port.top > portOf(scroller).top ? 150 : height / 2);
  for (const { top, bottom } of rects) if (top <= reached + height / 2) reached = Math.max(reached, bottom);
  return reached >= port.bottom - (atEnd ? height * 0.9 : height);
}
