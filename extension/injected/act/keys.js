// Lets typed keys through only while they would land in the field that they are meant for.
// It loads before the page, so that its listeners come first.

/**
 * @typedef {object} KeyWatch
 * @property {HTMLElement[]} boxes The field, and the further boxes of a split code that the focus has moved on to.
 * @property {string | null} expected While keys are sent ahead: the value if the page has not interfered.
 * @property {number} swallowed How many characters were held back.
 * @property {number} until When the watch ends by itself, in case the kernel never ends it.
 */

const KEY_WATCH_MS = 5000;
/** A box of a split code, such as a one-time password's, takes few characters or is narrow. */
const CODE_BOX = { characters: 6, width: 110 };

/** @type {{watch: KeyWatch | null}} */
const keyState = { watch: null };

/** @param {Element} element */
function isCodeBox(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  return element.maxLength > 0 ? element.maxLength <= CODE_BOX.characters : element.offsetWidth < CODE_BOX.width;
}

/** Whether the focus is in the field, or in the next box of the same code, which is then added to the watch. @param {KeyWatch} watch */
function focusIsInField({ boxes }) {
  const active = deepActiveElement();
  const current = /** @type {HTMLInputElement} */ (boxes.at(-1));
  if (active === current) return true;
  if (!(active instanceof HTMLInputElement) || !isCodeBox(current) || !isCodeBox(active)) return false;
  const near = lineageOf(current)
    .slice(1, 5)
    .some((each) => isWithin(active, each));
  if (!near || active.type !== current.type || boxes.includes(active)) return false;
  if (isSecretField(current)) maskedFields.add(active);
  boxes.push(active);
  active.select();
  return true;
}

/** @param {Event} event */
function judgeKey(event) {
  const { watch } = keyState;
  if (!watch || !event.isTrusted || performance.now() > watch.until) return;
  const begins = event.type === "keydown" || event.type === "beforeinput";
  if (begins) {
    const { value } = /** @type {HTMLInputElement} */ (watch.boxes[0]);
    const sentAhead = event instanceof KeyboardEvent && watch.expected !== null;
    if (watch.swallowed || !focusIsInField(watch) || (sentAhead && value !== watch.expected)) watch.swallowed++;
    else if (sentAhead) watch.expected += event.key;
  }
  if (watch.swallowed) {
    event.stopImmediatePropagation();
    event.preventDefault();
  }
}

function listenForKeys() {
  for (const type of ["keydown", "beforeinput", "keyup"]) addEventListener(type, judgeKey, true);
}

function disarmKeys() {
  keyState.watch = null;
}

listenForKeys();
