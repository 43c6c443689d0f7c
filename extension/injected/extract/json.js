// The JSON in a page's scripts, and where the page shows the values of some records.

const JSON_SCRIPTS = "script[type*=json i]";
const LINKED_DATA_SCRIPTS = 'script[type="application/ld+json"]';
const NAVIGATION_AREAS =
  "nav, [role=navigation], [role=menu], [role=menubar], [role=banner], [role=contentinfo], header, footer";

/** The texts of what a selector matches, or of all JSON scripts. Null if it is no selector. @param {string | null} css */
function jsonScripts(css) {
  try {
    matchesCss(document.documentElement, css ?? JSON_SCRIPTS);
  } catch {
    return null;
  }
  const scripts = queryWithin(document.documentElement, css ?? JSON_SCRIPTS)
    .filter((element) => !matchesCss(element, "input, textarea") && textContentOf(element).trim())
    .map((element) => ({
      selector: css ?? selectorOfScript(element),
      type: attr(element, "type")?.toLowerCase() ?? "",
      text: textContentOf(element).toWellFormed(),
    }));
  const loaded = performance.getEntriesByType("navigation")[0]?.name ?? location.href;
  return { scripts, hasMoved: loaded.split("#")[0] !== location.href.split("#")[0] };
}

/** All of a page's JSON-LD has one selector, since its blocks belong together. @param {Element} script */
function selectorOfScript(script) {
  if (matchesCss(script, LINKED_DATA_SCRIPTS)) return LINKED_DATA_SCRIPTS;
  const id = attr(script, "id");
  if (id) return `#${CSS.escape(id)}`;
  const plain = script.getAttributeNames().filter((name) => /^(type|class|data-[\w-]+)$/.test(name));
  const named = plain.flatMap((name) => {
    const value = attr(script, name) ?? "";
    return /^[\w /+.-]{0,40}$/.test(value) ? [`script[${name}="${value}"]`] : [];
  });
  const steps = lineageOf(script).map((each) => {
    const place = [...(each.parentElement?.children ?? [each])].indexOf(each) + 1;
    return `${CSS.escape(tagOf(each))}:nth-child(${place})`;
  });
  const own = named.find((css) => queryWithin(document.documentElement, css).length === 1);
  return own ?? steps.reverse().slice(1).join(" > ");
}

/** The page's text twice, since elements may divide one word, as a highlight does, or hold a value each. */
function shownWords() {
  const root = document.documentElement;
  return root ? `${shownText(root)}\n${separateTexts(root)}` : "";
}

/** @param {Element} root */
function separateTexts(root) {
  return shownTextNodes(root)
    .map((each) => each.data)
    .join("\n")
    .toWellFormed();
}

/** In the order of the document. @param {Element} root */
function shownTextNodes(root) {
  /** @type {Text[]} */
  const found = [];
  /** @type {Node[]} */
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node instanceof Element && tagOf(node) !== "select") {
      for (const child of childrenOf(node).reverse()) pending.push(child);
    } else if (node instanceof Text && node.data.trim()) {
      const parent = parentOf(node);
      if (parent && tagOf(parent) !== "textarea" && isShown(parent)) found.push(node);
    }
  }
  return found;
}

/** The text of the page's menus, header and footer. */
function navigationText() {
  const areas = queryWithin(document.documentElement, NAVIGATION_AREAS);
  const isOfContent = (/** @type {Element} */ area) =>
    matchesCss(area, "header, footer") && !!area.closest("main, article, section, li, [role=main], div div div");
  return areas
    .filter((area) => !isOfContent(area))
    .map(separateTexts)
    .join("\n");
}

/**
 * The box that shows most of some records, its last row, and what the texts around it say of its size.
 * @param {string[][]} records The starts of each one's values.
 */
function placeOfValues(records) {
  const elements = elementsByText(document.documentElement);
  const cells = records.flatMap((values) => {
    const own = values.map((value) => elements.get(oneLine(value))).find((each) => each?.length === 1);
    return own ?? [];
  });
  if (cells.length < 2) return null;
  const lineage = lineageOf(cells[cells.length >> 1]);
  const holder = lineage.find((box) => cells.filter((cell) => isWithin(cell, box)).length > cells.length * 0.7);
  const last = holder && cells.findLast((cell) => cell !== holder && isWithin(cell, holder));
  if (!holder || !last) return null;
  const rows = new Set(cells.flatMap((cell) => lineageOf(cell).filter((each) => parentOf(each) === holder)));
  const isRow = (/** @type {Element} */ each) => rows.has(each) || (parentOf(each) === holder && tagOf(each) === "tr");
  return { id: idOf(holder), lastId: idOf(last), ...captionsAround(holder, isRow) };
}

/** The shown elements, by the start of each text of their own. @param {Element} root */
function elementsByText(root) {
  /** @type {Map<string, Element[]>} */
  const found = new Map();
  for (const text of shownTextNodes(root)) {
    const start = oneLine(text.data.trim().slice(0, 40));
    const same = found.get(start) ?? [];
    same.push(/** @type {Element} */ (parentOf(text)));
    found.set(start, same);
  }
  return found;
}
