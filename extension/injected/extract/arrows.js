// Which way an icon beside a figure points: by its label, else by its shape, else by its name.

const ARROW_GLYPHS = /[▲▼△▽▴▾↑↓↗↘⬆⬇🔺🔻]/u;
const WORDS_FOR_UP =
  /^(up|upwards?|increased?|increasing|rise|rose|risen|rising|gain|higher|gestiegen|hausse|sube|alta|上涨|上昇|상승|рост)$/i;
const WORDS_FOR_DOWN =
  /^(down|downwards?|decreased?|decreasing|dropped|fall|fell|fallen|falling|drop|loss|lower|declined?|gefallen|gesunken|baisse|baja|queda|下跌|下落|하락|падение)$/i;
const WORDS_AROUND_DIRECTION = /^(by|arrow|trend|trending|price|icon|has|is|went|positive|negative|neutral|en|um)$/i;
const OUTLINE_POINTS = 96;
const LARGEST_ICON = 48;
/** Points along each shape met during this task, by its markup: a column repeats the same few. @type {Map<string, {x: number, y: number}[]>} */
const knownOutlines = new Map();

/** @typedef {"▲" | "▼" | ""} Direction */

/** The text that stands for an icon beside a figure. Empty if it is no arrow. @param {Piece} icon @param {string} figure */
function arrowText(icon, figure) {
  if (isPartOfControl(icon.element)) return "";
  const label = icon.text.trim();
  if (/^(up|down)$/i.test(label) || (label.length <= 2 && ARROW_GLYPHS.test(label))) return label;
  if (/^([-−]|minus|negative)$/i.test(label)) return "-";
  if (/^(\+|plus)$/i.test(label)) return "+";
  if (icon.element instanceof SVGSVGElement && rectOf(icon.element).width > LARGEST_ICON)
    return directionInWords(label);
  const direction = directionInWords(label) || directionOfShape(icon) || directionOfName(icon);
  if (direction) return direction;
  // Which way it points is not known, but the figure must not pass for a rise.
  return /^[\d.,'’\s]+%\s*$/.test(figure) && (isRed(icon) || isLopsided(icon)) ? "◆" : "";
}

/** An arrow that can be pressed by itself votes, sorts, steps or unfolds. @param {Element} element */
function isPartOfControl(element) {
  const control = element.closest("a, button, summary, [role=button], [role=combobox]");
  return (
    !!control &&
    (matchesCss(control, "[aria-expanded], [aria-haspopup], summary") || !/\d/.test(textContentOf(control)))
  );
}

/** @param {string} label Such as "Down by 2%". @returns {Direction} */
function directionInWords(label) {
  const words = (label.match(/\p{L}+/gu) ?? []).filter((word) => !WORDS_AROUND_DIRECTION.test(word));
  if (words.length !== 1) return "";
  if (WORDS_FOR_UP.test(words[0])) return "▲";
  return WORDS_FOR_DOWN.test(words[0]) ? "▼" : "";
}

/** @param {Piece} icon @returns {Direction} */
function directionOfShape(icon) {
  if (icon.element instanceof SVGSVGElement) {
    const points = outlineOfSvg(icon.element);
    if (pointsUp(points)) return "▲";
    return pointsUp(points.map(({ x, y }) => ({ x, y: 1 - y }))) ? "▼" : "";
  }
  const corners = /^polygon\((.*)\)$/.exec(icon.style.clipPath)?.[1].split(", ") ?? [];
  if (corners.length === 3) {
    const [highest, middle, lowest] = corners
      .map((each) => Number.parseFloat(each.split(" ")[1]))
      .sort((a, b) => a - b);
    if (middle === highest || middle === lowest) return asTurned(icon, middle === highest ? "▼" : "▲");
  }
  // A triangle of borders: one is painted, between two transparent ones.
  const [top, bottom, left, right] = ["top", "bottom", "left", "right"].map((side) => {
    if (icon.style.getPropertyValue(`border-${side}-width`) === "0px") return "none";
    return TRANSPARENT.test(icon.style.getPropertyValue(`border-${side}-color`)) ? "transparent" : "painted";
  });
  if (left !== "transparent" || right !== "transparent" || (top === "painted") === (bottom === "painted")) return "";
  return asTurned(icon, top === "painted" ? "▼" : "▲");
}

/** @param {Element} element */
function paintedShapesOf(element) {
  return queryWithin(element, "path, polygon, polyline, line").filter((shape) => {
    const { fill, stroke } = getComputedStyle(shape);
    return fill !== "none" || stroke !== "none";
  });
}

/** Points along its lines as they are on the screen, scaled to lie between 0 and 1. @param {SVGSVGElement} svg */
function outlineOfSvg(svg) {
  const shapes = paintedShapesOf(svg);
  if (shapes.length > 3) return [];
  const points = /** @type {SVGGeometryElement[]} */ (shapes).flatMap((shape) => {
    const { a, b, c, d, e, f } = shape.getScreenCTM() ?? new DOMMatrix();
    return pointsAlong(shape).map(({ x, y }) => ({ x: a * x + c * y + e, y: b * x + d * y + f }));
  });
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  return points.map(({ x, y }) => ({ x: (x - left) / width, y: (y - top) / height }));
}

/** @param {SVGGeometryElement} shape */
function pointsAlong(shape) {
  const known = knownOutlines.get(shape.outerHTML);
  if (known) return known;
  const length = shape.getTotalLength();
  const steps = length ? [...Array(OUTLINE_POINTS + 1).keys()] : [];
  const points = steps
    .map((step) => shape.getPointAtLength((length * step) / OUTLINE_POINTS))
    .map(({ x, y }) => ({ x, y }));
  knownOutlines.set(shape.outerHTML, points);
  queueMicrotask(() => knownOutlines.clear());
  return points;
}

/** Whether two straight flanks meet at the top, with no more than a shaft below them. @param {{x: number, y: number}[]} outline */
function pointsUp(outline) {
  const points = outline.map(({ x, y }) => ({ out: Math.abs(x - 0.5) * 2, y, isLeft: x < 0.5 }));
  const corners = points.filter(({ out }) => out > 0.9);
  if (!corners.length) return false;
  const [upper, lower] = [Math.min, Math.max].map((pick) => pick(...corners.map(({ y }) => y)));
  const beyondFlank = (/** @type {{out: number, y: number}} */ point) => point.out - (point.y / upper) * 0.9;
  const halfway = points.filter((point) => Math.abs(point.y / upper - 0.5) < 0.1 && beyondFlank(point) > -0.1);
  const isHeart = points.some(({ out, y }) => out < 0.1 && y > 0.65 && y < 0.93);
  return (
    lower - upper < 0.4 &&
    halfway.some(({ isLeft }) => isLeft) &&
    halfway.some(({ isLeft }) => !isLeft) &&
    points.every((point) => beyondFlank(point) < 0.2) &&
    (lower > 0.8 ? !isHeart : points.every(({ out, y }) => y < lower + 0.15 || out < 0.55))
  );
}

/** By a class, a file's name, a symbol's id or a ligature. @param {Piece} icon @returns {Direction} */
function directionOfName(icon) {
  const { element } = icon;
  const file = attr(element, "src")?.replace(/^data:.*|^.*\/|\.\w+(\?.*)?$/g, "");
  const symbol = queryWithin(element, "use").map((use) => attr(use, "href") ?? attr(use, "xlink:href"));
  const stated = ["class", "data-icon", "data-testid", "name"].map((name) => attr(element, name));
  const names = [icon.text, file, ...symbol, ...stated].join(" ").replace(/([a-z])([A-Z])/g, "$1-$2");
  for (const name of names.toLowerCase().split(/\s+/)) {
    const words = name.split(/[^a-z]+/);
    if (words.some((word) => /^(thumbs?|hand|sort|vote|cloud|sign|pop|level|volume|file|scale)$/.test(word))) continue;
    if (words.some((word) => /^(up|upward|increase|rise)$/.test(word))) return asTurned(icon, "▲");
    if (words.some((word) => /^(down|downward|decrease|fall)$/.test(word))) return asTurned(icon, "▼");
  }
  return "";
}

/** Pages often turn one arrow over to make the other. @param {Piece} icon @param {"▲" | "▼"} direction @returns {Direction} */
function asTurned({ element, style, pseudo }, direction) {
  const around = lineageOf(element).slice(pseudo ? 0 : 1, 3);
  let upright = 1;
  for (const { transform, rotate, scale } of [style, ...around.map((each) => getComputedStyle(each))]) {
    upright *= new DOMMatrix(transform).d * Math.cos(((Number.parseFloat(rotate) || 0) * Math.PI) / 180);
    if (scale.split(" ").at(-1)?.startsWith("-")) upright = -upright;
  }
  if (Math.abs(upright) < 0.1) return "";
  if (upright > 0) return direction;
  return direction === "▲" ? "▼" : "▲";
}

/** As a slanted arrow or a zigzag is, and a drop or a star is not. @param {Piece} icon */
function isLopsided({ element }) {
  const points = element instanceof SVGSVGElement ? outlineOfSvg(element) : [];
  const middle = points.reduce((sum, { x }) => sum + x, 0) / points.length;
  return Math.abs(middle - 0.5) > 0.07;
}

/** @param {Piece} icon */
function isRed({ element, style, pseudo }) {
  const shape = paintedShapesOf(element)[0] ?? queryWithin(element, "use")[0];
  if (!shape && !pseudo && !textContentOf(element).trim()) return false;
  const { fill, stroke } = shape ? getComputedStyle(shape) : { fill: style.color, stroke: "none" };
  const [red, green, blue] = ((fill === "none" ? stroke : fill).match(/\d+/g) ?? []).map(Number);
  return red > 2 * green && red > 1.5 * blue;
}
