// A field for a date or time: what tells its format, what it shows, and leaving it.

const DATE_WORDS = /\b(date|dob\b|birth|calend|kalend|datum|fecha|time(\b|picker))|picker|datum\b|日期|日付|날짜|дата/i;
const PICKER_WORDS = /picker|calend|kalend|\b(choose|pick|select|change) (a |the )?(date|day)|\sevent$/i;
const CLEARING_WORDS = /\b(clear|close|remove|delete|reset|today|now|cancel)\b/i;
const OPENS_DIALOG = "[aria-haspopup]:not([aria-haspopup=false], [aria-haspopup=menu], [aria-haspopup=listbox])";

/**
 * The field that is being filled.
 * @type {{field: Element, shownBefore: WeakSet<Element>}}
 */
const dateEntry = { field: document.documentElement, shownBefore: new WeakSet() };

/**
 * The mark that each field had before its first entry. A server's mark stays until the form is sent again, and says
 * nothing of a new value. @type {WeakMap<Element, string | null>}
 */
const firstDateMarks = new WeakMap();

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
    (each) => !matchesCss(each, "html, body, form") && rectOf(each).height < 120 && !findWithin(each, isOther).length,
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
  const isNarrow = control instanceof HTMLInputElement && rectOf(control).width < 50;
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
  if (!firstDateMarks.has(field)) firstDateMarks.set(field, markAgainstDate(field));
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
  return {
    ...secrecyOf(field),
    id: idOf(field),
    type: isInput ? field.type : takesText(field) || matchesCss(field, "select") ? "other" : "trigger",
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

/** What stands before the caret, once the page has had its turn. Null if the focus has gone. */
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

/** What the page has against a field's value, by a mark on it or around it. Null if nothing. @param {Element} field */
function markAgainstDate(field) {
  const marked = "[aria-invalid='true' i]";
  const isMarked = [field, ...boxesAroundField(field)].some((each) => matchesCss(each, marked));
  if (!isMarked && !queryWithin(field, marked).length) return null;
  const messages = ["aria-errormessage", "aria-describedby"].flatMap((name) => referencedBy(field, name));
  return oneLine(messages.filter(isShown).map(shownText).join(" "));
}

function heldByDateField() {
  const replacement = isAttached(dateEntry.field) ? null : document.getElementById(attr(dateEntry.field, "id") ?? "");
  const field = replacement ?? dateEntry.field;
  const shown = isSecretField(field) ? "" : shownByDateField(field);
  if (field instanceof HTMLInputElement && !field.validity.valid && !field.validity.valueMissing)
    return { shown, is_invalid: true, message: oneLine(field.validationMessage) };
  const message = markAgainstDate(field);
  if (message === null) firstDateMarks.set(field, null);
  return { shown, is_invalid: message !== null && message !== firstDateMarks.get(field), message: message ?? "" };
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
