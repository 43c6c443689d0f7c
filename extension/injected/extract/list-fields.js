// A list's fields: the selectors and the name of each value in its items.

/**
 * @typedef {object} InferredField
 * @property {string} name @property {string | null} attribute @property {boolean} many
 * @property {string[]} selectors All that have been right so far, the best first.
 * @property {string} strict The one that decides when the others disagree.
 * @property {boolean} isControl It is a button, so that one text in all of them is no data.
 */

const MOST_FIELDS = 60;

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
  const unnamed = () =>
    fields.filter(({ field, slot }) => field.name === "text" && !matchesCss(slot.parts.flat()[0], "[itemprop=text]"));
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
    }) ?? links.find((link) => varies(link) && textIn(link.slot)?.field.name !== "author");
  for (const link of links.filter((each) => each !== main)) {
    const text = textIn(link.slot);
    const words =
      text && new Set(textsOf(text)).size === 1 ? columnName(wordsOfName(textsOf(text)[0])) : text?.field.name;
    link.field.name = `${words || "link"}_url`;
  }
}
