// What has appeared since a date entry began: the texts, fields and arrows of a calendar. The kernel interprets them.

const BACK_WORDS = /\b(prev(ious)?|back(ward)?|earlier|zurück|vorherige\w*|précédente?|anterior)\b|[‹«<←◀❮]/i;
const FORWARD_WORDS = /\b(next|forward|later|weiter|nächste\w*|suivante?|siguiente|próximo)\b|[›»>→▶❯]/i;
const MOVING_PROPERTIES = /^(transform|translate|scale|opacity|height|left|top|visibility)$/;
const LONGEST_POPUP_WAIT = 1500;

/** Every element that is laid out, in the page's order. @returns {Element[]} */
function laidOutElements() {
  const found = [];
  /** @type {Element[]} */
  const pending = [document.documentElement];
  for (let element = pending.pop(); element; element = pending.pop()) {
    const hasBox = Element.prototype.checkVisibility.call(element);
    if (!hasBox && getComputedStyle(element).display !== "contents") continue;
    if (hasBox) found.push(element);
    if (tagOf(element) === "select") continue;
    for (const child of childrenOf(element).reverse()) if (child instanceof Element) pending.push(child);
  }
  return found;
}

/** @param {Element} element */
function isOpaqueAndShown(element) {
  if (!Element.prototype.checkVisibility.call(element, { visibilityProperty: true, opacityProperty: true }))
    return false;
  const { width, height, right, bottom } = rectOf(element);
  return width > 1 && height > 1 && right + scrollX > FAR_AWAY && bottom + scrollY > FAR_AWAY;
}

/** What is in sight, but for a popup that the field has open already, or a calendar that is the field. @param {Element} field */
function shownApartFromPopup(field) {
  const shown = laidOutElements().filter(isOpaqueAndShown);
  const own = rectOf(field);
  const around = { left: own.left - 20, top: own.top - 30, right: own.right + 20, bottom: own.bottom + 30 };
  /** @param {Element} each */
  const floatsBeside = (each) =>
    showsIn(rectOf(each), around) &&
    rectOf(each).height > 100 &&
    /absolute|fixed/.test(getComputedStyle(each).position) &&
    !isWithin(field, each);
  const mayBeOpen = isWithin(deepActiveElement(), field) || attr(field, "aria-expanded") === "true";
  const popups = mayBeOpen ? shown.filter(floatsBeside) : [];
  if (own.height > 150) popups.push(field);
  return new WeakSet(shown.filter((each) => !popups.some((popup) => isWithin(each, popup))));
}

/** @param {Element} element */
function isInPopup(element) {
  return element !== dateEntry.field && !dateEntry.shownBefore.has(element) && isOpaqueAndShown(element);
}

/** @param {Element} element */
function isPressable(element) {
  if (matchesCss(element, "button, a, [role=button]")) return true;
  const parent = parentOf(element);
  return getComputedStyle(element).cursor === "pointer" && !(parent && getComputedStyle(parent).cursor === "pointer");
}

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
  return near.filter((each) => textContentOf(each).trim() === text && rectOf(each).width < width + 100);
}

/** Whether it is in a layer apart from the field, unlike what a new date adds to the page itself. @param {Element} element */
function floatsOverPage(element) {
  const around = new Set(lineageOf(dateEntry.field));
  return lineageOf(element).some((each) => !around.has(each) && /absolute|fixed/.test(getComputedStyle(each).position));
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
  if (/\d/.test(text) || rectOf(element).width > 120 || !isPressable(element)) return false;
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

/** Whether a modal popup, or its backdrop, keeps the pointer from all of the field. @param {Element} field */
function isUnderOwnPopup(field) {
  const { points, cover } = probe(standIns(field), 1, null);
  if (points.length || !cover) return false;
  const layers = lineageOf(cover).filter((each) => !isWithin(field, each) && !dateEntry.shownBefore.has(each));
  return layers.some((each) => getComputedStyle(each).position === "fixed");
}

/** What has appeared, apart from icons that the field itself shows under the pointer. */
function surveyPopup() {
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
async function surveyPopupAtRest({ timers }) {
  if (timers) await inputAnswered();
  const giveUp = performance.now() + LONGEST_POPUP_WAIT;
  for (let stillFrames = 0; stillFrames < 2 && performance.now() < giveUp; ) {
    await nextFrame();
    stillFrames = isTextMoving() ? 0 : stillFrames + 1;
  }
  if (timers) await inputAnswered();
  return surveyPopup();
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
