// What scrolls a grid or a list, and whether it keeps room for more than it has drawn.

/**
 * @typedef {"down" | "across"} Axis
 * @typedef {object} Scrolling
 * @property {"own" | "bar" | "wheel" | "outer"} kind "own" holds the rows and nothing else; "bar" is a scroll bar that
 *   holds none; with "wheel" a script moves the rows; "outer" is the page, or a part of it that holds other things too.
 * @property {Element} scroller
 * @property {Element} frame Its box is where the rows show or, for "outer", the room that is kept for them.
 * @property {boolean} [followsWheel]
 * @property {number} sign -1 across a grid that is read from right to left, whose x coordinates are mirrored.
 * @typedef {{kind: string, port: number[], room: number[] | null, position: number | null}} Track
 */

/** A table or a list with more rows than this has drawn them all. */
const MOST_VIRTUAL_ROWS = 2000;

const MOST_PADDING = 400;
/** How many frames a grid gets to follow a turn of the wheel. */
const WHEEL_FRAMES = 10;

const AXES = /** @type {const} */ ({
  down: {
    start: "top",
    end: "bottom",
    size: "clientHeight",
    extent: "scrollHeight",
    position: "scrollTop",
    overflow: "overflowY",
  },
  across: {
    start: "left",
    end: "right",
    size: "clientWidth",
    extent: "scrollWidth",
    position: "scrollLeft",
    overflow: "overflowX",
  },
});

/** @typedef {Partial<Record<Axis, Scrolling | null>>} Scrollings */
/** By the id that the kernel uses. They are kept, since no row may be drawn at a later look. @type {Map<number, Scrollings>} */
const scrollings = new Map();

/** Sets a key of a map that holds only the latest few, so that it keeps no page of old rows alive. @template T @param {Map<number, T>} map @param {number} id @param {T} value */
function keepLatest(map, id, value) {
  map.delete(id);
  map.set(id, value);
  for (const oldest of [...map.keys()].slice(0, -4)) map.delete(oldest);
}

/** @param {Element} element @param {Axis} axis */
const scrollRangeOf = (element, axis) => element[AXES[axis].extent] - element[AXES[axis].size];

/** @param {Element} element @param {Axis} axis */
function hasScrollBar(element, axis) {
  return (
    scrollRangeOf(element, axis) > EDGE_SLACK && /auto|scroll/.test(getComputedStyle(element)[AXES[axis].overflow])
  );
}

/** An element, and the wrappers around it that hold next to nothing else. @param {Element} root */
function withWrappers(root) {
  const length = textContentOf(root).length;
  const lineage = lineageOf(root);
  const other = lineage.findIndex((each) => matchesCss(each, "html, body") || textContentOf(each).length > length + 50);
  return lineage.slice(0, Math.max(1, other));
}

/** The empty scrolling elements that stand in for a scroll bar. @param {Element} scope @param {Axis} axis */
function scrollBarsIn(scope, axis) {
  const bars = [];
  const pending = [scope];
  for (let element = pending.pop(); element; element = pending.pop()) {
    const children = childElementsOf(element);
    if (matchesCss(element, "tr, [role=row], canvas") || children.length > 30) continue;
    if (hasScrollBar(element, axis) && !holdsText(element)) bars.push(element);
    else pending.push(...children);
  }
  return bars;
}

/**
 * @param {Element} root Holds the whole grid or list.
 * @param {Element} row One of its rows, or of their cells.
 * @param {Axis} axis
 * @returns {Scrolling | null}
 */
function findScrolling(root, row, axis) {
  const wrappers = withWrappers(root);
  const outermost = /** @type {Element} */ (wrappers.at(-1));
  const around = lineageUpTo(parentOf(row), outermost).filter((each) => !matchesCss(each, "html, body"));
  const sign = axis === "across" && getComputedStyle(row).direction === "rtl" ? -1 : 1;
  const rowHeight = heightOf(boundsOf(row));
  const clippers = around.filter((each) => clips(each) && heightOf(rectOf(each)) > 1.5 * rowHeight);
  const frame = tagOf(row) === "canvas" ? row : bestOf(clippers, (each) => -each[AXES[axis].size]);

  // A pane of the page that holds only this table scrolls too, but the room in it is padding.
  const keepsRoom = (/** @type {Element} */ scroller) =>
    axis === "across" ||
    isWithin(scroller, root) ||
    scroller.scrollHeight > heightOf(rectOf(root)) + MOST_PADDING ||
    scroller.clientHeight < innerHeight - MOST_PADDING / 2 ||
    around.some(keepsRoomByStyle);
  const own = around.filter((each) => hasScrollBar(each, axis) && keepsRoom(each) && tagOf(row) !== "canvas");
  const longest = bestOf([...own, ...scrollBarsIn(outermost, axis)], (each) =>
    Math.round(scrollRangeOf(each, axis) / 50),
  );
  if (longest && own.includes(longest)) return { kind: "own", scroller: longest, frame: longest, sign };
  if (longest) return { kind: "bar", scroller: longest, frame: frame ?? root, sign };

  const hidesMore = frame && scrollRangeOf(frame, axis) > EDGE_SLACK && !hasScrollBar(frame, axis);
  if (frame && hidesMore) return { kind: "wheel", scroller: frame, frame, sign };
  const room = axis === "down" && bestOf(around.filter(keepsRoomByStyle), (each) => heightOf(rectOf(each)));
  const outer = scrollerOf(outermost);
  if (room && heightOf(rectOf(room)) > outer.clientHeight + 50)
    return { kind: "outer", scroller: outer, frame: room, sign };
  return frame && !hasScrollBar(frame, axis) ? { kind: "wheel", scroller: frame, frame, sign } : null;
}

/** A script keeps room by a length that it sets on a wrapper or on a spacer. @param {Element} element */
function keepsRoomByStyle(element) {
  const setsLength = (/** @type {Element} */ each) =>
    /(height|padding|margin|flex)[\w-]*:[^;]*\d{3}/.test(attr(each, "style") ?? "");
  const children = childElementsOf(element);
  const spacers = [children[0], children.at(-1)].filter((child) => child && !holdsText(child));
  return setsLength(element) || spacers.some((spacer) => spacer && [spacer, ...descendantsOf(spacer)].some(setsLength));
}

/** Where the rows show, and the room that is kept for them, on the screen. @param {Scrolling | null | undefined} scrolling @param {Axis} axis @returns {Track | null} */
function trackOf(scrolling, axis) {
  if (!scrolling) return null;
  const { kind, scroller, frame, sign } = scrolling;
  const { start, end } = AXES[axis];
  const along = (/** @type {Edges} */ box) => (sign > 0 ? [box[start], box[end]] : [-box[end], -box[start]]);
  const position = Math.abs(scroller[AXES[axis].position]);
  if (kind === "outer") return { kind, port: along(portOf(scroller)), room: along(rectOf(frame)), position };
  const port = along(portOf(frame));
  if (kind === "wheel") return { kind, port, room: null, position: null };
  return { kind, port, room: [port[0] - position, port[1] + scrollRangeOf(scroller, axis) - position], position };
}

/**
 * Whether there may be more rows or columns than are drawn.
 * @param {Scrolling | null} scrolling @param {Axis} axis
 * @param {(Edges & {element?: Element})[]} drawn The rows or the columns.
 * @param {Edges[]} others What else takes up room in the scroller.
 * @param {boolean} statesMore Whether the grid says that it has more.
 */
function mayHaveMore(scrolling, axis, drawn, others, statesMore) {
  const track = trackOf(scrolling, axis);
  if (!scrolling || !track || !drawn.length) return false;
  const { start, end } = AXES[axis];
  const sizes = drawn.map((box) => box[end] - box[start]);
  const covered = coveredLength(
    [...drawn, ...others].map((box) => [box[start], box[end]]),
    medianOf(sizes) / 2,
  );
  const slack = statesMore ? 10 : Math.max(40, (axis === "down" ? 1.5 : 0.5) * medianOf(sizes));
  if (track.room) return track.room[1] - track.room[0] - covered > slack;
  if (scrolling.frame[AXES[axis].extent] - covered > slack && scrollRangeOf(scrolling.frame, axis) > slack) return true;
  const fillsPort = covered > track.port[1] - track.port[0] - 2 * medianOf(sizes);
  const isCutOff = covered > track.port[1] - track.port[0] + EDGE_SLACK;
  const isPlaced = (/** @type {Edges & {element?: Element}} */ box) =>
    !!box.element &&
    lineageUpTo(box.element, scrolling.frame)
      .slice(0, -1)
      .some((each) => getComputedStyle(each).position === "absolute");
  return (fillsPort && statesMore) || (isCutOff && isPlaced(middleItemOf(drawn)));
}

/** The length that some stretches cover, with the gaps up to `bridged` between them. @param {number[][]} stretches @param {number} bridged */
function coveredLength(stretches, bridged) {
  let [length, reached] = [0, -Infinity];
  for (const [from, to] of stretches.toSorted(([a], [b]) => a - b)) {
    length += Math.max(0, to - (from - reached <= bridged ? reached : from));
    reached = Math.max(reached, to);
  }
  return length;
}

/** @param {{id: number, axis: Axis, distance: number}} request */
async function scrollRows({ id, axis, distance }) {
  const scrolling = scrollings.get(id)?.[axis];
  if (!scrolling) return;
  const { scroller, sign } = scrolling;
  if (scrolling.kind === "wheel") {
    const isTrial = !scrolling.followsWheel && distance > 0 && scrollRangeOf(scroller, axis) > EDGE_SLACK;
    if (!isTrial) return turnWheel(scroller, axis, sign * distance);
    scrolling.followsWheel = await followsWheel(scroller, axis, sign * distance);
    if (scrolling.followsWheel) return;
    // It has scroll bars of its own making, which set the position of the element.
    turnWheel(scroller, axis, -sign * distance);
    scrolling.kind = "own";
  }
  jumpTo(scroller, { [AXES[axis].start]: scroller[AXES[axis].position] + sign * distance });
}

/** @param {Element} scroller @param {Axis} axis @param {number} distance */
function turnWheel(scroller, axis, distance) {
  const port = rectOf(scroller);
  const point = { clientX: middleX(port), clientY: middleY(port) };
  const delta = axis === "down" ? { deltaY: distance } : { deltaX: distance };
  const options = { ...point, ...delta, bubbles: true, cancelable: true, composed: true, view: window };
  innermostAt(scroller, point.clientX, point.clientY).dispatchEvent(new WheelEvent("wheel", options));
}

/** Turns the wheel, and says whether that moved the content along the axis. @param {Element} scroller @param {Axis} axis @param {number} distance */
async function followsWheel(scroller, axis, distance) {
  const atMiddle = () => innermostAt(scroller, middleX(rectOf(scroller)), middleY(rectOf(scroller)));
  const startOf = (/** @type {Element} */ element) => Math.round(rectOf(element)[AXES[axis].start]);
  const target = atMiddle();
  const [start, text] = [startOf(target), textContentOf(target)];
  turnWheel(scroller, axis, distance);
  for (let frames = 0; frames < WHEEL_FRAMES; frames++) {
    await nextFrame();
    const now = isAttached(target) ? target : atMiddle();
    if (startOf(now) !== start || (axis === "down" && textContentOf(atMiddle()) !== text)) return true;
  }
  return false;
}

/** As `elementAt`, for a point that may be off the screen. @param {Element} element @param {number} x @param {number} y @returns {Element} */
function innermostAt(element, x, y) {
  const child = childBoxes(element).findLast((box) => spansX(box, x) && spansY(box, y) && holdsText(box.element));
  return child ? innermostAt(child.element, x, y) : element;
}
