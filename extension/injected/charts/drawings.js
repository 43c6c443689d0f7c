// The drawings on a page that are charts, or may be. Their data is in the page's own world, where the adapters read it.

/** The element that each library draws in. Chart.js leaves no mark on its canvas that this world can see. */
const CHART_CONTAINERS = {
  Plotly: ".js-plotly-plot",
  ECharts: "[_echarts_instance_^=ec]",
  Highcharts: ".highcharts-container",
  ApexCharts: ".apexcharts-canvas",
  Vega: ":has(> canvas.marks, > svg.marks)",
};
const ANY_CHART_CONTAINER = Object.values(CHART_CONTAINERS).join(", ");
const CHART_WORDS = /chart|graph(?!ic)|plot|diagram/i;
/** In pixels. Without a target, a smaller canvas, SVG or picture is taken for an icon. */
const SMALLEST_DRAWING = { width: 60, height: 24 };

/** In the order of the page. @param {number | null} within An element that is a chart, or is around or inside one. */
function listDrawings(within) {
  const scope = elementOf(within);
  const containerOf = (/** @type {Element} */ element) =>
    lineageOf(element).find((each) => matchesCss(each, ANY_CHART_CONTAINER));
  // ECharts has no canvas until it has something to draw.
  const drawn = deepQuery(document, `canvas, svg, img, ${CHART_CONTAINERS.ECharts}`, true).filter(
    (each) => !matchesCss(each, "svg *"),
  );
  const elements = new Set(drawn.map((element) => containerOf(element) ?? element));
  return [...elements]
    .filter((element) => !scope || isWithin(element, scope) || isWithin(scope, element))
    .filter((element) => element === scope || isLargeDrawing(element))
    .map(describeDrawing);
}

/** @param {Element} element */
function isLargeDrawing(element) {
  const { width, height } = rectOfDrawing(element);
  return width >= SMALLEST_DRAWING.width && height >= SMALLEST_DRAWING.height && isShown(element);
}

/** A container may be as wide as the page, or have no height. @param {Element} element */
function rectOfDrawing(element) {
  return rectOf(queryWithin(element, "canvas, svg")[0] ?? element);
}

/** @param {Element} element */
function describeDrawing(element) {
  const library = Object.entries(CHART_CONTAINERS).find(([, css]) => matchesCss(element, css))?.[0] ?? null;
  const { width, height } = rectOfDrawing(element);
  const figure = lineageOf(element).find((each) => tagOf(each) === "figure");
  const caption = figure && queryWithin(figure, "figcaption")[0];
  const label = library ? "" : (attr(element, "aria-label") ?? attr(element, "alt"));
  return {
    id: idOf(element),
    library,
    tag: tagOf(element),
    area: width * height,
    name: oneLine(label || (caption ? shownText(caption) : nearestHeading(element))).slice(0, 200),
    isAside: isAside(element),
    isLikely: !!library || looksLikeChart(element),
    isBlank: element instanceof HTMLCanvasElement && isBlankCanvas(element),
  };
}

/** @param {Element} element A canvas, an SVG or a picture. */
function looksLikeChart(element) {
  if (element instanceof HTMLImageElement) return CHART_WORDS.test(element.alt);
  if (element instanceof SVGElement) {
    const figures = queryWithin(element, "text").filter((text) => /\d/.test(textContentOf(text)));
    return figures.length > 2;
  }
  const { position, zIndex } = getComputedStyle(element);
  const isBackdrop = position === "fixed" || Number(zIndex) < 0;
  const isGrid = queryWithin(parentOf(element) ?? element, ":scope > canvas [role=grid]").length > 0;
  return !isBackdrop && !isGrid;
}

/** It is copied, since asking for its context would decide what kind the page can have. @param {HTMLCanvasElement} canvas */
function isBlankCanvas(canvas) {
  if (!canvas.width || !canvas.height) return true;
  const side = 64;
  const copy = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(side, side).getContext("2d"));
  copy.imageSmoothingQuality = "high";
  try {
    copy.drawImage(canvas, 0, 0, side, side);
    return copy.getImageData(0, 0, side, side).data.every((value) => value === 0);
  } catch {
    return false; // It holds another site's picture.
  }
}
