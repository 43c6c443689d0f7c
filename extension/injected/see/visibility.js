// Whether a person can see an element, decided on the way down the tree so that no ancestor is asked twice.

/**
 * @typedef {object} Visibility What an element passes on to its children.
 * @property {Edges} window The part of the screen in which they can appear.
 * @property {"" | "static" | "positioned"} folded Inside a box of no size that clips; whether it also holds absolute ones.
 * @property {boolean} faded @property {boolean} inert @property {boolean} fixed @property {boolean} disabled
 */

const NEVER_DRAWN = setOf("head script style template noscript title desc defs symbol metadata datalist");
const NEVER_CLIPS = setOf("html body input select");
const DRAWS_NO_CHILDREN = setOf("textarea select iframe video audio canvas progress meter");
const FAR_AWAY = -2000;

/** @returns {Visibility} */
function visibilityOfPage() {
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
 * An element's own visibility, or null if nothing in it is drawn.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Visibility} outer @returns {Visibility | null}
 */
function visibilityOf(element, style, outer, display = style.display) {
  if (display === "none" || NEVER_DRAWN.has(tagOf(element))) return null;
  const { position } = style;
  let visibility = outer;
  if (position === "absolute" || position === "fixed") {
    if (isFarOffPage(element, style)) return null;
    if (position === "fixed")
      visibility = { ...visibility, window: visibilityOfPage().window, folded: "", fixed: true };
    else if (visibility.folded === "static") visibility = { ...visibility, folded: "" };
  }
  if (
    display !== "inline" &&
    display !== "contents" &&
    !NEVER_CLIPS.has(tagOf(element)) &&
    style.overflow !== "visible"
  ) {
    const rect = rectOf(element);
    visibility = {
      ...visibility,
      window: overlap(visibility.window, rect),
      folded: visibility.folded || (rect.width && rect.height ? "" : "static"),
    };
  }
  if (visibility.folded === "static" && position !== "static") visibility = { ...visibility, folded: "positioned" };
  if (style.opacity === "0" && !isFadingIn(element)) visibility = { ...visibility, faded: true };
  if (hasAttributes(element) && matchesCss(element, "[inert], [aria-disabled='true' i]")) {
    visibility = {
      ...visibility,
      inert: visibility.inert || attr(element, "inert") !== null,
      disabled: attr(element, "inert") === null,
    };
  }
  return visibility;
}

/** Whether it is placed far off the page, to hide it. @param {Element} element @param {CSSStyleDeclaration} style */
function isFarOffPage(element, style) {
  const { position } = style;
  if (position !== "absolute" && position !== "fixed") return false;
  const far = Number.parseFloat(style.left) < FAR_AWAY || Number.parseFloat(style.top) < FAR_AWAY;
  return far && (rectOf(element).right + scrollX < 0 || rectOf(element).bottom + scrollY < 0);
}

/** The visibility that an element inherits. @param {Element} element */
function visibilityAbove(element) {
  /** @type {Visibility | null} */
  let visibility = visibilityOfPage();
  for (const each of lineageOf(parentOf(element)).reverse())
    visibility = visibility && visibilityOf(each, getComputedStyle(each), visibility);
  return visibility;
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

/** Whether another element would get a click at every point that is tried. @param {Element} element @param {Edges} window */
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
      if (!hit || own.some((each) => isWithin(hit, each)) || (isWithin(element, hit) && !hasGeneratedLayer(hit)))
        return false;
      if ((element instanceof HTMLInputElement && isFieldDecoration(element, hit)) || isOwnCover(element, hit))
        return false;
      covered = true;
    }
  }
  return covered;
}

/** @param {Element} element */
function fillsScreen(element) {
  const { width, height } = rectOf(element);
  return width > innerWidth - 20 && height > innerHeight - 20; // A scroll bar may take the rest.
}

/** Whether a fixed layer lies over the whole screen, and so over whatever is scrolled into view. */
function isScreenCovered() {
  return lineageOf(elementAt(2, innerHeight - 2)).some((each) => {
    const { position, zIndex } = getComputedStyle(each);
    return position === "fixed" && !(Number(zIndex) < 0) && fillsScreen(each);
  });
}
