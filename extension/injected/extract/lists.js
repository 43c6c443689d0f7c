// A page's lists and their fields, found with no selector.

/**
 * @typedef {object} InferredField
 * @property {string} name @property {string | null} attribute @property {boolean} many
 * @property {string[]} selectors All that have been right so far, the best first.
 * @property {string} strict The one that decides when the others disagree.
 * @property {boolean} isControl It is a button, so that one text in all of them is no data.
 */

const MOST_LISTS = 12;
const MOST_FIELDS = 60;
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
    const described = !boxGrids.some((grid) => isReadAsGrid(repeat, grid, grids)) && describeList(repeat);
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
function describeList(repeat) {
  const heads = repeat.items.map((item) => item[0].element);
  const shadows = shadowRootsIn(document, true).length > 0;
  const items = sampleOfItems(repeat.items.map((item) => item.map((each) => each.element)));
  const all = new Set(heads);
  const siblings = siblingsIn(items, all);
  const whole = items.map(([head]) => withSiblingsLike(head, all, siblings));
  const fields = fieldsOfItems(whole, { heads: items.map(([head]) => head), all, shadows });
  const full = fields.filter(({ slot }) => shareOf(slot.parts, (own) => own.length) > 0.7);
  if (full.every(({ field }) => field.many) || (heads.length < 5 && full.length < fields.length / 2)) return null;
  const { css, errors } = selectorOfItems(heads, shadows);
  for (const head of heads) checkedItems.set(head, writtenIn(head));
  const box = lineageOf(parentOf(heads[0])).find((each) => isWithin(heads[heads.length - 1], each)) ?? document.body;
  const name = oneLine(attr(box, "aria-label") ?? "") || headingBefore(heads[0]);
  return {
    item: css,
    errors,
    fields: fields.map(({ field }) => field),
    siblings,
    id: idOf(box),
    name,
  };
}

/** The text of the nearest heading among what comes before an element. @param {Element} element */
function headingBefore(element) {
  for (const each of lineageOf(element).slice(0, 6)) {
    const siblings = childElementsOf(parentOf(each) ?? each);
    const before = siblings.slice(0, Math.max(0, siblings.indexOf(each))).slice(-4);
    const heading = before.flatMap((other) => selfAndWithin(other, HEADING_TAGS).slice(0, 1)).findLast(isShown);
    if (heading) return oneLine(cellText(heading)).slice(0, 200);
  }
  return "";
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

/** @param {Element[][]} items @param {ListSample} list @returns {{field: InferredField, slot: Slot}[]} */
function fieldsOfItems(items, list) {
  /** @type {Map<Slot, ReturnType<typeof exactSelectors>>} */
  const found = new Map();
  const fields = valuesOfItems(items)
    .slice(0, MOST_FIELDS)
    .map(({ slot, attribute }) => {
      const { selectors, strict, isStrictExact } = found.get(slot) ?? exactSelectors(slot, list);
      found.set(slot, { selectors, strict, isStrictExact });
      const elements = slot.parts.flat();
      const item = list.heads[slot.parts.findIndex((own) => own.length)];
      // What no selector tells from its like is a list of them all, so that no value lands in another's column.
      const many = slot.many || !selectors.length;
      const field = {
        name: nameOfValues(elements, attribute, { item, label: slot.label?.text, many: slot.many }),
        attribute,
        many,
        selectors: selectors.length ? selectors : [strict],
        strict: isStrictExact ? strict : (selectors[0] ?? strict),
        isControl: lineageOf(elements[0])
          .slice(0, 3)
          .some(
            (each) => isWithin(parentOf(each), item) && matchesCss(each, "button, input, .btn, .button, [role=button]"),
          ),
      };
      return { field, slot };
    });
  const joined = withComplementsJoined(fields, list);
  nameByRole(joined);
  // A picture's words repeat the title, unless there is none or the picture is a badge.
  const isBadge = (/** @type {Slot} */ { parts }) =>
    new Set(parts.flat().map((each) => attr(each, "alt"))).size < parts.flat().length / 2;
  return joined.filter(({ field, slot }) => field.name !== "alt" || isBadge(slot));
}

/** Whether two fields are one, if no item has both: a price that is marked up otherwise in a sale. @param {InferredField} a @param {InferredField} b */
const mayBeOneField = (a, b) =>
  a.name === b.name &&
  a.attribute === b.attribute &&
  !a.many &&
  !b.many &&
  /^(price|title|name|image|url|date|rating)$/.test(a.name);

/** @param {InferredField} field @param {InferredField} other */
function joinFields(field, other) {
  field.strict = `${field.strict}, ${other.strict}`;
  field.selectors = [`${field.selectors[0]}, ${other.selectors[0]}`, field.strict];
}

/** @param {{field: InferredField, slot: Slot}[]} fields @param {ListSample} list */
function withComplementsJoined(fields, list) {
  /** @type {typeof fields} */
  const joined = [];
  for (const { field, slot } of fields) {
    const fillsGaps = (/** @type {Slot} */ other) =>
      slot.parts.every((own, at) => !own.length || !other.parts[at].length);
    const isWhole = (/** @type {Slot} */ other) => slot.parts.every((own, at) => own.length || other.parts[at].length);
    const isWrappedOtherwise = (/** @type {typeof fields[0]} */ other) =>
      other.field.name === field.name &&
      other.field.attribute === field.attribute &&
      other.field.many === field.many &&
      partKey(other.slot.parts.flat()[0]) === partKey(slot.parts.flat()[0]);
    const same = joined.find(
      (each) =>
        (mayBeOneField(each.field, field) || isWrappedOtherwise(each)) &&
        fillsGaps(each.slot) &&
        (field.name === "price" || isWhole(each.slot)),
    );
    if (same) {
      joinFields(same.field, field);
      same.slot = { ...same.slot, parts: same.slot.parts.map((own, at) => [...own, ...slot.parts[at]]) };
      const { parts } = same.slot;
      const single = selectorsOfSlot(slot, list)
        .candidates.slice(0, 40)
        .find((css) => takesExactly(css, parts, list));
      if (single) same.field.selectors.unshift(single);
    } else joined.push({ field, slot });
  }
  return joined;
}

/** Names the texts that only their place in the item tells of, and each link for its text. @param {{field: InferredField, slot: Slot}[]} fields */
function nameByRole(fields) {
  const textsOf = (/** @type {typeof fields[0]} */ { field, slot }) =>
    slot.parts.flat().map((each) => valueOfPart(each, field.attribute) ?? "");
  const isFull = (/** @type {typeof fields[0]} */ { slot }) => shareOf(slot.parts, (own) => own.length) > 0.8;
  const varies = (/** @type {typeof fields[0]} */ each) => new Set(textsOf(each)).size > textsOf(each).length / 2;
  const lengthOf = (/** @type {typeof fields[0]} */ each) => medianOf(textsOf(each).map((text) => text.length));
  const unnamed = () => fields.filter(({ field }) => field.name === "text");
  const isTitle = (/** @type {typeof fields[0]} */ { field }) => /^(title|name|headline|term)$/.test(field.name);
  if (!fields.some(isTitle) && fields.length > 1) {
    const prominence = (/** @type {typeof fields[0]} */ { slot }) => {
      const element = slot.parts.flat()[0];
      const { fontSize, fontWeight } = getComputedStyle(element);
      return Number.parseFloat(fontSize) + Number(fontWeight) / 100 + (element.closest("a[href]") ? 3 : 0);
    };
    const title = bestOf(
      unnamed().filter((each) => isFull(each) && varies(each) && lengthOf(each) < 120),
      prominence,
    );
    const named = title ?? fields.find((each) => each.field.name === "alt" && isFull(each) && varies(each));
    if (named) named.field.name = "title";
  }
  for (const each of fields.length > 1 ? unnamed() : []) {
    const isParagraph =
      matchesCss(each.slot.parts.flat()[0], "p, dd") && textsOf(each).some((text) => text.split(" ").length > 3);
    if (lengthOf(each) > 32 || (isParagraph && varies(each))) each.field.name = "description";
    else if (!isFull(each) && lengthOf(each) < 20 && new Set(textsOf(each)).size < 4) each.field.name = "badge";
  }
  const links = fields.filter(({ field }) => field.attribute === "href");
  /** @param {Slot} link */
  const textIn = (link) =>
    fields.find(
      ({ field, slot }) =>
        !/href|src|alt/.test(field.attribute ?? "") &&
        slot.parts.some(
          (own, at) =>
            own[0] &&
            link.parts[at][0] &&
            (isWithin(own[0], link.parts[at][0]) || (slot === link.parent && slot.label)),
        ),
    );
  const main =
    links.find(({ slot }) => {
      const text = textIn(slot);
      return text && isTitle(text);
    }) ?? links.find(varies);
  for (const link of links.filter((each) => each !== main)) {
    const text = textIn(link.slot);
    const words =
      text && new Set(textsOf(text)).size === 1 ? columnName(wordsOfName(textsOf(text)[0])) : text?.field.name;
    link.field.name = `${words || "link"}_url`;
  }
}

/**
 * Checks the fields on the items that are new since the last look: drops the selectors that go wrong there, and adds
 * the fields that those are the first to have. Null if there is no new item.
 * @param {{item: string, fields: InferredField[], siblings: ItemSiblings}} known
 */
function reviseList({ item, fields, siblings }) {
  const all = new Set(shownItems(item).items);
  const fresh = [...all].filter((head) => checkedItems.get(head) !== writtenIn(head));
  if (!fresh.length) return null;
  for (const head of fresh) checkedItems.set(head, writtenIn(head));
  const shadows = shadowRootsIn(document, true).length > 0;
  const hasField = (/** @type {Element} */ head) =>
    fields.some(({ strict }) => strict === "" || partsOf(head, strict, shadows, all).length);
  const strangers = fresh.filter((head) => !hasField(head));
  const items = sampleOfItems(fresh.filter(hasField).map((head) => withSiblingsLike(head, all, siblings)));
  if (!items.length) return null;
  const list = { heads: items.map((each) => each[0]), all, shadows };
  const taken = fields.map((field) => narrowField(field, fields, list));
  const isKnown = (/** @type {Element} */ part, /** @type {string | null} */ attribute) =>
    fields.some((field, at) => {
      const isText = (/** @type {string | null} */ name) => /^(|own_text|after_label)$/.test(name ?? "");
      if (kindOfValue(part) === "old_price") return taken[at].has(part);
      if (!isText(attribute)) return !isText(field.attribute) && taken[at].has(part);
      if (taken[at].has(part) || [...taken[at]].some((each) => attribute !== "own_text" && isWithin(each, part)))
        return true;
      return (
        field.attribute !== "own_text" && isText(field.attribute) && lineageOf(part).some((each) => taken[at].has(each))
      );
    });
  const added = fieldsOfItems(items, list)
    .filter(
      ({ field, slot }) =>
        !slot.parts
          .flat()
          .some(
            (part) => isKnown(part, field.attribute) || (field.many && fields.some((_, at) => taken[at].has(part))),
          ),
    )
    .flatMap(({ field, slot }) => {
      const isBeside = (/** @type {InferredField} */ known) =>
        list.heads.some((head, at) => slot.parts[at].length && partsTaken(head, known.selectors[0], list).length);
      const same = fields.find((known) => mayBeOneField(known, field) && !isBeside(known));
      field.selectors = surestFirst(field);
      if (same) joinFields(same, field);
      return same ? [] : field;
    });
  const separating = fields
    .map(({ selectors }) => `:has(${selectors[0]})`)
    .find(
      (css) =>
        strangers.length &&
        isSelector(css) &&
        [...all].every((head) => matchesCss(head, css) !== strangers.includes(head)),
    );
  return { item: item + (separating ?? ""), fields: [...fields, ...added] };
}

/** A field of a later page must match nothing on the pages before, so a bare tag or a place will not do. @param {InferredField} field */
function surestFirst({ selectors, strict }) {
  const sure = selectors.filter((css) => /(\.[^ ]+|\]|:label\(.*\)|:holds\(old_price\)|\b(del|s|img|time))$/.test(css));
  return sure.length ? sure : [strict];
}

/** Keeps the selectors that agree with the strict one, and gives the elements that they take. @param {InferredField} field @param {InferredField[]} fields @param {ListSample} list */
function narrowField(field, fields, list) {
  const expected = list.heads.map((head) => {
    const strict = partsTaken(head, field.strict, list);
    if (strict.length) return strict;
    // The same part in a new style or a new wrapper still has a class of the old one.
    const classes =
      field.strict
        .split(" > ")
        .at(-1)
        ?.match(/\.(\\.|[\w-])+/g) ?? [];
    const others = fields
      .filter((other) => other.strict !== field.strict)
      .flatMap((other) => partsTaken(head, other.strict, list));
    const isRestyled = (/** @type {Element} */ part) =>
      !others.includes(part) &&
      (matchesCss(part, "h1 *, h2 *, h3 *, h4 *, h1, h2, h3, h4, img") ||
        shareOf(classes, (css) => matchesCss(part, css)) >= 0.5);
    return partsTaken(head, field.selectors[0], list).filter(isRestyled);
  });
  const current = expected.map((own) =>
    own.length > 1 && !field.many ? own.filter((part) => kindOfValue(part) !== "old_price") : own,
  );
  const spare = [
    ...field.selectors,
    ...field.selectors
      .filter(() => !field.many)
      .map((css) => `${css}:holds(price)`)
      .filter(() => field.name.includes("price")),
  ];
  const exact = spare.filter((css) => takesExactly(css, current, list)).slice(0, SPARE_SELECTORS + 1);
  field.selectors = exact.length ? exact : [field.strict];
  if (current.some((own) => own.length > 1)) field.many = true;
  return new Set(current.flat());
}
