// Which tables a page has, and one table as the kernel gets it.

/** Each table that shows data, with how much it looks like the page's main one. @param {{within: number | null}} request */
function listTables({ within }) {
  const scope = elementOf(within);
  if (scope && matchesCss(scope, TABLES)) return [{ id: idOf(scope), weight: 1 }];
  const inside = tablesIn(scope ?? document).filter((table) => isShown(table) && rectOf(table).width > 1);
  const around = lineageOf(scope).filter((each) => matchesCss(each, TABLES));
  const tables = inside.length ? inside : around.slice(0, 1);
  /** @type {Set<Element | null>} */
  const lent = new Set(tables.map(detachedHeader));
  const own = tables.filter((table) => !lent.has(table) && !isPartOfGrid(table));
  return own.map((table) => ({ id: idOf(table), weight: weightOf(table) })).filter(({ weight }) => weight > 0 || scope);
}

/** A single selector is several times quicker than a list, and most pages have only one kind. @param {Document | Element} scope */
function tablesIn(scope) {
  if (scope instanceof Element || shadowRootsIn(scope, true).length) return deepQuery(scope, TABLES, true);
  const kinds = TABLES.split(",").filter((css) => scope.querySelector(css));
  return kinds.length ? [...scope.querySelectorAll(kinds.join())] : [];
}

/** A <table> that only lays out the rows of a grid around it. @param {Element} table */
function isPartOfGrid(table) {
  const owner = lineageOf(parentOf(table)).find((each) => matchesCss(each, `${TABLES}, ${ARIA_CELLS}`));
  return !!owner && !matchesCss(owner, ARIA_CELLS) && !matchesCss(table, "[role=table], [role=grid], [role=treegrid]");
}

/** @param {Element} table */
function weightOf(table) {
  const rows = rowsOf(table);
  const sample = Array.from({ length: Math.min(20, rows.length) }, (_, at) => rows[at]).map((row) =>
    ownParts(row, ARIA_CELLS),
  );
  const cells = sample.flat();
  const nesting = cells.filter((cell) => queryWithin(cell, "table").length).length;
  const headed = cells.some((cell) => matchesCss(cell, "th, thead td, [role=columnheader]"));
  const forLayout = /^(presentation|none)$/.test(attr(table, "role") ?? "") || (nesting && rows.length < 4);
  if (!cells.length || (!headed && (forLayout || cells.length < 2))) return 0;
  const aside = lineageOf(table).some((each) =>
    matchesCss(each, "nav, aside, footer, td, [role=navigation], [role=complementary]"),
  );
  const length = Math.max(rows.length, Number(attr(table, "aria-rowcount")) || 0);
  const width = Math.min(10, Math.max(...sample.map((each) => each.length)));
  return length * width * Math.sqrt(rectOf(table).width / innerWidth) * (headed ? 2 : 1) * (aside ? 0.2 : 1);
}

/** Tables with a fixed header often keep it in a table of its own, just above. @param {Element} table */
function detachedHeader(table) {
  if (!(table instanceof HTMLTableElement) || !table.rows.length) return null;
  const [first] = table.rows;
  if (matchesCss(first, "thead > *, :not(:has(> td))") && first.offsetHeight > 2) return null;
  for (const around of lineageOf(parentOf(table)).slice(0, 4)) {
    const tables = /** @type {HTMLTableElement[]} */ (queryWithin(around, "table"));
    const above = tables[tables.indexOf(table) - 1];
    if (!above) continue;
    const onlyHeader = above.rows.length > 0 && above.rows.length < 4 && !above.querySelector("tbody td");
    const touching =
      Math.abs(rectOf(above).bottom - rectOf(parentOf(table) ?? table).top) < 20 ||
      Math.abs(rectOf(above).bottom - rectOf(table).top) < 20;
    return onlyHeader && touching ? above : null;
  }
  return null;
}

/** @typedef {{id: number, links: boolean, marks: boolean}} TableRequest With `marks`, rows can be told apart across readings. */

/** @param {TableRequest} request */
function readTable(request) {
  const table = elementOf(request.id);
  if (!table) return "null";
  const grid = gridOf(table, request.links, !request.marks);
  const rows = inStatedOrder(grid.rows);
  return tableReply(table, { ...grid, rows }, request, !rows.some((row) => row.more) && isVirtual(table, rows));
}

/** @param {Element} table @param {{rows: GridRow[], begun: boolean[], filters: number, holed?: number}} grid @param {TableRequest} request @param {boolean} virtual */
function tableReply(table, grid, request, virtual) {
  const span = Math.max(grid.begun.length, (virtual && Number(attr(table, "aria-colcount"))) || 0);
  if (span > MAX_COLUMNS) return JSON.stringify({ columnLimit: MAX_COLUMNS });
  const header = detachedHeader(table);
  const lent = header ? gridOf(header, false).rows.map((row) => ({ ...row, kind: /** @type {const} */ ("head") })) : [];
  const rows = [...lent, ...grid.rows];
  const width = rows.reduce((most, row) => (row.kind === "wide" ? most : Math.max(most, row.cells.length)), 1);
  const columns = Array.from({ length: width }, (_, column) => column).filter(
    (column) =>
      grid.begun[column] ??
      rows.some((row) => row.kind !== "wide" && row.cells[column] && row.cells[column] !== row.cells[column - 1]),
  );
  const first = rows.find((row) => row.kind !== "wide" && row.cells.filter(Boolean).length > 1);
  const second = first && rows[rows.indexOf(first) + 1];
  return JSON.stringify({
    rows: rows.map((row) => columns.map((column) => row.cells[column] ?? "")),
    more: rows.flatMap((row, at) => (row.more === undefined ? [] : [[at, row.more]])),
    columns,
    links: request.links ? rows.map((row) => columns.map((column) => row.links[column] ?? "")) : null,
    kinds: rows
      .map((row) =>
        row.kind === "wide" && row.cells.length <= (columns.at(-1) ?? 0)
          ? row.element.closest("thead")
            ? "h"
            : "b"
          : row.kind[0],
      )
      .join(""),
    marks: request.marks ? marksOf(rows.map((row) => row.element)) : null,
    bold: !!first && !!second && isBold(first.element) && !isBold(second.element),
    caption: nameOf(table, "table"),
    stated: (Number(attr(table, "aria-rowcount")) || 0) - grid.filters,
    holed: grid.holed ?? 0,
    language: languageOf(table),
    busy: isBusy(table),
    virtual,
  });
}

/** @param {Element} row */
function isBold(row) {
  const written = ownParts(row, ARIA_CELLS).filter((cell) => textContentOf(cell).trim());
  /** @param {Element} each */
  const heavy = (each) => Number(getComputedStyle(each).fontWeight) >= 600;
  return written.every(
    (cell) =>
      heavy(cell) ||
      queryWithin(cell, "*").some((each) => heavy(each) && textContentOf(each).trim() === textContentOf(cell).trim()),
  );
}
