// Notices a form that the browser would not send.

/**
 * Once a form has been sent, a page may empty its fields and check them again, which refuses nothing.
 * @type {{sent: boolean, refused: WeakSet<EventTarget>}}
 */
const validity = { sent: false, refused: new WeakSet() };

addEventListener("input", ({ isTrusted }) => isTrusted && Object.assign(validity, { sent: false }), true);
addEventListener("submit", () => Object.assign(validity, { sent: true, refused: new WeakSet() }), true);
addEventListener("invalid", ({ target }) => target && !validity.sent && validity.refused.add(target), true);

/** The browser's validation message for a field, if that field kept its form from being sent. @param {Element} field */
function validationMessageOf(field) {
  return validity.refused.has(field) ? oneLine(/** @type {HTMLInputElement} */ (field).validationMessage) : "";
}
