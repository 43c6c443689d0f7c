// What has appeared since a date entry began: the texts, fields and arrows of a calendar. The kernel interprets them.

const BACK_WORDS = /\b(prev(ious)?|back(ward)?|earlier|zurück|vorherige\w*|précédente?|anterior)\b|[‹«<←◀❮]/i;
const FORWARD_WORDS = /\b(next|forward|later|weiter|nächste\w*|suivante?|siguiente|próximo)\b|[›»>→▶❯]/i;
const MOVING_PROPERTIES = /^(transform|translate|scale|opacity|height|left|top|visibility)$/;
const LONGEST_POPUP_WAIT = 1500;
/** In pixels. A box that is wider than a day by more than this is no longer its cell. */
const CELL_MARGIN = 100;
const WIDEST_ARROW = 120;

/** @param {Element} element */
function ownTextOf(element) {
  const texts = childrenOf(element).map((child) => (child instanceof Text ? child.data : ""));
  return oneLine(texts.join(""));
}

/** An element and the boxes around it that hold nothing else, such as a day's button and cell. @param {Element} element */
function cellAround(element) {
  const text = textContentOf(element).trim();
  const { width } = rectOf(element);
  const near = lineageOf(element).slice(0, 4);
  return near.filter((each) => textContentOf(each).trim() === text && rectOf(each).width < width + CELL_MARGIN);
}

/** Whether it is in a layer apart from the field, unlike what a new date adds to the page itself. @param {Element} element */
function floatsOverPage(element) {
  const around = new Set(lineageOf(dateEntry.field));
  return lineageOf(element).some((each) => !around.has(each) && isOutOfFlow(each));
}

/** @param {Element} element @param {string} kind @param {string} text */
function popupItem(element, kind, text) {
  const wrappers = cellAround(element);
  const states = wrappers.map((each) => attr(each, "class") ?? "").join(" ");
  const chosen = "[aria-selected=true], [aria-pressed=true], [aria-checked=true]";
  const labels = wrappers.flatMap((each) => ["aria-label", "title", "data-date"].map((name) => attr(each, name)));
  const { left, top, width, height } = rectOf(element);
  return {
    id: idOf(wrappers.find((each) => matchesCss(each, "button, a, [role=button]")) ?? element),
    kind,
    text,
    label: labels.find(Boolean) ?? "",
    x: left + width / 2,
    y: top + height / 2,
    is_disabled:
      isDisabled(element) || /disabled(?![\w:])/i.test(states) || getComputedStyle(element).cursor === "not-allowed",
    is_selected:
      wrappers.some((each) => matchesCss(each, chosen)) || /(?<![a-z])(selected|active)(?![\w:])/.test(states),
    is_floating: floatsOverPage(element),
    options: element instanceof HTMLSelectElement ? [...element.options].map((option) => option.label) : [],
    direction: kind === "arrow" ? directionOfArrow(element) : 0,
  };
}

/** @param {Element} element */
function directionOfArrow(element) {
  const words = `${wordsAbout(element)} ${textContentOf(element)}`;
  if (BACK_WORDS.test(words)) return -1;
  return FORWARD_WORDS.test(words) ? 1 : 0;
}

/** @param {Element} element */
function mayBeArrow(element) {
  const text = textContentOf(element).trim();
  if (/\d/.test(text) || rectOf(element).width > WIDEST_ARROW || !isPressable(element)) return false;
  if (matchesCss(element, "select, input") || /[×✕]/.test(text) || CLEARING_WORDS.test(wordsAbout(element)))
    return false;
  // An icon font draws a word such as "chevron_left" as one picture.
  return directionOfArrow(element) !== 0 || !/\p{L}/u.test(text) || text.includes("_");
}

/** @param {DOMRect} inner @param {DOMRect} outer */
function isLevelWithField({ top, height }, outer) {
  return top + height / 2 > outer.top && top + height / 2 < outer.bottom;
}

/** A popup may be in the field's box, and be drawn across the field. @param {Element} element @param {Element} box */
function isInTallLayer(element, box) {
  const lineage = lineageOf(element);
  return lineage.slice(0, lineage.indexOf(box)).some((each) => rectOf(each).height > rectOf(box).height + 100);
}

/** What has appeared, apart from icons that the field itself shows under the pointer. */
function readPopup() {
  const { field } = dateEntry;
  const box = lineageOf(field)
    .slice(0, 4)
    .findLast(
      (each) => !matchesCss(each, "html, body") && rectOf(each).height < Math.min(rectOf(field).height + 30, 100),
    );
  /** @param {Element} each */
  const isInField = (each) =>
    !!box && isWithin(each, box) && isLevelWithField(rectOf(each), rectOf(box)) && !isInTallLayer(each, box);
  const items = [];
  /** @type {Element | null} */
  let arrow = null;
  for (const element of laidOutElements()) {
    if (dateEntry.shownBefore.has(element) || isInField(element)) continue;
    // A list may be transparent, and lie over the title that it changes.
    if (element instanceof HTMLSelectElement && isShown(element) && isInPopup(parentOf(element) ?? element)) {
      items.push(popupItem(element, "select", element.selectedOptions[0]?.label ?? ""));
      continue;
    }
    if (!isInPopup(element) || (arrow && isWithin(element, arrow))) continue;
    if (element instanceof HTMLInputElement) {
      if (takesText(element) && !isSecretField(element)) items.push(popupItem(element, "input", element.value));
    } else if (mayBeArrow(element)) {
      arrow = element;
      items.push(popupItem(element, "arrow", ""));
    } else {
      const text = ownTextOf(element);
      if (text && text.length < 40) items.push(popupItem(element, "text", text));
    }
  }
  return items;
}

/** Whether text is sliding or fading. A ripple or a change of colour is not waited for. */
function isTextMoving() {
  const roots = new Set([document, rootOf(dateEntry.field)]);
  return [...roots]
    .flatMap((root) => root.getAnimations())
    .some(({ effect, playState }) => {
      if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
      if (effect.getComputedTiming().endTime === Number.POSITIVE_INFINITY || !effect.target) return false;
      const moves = effect
        .getKeyframes()
        .some((frame) => Object.keys(frame).some((key) => MOVING_PROPERTIES.test(key)));
      return moves && /[\p{L}\d]/u.test(textContentOf(effect.target));
    });
}

/** Surveys once nothing slides or fades; with `timers`, also after the short timers that input has set. @param {{timers: boolean}} request */
async function readSettledPopup({ timers }) {
  if (timers) await inputAnswered();
  const giveUp = performance.now() + LONGEST_POPUP_WAIT;
  for (let stillFrames = 0; stillFrames < 2 && performance.now() < giveUp; ) {
    await nextFrame();
    stillFrames = isTextMoving() ? 0 : stillFrames + 1;
  }
  if (timers) await inputAnswered();
  return readPopup();
}

/** @param {{id: number, index: number}} request */
function chooseInDateList({ id, index }) {
  const list = elementOf(id);
  if (!(list instanceof HTMLSelectElement)) return { problem: "gone" };
  if (list.options[index].disabled) return {};
  list.selectedIndex = index;
  announceChange(list);
  return {};
}

/** Focuses a field of a popup or a part of a date, with its text selected. @param {number} id */
async function enterDatePart(id) {
  const focused = focusElement(id);
  await nextTask();
  const part = elementOf(id);
  if (part instanceof HTMLInputElement) part.select();
  return focused;
}
