// Lists that a page draws itself: where their options are, and which of them are chosen.

const MENU_ITEMS = "[role=menuitem], [role=menuitemradio], [role=menuitemcheckbox]";
const CHOSEN = "[aria-selected=true], [aria-checked=true]";

/** What shows a list's options. The element that it names may have no size and be there only for screen readers. @param {Element} list */
function popupOf(list) {
  if (attr(list, "role") === "listbox") return list;
  const named = [...referencedBy(list, "aria-controls"), ...referencedBy(list, "aria-owns")].find(isShown);
  const sized = lineageOf(named ?? null).find((each) => paintedRects(each).length);
  return sized && !isWithin(list, sized) ? sized : null;
}

/** The matches that are drawn in an element, which takes in what its slots are given. @param {Element} holder @param {string} css @returns {Element[]} */
function drawnWithin(holder, css) {
  return childrenOf(holder).flatMap((child) =>
    child instanceof Element ? [...(matchesCss(child, css) ? [child] : []), ...drawnWithin(child, css)] : [],
  );
}

/** Options by their role or, in a popup whose shown ones have none, its blocks of text. @param {Element | null} list @param {Element | null} popup */
function drawnOptions(list, popup) {
  /** @param {Element} each */
  const isSeen = (each) => {
    const sight = isShown(each) && sightAbove(each);
    return !!sight && !sight.folded && !sight.inert;
  };
  const hasMenu = popup || (list && /^(menu|true)$/.test(attr(list, "aria-haspopup") ?? ""));
  const css = hasMenu ? `[role=option], [role=treeitem], ${MENU_ITEMS}` : "[role=option]";
  const stated = (popup ? drawnWithin(popup, css) : deepQuery(document, css, true)).filter(isSeen);
  if (stated.length || !popup) return stated.map((element) => ({ element, label: nameOf(element, "option") }));
  const blocks = drawnWithin(popup, "*")
    .filter((each) => childrenOf(each).some((child) => child instanceof Text && child.data.trim()) && isSeen(each))
    .map((each) => lineageOf(each).find((around) => getComputedStyle(around).display !== "inline") ?? each);
  return [...new Set(blocks)].map((element) => ({ element, label: oneLine(shownText(element)) }));
}

/** The choices that a list shows while it is closed: the words in its own box. @param {Element} list @param {Element | null} popup */
function displayedChoices(list, popup) {
  const box = lineageOf(list)
    .slice(0, 4)
    .findLast((each) => !isWithin(popup, each) && rectOf(each).height < Math.max(120, rectOf(list).height + 40));
  const lines = box ? shownText(box).split("\n") : [];
  return new Set([...lines, ...lines.flatMap((line) => line.split(", "))].map(oneLine));
}

/** The field that narrows a list's options: the list itself, one in it or in its popup, or one that controls that. @param {Element} list @param {Element | null} popup */
function filterOf(list, popup) {
  const tied = popup
    ? drawnWithin(parentOf(parentOf(popup) ?? popup) ?? popup, "input").filter(
        (each) => isWithin(each, popup) || referencedBy(each, "aria-controls").some((named) => named === popup),
      )
    : [];
  return [list, ...drawnWithin(list, "input"), ...tied].find(
    (each) =>
      takesText(each) &&
      isShown(each) &&
      !matchesCss(each, "[readonly], :disabled, [role=option] *, [aria-hidden=true]"),
  );
}

/** The box that a list's field fills, and shares with the tags of its choices. @param {Element} list */
function frameOf(list) {
  const frame = parentOf(list);
  if (!frame) return null;
  const [inner, outer] = [rectOf(list), rectOf(frame)];
  return outer.height <= inner.height + 20 && outer.width <= inner.width + 100 ? frame : null;
}

/** @param {number} id */
function surveyList(id) {
  const list = elementOf(id);
  const popup = list && popupOf(list);
  const found = drawnOptions(list, popup);
  const multiple = found.some(({ element }) =>
    lineageOf(element).some((each) => attr(each, "aria-multiselectable") === "true"),
  );
  const displayed = list ? displayedChoices(list, popup) : new Set();
  const options = found.map(({ element, label }) => {
    const own = lineageOf(element).slice(0, attr(element, "role") ? 1 : 2);
    const marked = own.some(
      (each) => matchesCss(each, CHOSEN) || /(^|[\s_-])selected(\s|$)/.test(attr(each, "class") ?? ""),
    );
    return {
      id: idOf(element),
      label: oneLine(label),
      value: attr(element, "data-value") ?? oneLine(label),
      disabled: isDisabled(element),
      // In a list for one choice, the mark may only follow the highlight.
      selected: marked && (multiple || displayed.has(label)),
    };
  });
  const expanded = !!list && attr(list, "aria-expanded") === "true";
  const [filter, frame] = list ? [filterOf(list, popup), frameOf(list)] : [];
  return {
    options,
    multiple,
    open: expanded || (!!list && popup === list),
    filter: filter ? idOf(filter) : null,
    frame: frame ? idOf(frame) : null,
  };
}

/** Whether a list needs Escape to close. One that is about to close gets some frames, since the key would go on to a dialog around it. @param {number} id */
async function staysOpen(id) {
  const isOpen = () => {
    const list = elementOf(id);
    return !!list && attr(list, "aria-expanded") === "true" && attr(list, "role") !== "listbox";
  };
  // A native dialog takes the key whether or not the list does.
  if (lineageOf(elementOf(id)).some((each) => tagOf(each) === "dialog")) return false;
  for (let frame = 0; frame < 10 && isOpen(); frame++) await nextFrame();
  return isOpen();
}

/** Resolves once a closed list has stopped fading, or soon. Until then it covers what is below. @param {number} id */
async function listAtRest(id) {
  const list = elementOf(id);
  const fades = () =>
    lineageOf(list && popupOf(list)).some(
      (each) => !isWithin(list, each) && each.getAnimations().some(({ playState }) => playState === "running"),
    );
  for (let frame = 0; frame < 30 && fades(); frame++) await nextFrame();
}

/**
 * Shows the start of a list that draws only the options in view, or its next part. False if there is none.
 * With `more`, a list that draws all it has is left at its end, where it may load more.
 * @param {{id: number, start: boolean, more: boolean}} request
 */
async function leafThroughList({ id, start, more }) {
  const list = elementOf(id);
  const popup = list && popupOf(list);
  const options = drawnOptions(list, popup).map(({ element }) => element);
  if (!options.length) return false;
  // Lists with scroll bars of their own hide the overflow, and still follow a scroll.
  const scroller = lineageOf(parentOf(options[0]))
    .filter((each) => each === list || !isWithin(list, each))
    .find((each) => each.scrollHeight > each.clientHeight + 1 && getComputedStyle(each).overflowY !== "visible");
  const [first, last] = [options[0], options[options.length - 1]].map(rectOf);
  if (!scroller) return false;
  if (last.bottom - first.top > scroller.scrollHeight - 2 * first.height) {
    if (more) jumpTo(scroller, { top: scroller.scrollHeight });
    return false;
  }
  const before = scroller.scrollTop;
  jumpTo(scroller, { top: start ? 0 : before + scroller.clientHeight * 0.9 });
  if (scroller.scrollTop === before) return start;
  const drawn = () => textContentOf(scroller);
  for (let [frame, earlier] = [0, drawn()]; frame < 20 && drawn() === earlier; frame++) await nextFrame();
  return true;
}
