// A page's lists and their fields, found with no selector.

const MOST_LISTS = 12;
const USUAL_SAMPLE = 60;
const LARGEST_SAMPLE = 250;
/** A list of bare links or lines is the main content only if it has this share of the page's text. */
const PLAIN_LIST_SHARE = 0.4;

/** The text that each item had when its fields were last checked. @type {WeakMap<Element, string>} */
const checkedItems = new WeakMap();

/** @param {{most: number, grids: boolean}} request With `grids`, also plain boxes that `tables` reads. */
function findLists({ most, grids }) {
  if (!document.body) return { lists: [], tableWeight: 0 };
  const page = measureContent(document.body);
  let [tableWeight, navigationLetters] = [0, 0];
  const repeats = repeatsIn([page], (repeat) => {
    if (areTableRows(repeat)) {
      const isLayout = repeat.items.some(([row]) => row.values > 60 && row.letters > repeat.letters / 2);
      if (isLayout) return "other";
      if (!standsAside(repeat.items[0][0].element)) tableWeight = Math.max(tableWeight, weightOfList(repeat));
      return "closed";
    }
    if (isNavigation(repeat)) {
      if (repeat.values < 3) navigationLetters += repeat.letters;
      return "other";
    }
    const areCells = matchesCss(repeat.items[0][0].element, "td, th") && repeat.values < 3;
    const isEnough = repeat.items.length > 2 || (repeat.values > 1 && repeat.regularity > 0.75);
    const hasContent = repeat.letters > 0 || repeat.items.length > 3;
    return isEnough && hasContent && repeat.regularity >= 0.5 && !areCells && !isProse(repeat) && !areTables(repeat)
      ? "list"
      : "other";
  });
  const ranked = repeats.map((repeat) => {
    const isPlain = repeat.values < 2 && repeat.letters < PLAIN_LIST_SHARE * (page.letters - navigationLetters);
    const isAside = standsAside(repeat.items[0][0].element) || goesWithArticle(repeat, page);
    return { repeat, isAside: isAside || isPlain, isPlain, weight: weightOfList(repeat) };
  });
  ranked.sort((a, b) => Number(a.isAside) - Number(b.isAside) || b.weight - a.weight);
  const worthwhile = ranked.filter(({ repeat, isPlain }) => !isPlain || (repeat.items.length > 4 && repeat.letters));
  const boxGrids = worthwhile.length ? boxGridsOfPage() : [];
  const lists = [];
  for (const { repeat, isAside, weight } of worthwhile.slice(0, MOST_LISTS)) {
    if (lists.length === most) break;
    const described = !boxGrids.some((grid) => isReadAsGrid(repeat, grid, grids)) && describeRepeat(repeat);
    if (described) lists.push({ ...described, isAside, weight });
  }
  return { lists, tableWeight };
}

/** Many items with several values each weigh most. What a dialog shows is in front of all else. @param {Repeat} repeat */
function weightOfList({ items, values, regularity }) {
  const first = items[0][0].element;
  const sizes = items.map((item) => Math.sqrt(Math.min(1000, 10 + totalOf(item, (each) => each.letters))));
  const around = lineageOf(first);
  const isInFront = around.some((each) => matchesCss(each, "dialog:modal, [aria-modal=true]") || isSearchDialog(each));
  const isInMain = around.some((each) => matchesCss(each, "main, [role=main]"));
  const weight = totalOf(sizes, (size) => size) * Math.min(6, values) * regularity;
  return weight * (isInFront ? 10 : 1) * (isInMain ? 1.5 : 1);
}

function boxGridsOfPage() {
  const grids = listTables({ within: null, unmarked: true }).map(({ id }) =>
    knownGrids.get(elementOf(id) ?? document.body),
  );
  return grids.flatMap((grid) => (grid && !grid.panes.length ? grid : []));
}

/** @param {Repeat} repeat @param {PageGrid} grid @param {boolean} onlyIfHeaded Only if the headings would be an item. */
function isReadAsGrid({ items }, grid, onlyIfHeaded) {
  const first = items[0][0].element;
  if (!isWithin(first, grid.body)) return false;
  return (
    !onlyIfHeaded ||
    linesOfGrid(cellsOfGrid(grid), grid.root).headings.some((each) => each.element && isWithin(each.element, first))
  );
}

/** Null if the items have too little in common to make columns. @param {Repeat} repeat */
function describeRepeat(repeat) {
  const items = repeat.items.map((item) => item.map((each) => each.element));
  const heads = items.map(([head]) => head);
  const shadows = shadowRootsIn(document, true).length > 0;
  const { fields, siblings } = inferFields(items, shadows);
  const full = fields.filter(({ slot }) => shareOf(slot.parts, (own) => own.length) > 0.7);
  if (full.every(({ field }) => field.many) || (heads.length < 5 && full.length < fields.length / 2)) return null;
  const { css, errors } = selectorOfItems(heads, shadows);
  const box = lineageOf(parentOf(heads[0])).find((each) => isWithin(heads[heads.length - 1], each)) ?? document.body;
  return {
    item: css,
    errors,
    fields: fields.map(({ field }) => field),
    siblings,
    id: idOf(box),
    name: oneLine(attr(box, "aria-label") ?? "") || nearestHeading(heads[0]),
    isVirtual: virtualListOf(heads) !== null,
  };
}

/** The fields of the items that a selector matches. Null if it matches none, or they hold no value. @param {string} item */
function describeItems(item) {
  const heads = isSelector(item) ? shownItems(item).items : [];
  if (!heads.length) return null;
  const all = new Set(heads);
  // An item may go on in its siblings, as a term does in its definition.
  const repeats = repeatsIn([measureContent(document.body)], ({ items }) =>
    shareOf(items, ([first]) => all.has(first.element)) > 0.5 ? "list" : "other",
  );
  const runs = repeats.flatMap(({ items }) => items.map((run) => run.map((each) => each.element)));
  const runOf = new Map(runs.map((run) => [run[0], run]));
  const items = heads.map((head) => runOf.get(head) ?? [head]);
  const { fields, siblings } = inferFields(items, shadowRootsIn(document, true).length > 0);
  return fields.length ? { item, errors: 0, fields: fields.map(({ field }) => field), siblings } : null;
}

/** @param {Element[][]} items Each is an element and the siblings that belong to it. @param {boolean} shadows */
function inferFields(items, shadows) {
  const all = new Set(items.map(([head]) => head));
  const sample = sampleOfItems(items);
  const heads = sample.map(([head]) => head);
  const siblings = siblingsIn(sample, all);
  const whole = heads.map((head) => withSiblingsLike(head, all, siblings));
  for (const head of all) checkedItems.set(head, writtenIn(head));
  return { fields: fieldsOfItems(whole, { heads, all, shadows }), siblings };
}

/**
 * What may follow an item's first element. Nothing else ends the last item, since no item comes after it.
 * @typedef {{tags: string[], most: number}} ItemSiblings
 */

/** @param {Element[][]} items @param {Set<Element>} all @returns {ItemSiblings} */
function siblingsIn(items, all) {
  const lengths = items.map((item) => siblingsOfItem(item[0], all).indexOf(item[item.length - 1]) + 1);
  return { tags: [...new Set(items.flatMap((item) => item.slice(1).map(tagOf)))], most: Math.max(...lengths) };
}

/** @param {Element} head @param {Set<Element>} all @param {ItemSiblings} expected */
function withSiblingsLike(head, all, { tags, most }) {
  const following = most ? siblingsOfItem(head, all) : [];
  const siblings = following.at(-1)?.nextElementSibling ? following : following.slice(0, most);
  const end = siblings.findIndex((each) => !tags.includes(tagOf(each)) && textRunsOf(each).length > 0);
  return [head, ...siblings.slice(0, end < 0 ? undefined : end).filter(isShown)];
}

/** The first items, and later ones that are built in a new way. @param {Element[][]} items */
function sampleOfItems(items) {
  const builds = new Set();
  const sample = items.filter((item, at) => {
    const parts = item.flatMap((each) => [each, ...descendantsOf(each)]);
    const build = parts.map((each) => `${tagOf(each)}.${attr(each, "class")?.replace(/\d{2,}/g, "")}`).join();
    const isNew = !builds.has(build);
    builds.add(build);
    return isNew || at < USUAL_SAMPLE;
  });
  return sample.slice(0, LARGEST_SAMPLE);
}
