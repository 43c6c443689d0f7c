// Repeating items, and the fields of each.

/** @typedef {{css: string, attribute: string | null, many: boolean}} Field An empty selector is the item itself. */

const ADDRESS_ATTRIBUTES = /^(href|src|action|formaction|poster|cite|data-(src|href|url|original|lazy-src))$/;

const SEPARATORS_AT_ENDS = /^(?:[-–—·•|/,:](?: |$))+|(?: ?[·•|,]| [-–—/:])+$/g;

/** Whether a person sees it, or it is of a kind that is never drawn by itself. @param {Element} element */
const countsAsShown = (element) => isShown(element) || matchesCss(element, "head *, meta, link, script, option, area");

/** The siblings after an item, up to the next item. @param {Element} item @param {Set<Element>} [items] */
function siblingsOfItem(item, items) {
  const siblings = [];
  for (let next = nextSiblingOf(item); next; next = nextSiblingOf(next)) {
    if (!(next instanceof Element)) continue;
    if (items?.has(next)) break;
    siblings.push(next);
  }
  return siblings;
}

/**
 * @param {Element} item @param {string} css @param {boolean} shadows Whether the page has any.
 * @param {Set<Element>} [items] All of the list's. @returns {Element[]}
 */
function partsOf(item, css, shadows, items) {
  if (!css) return [item];
  const filter = FIELD_FILTER.exec(css);
  const choices = css.includes(",") && (filter || /(^|,)\s*[>+~]/.test(css)) ? choicesOf(css) : [];
  if (choices.length > 1) return [...new Set(choices.flatMap((each) => partsOf(item, each, shadows, items)))];
  if (filter) {
    const rest = css.slice(filter.index + filter[0].length).trim();
    return partsOf(item, css.slice(0, filter.index), shadows, items)
      .filter((part) => passesFilter(part, filter[1], filter[2]))
      .flatMap((part) => partsOf(part, rest, shadows, items));
  }
  if (css.startsWith("~")) {
    const [[first]] = stepsOf(css.slice(1));
    const rest = css.slice(css.indexOf(first.css) + first.css.length).trim();
    return siblingsOfItem(item, items)
      .filter((each) => matchesCss(each, first.css))
      .flatMap((each) => partsOf(each, rest, shadows, items));
  }
  const sibling = /^\+\s*([^\s>]+)\s*(.*)$/s.exec(css);
  if (sibling) {
    const next = item.nextElementSibling;
    return next && matchesCss(next, sibling[1]) ? partsOf(next, sibling[2], shadows) : [];
  }
  const scoped = css.startsWith(">") ? `:scope ${css}` : css;
  const inside = shadows ? deepQuery(item, scoped, true) : queryWithin(item, scoped);
  return inside.length || scoped !== css || !matchesCss(item, css) ? inside : [item];
}

/** @param {Element} element @param {string | null} attribute @returns {string | null} */
function valueOfPart(element, attribute) {
  if (isSecretField(element) && (attribute === null || attribute === "value")) return null;
  if (attribute === null) return isShown(element) ? cellText(element) : oneLine(textContentOf(element));
  if (attribute === "after_label") return textAfterLabel(element);
  if (attribute.startsWith("after:")) return linesByLabel(element).get(attribute.slice("after:".length)) ?? null;
  if (attribute === "own_value") return valueOfPart(element, "own_text")?.replace(SEPARATORS_AT_ENDS, "") ?? null;
  if (attribute === "all_text") return oneLine(textContentOf(element));
  if (attribute === "own_text")
    return oneLine(
      childrenOf(element)
        .map((each) => (each instanceof Text ? each.data : " "))
        .join(""),
    );
  if (attribute === "html") return innerHtmlOf(element);
  if (
    attribute === "value" &&
    /^(input|select|textarea)$/.test(tagOf(element)) &&
    !matchesCss(element, "[type=hidden]")
  )
    return /** @type {HTMLInputElement} */ (element).value;
  const value = attr(element, attribute)?.trim().toWellFormed() ?? null;
  if (value === null || !ADDRESS_ATTRIBUTES.test(attribute)) return value;
  return URL.parse(value, document.baseURI)?.href ?? value;
}

/** Some frameworks copy what is typed into the value attribute. @param {Element} element */
function innerHtmlOf(element) {
  let html = Reflect.get(Element.prototype, "innerHTML", element);
  for (const field of queryWithin(element, "input[value]").filter(isSecretField)) {
    html = html.replace(field.outerHTML, () => field.outerHTML.replace(/ value="[^"]*"/, ""));
  }
  return html.trim().toWellFormed();
}

/** The shown ones, with a price that is struck out after the one that replaces it. @param {Element[]} parts */
function currentFirst(parts) {
  const shown = parts.filter(countsAsShown);
  return shown.length > 1 && isStruckOut(shown[0]) ? [...shown.filter((each) => !isStruckOut(each)), shown[0]] : shown;
}

/** @param {Element} item @param {Field} field @param {boolean} shadows @param {Set<Element>} [items] */
function fieldOf(item, { css, attribute, many }, shadows, items) {
  const parts = partsOf(item, css, shadows, items);
  const shown = many ? parts.filter(countsAsShown) : currentFirst(parts);
  const values = [];
  // An attribute is not something that is seen, so a hidden element may have it.
  for (const part of shown.length || attribute === null ? shown : parts) {
    const value = valueOfPart(part, attribute);
    if (value !== null && !many) return value;
    if (value) values.push(value.replaceAll("\n", " "));
  }
  return many ? values : null;
}

/** @typedef {{item: string | number[], fields: Field[], marks: boolean, sweeps: boolean}} ScrapeRequest The item is a selector, or ids. */

/** @param {string | number[]} item */
function shownItems(item) {
  const all = typeof item === "string" ? deepQuery(document, item, true) : item.flatMap((id) => elementOf(id) ?? []);
  const items = all.filter(countsAsShown);
  return { items: withoutCarouselCopies(items), hidden: all.length - items.length };
}

/** A carousel that loops repeats its slides at both ends, and hides the copies from screen readers. @param {Element[]} items */
function withoutCarouselCopies(items) {
  const isMuted = (/** @type {Element} */ item) =>
    !!Element.prototype.closest.call(item, "[aria-hidden=true], [inert]");
  if (!items.length || !(isMuted(items[0]) || isMuted(items[items.length - 1]))) return items;
  const contentOf = (/** @type {Element} */ item) =>
    [
      oneLine(textContentOf(item)),
      ...queryWithin(item, "[href], [src]").map((each) => attr(each, "href") ?? attr(each, "src")),
    ].join();
  const contents = items.map(contentOf);
  // Slides that are out of sight may be muted too, so the originals are the run of different slides around the others.
  let first = items.findIndex((item) => !isMuted(item));
  let end = items.findLastIndex((item) => !isMuted(item)) + 1;
  if (first < 0) return items;
  const seen = new Set(contents.slice(first, end));
  for (; end < items.length && !seen.has(contents[end]); end++) seen.add(contents[end]);
  for (; first > 0 && !seen.has(contents[first - 1]); first--) seen.add(contents[first - 1]);
  return items.filter((_, at) => (at >= first && at < end) || !seen.has(contents[at]));
}

/** @param {ScrapeRequest & {skip: Skip | null}} request */
function scrapeItems({ item, fields, marks, sweeps, skip }) {
  const plainCss = (/** @type {Field} */ { css }) =>
    choicesOf(css.replace(new RegExp(FIELD_FILTER, "g"), ":scope"))
      .map((each) => each.replace(/^(?=[>+~])/, ":scope "))
      .join();
  const selectors = [item, ...fields.map(plainCss)];
  const malformed = selectors.findIndex((css) => typeof css === "string" && css !== "" && !isSelector(css));
  if (malformed >= 0) return JSON.stringify({ malformed });
  const { items, hidden } = shownItems(item);
  const shadows = shadowRootsIn(document, true).length > 0;
  const { start, end } = marks ? skippedRange(items, skip) : { start: 0, end: 0 };
  const read = items.toSpliced(start, end - start);
  const all = new Set(items);
  return JSON.stringify({
    ...(items.length ? captionsOfItems(items) : {}),
    rows: read.map((each) => fields.map((field) => fieldOf(each, field, shadows, all))),
    marks: marks ? marksOf(read) : [],
    skipped: end - start,
    hidden,
    firstItem: items.length ? idOf(items[0]) : null,
    virtualList: sweeps ? virtualListOf(items) : null,
    busy: items.length > 0 && isBusy(items[0]),
    language: items.length ? languageOf(items[0]) : null,
  });
}

/** The list's rows after the next frame, each with the fields of its items. @param {ScrapeRequest & {id: number}} request */
async function readItemsView({ id, item, fields }) {
  await nextFrame();
  await nextTask();
  const list = elementOf(id);
  if (!list) return "null";
  const items = shownItems(item).items.filter((each) => isWithin(each, list));
  const shadows = shadowRootsIn(list, true).length > 0;
  const all = new Set(items);
  const body = rowBoxesOf(list).map(({ element, top, bottom }) => ({
    top,
    bottom,
    id: idOf(element),
    index: statedIndexOf(element),
    kind: "b",
    texts: [oneLine(textContentOf(element))],
    items: items
      .filter((each) => isWithin(each, element))
      .map((each) => fields.map((field) => fieldOf(each, field, shadows, all))),
  }));
  const view = { columns: nominalColumns([[]]), body, above: [], below: [], headerRows: 0, headerBottom: null };
  return JSON.stringify({
    ...view,
    down: trackOf(scrollings.get(id)?.down, "down"),
    across: null,
    busy: isBusy(list),
  });
}
