// The browser renders a whole table body as text several times faster than a script can visit its cells.
// That serves the rows of a long table that hold nothing but text, where it shows that nothing is hidden or changed.

const LONG_TABLE = 2000;
// One at a time, since the browser has short cuts for a single selector and none for a list.
const NOT_PLAIN = ["td > *", "th", "[colspan]", "[rowspan]", "[role]", "[aria-colindex]", "tr[aria-rowindex]"];

/** Runs of such rows as lines with tabs, by the index of the row that they follow and are as wide as. @param {Element} table */
function plainStretchesOf(table) {
  /** @type {Map<number, {text: string, count: number}>} */
  const stretches = new Map();
  if (!(table instanceof HTMLTableElement) || table.rows.length <= LONG_TABLE) return stretches;
  for (const body of table.tBodies) {
    const { rows } = body;
    const marked = [...new Set(NOT_PLAIN.flatMap((css) => queryWithin(body, css)))];
    if (marked.length > rows.length / 2 || marked.some((each) => each.hasAttribute("rowspan"))) continue;
    if (hasGeneratedCells(body)) continue;
    const text = Reflect.get(body, "innerText").replace(/\n$/, "");
    const lines = text.split("\n");
    if (lines.length !== rows.length || !differOnlyInSpaces(text, body.textContent)) continue;
    if (/\d {2,}\d/.test(text)) continue; // Only a style that preserves spaces leaves two.
    const odd = new Set(marked.map((each) => each.closest("tr")?.sectionRowIndex));
    const isTidy = !/[^ -~\t\n]| [ \t\n]|[\t\n] /.test(text);
    const offset = rows[0]?.rowIndex;
    for (let first = 0, end = 1; first < lines.length; first = end++) {
      const width = odd.has(first) ? 0 : rows[first].cells.length;
      if (widthOfLine(lines[first]) !== width) continue;
      while (end < lines.length && !odd.has(end) && widthOfLine(lines[end]) === width) end++;
      const own = lines.slice(first + 1, end);
      const tidied = isTidy ? own : own.map((line) => line.split("\t").map(tidyCell).join("\t"));
      if (own.length) stretches.set(offset + first, { text: tidied.join("\n"), count: own.length });
    }
  }
  return stretches;
}

/** Judged by the first and last rows, and by one row and one cell of each class and of each set of attributes. @param {HTMLTableSectionElement} body */
function hasGeneratedCells(body) {
  /** @type {Map<string, Element>} */
  const samples = new Map();
  // CSS cannot ask for any attribute, and touching every cell from a script takes several times as long.
  const attributed = document.evaluate("descendant::*[@*]", body, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  for (let at = 0; at < attributed.snapshotLength; at++) {
    const each = /** @type {Element} */ (attributed.snapshotItem(at));
    if (!matchesCss(each, "tr, td")) continue;
    // Figures in an attribute are ids and sort keys, of which only the sign may choose a style.
    const kind = each.getAttributeNames().map((name) => `${name}=${each.getAttribute(name)?.replace(/\d+/g, "")}`);
    samples.set(`${each.localName} ${each.className} ${kind}`, each);
  }
  const { rows } = body;
  const ends = [0, 1, rows.length - 1].flatMap((at) => rows[at] ?? []);
  const cells = [...ends, ...samples.values()].flatMap((each) =>
    each instanceof HTMLTableRowElement ? [...each.cells] : each,
  );
  return cells.some(hasGeneratedContent);
}

/** @param {string} line */
function widthOfLine(line) {
  let width = 1;
  for (let at = line.indexOf("\t"); at >= 0; at = line.indexOf("\t", at + 1)) width++;
  return width;
}

/** @param {string} a @param {string} b */
function differOnlyInSpaces(a, b) {
  for (let i = 0, j = 0; ; i++, j++) {
    while (i < a.length && a.charCodeAt(i) <= 32) i++;
    while (j < b.length && b.charCodeAt(j) <= 32) j++;
    if (i >= a.length || j >= b.length) return i >= a.length && j >= b.length;
    if (a.charCodeAt(i) !== b.charCodeAt(j)) return false;
  }
}
