// A drag from one item of a list to another: where to hold the pointer, and where the item has ended up.

/**
 * @typedef {object} ListItem
 * @property {Element} element @property {Element[]} lineage As it was before the drag.
 * @property {string} key Its words, by which it is known after a redraw.
 * @property {DOMRect} box Before the drag, from the corner of its list's content.
 */
/**
 * @typedef {object} Sorting
 * @property {ListItem} source @property {ListItem} destination
 * @property {DOMRect} named The box of the part of the destination that was named.
 * @property {ListItem[]} items Those of the destination's list, before the drag.
 * @property {Element[]} nonItems What else that list held, such as a heading.
 * @property {number} origin The source's index among them, or -1 if it comes from another list.
 * @property {number} wanted Its index after the drag.
 * @property {"before" | "after"} side @property {"x" | "y"} axis @property {1 | -1} direction Of the list, along the axis.
 */

/** @type {{sorting: Sorting | null, transfer: {source: ListItem, list: ListItem, count: number} | null}} */
const sortState = { sorting: null, transfer: null };

const ITEM_ROLES = setOf("listitem row option treeitem tab");
const LIST_QUIET_MS = 90;
const LONGEST_LIST_MOTION_MS = 1500;
/** An item that has moved by this share of the dragged one's size has made room for it. */
const MOVED_ASIDE = 0.4;
/** A list does not scroll by itself while the pointer is within this share of its size from its middle. */
const CALM_MIDDLE = 0.22;

/** @param {Element} first @param {Element} second */
function areLikeItems(first, second) {
  if (tagOf(first) !== tagOf(second) || roleOf(first) !== roleOf(second)) return false;
  const [own, other] = [first, second].map((each) => (attr(each, "class") ?? "").split(/\s+/).filter(Boolean));
  const isMarked = ITEM_ROLES.has(roleOf(first)) || [first, second].every(isDraggable);
  return isMarked || own.length + other.length === 0 || own.some((name) => other.includes(name));
}

/** @param {Element} element */
function isDraggable(element) {
  return matchesCss(element, "[draggable=true], [aria-roledescription]");
}

/** The children of a list that take up room. @param {Element | null} list */
function laidOutIn(list) {
  const children = list ? childElementsOf(list) : [];
  return children.filter((each) => rectOf(each).width > 2 && rectOf(each).height > 2);
}

/** An item and its like siblings, in the order of the page. @param {Element} item */
function itemsBeside(item) {
  return laidOutIn(parentOf(item)).filter((each) => each === item || areLikeItems(each, item));
}

/** The ancestors of an element that may be items of a list, the likeliest first. @param {Element} element @param {Element} other Which they must not hold. */
function itemsAround(element, other) {
  const lineage = lineageOf(element).filter((each) => !isWithin(other, each));
  const isMarked = (/** @type {Element} */ each) =>
    ITEM_ROLES.has(roleOf(each)) || (isDraggable(each) && itemsBeside(each).length > 1);
  const isRepeated = (/** @type {Element} */ each) => {
    const siblings = itemsBeside(each).filter((sibling) => sibling !== each);
    return siblings.length > 1 || siblings.some((sibling) => areRows(each, sibling));
  };
  const isInline = (/** @type {Element} */ each) => /^(inline|table-cell)$/.test(getComputedStyle(each).display);
  const repeated = lineage.filter((each) => isRepeated(each) && (!isInline(each) || tagOf(each) === "img"));
  return { lineage, likely: [...lineage.filter(isMarked), ...repeated] };
}

/** The two items that a drag's ends are, or are parts of. @param {Element} source @param {Element} destination */
function itemsOfDrag(source, destination) {
  const [from, to] = [itemsAround(source, destination), itemsAround(destination, source)];
  const like = (/** @type {Element} */ item, /** @type {Element[]} */ among) =>
    among.find((each) => areLikeItems(each, item));
  const pairs = [
    ...from.likely.map((item) => [item, like(item, to.likely)]),
    ...from.likely.map((item) => [item, like(item, to.lineage)]),
    ...to.likely.map((item) => [like(item, from.lineage), item]),
  ].filter((pair) => pair.every(Boolean));
  // An item alone in its list has no siblings to be known by, while its list, as a board's column, has.
  const marked = pairs.find((pair) => pair.some((each) => each && (isDraggable(each) || roleOf(each) === "listitem")));
  const outermost = [from.lineage.at(-1), to.lineage.at(-1)];
  const areSiblings = outermost.every(Boolean) && areLikeItems(outermost[0] ?? source, outermost[1] ?? source);
  return /** @type {Element[] | undefined} */ (marked ?? pairs[0] ?? (areSiblings ? outermost : undefined));
}

/** Where a list's content begins, which moves as it scrolls. @param {Element} list */
function cornerOfContent(list) {
  const { left, top } = rectOf(list);
  return list === document.scrollingElement
    ? { x: left, y: top }
    : { x: left - list.scrollLeft, y: top - list.scrollTop };
}

/** @param {Element} element @param {Element} list */
function boxInList(element, list) {
  const [{ x, y, width, height }, corner] = [rectOf(element), cornerOfContent(list)];
  return new DOMRect(x - corner.x, y - corner.y, width, height);
}

/** @param {Element} element */
function keyOfItem(element) {
  const picture = tagOf(element) === "img" ? element : queryWithin(element, "img")[0];
  return oneLine(textContentOf(element)) || (picture && attr(picture, "src")) || "";
}

/** @param {Element} element @returns {ListItem} */
function listItemOf(element) {
  const lineage = lineageOf(element);
  return { element, lineage, key: keyOfItem(element), box: boxInList(element, lineage[1] ?? element) };
}

/** The element that shows an item now, among some. Its number in the list may have changed. @param {ListItem} item @param {Element[]} elements */
function itemAmong({ element, key }, elements) {
  if (elements.includes(element) && keyOfItem(element) === key) return element;
  const unnumbered = (/** @type {string} */ text) => text.replace(/\d+/, "");
  const same = elements.filter((each) => keyOfItem(each) === key);
  const renumbered = elements.filter((each) => unnumbered(keyOfItem(each)) === unnumbered(key));
  if (same.length) return same[0];
  if (renumbered.length === 1 && /\p{L}/u.test(key)) return renumbered[0];
  return elements.includes(element) ? element : null;
}

/** The element that shows an item now, wherever the page has drawn it. @param {ListItem} item */
function findItem(item) {
  for (const ancestor of item.lineage.slice(1).filter(isAttached)) {
    const like = queryWithin(ancestor, CSS.escape(tagOf(item.element))).filter(
      (each) => areLikeItems(each, item.element) && isShown(each),
    );
    const found = itemAmong(item, [
      ...new Set([...laidOutIn(ancestor).filter((each) => each === item.element), ...like]),
    ]);
    if (found) return found;
  }
  return null;
}

/** @param {ListItem[]} items @param {Element} list @returns {Pick<Sorting, "axis" | "direction">} */
function flowOfList(items, list) {
  if (items.length < 2) {
    const { display, flexDirection } = getComputedStyle(list);
    return { axis: display.endsWith("flex") && flexDirection.startsWith("row") ? "x" : "y", direction: 1 };
  }
  const [{ box: first }, { box: second }] = items;
  const axis = second.top < first.bottom - 2 && first.top < second.bottom - 2 ? "x" : "y";
  return { axis, direction: second[axis] < first[axis] ? -1 : 1 };
}

/** Whether two items are a list's, and not merely alike. @param {Element[]} pair @param {Element[]} siblings The second's. */
function showsAsList(pair, siblings) {
  if (ITEM_ROLES.has(roleOf(pair[1])) || pair.every(isDraggable)) return true;
  const isInFlow = getComputedStyle(pair[0]).position !== "absolute";
  const kind = attr(pair[0], "class");
  return isInFlow && !!kind && siblings.length > 2 && siblings.every((each) => attr(each, "class") === kind);
}

/** Whether a drag's ends stand for their items, unlike a chip that goes from one row to a cell of another. @param {Element[]} ends @param {Element[]} pair */
function meansWholeItems([from, to], pair) {
  const dragged = lineageOf(from).find((each) => attr(each, "draggable") === "true");
  if (dragged && dragged !== pair[0] && isWithin(dragged, pair[0]) && /\p{L}/u.test(keyOfItem(dragged))) return false;
  return to === pair[1] || areLikeItems(from, to) || oneLine(textContentOf(to)) !== "";
}

/**
 * Begins to follow a drag between two items. Null if its ends are not items of lists.
 * @param {{source: number, destination: number, place: "before" | "after" | null}} request
 */
function planSorting({ source, destination, place }) {
  sortState.sorting = null;
  const [from, to] = [elementOf(source), elementOf(destination)];
  const pair = from && to && itemsOfDrag(from, to);
  if (!from || !to || !pair) return null;
  // The columns of a board are alike too, but what is dragged is a card in one of them.
  const [inner] = itemsAround(from, to).likely;
  const isInner = inner && inner !== pair[0] && isWithin(inner, pair[0]);
  if (!place && isInner && showsAsList([inner, inner], itemsBeside(inner))) return null;
  const siblings = itemsBeside(pair[1]);
  const items = siblings.map(listItemOf);
  const [origin, aimed] = pair.map((each) => siblings.indexOf(each));
  if (aimed < 0) return null;
  const isForwards = origin >= 0 && origin < aimed;
  const side = place ?? (isForwards ? "after" : "before");
  let wanted = side === "after" ? aimed + 1 : aimed;
  if (isForwards) wanted--;
  const flow = flowOfList(items, items[0].lineage[1]);
  const named = boxInList(to, items[0].lineage[1]);
  const ends = { source: listItemOf(pair[0]), destination: items[aimed] };
  const nonItems = laidOutIn(items[0].lineage[1]).filter((each) => !siblings.includes(each));
  sortState.sorting = { ...ends, named, items, nonItems, origin, wanted, side, ...flow };
  const size = flow.axis === "x" ? "width" : "height";
  const isList = showsAsList(pair, siblings) && meansWholeItems([from, to], pair);
  return {
    origin: origin < 0 ? null : origin,
    wanted,
    side,
    isList,
    length: items.length,
    extent: rectOf(pair[0])[size],
  };
}

/** @param {Sorting} sorting */
function listOfSorting({ destination }) {
  const [, list] = destination.lineage;
  return isAttached(list) ? list : parentOf(findItem(destination) ?? destination.element);
}

/** Resolves when the dragged item and those of the list have stopped moving. */
async function listSettled() {
  const { sorting, transfer } = sortState;
  const dragged = (sorting ?? transfer)?.source.element;
  const list = sorting ? listOfSorting(sorting) : transfer?.list.element;
  if (!dragged || !list) return;
  const giveUp = performance.now() + LONGEST_LIST_MOTION_MS;
  const isSliding = () => dragged.getAnimations().some((each) => each instanceof CSSTransition);
  let [seen, since] = ["", 0];
  // Some lists look at the pointer only twenty times a second.
  while (performance.now() < giveUp) {
    const places = JSON.stringify([dragged, ...laidOutIn(list)].map(rectOf));
    if (places !== seen) [seen, since] = [places, performance.now()];
    else if (performance.now() - since > LIST_QUIET_MS && !isSliding()) return;
    await nextFrame();
  }
}

/**
 * The index at which the list makes room for the dragged item, to judge by its placeholder, or else by the items
 * that have stepped aside. Null while the list is as it was.
 */
async function gapInList() {
  await listSettled();
  const { sorting } = sortState;
  const list = sorting && listOfSorting(sorting);
  if (!sorting || !list) return null;
  const { source, items, origin, axis } = sorting;
  const present = laidOutIn(list);
  const others = items.filter((_, index) => index !== origin).map((item) => itemAmong(item, present));
  const inFlow = present.filter((each) => !isOutOfFlow(each));
  const placeholders = inFlow.filter((each) => !others.includes(each) && !sorting.nonItems.includes(each));
  const isShifted = (/** @type {Element | null} */ each) =>
    !each || !new DOMMatrix(getComputedStyle(each).transform).isIdentity;
  if (placeholders.length === 1 && !others.some(isShifted)) {
    const index = inFlow.filter((each) => each === placeholders[0] || others.includes(each)).indexOf(placeholders[0]);
    if (index !== origin) return index;
    if (placeholders[0] !== source.element) return null;
  }
  const least = (axis === "x" ? source.box.width : source.box.height) * MOVED_ASIDE;
  const aside = [...items.keys()].filter((index) => {
    const element = index === origin ? null : itemAmong(items[index], present);
    const [now, then] = [element && boxInList(element, list), items[index].box];
    return !!now && Math.hypot(now.x - then.x, now.y - then.y) > least;
  });
  if (!aside.length) return origin < 0 && placeholders.length ? items.length : null;
  if (origin < 0) return aside[0];
  const later = aside.filter((index) => index > origin);
  return later.length === aside.length ? Math.max(...later) : aside[0];
}

/** Scrolls a point away from the edges, where a list would go on scrolling by itself. @param {Element} list @param {() => {x: number, y: number}} pointNow */
function scrollToMiddle(list, pointNow) {
  for (const each of lineageOf(list)) {
    const isPage = each === document.scrollingElement;
    if (!isPage && !/auto|scroll/.test(getComputedStyle(each).overflow)) continue;
    const { left, top, right, bottom } = isPage ? screenEdges() : rectOf(each);
    const excess = (/** @type {number} */ at, /** @type {number} */ start, /** @type {number} */ end) =>
      Math.abs(at - (start + end) / 2) > (end - start) * CALM_MIDDLE ? at - (start + end) / 2 : 0;
    const { x, y } = pointNow();
    jumpTo(each, { left: each.scrollLeft + excess(x, left, right), top: each.scrollTop + excess(y, top, bottom) });
  }
}

/**
 * A point in the list as it was before the drag, in this frame's viewport.
 * `at` may be an item's index. `share` is how far along an item it is, and `beyond` how many pixels further.
 * @param {{at: "named" | "destination" | number, share: number, beyond: number}} request
 */
function pointInList({ at, share, beyond }) {
  const { sorting } = sortState;
  const list = sorting && listOfSorting(sorting);
  if (!sorting || !list) return null;
  const { destination, named, items, axis, direction } = sorting;
  let box = at === "named" ? named : destination.box;
  if (typeof at === "number") box = items[Math.max(0, Math.min(at, items.length - 1))].box;
  const point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  point[axis] += direction * ((share - 0.5) * (axis === "x" ? box.width : box.height) + beyond);
  const pointNow = () => {
    const corner = cornerOfContent(list);
    return { x: corner.x + point.x, y: corner.y + point.y };
  };
  scrollToMiddle(list, pointNow);
  const { x, y } = pointNow();
  return fromScreenCorner([[x, y]])[0];
}

/** Where the dragged item lies: its `index` in the destination's list, and the words of its neighbours. */
async function placeOfSorted() {
  await listSettled();
  const { sorting } = sortState;
  if (!sorting) return null;
  const { source, destination, items, origin, axis, direction } = sorting;
  const list = listOfSorting(sorting);
  const present = laidOutIn(list).filter((each) => areLikeItems(each, destination.element) || each === source.element);
  // Some lists reorder by style alone.
  const isOneLine = items.every(({ box }, index) => !index || (box[axis] - items[index - 1].box[axis]) * direction > 0);
  if (isOneLine) present.sort((first, second) => (rectOf(first)[axis] - rectOf(second)[axis]) * direction);
  const residents = origin < 0 ? items.map((item) => itemAmong(item, present)) : [];
  const arrivals = present.filter((each) => !residents.includes(each));
  // What a palette drops is a new item, which may have other words.
  const lying = itemAmong(source, arrivals) ?? (origin < 0 && arrivals.length === 1 ? arrivals[0] : null);
  const target = itemAmong(
    destination,
    present.filter((each) => each !== lying),
  );
  const index = lying ? present.indexOf(lying) : -1;
  const elsewhere = lying ? null : findItem(source);
  const words = (/** @type {Element | undefined} */ element) => (element ? oneLine(shownText(element)) : null);
  return {
    index: lying ? index : null,
    count: present.length,
    fromDestination: lying && target ? index - present.indexOf(target) : null,
    follows: lying && words(present[index - 1]),
    isHome: lying ? index === origin : !!elsewhere && !isWithin(elsewhere, destination.element),
    destinationChanged: !target || keyOfItem(target) !== destination.key,
  };
}

/** Begins to follow the drag of an item to another list as a whole. Whether it is one. @param {{source: number, destination: number}} request */
function planTransfer({ source, destination }) {
  const [from, to] = [elementOf(source), elementOf(destination)];
  const item = from && to && itemsAround(from, to).likely[0];
  if (!to || !item) return false;
  const homes = lineageOf(parentOf(item)).filter((each) => !isWithin(to, each));
  const isLikeOwnList = (/** @type {Element} */ home) =>
    areLikeItems(home, to) && (!!attr(to, "class") || /^(list|listbox|grid)$/.test(roleOf(to)));
  if (!homes.some(isLikeOwnList)) return false;
  sortState.sorting = null;
  sortState.transfer = { source: listItemOf(item), list: listItemOf(to), count: queryWithin(to, "*").length };
  return true;
}

/** Whether the other list is as it was, and the item still outside it. */
async function transferWasUndone() {
  await listSettled();
  if (!sortState.transfer) return false;
  const { source, list, count } = sortState.transfer;
  const [item, other] = [findItem(source), isAttached(list.element) ? list.element : findItem(list)];
  return !!item && !!other && keyOfItem(other) === list.key && queryWithin(other, "*").length === count;
}
