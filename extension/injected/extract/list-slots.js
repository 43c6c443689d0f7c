// Lines up the parts of a list's items, so that each column takes the same part of every item.

/**
 * @typedef {object} Slot The same part of each item.
 * @property {Element[][]} parts Its elements in each item.
 * @property {string} filter What tells it from its siblings besides tag and class, such as :label('Year').
 * @property {boolean} many @property {Slot | null} parent
 * @property {{text: string, place: string}} [label]
 */

/** @typedef {{slot: Slot, attribute: string | null}} SlotValue */

const TAG_WORD = /^(tags?|chips?|pills?|badges?|topics?|keywords?|categories|genres?|skills?|labels|authors)$/;
const RATING_WORD = /^(ratings?|stars?|rate|score)$/;
const RATING_TEXT = /\d.*(star|out of|\/\s*(5|10)\b|stern|étoile|estrella|von \d|sur \d|de 5)|(rat(ed|ing)|score).*\d/i;

/** @template T @param {T[]} items @param {(item: T) => string} keyOf */
const groupedBy = (items, keyOf) => [...Map.groupBy(items, keyOf).values()];

/** @param {Element} element */
function partKey(element) {
  const naming = NAMING_ATTRIBUTES.map((name) => attr(element, name)?.replace(/\d.*/, "") ?? "");
  const classes = classNamesOf(element).map((name) => name.replace(/[-_]\d{3,}$/, ""));
  return [tagOf(element), kindOfValue(element) === "old_price", ...naming, "|", ...classes].join(" ");
}

/** Whether two groups are one part in two styles, such as a green and a red badge. @param {Element[]} a @param {Element[]} b @param {Map<Element, number>} itemOf @param {number} count */
function areVariants(a, b, itemOf, count) {
  if (partKey(a[0]).split("|")[0] !== partKey(b[0]).split("|")[0]) return false;
  const [ours, theirs] = [a[0], b[0]].map(classNamesOf);
  const shared = ours.filter((name) => theirs.includes(name));
  const holders = new Set(a.map((each) => itemOf.get(each)));
  if (b.some((each) => holders.has(itemOf.get(each))))
    return shared.some((name) => TAG_WORD.test(wordsOfName(name).at(-1) ?? ""));
  const [ourKinds, theirKinds] = [a, b].map((group) => new Set(group.map(kindOfValue)));
  const isAlike =
    [...ourKinds].some((kind) => theirKinds.has(kind)) || ourKinds.has("nothing") || theirKinds.has("nothing");
  if (shared.length && shared.length === Math.min(ours.length, theirs.length)) return true;
  const [ourNames, theirNames] = [a[0], b[0]].map((each) => wordsOfClasses(each).map((words) => words.join("-")));
  if (ourNames.length && theirNames.length)
    return isAlike && (ourNames[0] === theirNames[0] || (!ourKinds.has("text") && ourKinds.has("price")));
  const placeOf = (/** @type {Element} */ each) => childElementsOf(parentOf(each) ?? each).indexOf(each);
  const fillsGaps = a.length + b.length === count && (placeOf(a[0]) === placeOf(b[0]) || ourKinds.has("price"));
  const isRestyled = shared.length >= Math.max(ours.length, theirs.length) / 2 && shared.length > 0;
  return isAlike && (fillsGaps || isRestyled || matchesCss(a[0], `img, ${HEADING_TAGS}`));
}

/** The slots among the children of one. @param {Element[][]} children In each item. @param {Slot | null} parent @returns {Slot[]} */
function slotsAmong(children, parent) {
  const itemOf = new Map(children.flatMap((own, at) => own.map((each) => [each, at])));
  /** @type {Element[][]} */
  const groups = [];
  for (const group of groupedBy(children.flat(), partKey)) {
    const same = groups.find((other) => areVariants(other, group, itemOf, children.filter((own) => own.length).length));
    if (same) same.push(...group);
    else groups.push(group);
  }
  /** @param {Element[]} elements @returns {Slot} */
  const slotOf = (elements, filter = "") => {
    const members = new Set(elements);
    const parts = children.map((own) => own.filter((each) => members.has(each)));
    return { parts, filter, many: parts.some((own) => own.length > 1), parent };
  };
  const slots = groups.flatMap((group) => splitSlot(slotOf(group), slotOf));
  const fullest = bestOf(children, (own) => own.length) ?? [];
  const placeOf = (/** @type {Slot} */ { parts }) => {
    const element = parts[children.indexOf(fullest)]?.[0] ?? parts.flat()[0];
    return children[itemOf.get(element) ?? 0].indexOf(element);
  };
  return slots.sort((a, b) => placeOf(a) - placeOf(b));
}

/** @typedef {(elements: Element[], filter?: string) => Slot} SlotMaker */

/** Like elements in one item are told apart by label, icon, kind of value or place. Otherwise they are a list. @param {Slot} slot @param {SlotMaker} slotOf @returns {Slot[]} */
function splitSlot(slot, slotOf) {
  const labelled = labelledSlots(slot, slotOf);
  const taken = new Set(labelled.flatMap((each) => each.parts.flat()));
  const elements = slot.parts.flat().filter((each) => !taken.has(each));
  if (!elements.length) return labelled;
  const rest = slotOf(elements);
  if (!rest.many || areTags(rest)) return [...labelled, rest];
  const filled = rest.parts.filter((own) => own.length);
  const byPlace = () => filled[0].map((_, at) => slotOf(filled.map((own) => own[at])));
  const isEven = filled.every((own) => own.length === filled[0].length);
  for (const filterOf of [
    iconFilterOf,
    (/** @type {Element} */ each) => `:holds(${kindOfValue(each)})`,
    childFilterOf,
  ]) {
    const split = groupedBy(elements, filterOf).map((group) => slotOf(group, filterOf(group[0])));
    const isClean = split.every((each) => !each.many) && (!isEven || split.length === filled[0].length);
    if (isClean) return [...labelled, ...split];
  }
  const isOfOneKind = (/** @type {Slot} */ each) =>
    shareOf(each.parts.flat(), (part) => kindOfValue(part) === kindOfValue(each.parts.flat()[0])) > 0.6;
  if (isEven && filled[0].length < 12 && byPlace().every(isOfOneKind)) return [...labelled, ...byPlace()];
  const holds = (/** @type {Element} */ each) => `:holds(${kindOfValue(each)})`;
  const kinds = groupedBy(elements, holds);
  return [...labelled, ...(kinds.length > 1 ? kinds.map((group) => slotOf(group, holds(group[0]))) : [rest])];
}

/** @param {Slot} slot @param {SlotMaker} slotOf @returns {Slot[]} */
function labelledSlots(slot, slotOf) {
  const elements = slot.parts.flat();
  if (matchesCss(elements[0], `a, button, ${HEADING_TAGS}`) && !slot.many) return [];
  const labelOf = (/** @type {Element} */ each) => {
    const label = textContentOf(each).length < 300 ? labelOfValue(each) : null;
    return label?.place === "inside" && !slot.many && !hasOneValue(each) ? null : label;
  };
  const labels = new Map(elements.map((each) => [each, labelOf(each)]));
  const groups = groupedBy(
    elements.filter((each) => labels.get(each)),
    (each) => labelKey(labels.get(each)?.text ?? ""),
  );
  const covered = totalOf(groups, (group) => group.length);
  const holders = slot.parts.filter((own) => own.length).length;
  const recurs = groups.length <= Math.max(1, covered * 0.6) && groups.length < 30;
  const isStated = elements.every((each) => labels.get(each)?.place === "before" || /[:：]/.test(textContentOf(each)));
  const areShort = elements.every((each) => writtenIn(each).length < 50);
  const isOne = groups.length === 1 && covered >= 0.8 * elements.length && (covered > 1 || isStated);
  if (
    !(slot.many
      ? recurs && covered >= holders / 2
      : isOne || (recurs && isStated && areShort && covered === elements.length))
  )
    return [];
  const isKept = (/** @type {Element[]} */ group) => group.length > 1 || covered === elements.length;
  if (!slot.many && isOne)
    return [{ ...slot, label: bestOf([...labels.values()], (each) => each?.text.length ?? 0) ?? undefined }];
  return groups.filter(isKept).map((group) => {
    const label =
      bestOf(
        group.map((each) => labels.get(each)),
        (each) => each?.text.length ?? 0,
      ) ?? undefined;
    const text = label?.text ?? "";
    return { ...slotOf(group, `:label(${/['\\]/.test(text) ? JSON.stringify(text) : `'${text}'`})`), label };
  });
}

/** @param {Element} element */
function iconFilterOf(element) {
  const icon = queryWithin(element, "i[class], svg, img[alt], span[class]:empty")[0];
  if (!icon) return "";
  const name = ["data-icon", "data-testid", "aria-label", "alt", "class"].find((each) => attr(icon, each));
  return name ? `:has([${name}=${JSON.stringify(attr(icon, name))}])` : "";
}

/** @param {Element} element */
function childFilterOf(element) {
  const child = element.firstElementChild;
  return child ? `:has(> ${CSS.escape(tagOf(child))})` : ":not(:has(*))";
}

/** Whether they are named as tags, or the same words stand in different places. @param {Slot} slot */
function areTags({ parts }) {
  const first = parts.flat()[0];
  if ([first, parentOf(first) ?? first].some((each) => isCalled(each, TAG_WORD)) || matchesCss(first, "[rel=tag], img"))
    return true;
  if (parts.flat().some((each) => kindOfValue(each) !== "text")) return false;
  const placed = parts.flatMap((own) => own.map((each, at) => ({ text: oneLine(textContentOf(each)), at })));
  return groupedBy(placed, ({ text }) => text).some((same) => same.some(({ at }) => at !== same[0].at));
}

/** @param {Element} element */
const ownTextOfPart = (element) => valueOfPart(element, "own_text") ?? "";

/** @param {Element} element */
const shownPartsOf = (element) =>
  childElementsOf(element).filter(
    (each) =>
      matchesCss(each, "meta[itemprop]") ||
      (!matchesCss(each, "script, style, br, wbr, svg *, option") && isShown(each)),
  );

/** Whether a slot's text is one value, though it has elements in it: a sentence, a price, paragraphs or stars. @param {Slot} slot */
function isOneText(slot) {
  const elements = slot.parts.flat();
  const inner = elements.flatMap(shownPartsOf).filter((each) => textRunsOf(each).length);
  if (!inner.length) return true;
  if (elements.every((each) => /^[★☆⭐½]*$/u.test(textRunsOf(each).join("")))) return true;
  const hasOwnText = elements.some((each) => /[\p{L}\p{N}]/u.test(ownTextOfPart(each)));
  if (hasOwnText && elements.every((each) => textRunsOf(each).length < 2)) return true;
  const isPieced = hasOwnText || elements.some((each) => textRunsOf(each).length > 1);
  const isPrice = (/** @type {Element} */ each) =>
    kindOfValue(each) === "price" && !descendantsOf(each).some(isStruckOut);
  if (isPieced && elements.every(isPrice)) return true;
  const isMarkup = (/** @type {Element} */ each) =>
    (matchesCss(each, INLINE_MARKUP) && !attr(each, "class")) ||
    matchesCss(each, "mark") ||
    isCalled(each, /^(highlight(ed)?|match|hl|searchword)$/);
  const wordsOf = (/** @type {Element} */ each) => ownTextOfPart(each).replace(/[^\p{L}]/gu, "");
  const isOwnTextData = new Set(elements.map(wordsOf).filter(Boolean)).size > Math.min(2, elements.length - 1);
  const isInSentence = (/** @type {Element} */ each) =>
    isMarkup(each) ||
    matchesCss(each, "p:not([class]), blockquote") ||
    (each.previousSibling instanceof Text &&
      each.nextSibling instanceof Text &&
      wordsOf(parentOf(each) ?? each).length > 40);
  if (slot.parent && isOwnTextData && inner.some(isInSentence)) return true;
  if (
    hasOwnText &&
    inner.every(isMarkup) &&
    (slot.parent || isOwnTextData) &&
    !inner.every((each) => !each.previousSibling && !slot.parent)
  )
    return true;
  const isWriteUp = (/** @type {Element} */ each) =>
    shownPartsOf(each).filter((part) => matchesCss(part, "p:not([class])")).length > 4;
  const areParagraphs =
    shareOf(inner, (each) => matchesCss(each, `:is(${PROSE_TAGS}):not([class])`) && kindOfValue(each) === "text") > 0.8;
  const isUneven = new Set(elements.map((each) => each.childElementCount)).size > 1;
  const isLong = totalOf(inner, (each) => textContentOf(each).length) / inner.length > 60;
  if (slot.parent && isUneven && elements.some(isWriteUp) && !elements.every((each) => each.querySelector("h1, h2")))
    return true;
  return (
    !!slot.parent &&
    areParagraphs &&
    isUneven &&
    isLong &&
    !elements.every((each) => queryWithin(each, HEADING_TAGS).length)
  );
}

/** The attributes of a slot that are data. @param {Slot} slot @returns {string[]} */
function dataAttributesOf(slot) {
  const elements = slot.parts.flat();
  const any = (/** @type {string} */ name, pattern = /\S/) =>
    elements.some((each) => pattern.test(attr(each, name) ?? ""));
  const tag = tagOf(elements[0]);
  if (tag === "img") {
    const address = ["data-src", "data-original", "data-lazy-src"].find((name) =>
      elements.every((each) => attr(each, name)),
    );
    return [address ?? "src", ...(any("alt") && !slot.many ? ["alt"] : [])];
  }
  if (tag === "meta") return ["content"];
  if (tag === "time" && elements.every((each) => attr(each, "datetime"))) return ["datetime"];
  const found = any("href", /^(?!#$|javascript:)./) && !slot.many ? ["href"] : [];
  const isWritten = elements.some((each) => /[\p{L}\p{N}]/u.test(textRunsOf(each).join("")));
  const stated = ["aria-label", "title"].find((name) => any(name, RATING_TEXT));
  if (stated && (!isWritten || isCalled(elements[0], RATING_WORD) || matchesCss(elements[0], "[role=img]")))
    return [...found, stated];
  if (isWritten || slot.many || found.length) return found;
  const held = ["data-rating", "data-score", "aria-valuenow", "aria-label", "title"].find((name) => any(name));
  if (held && !matchesCss(elements[0], "button, input")) return [held];
  const isClassRating =
    isCalled(elements[0], RATING_WORD) &&
    !textRunsOf(elements[0]).length &&
    !isCalled(parentOf(elements[0]) ?? elements[0], RATING_WORD);
  return isClassRating && new Set(elements.map((each) => attr(each, "class"))).size > 1 ? ["class"] : [];
}

/** Whether a labelled element has nothing but its label and one value. @param {Element} element */
function hasOneValue(element) {
  const runs = textRunsOf(element).filter((run) => /[\p{L}\p{N}]/u.test(run));
  return runs.length < 2 || ((runs.length === 2 || isLabelAndLinks(element)) && !LABEL_WITH_COLON.exec(runs[0])?.[2]);
}

/** @param {SlotValue} value */
const isOldPrice = ({ slot }) => slot.parts.flat().every((each) => kindOfValue(each) === "old_price");

/** Every value in a slot and below it. @param {Slot} slot @returns {SlotValue[]} */
function valuesInSlot(slot, isInText = false) {
  const elements = slot.parts.flat();
  const attributes = dataAttributesOf(slot);
  const values = attributes.map((attribute) => ({ slot, attribute }));
  const isRating = attributes.some((name) => !/href|src|alt|datetime/.test(name));
  if (attributes.includes("datetime") || (isRating && !elements.some((each) => /\d/.test(textContentOf(each)))))
    return values;
  const below = (/** @type {boolean} */ isRead) =>
    slotsAmong(
      slot.parts.map((own) => own.flatMap(shownPartsOf)),
      slot,
    ).flatMap((each) => valuesInSlot(each, isRead));
  const hasText = elements.some((each) => /[\p{L}\p{N}\p{So}]/u.test(textRunsOf(each).join("")));
  if (!hasText || isInText) return [...values, ...below(isInText)];
  if (slot.parent && !slot.label && elements.every(labelMadeBy)) return [];
  if (slot.many) return [{ slot, attribute: null }];
  // The text of an old and a new price together is the new one.
  const hasOldPrice = elements.some((each) => descendantsOf(each).some((part) => kindOfValue(part) === "old_price"));
  if (hasOldPrice && slot.parent && elements.every((each) => PRICE_TEXT.test(cellText(each))))
    return [{ slot, attribute: null }, ...below(false).filter(isOldPrice)];
  if (slot.label && elements.every(hasOneValue) && !(slot.label.place === "before" && !isOneText(slot)))
    return [
      { slot, attribute: slot.label.place === "inside" ? "after_label" : null },
      ...values,
      ...(elements.every((each) => queryWithin(each, "a").length < 2) ? below(true) : []),
    ];
  if (isOneText(slot)) {
    const isShort = elements.every((each) => textContentOf(each).length < 80);
    return [{ slot, attribute: null }, ...values, ...(isShort || !slot.parent ? below(true) : [])];
  }
  const hasOwnText = elements.some((each) => /[\p{L}\p{N}]/u.test(ownTextOfPart(each)));
  return [...(hasOwnText ? [{ slot, attribute: "own_text" }] : []), ...values, ...below(false)];
}

/** @param {Element[][]} items Each is an element and the siblings that belong to it. @returns {SlotValue[]} */
function valuesOfItems(items) {
  /** @type {Slot} */
  const root = { parts: items.map((item) => [item[0]]), filter: "", many: false, parent: null };
  const following = slotsAmong(
    items.map((item) => item.slice(1)),
    root,
  );
  const isLabelOfRoot = (/** @type {Slot} */ slot) => slot.label?.place === "before" && tagOf(items[0][0]) === "dt";
  const siblings = following.some(isLabelOfRoot) ? following.map((slot) => ({ ...slot, label: undefined })) : following;
  return [root, ...siblings].flatMap((slot) => valuesInSlot(slot));
}
