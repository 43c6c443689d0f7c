// Whether a document has finished drawing, for a picture that is compared with a baseline.

const CARET_ANIMATION = "browserlab-caret";
const CARET_HIDDEN_MS = 3000;

/** Hides the caret for a while, without touching the markup. Returns what is yet to change the picture, if anything. */
function prepareForBaseline() {
  const hidden = { caretColor: ["transparent", "transparent"] };
  deepActiveElement()?.animate(hidden, { id: CARET_ANIMATION, duration: CARET_HIDDEN_MS });
  if (document.fonts.status === "loading") return "a font is loading";
  const isInView = (/** @type {Element} */ element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom >= 0 && top <= innerHeight && isShown(element);
  };
  const isAwaited = (/** @type {HTMLImageElement} */ image) => image.loading !== "lazy" || isInView(image);
  if ([...document.images].some((image) => !image.complete && isAwaited(image))) return "an image is loading";
  // One that lasts longer, such as a countdown's bar, is not worth waiting for.
  const endsSoon = (/** @type {Animation} */ { id, playState, effect, currentTime }) =>
    id !== CARET_ANIMATION &&
    playState === "running" &&
    typeof currentTime === "number" &&
    Number(effect?.getComputedTiming().endTime) - currentTime < 5000;
  return document.getAnimations().some(endsSoon) ? "an animation is running" : null;
}
