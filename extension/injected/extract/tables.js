// Which tables a page has, and which of them look like its main one.

/** The grids that the kernel has been told of, by the element whose id it has. @type {WeakMap<Element, PageGrid>} */
const knownGrids = new WeakMap();

const SIDE_REGIONS = "nav, aside, footer, [role=navigation], [role=complementary], [role=contentinfo]";
/** An empty table weighs as much as one with this many rows, so that a small one elsewhere does not take its place. */
const FEWEST_ROWS_WEIGHED = 4;

/**
 * Each table that shows data, with how much it looks like the page's main one.
 * @param {{within: number | null, unmarked: boolean}} request With `unmarked`, grids of plain boxes too.
 */
function listTables({ within, unmarked }) {
  const scope = elementOf(within);
  const tables = tablesIn(document).filter((table) => isDrawnTable(table) && !isPartOfGrid(table));
  if (scope && matchesCss(scope, TABLES) && !tables.includes(scope) && !isPartOfGrid(scope)) tables.push(scope);
  let grids = gridsOfTables(tables);
  if (unmarked) grids = withUnmarkedGrids(grids, scope);
  const isInScope = (/** @type {PageGrid} */ grid) =>
    !scope || [grid.body, ...grid.panes].some((each) => isWithin(each, scope));
  const named = grids.filter((grid) => scope && [grid.body, ...grid.panes].includes(scope));
  const inside = named.length ? named : grids.filter(isInScope);
  const around = grids.filter((grid) => isWithin(scope, grid.root)).slice(-1);
  const listed = (inside.length ? inside : around).map((grid) => {
    knownGrids.set(grid.body, grid);
    return {
      id: idOf(grid.body),
      weight: weightOf(grid),
      hasRows: hasRows(grid),
      isNamed: named.length > 0,
      isAside: !scope && isAside(grid.root),
    };
  });
  return listed.filter(({ weight }) => weight > 0 || scope);
}

/** A single selector is several times quicker than a list, and most pages have only one kind. @param {Document} scope */
function tablesIn(scope) {
  if (shadowRootsIn(scope, true).length) return deepQuery(scope, TABLES, true);
  const kinds = TABLES.split(",").filter((css) => scope.querySelector(css));
  return kinds.length ? [...scope.querySelectorAll(kinds.join())] : [];
}

/** @param {Element} table */
function isDrawnTable(table) {
  const drawn = canvasAround(table) ?? table;
  return isShown(drawn) && boundsOf(drawn).width > 1;
}

/** A table that only lays out some of the rows of a grid around it. @param {Element} table */
function isPartOfGrid(table) {
  const owner = lineageOf(parentOf(table)).find((each) => matchesCss(each, `${TABLES}, ${MARKED_CELLS}`));
  return !!owner && !matchesCss(owner, MARKED_CELLS);
}

/** @param {PageGrid} grid */
function hasRows(grid) {
  return !grid.panes.length || !!canvasAround(grid.body) || paneOf(grid.body).hasData;
}

/** Adds the grids of plain boxes. One takes the place of a table that holds only its headings. @param {PageGrid[]} grids @param {Element | null} scope */
function withUnmarkedGrids(grids, scope) {
  const withRows = grids.filter((grid) => hasRows(grid) && weightOf(grid) > 0);
  const passedOver = new Set(withRows.flatMap((grid) => grid.panes));
  const boxGrids = boxGridsIn(scope ?? document.documentElement, passedOver);
  /** @type {PageGrid[]} */
  const found = [];
  for (const boxGrid of boxGrids.sort(
    (a, b) => widthOf(boxAround(b.rows)) * b.rows.length - widthOf(boxAround(a.rows)) * a.rows.length,
  )) {
    const isTaken = found.some((grid) => cellsOfGrid(grid).some((cell) => isWithin(cell.element, boxGrid.element)));
    if (isTaken || withRows.some((grid) => isWithin(grid.body, boxGrid.element))) continue;
    const grid = { root: rootOfBoxGrid(boxGrid), panes: [], body: boxGrid.element };
    if (scope || isHeadedLikeTable(grid)) found.push(grid);
  }
  const isHeaderOfFound = (/** @type {PageGrid} */ grid) =>
    !withRows.includes(grid) && found.some(({ root }) => isWithin(grid.body, root) || isWithin(root, grid.body));
  const all = [...grids.filter((grid) => !isHeaderOfFound(grid)), ...found];
  if (!found.length) return all;
  return all.sort((a, b) => (a.body.compareDocumentPosition(b.body) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
}

/** Whether plain boxes have headings, and are not columns of links or a gallery. @param {PageGrid} grid */
function isHeadedLikeTable(grid) {
  const { headings, body } = linesOfGrid(cellsOfGrid(grid), grid.root);
  const written = body.slice(0, 20).flatMap((line) => line.cells.filter((cell) => cell.text));
  const isControl = (/** @type {PlacedCell} */ { element, text }) =>
    [element, ...descendantsOf(element)].some(
      (each) => matchesCss(each, "a, button, label") && oneLine(textContentOf(each)) === text,
    );
  if (written.filter(isControl).length > 0.8 * written.length) return false;
  if (headings.filter((heading) => heading.text).length > 1) return true;
  const isFigure = (/** @type {PlacedCell | undefined} */ cell) => /^\W{0,3}\d[\d\W]*$/.test(cell?.text ?? "");
  const [first, ...rows] = body.slice(0, 20);
  const headsFigures = (/** @type {PlacedCell} */ word) =>
    rows.every((row) => isFigure(row.cells.find((cell) => hasSameSides(cell, word))));
  return (
    rows.length > 1 && first.cells.every((cell) => /^\p{L}.{0,40}$/u.test(cell.text)) && first.cells.some(headsFigures)
  );
}

/** A number that the grid or an element around it states, such as "aria-rowcount"; else 0. @param {PageGrid} grid @param {string} name */
function statedBy(grid, name) {
  const holders = [...lineageOf(grid.body).filter((each, at) => !at || !matchesCss(each, "table")), ...grid.panes];
  const cell = holders.findIndex((each) => matchesCss(each, MARKED_CELLS));
  const stating = holders.slice(0, cell < 0 ? undefined : cell).find((each) => attr(each, name));
  return Math.max(0, Number(stating && attr(stating, name)) || 0);
}

/** @param {PageGrid} grid */
function weightOf(grid) {
  const { body } = grid;
  const share = Math.sqrt(Math.min(innerWidth, boundsOf(canvasAround(body) ?? grid.root).width) / innerWidth);
  const weigh = (/** @type {number} */ rows, /** @type {number} */ columns) =>
    Math.max(rows, statedBy(grid, "aria-rowcount"), FEWEST_ROWS_WEIGHED) * Math.min(10, columns) * share;
  if (!grid.panes.length) {
    const boxGrid = boxGridOf(body);
    return boxGrid ? weigh(boxGrid.rows.length, boxGrid.columns.length) : 0;
  }
  const rows = rowsOf(body);
  const sample = Array.from({ length: Math.min(20, rows.length) }, (_, at) => ownParts(rows[at], MARKED_CELLS));
  const { lines } = sample.flat().length > 1 ? { lines: sample } : paneOf(body);
  const cells = lines.flat().map((cell) => (cell instanceof Element ? cell : cell.element));
  const nesting = cells.filter((cell) => queryWithin(cell, "table").length).length;
  const headed = grid.panes.length > 1 || cells.some((cell) => matchesCss(cell, `th, ${MARKED_HEADINGS}`));
  const forLayout = /^(presentation|none)$/.test(attr(body, "role") ?? "") || (nesting && rows.length < 4);
  if (!cells.length || (!headed && ((forLayout && !hasOwnScroller(body)) || cells.length < 2))) return 0;
  const weight = weigh(Math.max(rows.length, lines.length), Math.max(...lines.map((line) => line.length)));
  const isNested = lineageOf(body).some((each) => matchesCss(each, `td, ${SIDE_REGIONS}`));
  return weight * (headed ? 2 : 1) * (isNested ? 0.2 : 1);
}

/** @param {Element} table */
function hasOwnScroller(table) {
  return withWrappers(table).some((each) => hasScrollBar(each, "down"));
}

/** Whether a table stands beside the page's main content, so that it must not be taken when that has none. @param {Element} table */
function isAside(table) {
  const lineage = lineageOf(table);
  const main = document.querySelector("main, [role=main]");
  if (lineage.some((each) => matchesCss(each, "dialog, [role=dialog]"))) return false;
  // Some grids give their own wrapper the role of a side region.
  if (lineage.some((each) => matchesCss(each, SIDE_REGIONS) && attr(each, "role") !== "complementary")) return true;
  const isBesideWider = (/** @type {Element} */ column) => {
    const own = rectOf(column);
    const parent = parentOf(column);
    if (!parent || own.width > innerWidth / 3) return false;
    const isWider = (/** @type {Box} */ other) => widthOf(other) > 1.5 * own.width && heightOf(overlap(other, own)) > 0;
    return childBoxes(parent, 20).some((other) => isWider(other) && holdsText(other.element));
  };
  const isOutsideMain = !!main && isShown(main) && !lineage.includes(main);
  const isComplementary = lineage.some((each) => attr(each, "role") === "complementary");
  return (isOutsideMain || isComplementary || hasSearched()) && lineage.some(isBesideWider);
}

function hasSearched() {
  const fields = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("input")]);
  return (
    location.search.length > 1 ||
    fields.some((field) => /^(text|search)$/.test(field.type) && field.value && isShown(field))
  );
}
