// Assigns each cell of a line to the heading above it.

/**
 * @typedef {Edges & {names: string[]}} Column Its names are those of its groups, then its own.
 */

/** A column for each of the lowest headings. @param {PlacedCell[]} headings @returns {Column[]} */
function columnsOfHeadings(headings) {
  const named = headings.filter((heading) => heading.text);
  const hasNameOverOrUnder = (/** @type {PlacedCell} */ blank) =>
    named.some((other) => hasSameSides(other, blank) || isGroupOf(blank, other));
  const candidates = headings.filter((heading) => heading.text || !hasNameOverOrUnder(heading));
  const lowest = candidates.filter((heading) => !candidates.some((other) => isGroupOf(heading, other)));
  /** @type {Column[]} */
  const columns = [];
  for (const heading of lowest) {
    const levels = Map.groupBy(
      named.filter((other) => isGroupOf(other, heading)),
      (group) => Math.round(group.top),
    );
    const groups = [...levels].sort(([a], [b]) => a - b).map(([, level]) => bestOf(level, (group) => -widthOf(group)));
    const names = [...new Set([...groups.map((group) => group?.text ?? ""), heading.text])].filter(Boolean);
    // Pinned columns and headers are often copies that lie over the original.
    const isCopy = columns.some((column) => hasSameSides(column, heading) && column.names.at(-1) === names.at(-1));
    if (!isCopy)
      columns.push({ left: heading.left, right: heading.right, top: heading.top, bottom: heading.bottom, names });
  }
  return columns;
}

/** @param {PlacedCell} group @param {PlacedCell} heading */
function isGroupOf(group, heading) {
  const holdsIt = group.left <= heading.left + EDGE_SLACK && group.right >= heading.right - EDGE_SLACK;
  if (nestedHeadingsOf(group.element).includes(heading.element)) return true;
  return group.bottom <= heading.top + EDGE_SLACK && (holdsIt || statesSpanOver(group.element, heading.element));
}

/** @param {Element} group @param {Element} heading */
function statesSpanOver(group, heading) {
  const [[across, , first], [, , index]] = [spansOf(group), spansOf(heading)];
  return across > 1 && first > 0 && first <= index && index < first + across;
}

/** Places lines of cells under columns, and adds a column without a name for a cell that is under none. */
class ColumnPlacer {
  /** @param {Column[]} columns */
  constructor(columns) {
    this.columns = columns;
    /** The columns that a cell with these sides may be in, the best first. @type {Map<string, {at: number, match: number}[]>} */
    this.matches = new Map();
  }

  /** The line's cells by the index of their column. @param {Line} line */
  place(line) {
    /** @type {(PlacedCell | undefined)[]} */
    const slots = [];
    const bestMatch = (/** @type {PlacedCell} */ cell) => Math.round(20 * (this.matchesOf(cell)[0]?.match ?? 0));
    for (const cell of line.cells.toSorted((a, b) => bestMatch(b) - bestMatch(a))) {
      for (const at of this.columnsFor(cell, slots)) if (!slots[at]?.text) slots[at] = cell;
    }
    return slots;
  }

  /** @param {PlacedCell} cell @param {(PlacedCell | undefined)[]} slots @returns {number[]} */
  columnsFor(cell, slots) {
    const matches = this.matchesOf(cell);
    const spanned = matches.filter(({ at }) => !slots[at] && spansX(cell, middleX(this.columns[at])));
    if (spanned.length > 1 && matches[0].match < 0.9) return spanned.map(({ at }) => at);
    const equal = matches.filter(({ match }) => match > matches[0].match - 0.03);
    const free = equal.find(({ at }) => !slots[at] && this.holds(at, cell));
    if (free) return [free.at];
    const isCopy = equal.some(({ at }) => slots[at]?.text === cell.text);
    if (isCopy || (!cell.text && matches.length)) return [];
    const blank = equal.find(({ at }) => slots[at]?.text === "" && this.holds(at, cell));
    if (blank) return [blank.at];
    this.columns.push({ left: cell.left, right: cell.right, top: cell.top, bottom: cell.bottom, names: [] });
    this.matches.clear();
    return [this.columns.length - 1];
  }

  /** @param {number} at @param {PlacedCell} cell */
  holds(at, cell) {
    return widthOf(overlap(this.columns[at], cell)) > Math.min(widthOf(cell), widthOf(this.columns[at])) / 2;
  }

  /** @param {PlacedCell} cell */
  matchesOf(cell) {
    const key = `${Math.round(cell.left)} ${Math.round(cell.right)}`;
    let matches = this.matches.get(key);
    if (!matches) {
      matches = this.columns
        .map((column, at) => ({ at, match: sideMatch(column, cell) }))
        .filter(({ match }) => match > 0.01);
      this.matches.set(
        key,
        matches.sort((a, b) => b.match - a.match),
      );
    }
    return matches;
  }
}

/** Whether position says which column a cell is in. It does not where cells flow like words, or are stacked. @param {Box[]} cells */
function standInColumns(cells) {
  const sample = cells.slice(0, 400);
  if (sample.some((cell) => getComputedStyle(cell.element).display === "inline")) return false;
  const rows = [...Map.groupBy(sample, (cell) => markedRowOf(cell.element)).entries()]
    .filter(([row]) => row)
    .map(([, row]) => row);
  if (rows.length < 2) return true;
  const sidesOf = (/** @type {Box[]} */ boxes) => new Set(boxes.map((box) => Math.round(box.left / EDGE_SLACK))).size;
  const longest = Math.max(...rows.map((row) => row.length));
  const isStacked = rows.filter((row) => row.length > 1 && sidesOf(row) === 1).length > rows.length / 2;
  const widestLine = Math.max(
    longest,
    ...[...Map.groupBy(sample, (cell) => Math.round(cell.top)).values()].map((line) => line.length),
  );
  const isRagged = sidesOf(sample) > 2 * widestLine + 1;
  return !isStacked && !isRagged;
}
