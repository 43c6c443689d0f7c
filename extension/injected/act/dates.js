// A field for a date or time: what tells its format, what it shows, and leaving it.

const DATE_WORDS = /\b(date|dob\b|birth|calend|kalend|datum|fecha|time(\b|picker))|picker|datum\b|日期|日付|날짜|дата/i;
const PICKER_WORDS = /picker|calend|kalend|\b(choose|pick|select|change) (a |the )?(date|day)|\sevent$/i;
const CLEARING_WORDS = /\b(clear|close|remove|delete|reset|today|now|cancel)\b/i;
const OPENS_DIALOG = "[aria-haspopup]:not([aria-haspopup=false], [aria-haspopup=menu], [aria-haspopup=listbox])";
/** In pixels. */
const SHORTEST_CALENDAR = { popup: 100, inline: 150 };
const TALLEST_DATE_BOX = 120;
const WIDEST_DATE_PART = 50;

/**
 * The field that is being filled.
 * @type {{field: Element, shownBefore: WeakSet<Element>}}
 */
const dateEntry = { field: document.documentElement, shownBefore: new WeakSet() };

/**
 * The mark that each field had before its first entry. A server's mark stays until the form is sent again, and says
 * nothing of a new value. @type {WeakMap<Element, string | null>}
 */
const firstDateErrors = new WeakMap();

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

/** What is in view, but for a popup that the field has open already, or a calendar that is the field. @param {Element} field */
function shownApartFromPopup(field) {
  const shown = laidOutElements().filter(isOpaqueAndShown);
  const own = rectOf(field);
  const around = { left: own.left - 20, top: own.top - 30, right: own.right + 20, bottom: own.bottom + 30 };
  /** @param {Element} each */
  const floatsBeside = (each) =>
    showsIn(rectOf(each), around) &&
    rectOf(each).height > SHORTEST_CALENDAR.popup &&
    isOutOfFlow(each) &&
    !isWithin(field, each);
  const mayBeOpen = isWithin(deepActiveElement(), field) || attr(field, "aria-expanded") === "true";
  const popups = mayBeOpen ? shown.filter(floatsBeside) : [];
  if (own.height > SHORTEST_CALENDAR.inline) popups.push(field);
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

/** Whether a modal popup, or its backdrop, keeps the pointer from all of the field. @param {Element} field */
function isUnderOwnPopup(field) {
  const { points, cover } = hitTest(standIns(field), 1, null);
  if (points.length || !cover) return false;
  const layers = lineageOf(cover).filter((each) => !isWithin(field, each) && !dateEntry.shownBefore.has(each));
  return layers.some((each) => getComputedStyle(each).position === "fixed");
}

/** The words in the attributes that name an element or say what it is for. @param {Element} element */
function wordsAbout(element) {
  const attributes = ["aria-label", "title", "alt", "placeholder", "name", "id", "class", "data-action", "data-icon"];
  const words = attributes.map((name) => attr(element, name) ?? "").join(" ");
  return words.replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, " ");
}

/** The boxes around a field that hold no other field, the innermost first. @param {Element} field */
function boxesAroundField(field) {
  /** @param {Element} each */
  const isOther = (each) => takesText(each) && !isWithin(each, field) && isShown(each) && !isInPopup(each);
  const around = lineageOf(field).slice(1, 6);
  return around.filter(
    (each) =>
      !matchesCss(each, "html, body, form") &&
      rectOf(each).height < TALLEST_DATE_BOX &&
      !findWithin(each, isOther).length,
  );
}

/** The parts of a date that is edited piece by piece. @param {Element} target */
function datePartsOf(target) {
  /** @param {Element} each */
  const isPart = (each) =>
    matchesCss(each, "[role=spinbutton], select, input:is(:not([type]), [type=text], [type=number], [type=tel])") &&
    !matchesCss(each, "[aria-hidden=true]") &&
    isShown(each);
  const control = target instanceof HTMLLabelElement ? (target.control ?? target) : target;
  // The label of such a field may belong to its first part, or to a hidden input beside the parts.
  const isNarrow = control instanceof HTMLInputElement && rectOf(control).width < WIDEST_DATE_PART;
  const standsForAll = isNarrow || matchesCss(control, "[role=spinbutton], input[aria-hidden=true]");
  const holders = standsForAll ? lineageOf(control).slice(1, 4) : [control];
  const parts = holders.map((holder) => findWithin(holder, isPart)).find((found) => found.length > 1) ?? [];
  return parts.length < 8 ? parts : [];
}

/** @param {number} id */
function idsOfDateParts(id) {
  const target = elementOf(id);
  return target ? datePartsOf(target).map(idOf) : [];
}

/** A part may be drawn by the page, or be a text field or a list. @param {number} id */
function examineDatePart(id) {
  const part = elementOf(id);
  const stepper = examineStepper(id);
  if (!part || "problem" in stepper) return stepper;
  const words = `${stepper.name} ${wordsAbout(part)}`;
  if (part instanceof HTMLSelectElement) {
    const options = [...part.options].map((option) => option.label);
    return { ...stepper, words, options, shown: options[part.selectedIndex] ?? "" };
  }
  if (!(part instanceof HTMLInputElement)) return { ...stepper, words, options: null };
  if (isSecretField(part)) return { problem: "not a field" };
  return { ...stepper, words, options: null, shown: part.value, ...(part.max ? { max: Number(part.max) } : {}) };
}

/** @param {Element} field */
function shownByDateField(field) {
  return oneLine(textOfField(field));
}

/** Whether it is named as what opens a calendar, or has such an icon. @param {Element} element */
function isNamedAsPicker(element) {
  const words = [element, ...queryWithin(element, "*").slice(0, 4)].map(wordsAbout).join(" ");
  return PICKER_WORDS.test(`${words} ${textContentOf(element).trim().slice(0, 40)}`);
}

/** The button or icon beside a field that opens its calendar. @param {Element} field */
function openerBeside(field) {
  const own = rectOf(field);
  const beside = { left: own.left - 60, top: own.top, right: own.right + 120, bottom: own.bottom };
  /** @param {Element} each */
  const opens = (each) =>
    !isWithin(field, each) &&
    showsIn(rectOf(each), beside) &&
    isShown(each) &&
    matchesCss(each, ":not(label, input, select)") &&
    (isPressable(each) || tagOf(each) === "img") &&
    !sendsForm(each) &&
    !(each instanceof HTMLAnchorElement && /^(?!#|javascript:)./.test(attr(each, "href") ?? "")) &&
    (isNamedAsPicker(each) || (matchesCss(each, OPENS_DIALOG) && DATE_WORDS.test(wordsAbout(each)))) &&
    !CLEARING_WORDS.test(`${wordsAbout(each)} ${textContentOf(each)}`);
  const next = field.nextElementSibling;
  if (next && opens(next)) return next;
  const boxes = next && !takesText(next) ? [...boxesAroundField(field), next] : boxesAroundField(field);
  return boxes.flatMap((box) => findWithin(box, opens))[0] ?? null;
}

/** @param {Element} element */
function sendsForm(element) {
  return element instanceof HTMLButtonElement && element.type === "submit" && !!element.form;
}

/** Begins an entry: notes what the page shows so far, and describes the field. @param {number} id */
function beginDateEntry(id) {
  const target = elementOf(id);
  if (!target) return { problem: "gone" };
  const parts = datePartsOf(target);
  const labelled = target instanceof HTMLLabelElement ? target.control : null;
  const field = parts.length ? target : (controlMeant(id, takesText) ?? labelled ?? target);
  dateEntry.field = field;
  if (!firstDateErrors.has(field)) firstDateErrors.set(field, dateErrorOf(field));
  dateEntry.shownBefore = shownApartFromPopup(field);
  return { ...describeDateField(), parts: parts.map(idOf) };
}

function describeDateField() {
  const { field } = dateEntry;
  const isInput = field instanceof HTMLInputElement;
  const boxes = boxesAroundField(field);
  const stated = [...field.attributes].filter(({ name }) => /placeholder|format|mask/.test(name));
  const descriptions = referencedBy(field, "aria-describedby").map(textContentOf);
  const labels = labelTextsOf(field);
  const opener = openerBeside(field);
  const language = lineageOf(field).find((each) => attr(each, "lang"));
  let type = takesText(field) || matchesCss(field, "select") ? "other" : "trigger";
  if (isInput) type = field.type;
  return {
    ...secrecyOf(field),
    id: idOf(field),
    type,
    shown: isSecretField(field) ? "" : shownByDateField(field),
    placeholder: attr(field, "placeholder") ?? "",
    patterns: [...stated.map(({ value }) => value), ...labels, attr(field, "title") ?? ""],
    descriptions: [...descriptions, ...boxes.slice(-1).map(shownText)].map(oneLine),
    isNamedAsDate: DATE_WORDS.test([field, ...boxes.slice(0, 2)].map(wordsAbout).concat(labels).join(" ")),
    opensPicker: matchesCss(field, OPENS_DIALOG) || isNamedAsPicker(field),
    sendsForm: sendsForm(field),
    isReadOnly: matchesCss(field, "input[readonly], [aria-readonly='true' i]"),
    isUnderPopup: isUnderOwnPopup(field),
    isInForm: lineageOf(field).some((each) => tagOf(each) === "form") || (isInput && !!field.form),
    opener: opener && idOf(opener),
    languages: [language && attr(language, "lang"), navigator.language].filter(Boolean),
  };
}

/** The text before the caret, once the page has handled the last key. Null if the focus has gone. */
async function textBeforeCaret() {
  await nextTask();
  const field = /** @type {HTMLInputElement} */ (dateEntry.field);
  return deepActiveElement() === field ? field.value.slice(0, field.selectionStart ?? undefined) : null;
}

/** Takes the focus from the field, as going on to the next one does. */
function leaveDateField() {
  const active = deepActiveElement();
  const isOurs = active && [dateEntry.field, ...boxesAroundField(dateEntry.field)].some((box) => isWithin(active, box));
  if (active instanceof HTMLElement && (isOurs || isInPopup(active))) active.blur();
}

/** The error message of a field that is marked as invalid, itself or by a box around it. Null if it is not. @param {Element} field */
function dateErrorOf(field) {
  if (![field, ...boxesAroundField(field), ...queryWithin(field, "[aria-invalid]")].some(isMarkedInvalid)) return null;
  const messages = ["aria-errormessage", "aria-describedby"].flatMap((name) => referencedBy(field, name));
  return oneLine(messages.filter(isShown).map(shownText).join(" "));
}

function readDateField() {
  const replacement = isAttached(dateEntry.field) ? null : document.getElementById(attr(dateEntry.field, "id") ?? "");
  const field = replacement ?? dateEntry.field;
  const shown = isSecretField(field) ? "" : shownByDateField(field);
  if (field instanceof HTMLInputElement && !field.validity.valid && !field.validity.valueMissing)
    return { shown, is_invalid: true, message: oneLine(field.validationMessage) };
  const message = dateErrorOf(field);
  if (message === null) firstDateErrors.set(field, null);
  return { shown, is_invalid: message !== null && message !== firstDateErrors.get(field), message: message ?? "" };
}

/** A place near the field where a click does nothing but close a popup. */
function blankSpotNearDateField() {
  const { field } = dateEntry;
  const lineage = lineageOf(field);
  const dialog = lineage.findIndex((each) => matchesCss(each, "dialog, [role=dialog], [role=alertdialog]"));
  const own = rectOf(field);
  for (const around of lineage.slice(1, dialog < 0 ? undefined : dialog + 1)) {
    const { left, top, height } = rectOf(around);
    const { cursor, position } = getComputedStyle(around);
    if (position === "fixed" && rectOf(around).width > innerWidth - 20) break; // A click on a backdrop closes its dialog.
    if (height < own.height + 24 || /pointer|text/.test(cursor) || matchesCss(around, "label, tr, td")) continue;
    const spot = [...spotsOn(around)].find(([x, y]) => elementAt(x, y, around) === around);
    if (spot) return { id: idOf(around), offset: [spot[0] - left, spot[1] - top] };
  }
  return null;
}
