// Text fields: what kind one is, entering it, and what it holds.

/** Describes an element that is no text field. It may be a slider, or the parts of a date or time. @param {Element} element */
function examineNonField(element) {
  /** @param {Element} each */
  const isPart = (each) => matchesCss(each, "[role=spinbutton]:not(input)") && isShown(each);
  const parts = isPart(element) ? [element] : findWithin(element, isPart);
  if (parts.length === 1 && !takesText(parts[0])) return describeSlider(parts[0]);
  if (parts.length === 1 || (parts.length && attr(element, "role") === "group")) {
    const labels = (attr(element, "aria-labelledby") ?? "").split(" ").map((id) => rootOf(element).getElementById(id));
    const hints = [...secrecyOf(element).hints, ...labels.map((label) => label?.textContent).filter(Boolean)];
    return { id: idOf(element), steppers: parts.map(idOf), type: "parts", secret: false, hints, maxLength: null };
  }
  return { problem: lineageOf(element).some((each) => attr(each, "role") === "gridcell") ? "a cell" : "not a field" };
}

/** @param {Element} field */
function isMarkedInvalid(field) {
  return matchesCss(field, "[aria-invalid='true' i]");
}

/** Whether the field was opened for one edit, as in a grid's cell. Leaving it would end that edit. @param {Element} field */
function isOpenEdit(field) {
  if (deepActiveElement() !== field) return false;
  const isInCell = lineageOf(field).some((each) => attr(each, "role") === "gridcell");
  const isLabelled = /** @type {HTMLInputElement} */ (field).labels?.length || attr(field, "aria-labelledby");
  return isInCell || !(isLabelled || matchesCss(field, "[id], [name], [aria-label], [placeholder], [role]"));
}

/** @param {number} id */
function examineField(id) {
  const target = elementOf(id);
  const editor = target && examineEditor(target);
  if (editor) return editor;
  const field = controlMeant(id, takesText);
  const handle = target && sliderHandleOf(target, field);
  if (handle) return describeSlider(handle);
  if (!field || matchesCss(field, "[role=spinbutton]:not(input)")) {
    const element = field ?? elementOf(id);
    return element ? examineNonField(element) : { problem: "gone" };
  }
  const input = /** @type {HTMLInputElement} */ (field);
  const type = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field.type : "rich";
  const secrecy = secrecyOf(field);
  const guided = "[pattern], [list], [role=combobox], [aria-autocomplete], [inputmode=numeric], [inputmode=decimal]";
  return {
    ...secrecy,
    id: idOf(field),
    type,
    picked: PICKED_INPUT.test(type),
    // Nothing suggests that the page reacts to each key.
    plain: /^(text|search|url|textarea)$/.test(type) && !matchesCss(field, guided) && !isCodeBox(field),
    numeric: matchesCss(field, "[type=number], [role=spinbutton], [inputmode=numeric], [inputmode=decimal]"),
    suggests: matchesCss(
      field,
      "[list], [role=combobox], [role=searchbox], [aria-autocomplete]:not([aria-autocomplete=none])",
    ),
    openEdit: isOpenEdit(field),
    invalid: isMarkedInvalid(field),
    box: isCodeBox(field),
    maxLength: input.maxLength > 0 ? input.maxLength : null,
    value: secrecy.secret ? null : textOfField(field),
  };
}

/** What has the keyboard in this frame. It is a child frame's owner if the keyboard is in there. */
function focusedElement() {
  const active = deepActiveElement();
  return active && { id: idOf(active), ...secrecyOf(active), objection: validationMessageOf(active) };
}

/** @param {number} id */
function focusElement(id) {
  const element = controlMeant(id, (each) => /** @type {HTMLElement} */ (each).tabIndex >= 0) ?? elementOf(id);
  if (!element) return { problem: "gone" };
  if (!isShown(element)) return { problem: "hidden" };
  if (isDisabled(element)) return { problem: "disabled" };
  (element instanceof SVGElement ? SVGElement : HTMLElement).prototype.focus.call(element);
  return isWithin(deepActiveElement(), element) || element === document.body ? {} : { problem: "unfocusable" };
}

/** Selects a field's text, or puts the caret at its end. @param {{all: boolean}} request */
async function selectFieldText({ all }) {
  const field = keyState.watch?.boxes[0];
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    field.select();
    if (!all) getSelection()?.modify("move", "forward", "documentboundary"); // Email and number fields have no range.
  } else if (field) {
    getSelection()?.selectAllChildren(field);
    if (!all) getSelection()?.collapseToEnd();
    await nextFrame(); // Editors learn of a selection from an event that comes later.
  }
}

/** Checks a field, focuses it and starts to watch the keys. @param {{id: number, clear: boolean, force: boolean}} request */
async function enterField({ id, clear, force }) {
  const field = elementOf(id);
  if (!(field instanceof HTMLElement)) return { problem: "gone" };
  if (!isShown(field)) return { problem: "hidden" };
  if (!force) {
    const aim = await aimAt({ id, enabled: true });
    // Editors and comboboxes keep their real field a pixel wide, or under what they draw.
    const tiny = field.offsetWidth < 5 && field.offsetHeight > 0;
    const excused =
      "problem" in aim &&
      ((tiny && /hidden|clipped/.test(aim.problem)) || isFieldDecoration(field, elementOf(aim.cover)));
    if ("problem" in aim && !excused) return aim;
  }
  const host = lineageOf(field).findLast((each) => each instanceof HTMLElement && each.isContentEditable === true);
  const focused = /** @type {HTMLElement} */ (field.isContentEditable ? host : field);
  focused.focus({ preventScroll: !force });
  await nextTask(); // Masks place the caret, and some fields unlock, a moment after they get the focus.
  if (deepActiveElement() !== focused) return { problem: isAttached(field) ? "unfocusable" : "gone" };
  if (matchesCss(field, "input[readonly], textarea[readonly], [aria-readonly='true' i]"))
    return { problem: "readonly" };
  listenForKeys(); // document.open() removes every listener.
  keyState.watch = { boxes: [field], expected: null, swallowed: 0, until: performance.now() + KEY_WATCH_MS };
  await selectFieldText({ all: clear });
  keyState.watch.boxes = [focused];
  return { length: [...textOfField(field)].length };
}

/**
 * What the keys so far have done, one task after them. A secret's value is given only as its length.
 * @param {{echo: string | null, frame: boolean}} request If the field holds just `echo`, the next keys may be sent ahead.
 */
async function typingProgress({ echo, frame }) {
  if (frame) await nextFrame();
  else await nextTask();
  const { watch } = keyState;
  if (!watch) return null;
  const focused = focusIsInField(watch);
  const value = watch.boxes.map(textOfField).join("");
  const secret = watch.boxes.some(isSecretField);
  const { swallowed } = watch;
  const echoed = value === echo && !swallowed;
  Object.assign(watch, { expected: echoed ? value : null, swallowed: 0, until: performance.now() + KEY_WATCH_MS });
  const attached = watch.boxes.every(isAttached);
  const inFirstBox = watch.boxes.length === 1;
  return { focused, swallowed, attached, echoed, inFirstBox, length: [...value].length, value: secret ? null : value };
}

/** Date, colour and range inputs take no text, and their keys depend on the browser's language. @param {{id: number, value: string}} request */
function setFieldValue({ id, value }) {
  const field = elementOf(id);
  if (!(field instanceof HTMLInputElement)) return { problem: "gone" };
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  trial.value = value;
  const sameValue =
    field.type === "range" ? Number(trial.value) === Number(value) : trial.value === value.toLowerCase();
  if (/color|range/.test(field.type) ? !sameValue : value && !trial.value) return { malformed: true };
  field.value = value;
  announceChange(field);
  return { value: field.value, wanted: trial.value };
}

/** @param {Element} field */
function announceChange(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}
