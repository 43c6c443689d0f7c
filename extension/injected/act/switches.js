// Switches without a role or a state in their markup: a track, with a knob at one of its ends.

/** In pixels. */
const TRACK_HEIGHTS = { least: 10, most: 64 };
/** How many times its height a track is wide. */
const TRACK_SHAPES = { least: 1.4, most: 4 };

/** @param {CSSStyleDeclaration} style */
function isFilledIn(style) {
  const hasColor = !/^(transparent|rgba\(.*, 0\))$/.test(style.backgroundColor);
  const isDrawn = style.display !== "none" && style.visibility === "visible" && style.opacity !== "0";
  return isDrawn && (hasColor || style.backgroundImage !== "none" || style.boxShadow !== "none");
}

/** The box of a ::before or ::after that is placed in its element. @param {Element} element @param {string} part */
function boxOfGenerated(element, part) {
  const style = getComputedStyle(element, part);
  if (style.content === "none" || !/absolute|relative/.test(style.position) || !isFilledIn(style)) return null;
  const pixels = (/** @type {string} */ length) => Number.parseFloat(length) || 0;
  const width = pixels(style.width);
  const [translation] = style.translate.split(" ");
  const translated = translation.endsWith("%") ? (pixels(translation) * width) / 100 : pixels(translation);
  const shift = pixels(style.left) + pixels(style.marginLeft) + new DOMMatrix(style.transform).e + translated;
  return new DOMRect(rectOf(element).left + element.clientLeft + shift, 0, width, pixels(style.height));
}

/** Whether a track's knob is at its far end. Null if the element is no such track. @param {Element} track */
function knobIsOn(track) {
  const box = rectOf(track);
  const shape = box.width / box.height;
  if (box.height < TRACK_HEIGHTS.least || box.height > TRACK_HEIGHTS.most) return null;
  if (shape < TRACK_SHAPES.least || shape > TRACK_SHAPES.most || !isShown(track)) return null;
  const style = getComputedStyle(track);
  if (!isFilledIn(style) && style.borderTopWidth === "0px") return null;
  const parts = findWithin(track, (each) => isFilledIn(getComputedStyle(each)) && rectOf(each).width < box.width * 0.8);
  const knobs = [...parts.map(rectOf), boxOfGenerated(track, "::before"), boxOfGenerated(track, "::after")]
    .filter((each) => each !== null)
    .filter(({ width, height }) => height > box.height / 2 && Math.abs(width - height) < height / 2);
  const sides = knobs.map(({ left, width }) => (left + width / 2 - box.left) / box.width);
  const atRight = sides.length > 0 && sides.every((side) => side > 0.55);
  const atLeft = sides.length > 0 && sides.every((side) => side < 0.45);
  if (!atRight && !atLeft) return null;
  return style.direction === "rtl" ? atLeft : atRight;
}

/** The only drawn switch that an element is or holds. @param {Element} element */
function switchTrackIn(element) {
  const isTrack = (/** @type {Element} */ each) => knobIsOn(each) !== null;
  if (isTrack(element)) return element;
  const tracks = findWithin(element, isTrack);
  return tracks.length === 1 ? tracks[0] : null;
}

/** Resolves when a knob has stopped sliding. @param {Element} track */
async function knobSettled(track) {
  const transitions = track.getAnimations({ subtree: true }).filter((each) => each instanceof CSSTransition);
  await Promise.allSettled(transitions.map((each) => each.finished));
}
