// Finds the points at which a person could click an element, or says why there are none.

/**
 * @typedef {[number, number]} Spot
 * @typedef {{problem: string, cover?: number}} Problem
 * @typedef {{points: Spot[], targets: number[]}} Aim
 */

const OWN_CONTROL =
  "a[href], button, input, select, textarea, summary, iframe, [role=button], [role=link], [role=checkbox], [role=menuitem]";
/** @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ["center", "end", "start"];
/** The share of a wrapper's width and height from which a control in it counts as filling it. */
const FILLING_SHARE = 0.8;
const SPREAD = [0.5, 0.25, 0.75, 0.08, 0.92]; // The shares of a box's width and height at which a click is tried.
/** In a frame, the parent may cover some points and not others, so many are found. */
const POINTS_IN_FRAME = 25;

/** What is on the screen. On a phone that is part of the layout viewport. @returns {Edges} */
function screenEdges() {
  const { offsetLeft = 0, offsetTop = 0, width = innerWidth, height = innerHeight } = visualViewport ?? {};
  return { left: offsetLeft, top: offsetTop, right: offsetLeft + width, bottom: offsetTop + height };
}

/** Points of an element that are on the screen, the most natural first. @param {Element} element @returns {Generator<Spot>} */
function* spotsOn(element) {
  /** @param {Edges[]} rects @param {number[]} spread @returns {Generator<Spot>} */
  function* across(rects, spread) {
    for (const { left, top, right, bottom } of rects.filter((r) => r.right > r.left && r.bottom > r.top).slice(0, 8)) {
      for (const y of spread) for (const x of spread) yield [left + (right - left) * x, top + (bottom - top) * y];
    }
  }
  const onScreen = paintedRects(element).map((rect) => overlap(rect, screenEdges()));
  yield* across(onScreen, [0.5]);
  // A positioned element can escape an ancestor's clip, so the clipped boxes are tried as well as the whole ones.
  const clips = lineageOf(parentOf(element)).filter((each) => getComputedStyle(each).overflow !== "visible");
  if (clips.length)
    yield* across(
      onScreen.map((rect) => clips.map(rectOf).reduce(overlap, rect)),
      SPREAD,
    );
  yield* across(onScreen, SPREAD);
  yield* across(
    childrenOf(element)
      .slice(0, 8)
      .flatMap(paintedRects)
      .map((rect) => overlap(rect, screenEdges())),
    [0.5],
  );
}

/** The element and what stands for it: an input's labels, or the button around an icon. @param {Element} element */
function standIns(element) {
  const labels = "labels" in element && element.labels instanceof NodeList ? [...element.labels] : [];
  const ignoresPointer = getComputedStyle(element).pointerEvents === "none" && !matchesCss(element, OWN_CONTROL);
  const around = ignoresPointer ? lineageOf(element).filter((each) => matchesCss(each, `${OWN_CONTROL}, label`)) : [];
  const box = editorBoxOf(element);
  if (box) return [box];
  return /** @type {Element[]} */ ([element, ...labels, ...around.slice(0, 1)]);
}

/** @param {Element} control @param {Element} wrapper */
function fillsWrapper(control, wrapper) {
  const [inner, outer] = [rectOf(control), rectOf(wrapper)];
  return inner.width >= outer.width * FILLING_SHARE && inner.height >= outer.height * FILLING_SHARE;
}

/** Whether an input is there only for the form, while something else is drawn for it. @param {Element} control */
function isUndrawnInput(control) {
  if (!(control instanceof HTMLInputElement)) return false;
  const { width, height } = rectOf(control);
  return !isShown(control) || width < 4 || height < 4 || getComputedStyle(control).opacity === "0";
}

/** Whether a point is off the middle of a transparent input, which may stick out from under its drawn box. @param {Element} target @param {Spot} spot */
function isRimOfUndrawnInput(target, [x, y]) {
  if (!matchesCss(target, "[type=checkbox], [type=radio]") || !isUndrawnInput(target)) return false;
  const { left, top, width, height } = rectOf(target);
  return Math.hypot(x - left - width / 2, y - top - height / 2) > 1;
}

/**
 * Hit-tests an element where it is now. A point on a control inside it, such as a card's delete button, comes last
 * unless the control fills it; for a stand-in, such as a label with a link in it, it does not count.
 * @param {Element[]} targets @param {number} wanted @param {Spot | null} offset
 */
function hitTest(targets, wanted, offset) {
  /** @type {Spot[]} */
  const points = [];
  /** @type {Spot[]} */
  const lastResort = [];
  let cover = null;
  for (const target of targets.filter(isShown)) {
    const { left, top } = rectOf(target);
    for (const spot of offset ? [/** @type {Spot} */ ([left + offset[0], top + offset[1]])] : spotsOn(target)) {
      const hit = elementAt(spot[0], spot[1], target);
      const lineage = lineageOf(hit);
      const depth = lineage.indexOf(target);
      if (depth < 0) {
        cover ??= hit && (isWithin(target, hit) && !hasGeneratedLayer(hit) ? null : hit);
        continue;
      }
      const controls = lineage.slice(0, depth).filter((each) => matchesCss(each, OWN_CONTROL));
      if (target !== targets[0]) {
        if (!controls.length) points.push(spot);
      } else if (isRimOfUndrawnInput(target, spot) || controls.some((each) => !fillsWrapper(each, target))) {
        lastResort.push(spot);
      } else {
        points.push(spot);
      }
      if (points.length >= wanted) return { points, cover };
    }
  }
  return { points: points.length ? points : lastResort.slice(0, wanted), cover };
}

/** What to tell a person is in the way: the dialog if there is one, else the whole layer. @param {Element} hit @param {Element} target */
function layerOf(hit, target) {
  const apart = lineageOf(hit).filter((each) => !isWithin(target, each));
  const dialog = "dialog[open], [role=dialog], [role=alertdialog]";
  const layer = apart.findLast((each) => getComputedStyle(each).position !== "static") ?? apart.at(-1) ?? hit;
  return apart.find((each) => matchesCss(each, dialog)) ?? Element.prototype.querySelector.call(layer, dialog) ?? layer;
}

/** @param {Element} element @param {ScrollLogicalPosition} block */
function scrollToElement(element, block) {
  const boxed = lineageOf(element).find((each) => getComputedStyle(each).display !== "contents") ?? element;
  Element.prototype.scrollIntoView.call(boxed, { block, inline: block, behavior: "instant" });
}

/** Returns a function that scrolls the elements back to where they are now. @param {Element[]} elements */
function saveScrolling(elements) {
  const saved = elements.map((each) => ({ each, left: each.scrollLeft, top: each.scrollTop }));
  return () => {
    for (const { each, left, top } of saved) jumpTo(each, { left, top });
  };
}

/** Scrolls until the element can be hit, and leaves the page where it was if that never helps. @param {Element[]} targets @param {number} wanted @param {Spot | null} offset */
function scrollUntilHit(targets, wanted, offset) {
  let found = hitTest(targets, wanted, offset);
  if (found.points.length) return found;
  const restoreScrolling = saveScrolling(targets.flatMap(lineageOf));
  let { cover } = found;
  for (const target of targets.filter(isShown)) {
    for (const alignment of ALIGNMENTS) {
      scrollToElement(target, alignment);
      found = hitTest(targets, wanted, offset);
      if (found.points.length) return found;
      cover ??= found.cover;
    }
  }
  restoreScrolling();
  return { points: [], cover };
}

/** Input is placed from the corner of the screen, not of the layout viewport. @param {Spot[]} points @returns {Spot[]} */
function fromScreenCorner(points) {
  const { left, top } = screenEdges();
  return points.map(([x, y]) => [x - left, y - top]);
}

/**
 * @param {{id: number, enabled?: boolean, force?: boolean, arm?: boolean, offset?: Spot | null}} request
 * @returns {Promise<Aim | Problem>}
 */
async function aimAt({ id, enabled = false, force = false, arm = false, offset = null }) {
  const element = elementOf(id);
  if (!element) return { problem: "gone" };
  const targets = offset ? [element] : standIns(element);
  const painted = targets.find((each) => isShown(each) && paintedRects(each).length);
  if (!painted) return { problem: "hidden" };
  if (!force) {
    const control = element instanceof HTMLLabelElement ? element.control : null;
    if (enabled && (isDisabled(element) || (control && isDisabled(control)))) return { problem: "disabled" };
    if (!(await isStable(painted))) return { problem: "moving" };
  }
  const wanted = window === top ? 1 : POINTS_IN_FRAME;
  let { points, cover } = scrollUntilHit(targets, wanted, offset);
  if (!points.length && cover && isOwnCover(element, cover)) {
    targets.push(cover);
    ({ points, cover } = scrollUntilHit(targets, wanted, offset));
  }
  if (!points.length && force) {
    if (spotsOn(painted).next().done) scrollToElement(painted, "center");
    const { left, top } = rectOf(painted);
    points = offset ? [[left + offset[0], top + offset[1]]] : [...spotsOn(painted)].slice(0, 1);
  }
  if (!points.length) return whyUnreachable(painted, cover);
  if (arm) armPointer({ ids: targets.map(idOf), force });
  return { points: fromScreenCorner(points), targets: targets.map(idOf) };
}

/** @param {Element} element @param {Element | null} cover @returns {Problem} */
function whyUnreachable(element, cover) {
  if (cover) return { problem: "covered", cover: idOf(layerOf(cover, element)) };
  if (lineageOf(element).some((each) => attr(each, "inert") !== null)) return { problem: "inert" };
  if (getComputedStyle(element).pointerEvents === "none") return { problem: "untouchable" };
  return { problem: spotsOn(element).next().done ? "offscreen" : "clipped" };
}

/**
 * Takes points in a child frame to this frame, and keeps those at which the child is on top.
 * @param {{id: number, points: Spot[], force: boolean}} request @returns {Promise<Aim | Problem>}
 */
async function aimThroughFrame({ id, points, force }) {
  const owner = elementOf(id);
  if (!(owner instanceof HTMLElement)) return { problem: "gone" };
  if (!isShown(owner)) return { problem: "hidden" };
  if (!force && !(await isStable(owner))) return { problem: "moving" };
  const matrix = frameMatrix(owner);
  const { left, top, right, bottom } = screenEdges();
  const hits = points
    .map(([x, y]) => matrix.transformPoint({ x, y }))
    .map(({ x, y }) => ({ spot: /** @type {Spot} */ ([x, y]), hit: elementAt(x, y, owner) }))
    .filter(({ hit, spot: [x, y] }) => hit && x >= left && x < right && y >= top && y < bottom);
  const clear = hits.filter(({ hit }) => force || hit === owner).map(({ spot }) => spot);
  if (clear.length) return { points: fromScreenCorner(clear), targets: [] };
  const cover = hits.find(({ hit }) => hit && !isWithin(owner, hit))?.hit;
  return cover ? whyUnreachable(owner, cover) : { problem: "offscreen" };
}

/** Scrolls an element into view, in the frames around it too. Each attempt aligns it another way. @param {{id: number, attempt?: number, ifNeeded?: boolean}} request */
function bringIntoView({ id, attempt = 0, ifNeeded = false }) {
  const element = elementOf(id);
  if (!element || !isShown(element)) return { problem: element ? "hidden" : "gone" };
  scrollToElement(element, ifNeeded ? "nearest" : ALIGNMENTS[attempt % ALIGNMENTS.length]);
  return {};
}

/** Scrolls whatever scrolls at an element, or in the middle of the page, to its end. @param {{id: number | null, edge: string}} request */
function scrollToEdge({ id, edge }) {
  /** @param {Element} each */
  const scrolls = (each) =>
    each.scrollHeight > each.clientHeight + 1 &&
    (each === document.scrollingElement || /auto|scroll/.test(getComputedStyle(each).overflowY));
  const page = pageScroller();
  let start = elementOf(id);
  if (id === null) start = scrolls(page) ? page : elementAt(innerWidth / 2, innerHeight / 2);
  const scroller = lineageOf(start).find(scrolls) ?? page;
  const far = edge === "top" ? -scroller.scrollHeight : scroller.scrollHeight; // A reversed list scrolls below zero.
  jumpTo(scroller, { top: far });
}

/** @param {Element} scroller @param {ScrollToOptions} place */
function jumpTo(scroller, place) {
  Reflect.apply(Element.prototype.scrollTo, scroller, [{ ...place, behavior: "instant" }]);
}

function viewportMiddle() {
  const { left, top, right, bottom } = screenEdges();
  return [(right - left) / 2, (bottom - top) / 2];
}
