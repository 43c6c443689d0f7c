// Leaving a field, which is when many pages round, cut or refuse its value.

/** Where the field was when it was left, so that it is found again if the page draws it anew. @type {{place: DOMRect | null}} */
const leftField = { place: null };

/** @param {number} id */
function leaveField(id) {
  const field = elementOf(id);
  disarmKeys();
  leftField.place = field && rectOf(field);
  if (field instanceof HTMLElement) field.blur();
}

/** What the field, or the one that has taken its place, holds now. Null if it has gone. @param {number} id */
function fieldAfterLeaving(id) {
  const { place } = leftField;
  const field = elementOf(id) ?? (place && elementAt(place.x + place.width / 2, place.y + place.height / 2));
  if (!field || !takesText(field) || isSecretField(field)) return null;
  const stated = Number.parseFloat(attr(field, "aria-valuenow") ?? "");
  const value = textOfField(field);
  return { id: idOf(field), value, stated: Number.isFinite(stated) ? stated : null, refusal: refusalOfNumber(field) };
}

/** How a field shows that it keeps a number which the page has not taken. Within a form, the browser or the server will say so. @param {Element} field */
function refusalOfNumber(field) {
  if (!(field instanceof HTMLInputElement)) return null;
  const isOutOfRange = field.validity.rangeOverflow || field.validity.rangeUnderflow;
  if (isOutOfRange && (!field.form || isMarkedInvalid(field))) return "range";
  return isMarkedInvalid(field) ? "mark" : null;
}

/** Gives the focus back, unless the page has moved it elsewhere. @param {number} id */
function returnToField(id) {
  const field = elementOf(id);
  if (field instanceof HTMLElement && document.activeElement === document.body) field.focus({ preventScroll: true });
  return deepActiveElement() === field;
}

/** The id of what is on top just below a field, where a list of suggestions would open. @param {number} id */
function drawnBelowField(id) {
  const field = elementOf(id);
  if (!field) return null;
  const { left, bottom } = rectOf(field);
  const below = elementAt(left + 12, bottom + 16, field);
  const layer = lineageOf(below).find(isOutOfFlow);
  const drawn = layer && !isWithin(field, layer) ? layer : below;
  return drawn && !isWithin(field, drawn) ? idOf(drawn) : null;
}

/** @param {number} id */
function lengthOfField(id) {
  const field = elementOf(id);
  return field ? [...textOfField(field)].length : 0;
}

/** The text field that has the focus. A terminal's or an editor's is out of sight, and does not keep what is typed. */
function textAtFocus() {
  const field = deepActiveElement();
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (!isField || !takesText(field) || PICKED_INPUT.test(field.type) || isSecretField(field)) return null;
  if (!isPlainlyVisible(field) || examineEditor(field)) return null;
  const hasSelection = field.selectionStart !== field.selectionEnd || field.selectionStart === null;
  return { id: idOf(field), value: textOfField(field), hasSelection, hasLines: field instanceof HTMLTextAreaElement };
}
