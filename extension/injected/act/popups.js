// The popup of a list that a page draws itself: how to open and close it, and its options.

const OPTION_ROLES = "[role=option], [role=treeitem], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox]";
const CHOSEN = "[aria-selected=true], [aria-checked=true], [data-state=checked], input:checked";
const DIALOGS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
const CHECKABLE_OPTIONS = "[role=radio], [role=checkbox], input[type=radio], input[type=checkbox]";
const CONFIRMS = /^(ok|okay|done|apply|confirm|save|select|choose|set)$/i;
/** How far from its box a popup without a role may open. */
const POPUP_GAP = 40;
/** No part of a popup is further from its box than this. */
const POPUP_REACH = 600;

/** The shown elements that have text of their own. */
function shownTextHolders() {
  const hasText = (/** @type {Element} */ each) =>
    childrenOf(each).some((child) => child instanceof Text && hasWords(child));
  return deepQuery(document, "*", true).filter((each) => isShown(each) && (hasText(each) || tagOf(each) === "input"));
}

/** The outermost positioned element around one that does not hold the list too. @param {Element} element @param {DrawnList} list */
function floatingLayerOf(element, { box }) {
  const apart = lineageOf(element).filter((each) => !isWithin(box, each));
  return apart.findLast((each) => isOutOfFlow(each) && rectOf(each).height > 4 && !fillsScreen(each)) ?? null;
}

/** @param {Edges} first @param {Edges} second */
function distanceBetweenBoxes(first, second) {
  return Math.max(
    first.left - second.right,
    second.left - first.right,
    first.top - second.bottom,
    second.top - first.bottom,
    0,
  );
}

/** The popup that a list names. The element that it names may have no size and be there only for screen readers. @param {DrawnList} list */
function namedPopupOf({ box, control }) {
  const owners = [control, ...drawnWithin(box, "[aria-controls], [aria-owns]")];
  const named = owners.flatMap((each) => [...referencedBy(each, "aria-controls"), ...referencedBy(each, "aria-owns")]);
  const sized = named.filter(isShown).map((each) => lineageOf(each).find((around) => paintedRects(around).length));
  return sized.find((each) => each && !isWithin(box, each) && isUnconcealed(each)) ?? null;
}

/** Whether an element is in a list item that is no chip. A new chip below the box is no popup. @param {Element} element */
function isInPlainRow(element) {
  const row = element.closest("li");
  return !!row && !iconsIn(row).some(saysRemove);
}

/** What has come into sight beside a list since it was last closed. @param {DrawnList} list */
function newPopupOf(list) {
  const { box, seenBefore } = list;
  const edges = rectOf(box);
  const isExpanded = attr(list.control, "aria-expanded") === "true";
  if (!seenBefore && !isExpanded) return null;
  const isInBox = (/** @type {Element} */ each) => isWithin(each, box) && isCentredIn(rectOf(each), edges);
  const fresh = seenBefore
    ? shownTextHolders().filter((each) => !seenBefore.has(each))
    : deepQuery(document, OPTION_ROLES, true);
  const holders = new Set();
  for (const each of fresh.filter((each) => !isInBox(each) && isUnconcealed(each)).slice(0, 50)) {
    const holdsOptions = (/** @type {Element} */ around) =>
      matchesCss(around, "[role=listbox], [role=menu], [role=tree]") || checkableOptionsIn(around).length > 0;
    const stated = lineageOf(each).find((around) => !isWithin(box, around) && holdsOptions(around));
    const isOption = lineageOf(each).some((around) => matchesCss(around, OPTION_ROLES));
    const inFlow = lineageOf(each).findLast((around) => !isWithin(box, around));
    const holder = stated ?? floatingLayerOf(each, list) ?? (isOption || isInPlainRow(each) ? inFlow : null);
    if (!holder || matchesCss(holder, "label, [role=tooltip], [role=alert]") || isInBox(holder)) continue;
    if (stated || isOption || distanceBetweenBoxes(rectOf(holder), edges) < POPUP_GAP) holders.add(holder);
  }
  const distanceOf = (/** @type {Element} */ holder) =>
    distanceBetweenBoxes(rectOf(holder), edges) + (drawnWithin(holder, OPTION_ROLES).length ? 0 : 10_000);
  return [...holders].sort((first, second) => distanceOf(first) - distanceOf(second))[0] ?? null;
}

/** What shows a list's options now. Null while it is closed. @param {DrawnList} list @returns {Element | null} */
function popupOf(list) {
  if (isAlwaysOpen(list)) return list.control;
  const earlier = list.popup && isUnconcealed(list.popup) && shownText(list.popup) ? list.popup : null;
  const popup = namedPopupOf(list) ?? earlier ?? newPopupOf(list);
  list.popup = popup ?? list.popup;
  return popup;
}

/** The shown elements with an option's role. @param {Element} holder @returns {Element[]} */
function statedOptionsIn(holder) {
  return childrenOf(holder).flatMap((child) => {
    if (!(child instanceof Element) || concealsContent(child)) return [];
    if (!matchesCss(child, OPTION_ROLES)) return statedOptionsIn(child);
    if (!isShown(child)) return [];
    return attr(child, "role") === "treeitem" ? [child, ...statedOptionsIn(child)] : [child];
  });
}

/** The rows of a dialog whose options are radio buttons or checkboxes. @param {Element} dialog */
function checkableOptionsIn(dialog) {
  if (!matchesCss(dialog, DIALOGS) || statedOptionsIn(dialog).length) return [];
  const rowOf = (/** @type {Element} */ each) =>
    each instanceof HTMLInputElement ? (labelsOf(each)[0] ?? each) : each;
  return findWithin(dialog, (each) => matchesCss(each, CHECKABLE_OPTIONS))
    .map(rowOf)
    .filter(isShown);
}

/** The button without which a dialog does not keep what has been marked in it. @param {DrawnList} list @param {Element} popup */
function confirmButtonOf({ box }, popup) {
  const dialog = lineageOf(popup).find((each) => matchesCss(each, DIALOGS) && !isWithin(box, each));
  const buttons = dialog ? drawnWithin(dialog, "button:not([role]), [role=button]").filter(isShown) : [];
  return buttons.findLast((each) => CONFIRMS.test(oneLine(shownText(each)))) ?? null;
}

/** Options by their role or, in a popup whose shown ones have none, its rows of text. @param {Element} popup */
function optionElementsIn(popup) {
  const stated = statedOptionsIn(popup);
  if (stated.length) return stated;
  const checkable = checkableOptionsIn(popup);
  if (checkable.length) return checkable;
  const blocks = new Set(readableTexts(popup).filter(hasWords).map(blockAround));
  const rowOf = (/** @type {Element} */ block) => {
    const inside = lineageOf(block).filter((each) => each !== popup && isWithin(each, popup));
    const row = inside.find((each) => matchesCss(each, "li, tr, a, label, [data-value]"));
    return row && !drawnWithin(row, "li").length ? row : block;
  };
  return [...new Set([...blocks].map(rowOf))];
}

/** @param {DrawnList} list @param {Element} popup */
function optionsOf(list, popup) {
  const elements = optionElementsIn(popup);
  const takesSeveral = (/** @type {Element} */ each) => attr(each, "aria-multiselectable") === "true";
  const hasCheckbox = (/** @type {Element} */ each) =>
    matchesCss(each, "[role=menuitemcheckbox], [role=checkbox]") ||
    (each instanceof HTMLLabelElement && attr(each.control ?? each, "type") === "checkbox") ||
    drawnWithin(each, "input[type=checkbox], [role=checkbox]").length > 0;
  list.multiple ||= elements.slice(0, 2).some((each) => lineageOf(each).some(takesSeveral) || hasCheckbox(each));
  return elements.map((element) => {
    const texts = readableTexts(element);
    const label = lineOfTexts(texts) || oneLine(nameOf(element, "option"));
    const parent = element.parentElement;
    const isAlone =
      !attr(element, "role") && parent && parent !== popup && textContentOf(parent) === textContentOf(element);
    const own = isAlone ? [element, parent] : [element];
    const hasClass = (/** @type {RegExp} */ word) => own.some((each) => word.test(attr(each, "class") ?? ""));
    const parts = wordsByOwner(texts, (text) => text.parentElement ?? element).map(({ words }) => words);
    const lines = parts.length > 1 ? wordsByOwner(texts, blockAround).map(({ words }) => words) : [];
    list.offered.add(label);
    return {
      id: idOf(element),
      label,
      // An option may have a description or an avatar's initials beside its name.
      names: [attr(element, "aria-label"), ...lines.slice(0, 2)].filter(Boolean),
      parts,
      value: attr(element, "data-value") ?? attr(element, "value") ?? label,
      disabled: !!element.closest(":disabled, [aria-disabled=true]") || hasClass(/(^|[\s_-])disabled(\s|$)/),
      selected:
        own.some((each) => matchesCss(each, CHOSEN)) ||
        (element instanceof HTMLLabelElement && !!element.control?.matches(":checked")) ||
        hasClass(/(^|[\s_-])selected(\s|$)/) ||
        (attr(element, "role") !== "treeitem" && drawnWithin(element, CHOSEN).length > 0),
      isCommand: attr(element, "role") === "menuitem",
    };
  });
}

/** The field that narrows a list's options: one in its popup, or the one in its box. @param {DrawnList} list @param {Element | null} popup */
function filterOf(list, popup) {
  const layer = popup && (floatingLayerOf(popup, list) ?? popup);
  const around = popup
    ? lineageOf(popup)
        .slice(0, 3)
        .findLast((each) => each !== document.documentElement)
    : null;
  const controlsPopup = (/** @type {Element} */ each) =>
    referencedBy(each, "aria-controls").some((named) => named === popup);
  const tied = around ? drawnWithin(around, "input[aria-controls]").filter(controlsPopup) : [];
  const inPopup = [...(layer ? drawnWithin(layer, "input") : []), ...tied].filter(isUnconcealed);
  const filters = (/** @type {Element | null} */ each) =>
    !!each &&
    takesText(each) &&
    !matchesCss(each, "[readonly], [aria-readonly=true], :disabled, [role=option] *, [inputmode=none]");
  return [...inPopup, inputOfList(list)].find(filters) ?? null;
}

/** The element that scrolls a list's options. One with scroll bars of its own hides the overflow, and still follows a scroll. @param {DrawnList} list @param {Element} option */
function scrollerOfOption({ control }, option) {
  return lineageOf(parentOf(option))
    .filter((each) => each === control || !isWithin(control, each))
    .find((each) => each.scrollHeight > each.clientHeight + 1 && getComputedStyle(each).overflowY !== "visible");
}

/** @param {DrawnList} list */
function isListAnimating({ box, popup }) {
  const around = lineageOf(popup).filter((each) => !isWithin(box, each));
  const isBrief = (/** @type {Animation} */ each) =>
    each.playState === "running" && Number(each.effect?.getComputedTiming().endTime) <= 1000;
  return around.some((each) => each.getAnimations().some(isBrief));
}

/** @param {number} id */
function describeList(id) {
  const list = drawnListOf(id);
  if (!list) return null;
  const popup = popupOf(list);
  const options = popup ? optionsOf(list, popup) : [];
  const [filter, toggler, input] = [filterOf(list, popup), togglerOf(list), inputOfList(list)];
  const stated = [list.control, input].map((each) => each && attr(each, "aria-expanded")).filter(Boolean);
  const confirmButton = popup && confirmButtonOf(list, popup);
  return {
    options,
    opensDialog: attr(list.control, "aria-haspopup") === "dialog",
    confirmButton: confirmButton && idOf(confirmButton),
    multiple: list.multiple,
    isOpen: !!popup,
    isAlwaysOpen: isAlwaysOpen(list),
    saysOpen: stated.length ? stated.includes("true") : null,
    isAnimating: isListAnimating(list),
    isDisabled: isDisabled(list.control) || !!input?.matches(":disabled") || !!list.native?.disabled,
    box: idOf(list.box),
    filter: filter && idOf(filter),
    toggler: toggler && idOf(toggler),
  };
}

/** Notes what is in view, so that the popup can be told from it. Returns where in the box a click removes nothing. @param {number} id */
function prepareToOpenList(id) {
  const list = drawnListOf(id);
  if (!list) return { problem: "gone" };
  const edges = rectOf(list.box);
  const isHiddenPopup = (/** @type {Element} */ each) => !!list.popup && isWithin(each, list.popup);
  list.seenBefore = new WeakSet(
    shownTextHolders().filter((each) =>
      mayBeInPopup(each, edges)
        ? isUnconcealed(each) && !isHiddenPopup(each)
        : !matchesCss(each, OPTION_ROLES) || isUnconcealed(each),
    ),
  );
  const chips = readableTexts(list.box).map((text) => chipAround(text, list));
  const obstacles = [...chips, ...iconsIn(list.box)].filter((each) => each !== null).map(rectOf);
  for (const area of [overlap(rectOf(list.control), edges), edges]) {
    if (area.right - area.left < 16 || area.bottom - area.top < 8) continue;
    for (const y of [(area.top + area.bottom) / 2, area.bottom - 12, area.top + 3]) {
      for (const share of [0.5, 0.65, 0.3, 0.75, 0.1]) {
        const x = area.left + (area.right - area.left) * share;
        const spot = { left: x, right: x, top: y, bottom: y };
        if (obstacles.every((rect) => distanceBetweenBoxes(rect, spot) > 1))
          return { box: idOf(list.box), offset: [x - edges.left, y - edges.top] };
      }
    }
  }
  return { box: idOf(list.box), offset: [2, edges.height / 2] };
}

/** Whether an element is where a list's popup could be, or has been put off the page. @param {Element} element @param {Edges} box */
function mayBeInPopup(element, box) {
  const rect = rectOf(element);
  return (
    distanceBetweenBoxes(rect, box) < POPUP_REACH ||
    rect.right + scrollX < 0 ||
    rect.bottom + scrollY < 0 ||
    rect.height === 0
  );
}

/** Focuses a list's text field, or else its control, and selects the text. Returns that text. @param {{id: number, filter: number | null}} request */
async function focusList({ id, filter }) {
  const list = drawnListOf(id);
  const field = elementOf(filter) ?? (list && (inputOfList(list) ?? list.control));
  if (!(field instanceof HTMLElement)) return null;
  field.focus({ preventScroll: true });
  await nextTask();
  if (!isWithin(deepActiveElement(), field)) return null;
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else if (takesText(field)) getSelection()?.selectAllChildren(field);
  return takesText(field) ? textOfField(field) : "";
}

/** Takes the focus from a list, which then drops any text that is not a choice. @param {number} id */
async function blurList(id) {
  const [list, active] = [drawnListOf(id), deepActiveElement()];
  if (list && active instanceof HTMLElement && isWithin(active, list.wrapper)) active.blur();
  await nextFrame();
}

/**
 * How to close a list that is in a dialog, which Escape might close too: a blank spot of the dialog to click.
 * @param {number} id
 */
function blankSpotInDialog(id) {
  const list = drawnListOf(id);
  const lineage = lineageOf(list?.box ?? null);
  const dialog = lineage.findIndex((each) => matchesCss(each, DIALOGS));
  if (!list || dialog < 0) return { isInDialog: false, spot: null };
  const isPanel = (/** @type {Element} */ each) =>
    !isWithin(each, list.box) && channelsOf(getComputedStyle(each).backgroundColor)?.alpha === 1;
  const panel = lineage.slice(0, dialog + 1).findLast(isPanel) ?? lineage[dialog];
  const { left, top, right, bottom } = overlap(rectOf(panel), screenEdges());
  const middle = (rectOf(list.box).top + rectOf(list.box).bottom) / 2;
  /** @type {Spot[]} */
  const spots = [
    [left + 6, middle],
    [(left + right) / 2, top + 6],
    [right - 6, middle],
    [(left + right) / 2, bottom - 6],
  ];
  for (const [x, y] of spots) {
    const hit = elementAt(x, y);
    const isTaken = (/** @type {Element} */ each) =>
      each === list.popup || each === list.box || matchesCss(each, `${OWN_CONTROL}, label`);
    if (!hit || lineageOf(hit).some(isTaken)) continue;
    return { isInDialog: true, spot: { id: idOf(hit), offset: [x - rectOf(hit).left, y - rectOf(hit).top] } };
  }
  return { isInDialog: true, spot: null };
}

/** Scrolls an option into its list's view. True if it had to, since the list may then draw its options anew. @param {{id: number, option: number}} request */
async function revealOption({ id, option }) {
  const [list, element] = [drawnListOf(id), elementOf(option)];
  const scroller = list && element && scrollerOfOption(list, element);
  if (!scroller || isCentredIn(rectOf(element), rectOf(scroller))) return false;
  const distance = rectOf(element).top - rectOf(scroller).top - scroller.clientHeight / 2;
  jumpTo(scroller, { top: scroller.scrollTop + distance });
  await nextFrame();
  await nextFrame();
  return true;
}

/**
 * Shows the start of a list that draws only the options in view, or its next part. False if there is none.
 * With `more`, a list that draws all it has is left at its end, where it may load more.
 * @param {{id: number, start: boolean, more: boolean}} request
 */
async function scrollListPage({ id, start, more }) {
  const list = drawnListOf(id);
  const popup = list && popupOf(list);
  const options = popup ? optionElementsIn(popup) : [];
  const scroller = list && options.length && scrollerOfOption(list, options[0]);
  if (!scroller) return false;
  const [first, last] = [options[0], options[options.length - 1]].map(rectOf);
  const before = scroller.scrollTop;
  if (last.bottom - first.top > scroller.scrollHeight - 2 * first.height) {
    if (more) jumpTo(scroller, { top: scroller.scrollHeight });
    if (scroller.scrollTop !== before) await nextFrame().then(nextFrame);
    return false;
  }
  const drawn = () => textContentOf(scroller);
  const earlier = drawn();
  const drawnBelow = Math.min(last.top - rectOf(scroller).top, 5 * scroller.clientHeight);
  jumpTo(scroller, { top: start ? 0 : before + Math.max(scroller.clientHeight * 0.9, drawnBelow) });
  if (scroller.scrollTop === before) return start;
  for (let frame = 0; frame < 20 && drawn() === earlier; frame++) await nextFrame();
  return true;
}
