// Reads a virtualised grid, which holds only the rows and columns in view, by scrolling through it.
// The kernel asks for each step.

/**
 * @typedef {object} Sweep
 * @property {Element} scroller @property {Element | undefined} side What scrolls the columns.
 * @property {[number, number]} origin Where those were scrolled to before.
 * @property {boolean} deep Whether rows are missing, and not only columns.
 * @property {number} width How many cells a whole row has.
 * @property {number} heading The way across: 1 or -1. It turns at each side, so no step is spent on going back.
 * @property {number} crossings How often the rows in view have been crossed.
 * @property {Map<number, GridRow>} rows @property {Map<number, GridRow>} head @property {boolean[]} begun
 * @property {number} filters How many rows of filter fields were left out.
 * @property {number} drift What to add to a row's place, in a grid that only estimates the room above its rows.
 * @property {{top: number, rows: Placed[]}} last The scroll position and the rows of the step before.
 * @property {number} retreats How often in succession a step was halved, for want of a row that the last one had.
 */
/** @typedef {[place: number, row: GridRow]} Placed */
/** @type {WeakMap<Element, Sweep>} */
const sweeps = new WeakMap();

/** How long what may simply be absent gets to be drawn, in milliseconds. */
const DRAWING_TIME = 400;
const FILLING_FRAMES = 3;
const MOST_RETREATS = 3;

/** @param {Element} side */
const forwardIn = (side) => (getComputedStyle(side).direction === "rtl" ? -1 : 1);

/** @param {Element} table */
function beginSweep(table) {
  const rows = inStatedOrder(gridOf(table, false).rows);
  const row = typicalRow(filledRows(rows));
  const scroller = scrollerOf(row?.element ?? table);
  const width = Number(attr(table, "aria-colcount"));
  const side = row && width ? sideScroller(row) : undefined;
  const deep = !row || lacksRows(table, rows);
  sweeps.set(table, {
    scroller,
    side,
    origin: [side?.scrollLeft ?? 0, scroller.scrollTop],
    deep,
    width: width > 0 ? width : Infinity,
    heading: side ? forwardIn(side) : 1,
    crossings: 0,
    rows: new Map(),
    head: new Map(),
    begun: [],
    filters: 0,
    drift: 0,
    last: { top: 0, rows: [] },
    retreats: 0,
  });
  if (side) jumpTo(side, { left: 0 });
  if (scroller === document.scrollingElement) scrollToElement(table, "start");
  else jumpTo(scroller, { top: 0 });
}

/**
 * Reads what is in view and scrolls on. Gives the number of rows to expect, or the table once it is whole.
 * @param {TableRequest & {start: boolean, limit: number | null, patience: number}} request
 */
async function sweepTable(request) {
  const table = elementOf(request.id);
  if (table && request.start) beginSweep(table);
  const sweep = table && sweeps.get(table);
  if (!sweep) return "null";
  const { body, view } = await takeInView(table, sweep, request);
  const wantsMore = sweep.rows.size < (request.limit ?? Infinity);
  if (goAcross(sweep, body) || (wantsMore && goDown(table, sweep, body, view)))
    return JSON.stringify({ expected: Math.max(sweep.rows.size, roomFor(table, sweep, body)) });
  if (sweep.side) jumpTo(sweep.side, { left: sweep.origin[0] });
  jumpTo(sweep.scroller, { top: sweep.origin[1] });
  sweeps.delete(table);
  const [head, rows] = [sweep.head, sweep.rows].map((each) =>
    [...each].sort(([a], [b]) => a - b).map(([, row]) => row),
  );
  const widest = rows.reduce((most, row) => Math.max(most, slotsOf(row)), 0);
  const holed = sweep.side ? rows.slice(0, request.limit ?? Infinity).filter((row) => slotsOf(row) < widest).length : 0;
  return tableReply(table, { ...sweep, rows: [...head, ...rows], holed }, request, false);
}

/** How many rows like those in view the grid keeps room for. @param {Element} table @param {Sweep} sweep @param {GridRow[]} body */
function roomFor(table, { scroller, deep }, body) {
  const room = scroller === document.scrollingElement ? rectOf(table).height : scroller.scrollHeight;
  const height = body.reduce((sum, row) => sum + boundsOf(row.element).height, 0) / body.length;
  return deep && height >= 1 ? Math.floor(room / height) : 0;
}

/** Scrolls sideways while rows in view lack cells. A second crossing, for what the first missed, takes short steps. @param {Sweep} sweep @param {GridRow[]} body */
function goAcross(sweep, body) {
  const { side } = sweep;
  const partial = typicalRow(body.filter((row) => slotsOf(row) < sweep.width));
  while (side && partial && sweep.crossings < 2) {
    const before = side.scrollLeft;
    const step = sweep.crossings ? side.clientWidth / 4 : sideStep(partial, side, sweep.heading);
    jumpTo(side, { left: before + sweep.heading * step });
    if (Math.abs(side.scrollLeft - before) >= 1) return true;
    sweep.heading *= -1;
    // The stated count may take in hidden columns.
    if (++sweep.crossings === 2) sweep.width = sweep.begun.filter(Boolean).length;
  }
  if (side && !partial) {
    // The next rows are crossed from the side that is nearer.
    const [ahead, span] = [Math.abs(side.scrollLeft), side.scrollWidth - side.clientWidth];
    sweep.heading = forwardIn(side) * (ahead < span / 2 ? 1 : -1);
    jumpTo(side, { left: -sweep.heading * side.scrollWidth });
  }
  sweep.crossings = 0;
  return false;
}

/** @param {Element} table @param {Sweep} sweep @param {GridRow[]} body @param {Edges} view */
function goDown(table, { scroller, deep }, body, view) {
  const past =
    scroller === document.scrollingElement && rectOf(table).bottom < view.bottom && !attr(table, "aria-rowcount");
  if (past || !deep) return false;
  const before = scroller.scrollTop;
  const { end, height } = body.length ? depthOf(body, scroller, view) : { end: view.top, height: 0 };
  jumpTo(scroller, { top: before + Math.max(end - height - view.top, (view.bottom - view.top) / 2) });
  return scroller.scrollTop > before;
}

/**
 * Waits until rows and cells have been drawn for the place that is in view, and notes them.
 * @param {Element} table @param {Sweep} sweep @param {TableRequest & {patience: number}} request
 */
async function takeInView(table, sweep, { links, patience }) {
  const { scroller, side } = sweep;
  const began = performance.now();
  let [drawn, drawnAt, stillFrames] = [0, began, 0];
  for (;;) {
    await nextFrame();
    await nextTask();
    const grid = gridOf(table, links);
    const rows = inStatedOrder(grid.rows);
    const body = filledRows(rows).filter(
      (row) => !row.cells.every((text) => !text || /^(loading|\.\.\.|…)/i.test(text)),
    );
    const view = viewOf(scroller, rows);
    const [now, count] = [
      performance.now(),
      body.reduce((sum, row) => sum + slotsOf(row) + row.cells.filter(Boolean).length, 0),
    ];
    if (count === drawn) stillFrames++;
    else [drawn, drawnAt, stillFrames] = [count, now, 0];
    if (now - began < patience) {
      if (!body.length || isBusy(table) || (sweep.deep && !fillsView(body, table, scroller, view))) {
        const isBehind = !body.some((row) =>
          showsIn(boundsOf(row.element), { ...view, left: -Infinity, right: Infinity }),
        );
        const owesRows = isBehind || attr(table, "aria-rowcount") || sweep.rows.size > body.length;
        if (owesRows || now - began < DRAWING_TIME) continue;
      }
      // Grids draw the cells of a few rows in each frame. If no row has its cells, they are surely still to come.
      const short = side ? body.filter((row) => slotsOf(row) < sweep.width && !spansView(row, side)) : [];
      if (short.length && (short.length === body.length || now - drawnAt < DRAWING_TIME)) continue;
      // What a cell holds may come a frame or two after the cell.
      if (stillFrames < FILLING_FRAMES && body.some((row) => row.cells.includes(""))) continue;
    }
    Object.assign(sweep.begun, grid.begun);
    sweep.filters = Math.max(sweep.filters, grid.filters);
    rows.filter(isHeadRow).forEach((row, at) => {
      noteRow(sweep.head, row.index ?? at, row);
    });
    const origin = portOf(scroller).top - scroller.scrollTop;
    /** @type {Placed[]} */
    const placed = body.map((row) => [Math.round(boundsOf(row.element).top - origin), row]);
    const drift = body.some((row) => row.index === undefined) ? driftOf(sweep, placed) : sweep.drift;
    // If short steps find no known row either, the cells keep changing, and places are all there is to go by.
    if (drift === undefined && scroller.scrollTop > sweep.last.top && sweep.retreats < MOST_RETREATS) {
      sweep.retreats++;
      jumpTo(scroller, { top: (sweep.last.top + scroller.scrollTop) / 2 });
      continue;
    }
    if (drift !== undefined) [sweep.drift, sweep.retreats] = [drift, 0];
    for (const each of placed) each[0] = knownPlace(sweep, each[0] + sweep.drift);
    sweep.last = { top: scroller.scrollTop, rows: placed };
    return { body: placed.map(([place, row]) => noteRow(sweep.rows, row.index ?? place, row)), view };
  }
}

/** Rounding lets a row's place slip a little. @param {Sweep} sweep @param {number} place */
function knownPlace(sweep, place) {
  return [0, 1, -1, 2, -2].map((slip) => place + slip).find((each) => sweep.rows.has(each)) ?? place;
}

/** The least change of places that lays the rows in view on those that are known, if any does. @param {Sweep} sweep @param {Placed[]} placed */
function driftOf(sweep, placed) {
  /** @param {GridRow} row @param {GridRow} other */
  const agree = (row, other) => row.cells.every((text, at) => !text || !other.cells[at] || text === other.cells[at]);
  /** @param {number} drift */
  const fits = (drift) =>
    placed.reduce((votes, [place, row]) => {
      const known = sweep.rows.get(knownPlace(sweep, place + drift));
      return known ? votes + (agree(row, known) ? 1 : -1) : votes;
    }, 0) > 0;
  if (!sweep.last.rows.length || fits(sweep.drift)) return sweep.drift;
  const drifts = placed.flatMap(([place, row]) =>
    sweep.last.rows.filter(([, known]) => agree(row, known)).map(([before]) => before - place),
  );
  return [...new Set(drifts)].sort((a, b) => Math.abs(a - sweep.drift) - Math.abs(b - sweep.drift)).find(fits);
}

/** Joins a row with what is known of it. A cell that is there but still empty takes nothing away. @param {Map<number, GridRow>} rows @param {number} key @param {GridRow} row */
function noteRow(rows, key, row) {
  const known = rows.get(key);
  known?.cells.forEach((text, column) => {
    row.cells[column] ||= text;
    row.links[column] ||= known.links[column];
  });
  rows.set(key, row);
  return row;
}
