// Whether a person can see an element, decided on the way down the tree so that no ancestor is asked twice.

/**
 * @typedef {object} Sight What an element hands down to its children.
 * @property {Edges} window The part of the screen in which they can appear.
 * @property {"" | "static" | "positioned"} folded Inside a box of no size that clips; whether it also holds absolute ones.
 * @property {boolean} faded @property {boolean} inert @property {boolean} fixed @property {boolean} disabled
 */

const NEVER_DRAWN = setOf("head script style template noscript title desc defs symbol metadata datalist");
const NEVER_CLIPS = setOf("html body input select");
const DRAWS_NO_CHILDREN = setOf("textarea select iframe video audio canvas progress meter");
const FAR_AWAY = -2000;

/** @returns {Sight} */
function sightOfPage() {
  const window = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  return { window, folded: "", faded: false, inert: false, fixed: false, disabled: false };
}

/** The dialog that makes the rest of the page inert. */
function topModal() {
  const modals = deepQuery(document, "dialog:modal");
  const focused = modals.findLast((each) => isWithin(deepActiveElement(), each));
  return focused ?? modals.at(-1) ?? null;
}

/**
 * An element's own sight, or null if nothing in it is drawn.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Sight} outer @returns {Sight | null}
 */
function sightOf(element, style, outer, display = style.display) {
  const { position } = style;
  if (display === "none" || NEVER_DRAWN.has(tagOf(element))) return null;
  let sight = outer;
  if (position === "absolute" || position === "fixed") {
    if (isThrownOut(element, style)) return null;
    if (position === "fixed") sight = { ...sight, window: sightOfPage().window, folded: "", fixed: true };
    else if (sight.folded === "static") sight = { ...sight, folded: "" };
  }
  if (
    display !== "inline" &&
    display !== "contents" &&
    !NEVER_CLIPS.has(tagOf(element)) &&
    style.overflow !== "visible"
  ) {
    const rect = rectOf(element);
    sight = {
      ...sight,
      window: overlap(sight.window, rect),
      folded: sight.folded || (rect.width && rect.height ? "" : "static"),
    };
  }
  if (sight.folded === "static" && position !== "static") sight = { ...sight, folded: "positioned" };
  if (style.opacity === "0" && !isFadingIn(element)) sight = { ...sight, faded: true };
  if (hasAttributes(element) && matchesCss(element, "[inert], [aria-disabled='true' i]")) {
    sight = {
      ...sight,
      inert: sight.inert || attr(element, "inert") !== null,
      disabled: attr(element, "inert") === null,
    };
  }
  return sight;
}

/** Whether it is placed far off the page, to hide it. @param {Element} element @param {CSSStyleDeclaration} style */
function isThrownOut(element, style) {
  const { position } = style;
  if (position !== "absolute" && position !== "fixed") return false;
  const far = Number.parseFloat(style.left) < FAR_AWAY || Number.parseFloat(style.top) < FAR_AWAY;
  return far && (rectOf(element).right + scrollX < 0 || rectOf(element).bottom + scrollY < 0);
}

/** The sight that an element's parent hands down. @param {Element} element */
function sightAbove(element) {
  /** @type {Sight | null} */
  let sight = sightOfPage();
  for (const each of lineageOf(parentOf(element)).reverse())
    sight = sight && sightOf(each, getComputedStyle(each), sight);
  return sight;
}

/** The children that are laid out. @param {Element} element @param {CSSStyleDeclaration} style */
function drawnChildren(element, style) {
  const tag = tagOf(element);
  if (DRAWS_NO_CHILDREN.has(tag) || style.contentVisibility === "hidden") return [];
  const children = childrenOf(element);
  if (tag !== "details" || attr(element, "open") !== null) return children;
  return children.filter((child) => child instanceof Element && tagOf(child) === "summary").slice(0, 1);
}

/** @param {Edges} rect @param {Edges} window */
function showsIn(rect, window) {
  return rect.right > window.left && rect.left < window.right && rect.bottom > window.top && rect.top < window.bottom;
}

/** Whether something else takes a press wherever it is tried. @param {Element} element @param {Edges} window */
function isCovered(element, window) {
  const own = [editorBoxOf(element) ?? element, ...labelsOf(element)];
  let covered = false;
  for (const rect of own
    .flatMap(paintedRects)
    .filter((each) => showsIn(each, window))
    .slice(0, 3)) {
    const { left, top, right, bottom } = overlap(rect, window);
    for (const share of [0.5, 0.1, 0.9]) {
      const hit = elementAt(left + (right - left) * share, top + (bottom - top) * share, element);
      if (!hit || own.some((each) => isWithin(hit, each)) || (isWithin(element, hit) && !hasVeil(hit))) return false;
      if ((element instanceof HTMLInputElement && dresses(element, hit)) || isOwnCover(element, hit)) return false;
      covered = true;
    }
  }
  return covered;
}

/** Whether a fixed layer lies over the whole screen, and so over whatever is scrolled into view. */
function isVeiled() {
  return lineageOf(elementAt(2, innerHeight - 2)).some((each) => {
    const { width, height } = rectOf(each);
    const { position, zIndex } = getComputedStyle(each);
    return position === "fixed" && !(Number(zIndex) < 0) && width > innerWidth - 20 && height > innerHeight - 20;
  });
}
