// Where things are: an element's painted boxes, and how a frame's coordinates map to its parent's.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */

const pageScroller = () => document.scrollingElement ?? document.documentElement;

/** @param {Element} element */
const isOutOfFlow = (element) => /absolute|fixed/.test(getComputedStyle(element).position);

/** @param {Edges} a @param {Edges} b @returns {Edges} */
function overlap(a, b) {
  const { max, min } = Math;
  return {
    left: max(a.left, b.left),
    top: max(a.top, b.top),
    right: min(a.right, b.right),
    bottom: min(a.bottom, b.bottom),
  };
}

/** The boxes that an element paints: one for each line, or its children's if it has none. @param {Node} node @returns {DOMRect[]} */
function paintedRects(node) {
  /** @param {DOMRect} rect */
  const hasArea = (rect) => rect.width > 0 && rect.height > 0;
  if (node instanceof Text) return textRects(node).filter(hasArea);
  if (!(node instanceof Element)) return [];
  const own = [...Element.prototype.getClientRects.call(node)].filter(hasArea);
  if (own.length) return own;
  const style = getComputedStyle(node);
  const clips = style.display !== "contents" && style.overflow !== "visible";
  return style.display === "none" || clips ? [] : childrenOf(node).flatMap(paintedRects);
}

/** Maps a point in a frame's viewport to the viewport around the frame. @param {HTMLElement} owner */
function frameMatrix(owner) {
  let linear = new DOMMatrix();
  for (const element of lineageOf(owner)) {
    const { transform, rotate, scale, display } = getComputedStyle(element);
    if (element !== owner && (display === "inline" || display === "contents")) continue;
    const [scaleX = 1, scaleY = scaleX] = scale === "none" ? [] : scale.split(" ").map(Number);
    const own = new DOMMatrix().rotate(Number.parseFloat(rotate) || 0).scale(scaleX, scaleY);
    linear = own.multiply(new DOMMatrix(transform)).multiply(linear);
  }
  const zoom = owner.currentCSSZoom ?? 1;
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  // Whatever the transforms are, they take the middle of the box to the middle of its bounding rectangle.
  const { left, top, width, height } = rectOf(owner);
  return new DOMMatrix([linear.a, linear.b, linear.c, linear.d, left + width / 2, top + height / 2])
    .scale(zoom)
    .translate(
      owner.clientLeft + Number.parseFloat(paddingLeft) - owner.offsetWidth / 2,
      owner.clientTop + Number.parseFloat(paddingTop) - owner.offsetHeight / 2,
    );
}

/** The matrix of a frame's owner element as [a, b, c, d, e, f], or null if it is not shown. @param {number} id */
function placeOfFrame(id) {
  const owner = elementOf(id);
  if (!(owner instanceof HTMLElement) || !isShown(owner)) return null;
  const { a, b, c, d, e, f } = frameMatrix(owner);
  return [a, b, c, d, e, f];
}

/** Those of some elements that are drawn, inside another if one is given, in the page's order. @param {{ids: number[], within: number | null}} request */
function shownInOrder({ ids, within }) {
  const scope = elementOf(within);
  /** @param {Element} element */
  const drawn = (element) =>
    isShown(element) &&
    paintedRects(element).length &&
    !lineageOf(element).some((each) => attr(each, "inert") !== null);
  const shown = ids
    .map(elementOf)
    .filter((each) => each !== null)
    .filter((each) => drawn(each) && (!scope || isWithin(each, scope)));
  return shown.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1)).map(idOf);
}

/** The viewport's place on the page; the screen's `offset` in it, which only a phone has; and their sizes. */
function describeScreen() {
  const { offsetLeft = 0, offsetTop = 0, scale = 1 } = visualViewport ?? {};
  const { scrollWidth, scrollHeight } = pageScroller();
  const [width, height] =
    !visualViewport || (scale === 1 && visualViewport.width > innerWidth - 30)
      ? [innerWidth, innerHeight]
      : [visualViewport.width, visualViewport.height];
  const page = { pageWidth: Math.max(scrollWidth, width), pageHeight: Math.max(scrollHeight, height) };
  return {
    left: scrollX,
    offset: [offsetLeft, offsetTop],
    top: scrollY,
    width,
    height,
    ...page,
    ratio: devicePixelRatio,
    screen: [screen.availWidth, screen.availHeight],
  };
}

/** A frame that is out of view gets no animation frames. One that is in view has drawn by the time it gets its third. */
async function drawnIfInView() {
  if (runsNoScripts() || document.hidden) return;
  const isInSight = await new Promise((resolve) => {
    const observer = new IntersectionObserver(([entry]) => {
      observer.disconnect();
      resolve(entry.isIntersecting);
    });
    observer.observe(document.documentElement);
  });
  for (let frame = 0; isInSight && frame < 3; frame++) await new Promise(requestAnimationFrame);
}
