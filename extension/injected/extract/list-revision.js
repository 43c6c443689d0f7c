// Keeps a list's fields right as later pages bring items that are built in new ways.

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
  const countFields = (/** @type {Element} */ head) =>
    fields.filter(({ strict }) => partsOf(head, strict, shadows, all).length).length;
  const usualCount = medianOf(fresh.slice(0, USUAL_SAMPLE).map(countFields));
  const strangers = fresh.filter((head) => !hasField(head) || (countFields(head) < usualCount && isAdvert(head)));
  const items = sampleOfItems(
    fresh.filter((head) => !strangers.includes(head)).map((head) => withSiblingsLike(head, all, siblings)),
  );
  if (!items.length) return null;
  const list = { heads: items.map((each) => each[0]), all, shadows };
  const taken = fields.map((field) => narrowField(field, fields, list));
  const isKnown = (/** @type {Element} */ part, /** @type {string | null} */ attribute) =>
    fields.some((field, at) => {
      const isText = (/** @type {string | null} */ name) => /^(|own_.*|after_label|title)$/.test(name ?? "");
      if (attribute?.startsWith("after:")) return field.attribute === attribute;
      if (kindOfValue(part) === "old_price") return taken[at].has(part);
      if (!isText(attribute))
        return !isText(field.attribute) && (field.attribute === "alt") === (attribute === "alt") && taken[at].has(part);
      if (taken[at].has(part) || [...taken[at]].some((each) => !attribute?.startsWith("own_") && isWithin(each, part)))
        return true;
      return (
        !field.attribute?.startsWith("own_") &&
        isText(field.attribute) &&
        lineageOf(part).some((each) => taken[at].has(each))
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
  const lacking = strangers
    .slice(0, 1)
    .flatMap(namingSelectors)
    .map((css) => `:not(${css})`);
  const separating = [...lacking, ...fields.map(({ selectors }) => `:has(${selectors[0]})`)].find(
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
