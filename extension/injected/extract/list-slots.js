// Lines up the parts of a list's items, so that each column takes the same part of every item.

/**
 * @typedef {object} Slot The same part of each item.
 * @property {Element[][]} parts Its elements in each item.
 * @property {string} filter What tells it from its siblings besides tag and class, such as :label('Year').
 * @property {boolean} many @property {Slot | null} parent
 * @property {{text: string, place: string}} [label]
 */

const TAG_WORD = /^(tags?|chips?|pills?|badges?|topics?|keywords?|categories|genres?|skills?|labels|authors)$/;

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
  const isSubset = shared.length > 0 && shared.length === Math.min(ours.length, theirs.length);
  if (isSubset && wordsOfClasses(a[0]).length && wordsOfClasses(b[0]).length) return true;
  const [ourNames, theirNames] = [a[0], b[0]].map((each) => wordsOfClasses(each).map((words) => words.join("-")));
  if (ourNames.length && theirNames.length)
    return isAlike && (ourNames[0] === theirNames[0] || (!ourKinds.has("text") && ourKinds.has("price")));
  const placeOf = (/** @type {Element} */ each) => childElementsOf(parentOf(each) ?? each).indexOf(each);
  const fillsGaps = a.length + b.length === count && (placeOf(a[0]) === placeOf(b[0]) || ourKinds.has("price"));
  const isFewWords = (/** @type {Element[]} */ group) =>
    new Set(group.map(writtenIn)).size <= Math.max(1, group.length / 2);
  const mayShareColumn =
    !ourKinds.has("text") ||
    !!a[0].firstElementChild ||
    (isFewWords(a) && isFewWords(b)) ||
    a.length + b.length === count;
  const isRestyled =
    mayShareColumn && (isSubset || (shared.length > 0 && shared.length >= Math.max(ours.length, theirs.length) / 2));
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
  if (kinds.length === 1) return [...labelled, ...(withBadgeApart(filled)?.map((group) => slotOf(group)) ?? [rest])];
  return [...labelled, ...kinds.map((group) => slotOf(group, holds(group[0])))];
}

/** The elements by place, if the one that only some items have always says the same. @param {Element[][]} filled */
function withBadgeApart(filled) {
  const least = Math.min(...filled.map((own) => own.length));
  const isOnlyExtra = (/** @type {Element[]} */ same) =>
    same.length > 1 && filled.every((own) => own.filter((each) => !same.includes(each)).length === least);
  const badges = groupedBy(filled.flat(), writtenIn).find(isOnlyExtra);
  if (!badges) return null;
  const others = filled.map((own) => own.filter((each) => !badges.includes(each)));
  return [...others[0].map((_, at) => others.map((own) => own[at])), badges];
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
  const label = labels.get(groups[0][0]);
  if (slot.many && groups.length === 1 && label?.place === "before" && matchesCss(elements[0], "a"))
    return [{ ...slot, label }];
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
