// Tells the kernel what is typed into secret fields, so that it is masked wherever the page sends or repeats it.
// It loads before the page, so that the kernel knows a secret before any request holds it.

const LONGEST_SECRET = 1000;

const secretTyping = {
  /** The field that a key or a paste is about to change. A page's `execCommand` has no such notice. @type {EventTarget | null} */
  expected: null,
  /** The field that has been typed into since it got the focus. @type {HTMLInputElement | HTMLTextAreaElement | null} */
  changed: null,
};

/** @param {HTMLInputElement | HTMLTextAreaElement} field @param {boolean} finished */
function announceEntry(field, finished) {
  const { name, value } = field;
  if (value.length <= LONGEST_SECRET)
    sendToKernel({ type: "entry", id: idOf(field), name, value, finished, ...secrecyOf(field) });
}

/** @param {Event} event */
function watchSecretFields(event) {
  if (!event.isTrusted) return;
  const field = deepActiveElement();
  if (event.type === "beforeinput") {
    secretTyping.expected = field;
  } else if (event.type === "input") {
    const isTyped = secretTyping.expected === field;
    secretTyping.expected = null;
    if (!isTyped || !(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
    secretTyping.changed = field;
    if (isSecretField(field)) announceEntry(field, false);
  } else if (event.type === "focusout" || (event instanceof KeyboardEvent && event.key === "Enter")) {
    // Any field is announced here, since only the kernel knows which labels are those of secrets.
    if (secretTyping.changed) announceEntry(secretTyping.changed, true);
    secretTyping.changed = null;
  }
}

for (const type of ["beforeinput", "input", "keydown", "focusout"]) addEventListener(type, watchSecretFields, true);
