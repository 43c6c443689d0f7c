// Which text and which attributes of a list's slots are its values.

/** @typedef {{slot: Slot, attribute: string | null}} SlotValue */

const RATING_WORD = /^(ratings?|stars?|rate|score)$/;
const RATING_TEXT = /\d.*(star|out of|\/\s*(5|10)\b|stern|étoile|estrella|von \d|sur \d|de 5)|(rat(ed|ing)|score).*\d/i;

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

/** @param {SlotValue} value */
const isOldPrice = ({ slot }) => slot.parts.flat().every((each) => kindOfValue(each) === "old_price");

/** The values in lines such as "Year: 2001" that only <br> parts. @param {Slot} slot @returns {SlotValue[]} */
function labelledLinesOf(slot) {
  const elements = slot.parts.flat();
  if (!elements.some((each) => ownTextOfPart(each) && matchesCss(each, ":has(> br)"))) return [];
  const lines = elements.map(linesByLabel);
  const labels = [...new Set(lines.flatMap((own) => [...own.keys()]))];
  const isInLine = (/** @type {Node} */ node, /** @type {number} */ at) =>
    !(node instanceof Text) ||
    !node.data.trim() ||
    [...lines[at].values()].some((value) => node.data.includes(value) || value.includes(oneLine(node.data)));
  const isAllLabelled = elements.every((each, at) =>
    childrenOf(each).every((node) => isInLine(node, at) || labelMadeBy(node)),
  );
  const recurs = labels.length <= totalOf(lines, (own) => own.size) / 2;
  return isAllLabelled && recurs ? labels.map((label) => ({ slot, attribute: `after:${label}` })) : [];
}

/** @param {SlotValue} value */
const isInLabelledLine = ({ slot, attribute }) => attribute === null && slot.label?.place === "before";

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
  if (slot.label?.place === "inside" && elements.some((each) => isLabelAndLinks(each) && each.childElementCount > 1))
    return below(false).map((value) =>
      value.slot.many ? { ...value, slot: { ...value.slot, label: slot.label } } : value,
    );
  const lines = labelledLinesOf(slot);
  if (lines.length) return [...values, ...below(false).filter((value) => !isInLabelledLine(value)), ...lines];
  // The text of an old and a new price together is the new one.
  const hasOldPrice = elements.some((each) => descendantsOf(each).some((part) => kindOfValue(part) === "old_price"));
  if (hasOldPrice && slot.parent && elements.every((each) => PRICE_TEXT.test(cellText(each))))
    return [{ slot, attribute: null }, ...below(false).filter(isOldPrice)];
  const isLabelledTime = (/** @type {Element} */ each) =>
    queryWithin(each, "time[datetime]").some((time) => cellText(time) === textAfterLabel(each));
  if (slot.label?.place === "inside" && elements.every(isLabelledTime)) return [...values, ...below(true)];
  if (slot.label && elements.every(hasOneValue) && !(slot.label.place === "before" && !isOneText(slot)))
    return [
      { slot, attribute: slot.label.place === "inside" ? "after_label" : null },
      ...values,
      ...(elements.every((each) => queryWithin(each, "a").length < 2) ? below(true) : []),
    ];
  if (isOneText(slot)) {
    const isShort = elements.every((each) => textContentOf(each).length < 80);
    const isCut =
      elements.some((each) => /(\.{3}|…)$/.test(writtenIn(each))) &&
      elements.every((each) => attr(each, "title")?.startsWith(writtenIn(each).slice(0, 3)));
    return [{ slot, attribute: isCut ? "title" : null }, ...values, ...(isShort || !slot.parent ? below(true) : [])];
  }
  const hasOwnText = elements.some((each) => /[\p{L}\p{N}]/u.test(ownTextOfPart(each)));
  const hasSeparators = elements.some((each) => valueOfPart(each, "own_value") !== ownTextOfPart(each));
  return [
    ...(hasOwnText ? [{ slot, attribute: hasSeparators ? "own_value" : "own_text" }] : []),
    ...values,
    ...below(false),
  ];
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
