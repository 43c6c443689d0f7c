// Sorts a grid's cells into headings and lines, by where they are.

/**
 * @typedef {Box & {row: Element | null, text: string}} PlacedCell Its top and bottom are those of its row.
 * @typedef {{top: number, bottom: number, cells: PlacedCell[]}} Line
 * @typedef {object} GridLines
 * @property {PlacedCell[]} headings
 * @property {Line[]} body
 * @property {Line[]} above Rows that stay above the body while it scrolls. @property {Line[]} below
 * @property {number} filterRows
 */

/** An element that is this many times as high as its cells is more than their row. */
const TALLEST_ROW = 4;
/** A row lies over another if this share of its cells match the other's sides this well. */
const COVERING = { share: 0.7, match: 0.8 };
const LONGEST_HEADING = 40;

/** @param {Box[]} boxes @param {Element} root @returns {GridLines} */
function linesOfGrid(boxes, root) {
  const { header, withCopies } = markedHeaderOf(boxes, root);
  const runs = runsOfCells(boxes.filter((box) => !withCopies.has(box)));
  const zones = Map.groupBy(runs, zoneFinder(runs, root));
  const [above, body, below] = ["above", "body", "below"].map((zone) => linesOfRuns(zones.get(zone) ?? []));

  /** @type {PlacedCell[]} */
  const headings = header.map((box) => ({
    ...box,
    row: markedRowOf(box.element),
    text: nameUnderGroups(box.element),
  }));

  const filters = above.filter(holdsFilterFields);
  if (body.length > 1 && holdsFilterFields(body[0]) && standsWithHeadings(body[0], body[1], headings))
    filters.push(...body.splice(0, 1));
  const pinned = above.filter((line) => !filters.includes(line));
  if (!headings.some((heading) => heading.text)) {
    let unmarked = pinned.splice(0, countHeadingLines(pinned));
    if (!unmarked.length && looksLikeHeadings(body)) unmarked = body.splice(0, 1);
    for (const cell of new Set(unmarked.flatMap((line) => line.cells)))
      headings.push({ ...cell, text: headingText(cell.element) });
  }
  if (body.length && repeatsHeadings(body[0], headings)) body.shift();
  return { headings, body, above: pinned, below, filterRows: filters.length };
}

/** The marked headings at the top. Others stand between the rows, in the footer, or among a row's cells. @param {Box[]} boxes @param {Element} root */
function markedHeaderOf(boxes, root) {
  const isMarked = Map.groupBy(boxes, (box) => matchesCss(box.element, MARKED_HEADINGS));
  const cellsByParent = Map.groupBy(isMarked.get(false) ?? [], (cell) => parentOf(cell.element));
  /** @param {Box} heading */
  const isCellOfRow = (heading) => {
    const siblings = cellsByParent.get(parentOf(heading.element)) ?? [];
    return siblings.filter((cell) => spansY(cell, middleY(heading)) && holdsText(cell.element)).length > 1;
  };
  const cellsBox = boxAround(isMarked.get(false) ?? []);
  const isFooter = (/** @type {Box} */ heading) =>
    heading.top > cellsBox.top &&
    heading.bottom > rectOf(root).bottom - HEADER_GAP &&
    heading.top > middleY(rectOf(root));
  const marked = (isMarked.get(true) ?? []).filter((heading) => !isCellOfRow(heading) && !isFooter(heading));
  marked.sort((a, b) => a.top - b.top);
  // If the header has scrolled away, its copy that stays in view is used.
  const inSight = marked.filter((box) => heightOf(shownPartOf(box.element, root)) > EDGE_SLACK);
  const candidates = inSight[0]?.top < rectOf(root).top + HEADING_REACH ? inSight : marked;
  let bottom = candidates[0]?.bottom;
  for (const heading of candidates) if (heading.top < bottom + PANE_GAP) bottom = Math.max(bottom, heading.bottom);
  const isInHeader = (/** @type {Box} */ heading) => heading.top < bottom;
  return { header: candidates.filter(isInHeader), withCopies: new Set(marked.filter(isInHeader)) };
}

/** @param {Line} line @param {PlacedCell[]} headings */
function repeatsHeadings(line, headings) {
  const written = line.cells.filter((cell) => cell.text);
  const isRepeat = (/** @type {PlacedCell} */ cell) =>
    headings.some((heading) => hasSameSides(heading, cell) && heading.text === cell.text);
  return written.length > 1 && written.every(isRepeat);
}

/** Cells that share a row's element, a top and a bottom. A row with locked columns is several. @param {Box[]} boxes @returns {Line[]} */
function runsOfCells(boxes) {
  /** @type {Map<Element | null, Box | null>} */
  const rowByParent = new Map();
  const cells = boxes.map((box) => {
    const parent = parentOf(box.element);
    if (!rowByParent.has(parent)) rowByParent.set(parent, rowAround(box.element));
    const row = rowByParent.get(parent);
    const keepsToRow = row && box.top > row.top - EDGE_SLACK && box.bottom < row.bottom + EDGE_SLACK;
    const { top, bottom } = keepsToRow ? row : box;
    const text =
      box.element.matches(MARKED_CELLS) || holdsText(box.element) || box.element.firstElementChild
        ? cellText(box.element)
        : "";
    return { ...box, top, bottom, row: row?.element ?? null, text };
  });
  const key = (/** @type {PlacedCell} */ cell) =>
    `${Math.round(cell.top)} ${Math.round(cell.bottom)} ${cell.row && idOf(cell.row)}`;
  return [...Map.groupBy(cells, key).values()].map((run) => ({ top: run[0].top, bottom: run[0].bottom, cells: run }));
}

/** The box of a cell's row: a marked row or the parent, if its cells stand side by side. @param {Element} cell */
function rowAround(cell) {
  const parent = parentOf(cell);
  const marked = markedRowOf(cell);
  const siblings = parent ? childBoxes(parent) : [];
  const around = boxAround(siblings);
  const areSideBySide = heightOf(around) < ONE_LINE * heightOf(bestOf(siblings, heightOf) ?? around);
  if (!parent || !areSideBySide) return null;
  const fitsCells = (/** @type {Element} */ row) => heightOf(rectOf(row)) < TALLEST_ROW * heightOf(around);
  if (marked) return siblings.length > 1 || fitsCells(marked) ? elementBox(marked) : null;
  return siblings.length > 1 && fitsCells(parent) ? elementBox(parent) : null;
}

/** Tells whether a run of cells is in the scrolling body, or stays above or below it. @param {Line[]} runs @param {Element} root */
function zoneFinder(runs, root) {
  const lineages = new Map(runs.map((run) => [run, lineageUpTo(parentOf(run.cells[0].element), root)]));
  const panes = bodyPanesOf(lineages);
  const main = bestOf(panes, (pane) => widthOf(rectOf(pane)));
  const port = shownPartOf(main ?? root, root);
  /** @type {Map<Element, string>} */
  const stuck = new Map();
  /** @param {Element} element */
  const stuckSide = (element) => {
    if (!stuck.has(element)) {
      const { position, top, bottom } = getComputedStyle(element);
      const sticks = position === "sticky" && heightOf(rectOf(element)) < heightOf(port) / 2;
      let side = bottom === "auto" ? "" : "below";
      if (top !== "auto" && middleY(rectOf(element)) < middleY(port)) side = "above";
      stuck.set(element, sticks ? side : "");
    }
    return stuck.get(element);
  };
  /** @param {Line} run */
  return (run) => {
    const lineage = /** @type {Element[]} */ (lineages.get(run));
    if (lineage.some((each) => tagOf(each) === "tfoot")) return "below";
    const cellsStick = run.cells.length > 1 && run.cells.every((cell) => stuckSide(cell.element));
    const side = cellsStick ? stuckSide(run.cells[0].element) : lineage.map(stuckSide).find(Boolean);
    if (side && (run.cells.length > 1 || side === "below")) return side;
    if (!main || lineage.some((each) => panes.includes(each))) return "body";
    const isScrolledAway = heightOf(shownPartOf(run.cells[0].element, root)) < (run.bottom - run.top) / 2;
    const box = boxAround(run.cells);
    const isBeside = spansY(port, middleY(box)) && widthOf(overlap(box, port)) <= PANE_GAP;
    if (isScrolledAway || isBeside) return "body";
    return middleY(box) < middleY(port) ? "above" : "below";
  };
}

/** The innermost clipping elements that hold most of the lines. @param {Map<Line, Element[]>} lineages */
function bodyPanesOf(lineages) {
  /** @type {Map<Element, Set<number>>} */
  const topsWithin = new Map();
  for (const [run, lineage] of lineages) {
    for (const element of lineage)
      topsWithin.set(element, (topsWithin.get(element) ?? new Set()).add(Math.round(run.top)));
  }
  const half = new Set([...lineages.keys()].map((run) => Math.round(run.top))).size / 2;
  const holdsMost = (/** @type {Element} */ element, /** @type {number} */ count) =>
    count > half || (count >= 1 && count >= half - 1 && /auto|scroll/.test(getComputedStyle(element).overflowY));
  const holders = [...topsWithin]
    .filter(([element, tops]) => holdsMost(element, tops.size) && clips(element))
    .map(([element]) => element);
  return holders.filter((holder) => !holders.some((other) => other !== holder && isWithin(other, holder)));
}

/** Joins the runs that stand side by side. A cell as high as several lines is in each. @param {Line[]} runs @returns {Line[]} */
function linesOfRuns(runs) {
  /** @type {Line[]} */
  const lines = [];
  /** @param {Line} run @param {number} from */
  const linesCrossedBy = (run, from) => {
    let first = from;
    while (first > 0 && lines[first - 1].bottom > run.top) first--;
    const crossed = [];
    for (let at = first; at < lines.length && lines[at].top < run.bottom; at++) {
      const middle = (lines[at].top + lines[at].bottom) / 2;
      if (run.top <= middle && middle < run.bottom && !liesOver(run, lines[at])) crossed.push(lines[at]);
    }
    const level = crossed.find((line) => isNear(line.top, run.top) && isNear(line.bottom, run.bottom));
    return level ? [level] : crossed;
  };
  /** @type {[Line, number][]} */
  const joining = [];
  const byBottom = runs.toSorted((a, b) => a.bottom - b.bottom || b.top - a.top || b.cells.length - a.cells.length);
  for (const run of byBottom) {
    if (linesCrossedBy(run, lines.length).length) joining.push([run, lines.length]);
    else lines.push({ ...run, cells: [...run.cells] });
  }
  const joins = joining.map(([run, from]) => ({ run, crossed: linesCrossedBy(run, from) }));
  for (const { run, crossed } of joins) for (const line of crossed) line.cells.push(...run.cells);
  return lines.sort((a, b) => a.top - b.top);
}

/** Whether a run is another row that is drawn over a line, as pinned totals are. @param {Line} run @param {Line} line */
function liesOver(run, line) {
  const covering = run.cells.filter((cell) => line.cells.some((other) => sideMatch(cell, other) > COVERING.match));
  const isCopy = covering.every((cell) =>
    line.cells.some((other) => hasSameSides(cell, other) && (other.text === cell.text || !other.text || !cell.text)),
  );
  return covering.length > COVERING.share * Math.max(run.cells.length, line.cells.length) && !isCopy;
}

/** @param {Line} line */
function holdsFilterFields(line) {
  return (
    line.cells.some((cell) => descendantsOf(cell.element).some((each) => matchesCss(each, TEXT_FIELDS))) &&
    !line.cells.some(hasWordsBesideFields)
  );
}

/** @param {PlacedCell} cell */
function hasWordsBesideFields(cell) {
  return (
    holdsText(cell.element) &&
    /\p{L}{2}/u.test(headingText(cell.element)) &&
    !descendantsOf(cell.element).some((each) => matchesCss(each, TEXT_FIELDS))
  );
}

/** Whether a line is in the headings' row group, and the next line is not. @param {Line} line @param {Line} next @param {PlacedCell[]} headings */
function standsWithHeadings(line, next, headings) {
  const groupOf = (/** @type {PlacedCell | undefined} */ cell) => cell?.row && parentOf(cell.row);
  const group = groupOf(line.cells[0]);
  return !!group && group === groupOf(headings[0]) && group !== groupOf(next.cells[0]);
}

/** Lines above the body are headings, up to the first with a figure. The first is one in any case. @param {Line[]} lines */
function countHeadingLines(lines) {
  const withFigure = lines.findIndex(
    (line, at) => at > 0 && line.cells.some((cell) => /^\W*\d[\d\W]*$/.test(cell.text)),
  );
  return withFigure < 0 ? lines.length : withFigure;
}

/** Whether the first line is set apart from the rows by its type, or by an element of its own. @param {Line[]} lines */
function looksLikeHeadings([first, second, third]) {
  if (!second || first.cells.length < 2) return false;
  const written = first.cells.filter((cell) => cell.text);
  if (written.length < 2 || written.length < first.cells.length - 2) return false;
  if (written.every((cell) => tagOf(cell.element) === "th")) return true;
  const differs = written.filter((cell) => {
    const below = second.cells.find((other) => sideMatch(cell, other) > 0.5);
    return below?.text && styleOfCell(below.element) !== styleOfCell(cell.element);
  });
  const groupOf = (/** @type {Line} */ line) => parentOf(line.cells[0].row ?? line.cells[0].element);
  const isApart = !!third && groupOf(first) !== groupOf(second) && groupOf(second) === groupOf(third);
  const isWords = written.every((cell) => /\p{L}/u.test(cell.text) && cell.text.length < LONGEST_HEADING);
  return differs.length > written.length / 2 || (isApart && isWords && !matchesCss(first.cells[0].element, "td"));
}
