// What repeats without being a list of data: menus, pagers, filters, an article's parts and a table's rows.

const NAVIGATION = [
  "nav, footer, [role=navigation], [role=contentinfo], [role=banner], [role=menu], [role=menubar], [role=tablist]",
  "[role=toolbar], [role=tree], [role=radiogroup], [role=doc-toc], pre, [contenteditable=true]",
].join();
const NAVIGATION_WORD =
  /^(nav|navbar|navigation|menu|submenu|megamenu|breadcrumbs?|pagination|pager|paging|toc|footer|filters?|facets?|tabs|toolbar|social|share)$/;
const SIDE_WORD = /^(sidebar|aside|related|recommended|recommendations|promos?|ads|sponsored|trending|similar)$/;
const SHORTEST_ARTICLE = 1000;
const HEADING_TAGS = "h1, h2, h3, h4, h5, h6, [role=heading]";
const PROSE_TAGS = "p, pre, blockquote, ul, ol, figure, table, h2, h3, h4, h5, h6";

/** Whether a class or the id has such a word. @param {Element} element @param {RegExp} word */
function isCalled(element, word) {
  if (matchesCss(element, "html, body, main")) return false;
  const names = [...wordsOfClasses(element), wordsOfName(attr(element, "id") ?? "")];
  return names.some((words) => !/^(with|no|not|has)$/.test(words[0] ?? "") && words.some((each) => word.test(each)));
}

/** @param {Element} element @param {string} css */
const selfAndWithin = (element, css) => [...(matchesCss(element, css) ? [element] : []), ...queryWithin(element, css)];

/** @param {Element} link */
function staysOnPage(link) {
  const href = attr(link, "href") ?? "";
  return /^#(?![/!])/.test(href) || (href.includes("#") && href.split("#")[0] === location.pathname);
}

const DIALOGS_WITH_LISTS = "dialog, [role=dialog], [role=alertdialog]";

/** Whether it is a dialog with the hits for something typed in it. @param {Element} element */
function isSearchDialog(element) {
  const isFilled = (/** @type {Element} */ field) =>
    field instanceof HTMLInputElement && /^(text|search)$/.test(field.type) && field.value !== "";
  return matchesCss(element, DIALOGS_WITH_LISTS) && queryWithin(element, "input").some(isFilled);
}

/** @param {Repeat} repeat */
function isNavigation({ items, values, letters }) {
  const heads = items.slice(0, 30).map((item) => item[0].element);
  const around = lineageOf(heads[0]);
  const search = around.findIndex(isSearchDialog);
  const lineage = search < 0 ? around : around.slice(0, search);
  if (lineage.some((each) => matchesCss(each, NAVIGATION))) return true;
  /** A box around the whole page may be named for what it has. @param {Element} each @param {RegExp} word */
  const isRegion = (each, word) => isCalled(each, word) && !queryWithin(each, "main, h1").length;
  const linked = totalOf(items.flat(), (each) => each.linked) / Math.max(1, letters);
  const texts = heads.map((each) => oneLine(textContentOf(each)));
  const hasPrices = shareOf(texts, (text) => /\p{Sc}/u.test(text)) > 0.5;
  const isTerse = values < 3 && letters / items.length < 60;
  const isBare =
    (linked > 0.8 && letters / totalOf(items.flat(), (each) => each.values) < 25 && !hasPrices) ||
    (isTerse && !hasPrices);
  if (isBare && lineage.some((each) => isRegion(each, NAVIGATION_WORD) || tagOf(each) === "header")) return true;
  if (lineage.slice(0, 5).some((each) => isRegion(each, /^(footer|breadcrumbs?|pagination|facets?)$/))) return true;
  const has = (/** @type {string} */ css) => shareOf(heads, (each) => selfAndWithin(each, css).length) > 0.6;
  if (
    has("label") &&
    has("input, select, textarea") &&
    !has("img, a[href]") &&
    (isTerse || !has("[type=checkbox]") || has("legend, label ~ label, li"))
  )
    return true;
  const links = heads.flatMap((each) => selfAndWithin(each, "a[href]"));
  const isContents =
    linked > 0.8 && !has("img") && shareOf(links, (link) => staysOnPage(link) && attr(link, "href") !== "#") > 0.8;
  const areLinksOfOneBox = heads.every((each) => tagOf(each) === "a" && parentOf(each) === parentOf(heads[0]));
  // Columns of links, each under a heading.
  const areMenus =
    !areLinksOfOneBox &&
    linked > 0.7 &&
    !has("img") &&
    isBare &&
    has(":is(li, dd):nth-child(3) > a, a + a + a, br + a ~ a") &&
    !has(":is(h2, h3, h4) a, a :is(h2, h3, h4)");
  const isInOneLine = heads.every((each) => Math.abs(rectOf(each).top - rectOf(heads[0]).top) < 5);
  const isBar = isTerse && linked > 0.5 && !has("img") && !hasPrices && isInOneLine;
  const areNumbers = values < 2 && shareOf(texts, (text) => /^\W*\d{0,4}\W*$/.test(text)) > 0.6;
  const areButtons = values < 2 && has("button, [role=button], [role=tab]") && linked > 0.8;
  const areFacets =
    isTerse &&
    !has("img") &&
    shareOf(texts, (text) => /\(\d{1,3}(,?\d{3})*\)$/.test(text) && !/\((19|20)\d\d\)$/.test(text)) > 0.8;
  return areFacets || isContents || areMenus || isBar || areNumbers || areButtons;
}

/** Paragraphs, the sections of an article, or the links in a sentence. @param {Repeat} repeat */
function isProse({ items, values, letters }) {
  const sample = items.slice(0, 30);
  const head = sample[0][0].element;
  const isLed = (/** @type {Content[]} */ [{ element }]) =>
    selfAndWithin(element, `:is(${HEADING_TAGS}) a[href], a[href]:has(${HEADING_TAGS})`).some(
      (link) => !staysOnPage(link),
    );
  if (shareOf(sample, isLed) > 0.6) return false;
  const isMostlyProse = totalOf(items.flat(), (each) => each.prose) > 0.6 * letters;
  const lacksFacts = shareOf(items, (item) => item.some((each) => each.facts > 0)) < 0.8;
  if (isMostlyProse && lacksFacts && !matchesCss(head, "li, blockquote")) return true;
  const isInSentence = childrenOf(parentOf(head) ?? head).some(
    (each) => each instanceof Text && /\p{L}{3}/u.test(each.data),
  );
  if (isInSentence && getComputedStyle(head).display === "inline") return true;
  if (matchesCss(head, "p")) {
    const hasOwnBuild = shareOf(sample, ([each]) => each.children.length > 1 && !!attr(each.element, "class")) > 0.8;
    return !hasOwnBuild;
  }
  if (matchesCss(head, HEADING_TAGS)) {
    const isPlain = (/** @type {Content} */ { element }) =>
      matchesCss(element, PROSE_TAGS) && !sortedClasses(element).named.length && kindOfValue(element) === "text";
    return (
      shareOf(sample, (item) => item.slice(1).every(isPlain)) > 0.3 ||
      new Set(sample.map((item) => item.length)).size > 2
    );
  }
  if (matchesCss(head, ":is(ul, ol, figure):not([class]), pre") || (queryWithin(head, "pre").length && values < 3))
    return true;
  if (values < 2 && letters / items.length > 80 && !matchesCss(head, "li, blockquote")) return true;
  const isSection = (/** @type {Content[]} */ [{ children }]) =>
    children.length > 1 &&
    matchesCss(children[0].element, HEADING_TAGS) &&
    children.slice(1).some((each) => matchesCss(each.element, "p:not([class])"));
  const isUneven = new Set(sample.map(([each]) => each.children.length)).size > 1;
  const isNamedSection = matchesCss(head, "section:not([class]), .section");
  return shareOf(sample, isSection) > 0.6 && (isNamedSection || (isUneven && letters / items.length > 500));
}

/** Rows that `table` reads better, unlike those of a table that only lays out cards. @param {Repeat} repeat */
function areTableRows({ items }) {
  const head = items[0][0].element;
  if (!matchesCss(head, "tr, [role=row]")) return false;
  const cells = items.slice(0, 20).map(([row]) => row.children);
  if (medianOf(cells.map((row) => row.length)) < 2) return false;
  const table = lineageOf(head).find((each) => matchesCss(each, TABLES));
  if (!table) return false;
  const isHeaded = matchesCss(table, ":not(table), :has(> thead, > * > tr > th ~ th)");
  const isJoined = shareOf(items, (item) => item.length > 1) > 0.5;
  return isHeaded || (!isJoined && shareOf(cells.flat(), (cell) => cell.values < 2) > 0.8);
}

/** Whether the items are tables, or boxes around them. @param {Repeat} repeat */
function areTables({ items, letters }) {
  /** @param {Content} content @returns {number} */
  const inTables = (content) =>
    matchesCss(content.element, "table:has(> thead, > * > tr > th ~ th)")
      ? content.letters
      : totalOf(content.children, inTables);
  return totalOf(items.flat(), inTables) > 0.7 * letters;
}

/** Whether the page is an article, beside or below which the items only stand. @param {Repeat} repeat @param {Content} page */
function goesWithArticle({ items, letters }, page) {
  const first = items[0][0].element;
  const hasPrices =
    shareOf(items.slice(0, 10), ([{ element }]) =>
      descendantsOf(element).some((each) => kindOfValue(each) === "price"),
    ) > 0.5;
  if (hasPrices || lineageOf(first).some(isSearchDialog)) return false;
  const last = items[items.length - 1][0].element;
  const around = new Set(lineageOf(last));
  let proseBefore = 0;
  for (let box = /** @type {Content | undefined} */ (page); box && box.element !== last; ) {
    const at = box.children.findIndex((child) => around.has(child.element));
    proseBefore += totalOf(box.children.slice(0, Math.max(0, at)), (child) => child.prose);
    box = box.children[at];
  }
  // A long list may have a text for search engines below it.
  const prose = items.length < 6 ? page.prose : proseBefore;
  return prose - totalOf(items.flat(), (each) => each.prose) > Math.max(SHORTEST_ARTICLE, letters);
}

/** @param {Element} item */
function standsAside(item) {
  const lineage = lineageOf(item);
  const dialog = lineage.find((each) => matchesCss(each, DIALOGS_WITH_LISTS));
  if (dialog)
    return isCalled(dialog, /^(cookies?|consent|privacy)$/) || /cookie/i.test(textContentOf(dialog).slice(0, 500));
  const main = document.querySelector("main, [role=main]");
  const isNamedSo = (/** @type {Element} */ each) =>
    isCalled(each, SIDE_WORD) && !(main && isWithin(main, each)) && !queryWithin(each, "h1").length;
  return (
    lineage.slice(1).some((each) => matchesCss(each, "aside") || isNamedSo(each) || holdsSuggestions(each)) ||
    isAside(lineage[1])
  );
}
