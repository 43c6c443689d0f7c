// Tells the kernel what a person does, as steps. An element is described when it is pressed, before the page reacts.

const DRAG_PIXELS = 12;
const EDITING_KEYS = /^([acvxyz]|Backspace|Delete|Insert|Home|End|Arrow\w+)$/i;
const COMMAND_KEYS = /^(Enter|Escape|Delete|Page(Up|Down)|Home|End|Arrow\w+|F\d+)$/;

const recording = {
  /** @type {{element: Element, described: object, x: number, y: number} | null} */
  pressed: null,
  /** The field that is being typed into. @type {{element: Element, described: object} | null} */
  field: null,
};

/** @param {Element} element */
const describeTarget = (element) => ({
  id: idOf(element),
  ways: locatorsOf(idOf(element)),
  field: takesText(element) ? secrecyOfField(idOf(element)) : null,
});

/** @param {string} action @param {object} described @param {object} [rest] */
const sendStep = (action, described, rest) => sendToKernel({ type: "step", action, ...described, ...rest });

/** @param {Event} event */
function elementMeant(event) {
  const [target] = event.composedPath();
  const hit = event instanceof MouseEvent ? elementAt(event.clientX, event.clientY) : deepActiveElement();
  const element = event instanceof MouseEvent && event.type !== "drop" ? hit : target;
  return element instanceof Element ? element : hit;
}

/** A press on a button's icon is a press on the button. @param {Element} hit */
const controlAround = (hit) =>
  lineageOf(hit)
    .slice(0, 6)
    .find((each) => CONTROL_ROLES.has(roleOf(each)) || matchesCss(each, "label, summary, [draggable=true]")) ?? hit;

/** Whether its input event is recorded, and not its clicks and keys. @param {Element} element */
const isSetByInput = (element) =>
  matchesCss(
    element,
    "select, option, input:is([type=checkbox], [type=radio], [type=range], [type=file], [type=color])",
  ) ||
  (element instanceof HTMLLabelElement && !!element.control);

/** @param {Element} element @param {MouseEvent} event */
function noteRelease(element, event) {
  const { pressed } = recording;
  recording.pressed = null;
  if (!pressed || isSetByInput(pressed.element)) return;
  const isDrag =
    event.type === "drop" || Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > DRAG_PIXELS;
  if (isDrag && !takesText(pressed.element) && (event.type === "drop" || getSelection()?.isCollapsed)) {
    const under = document
      .elementsFromPoint(event.clientX, event.clientY)
      .find((each) => !isWithin(each, pressed.element));
    if (under && element !== pressed.element)
      sendStep("drag", pressed.described, { destination: locatorsOf(idOf(element)) });
    else if (under && !isWithin(pressed.element, under))
      sendStep("drag", pressed.described, { destination: locatorsOf(idOf(under)) });
  } else if (!isDrag) {
    const { left, top } = rectOf(pressed.element);
    const held = { Alt: event.altKey, Control: event.ctrlKey, Meta: event.metaKey, Shift: event.shiftKey };
    const modifiers = Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? name : []));
    const position = tagOf(pressed.element) === "canvas" && [Math.round(pressed.x - left), Math.round(pressed.y - top)];
    sendStep("click", pressed.described, {
      before: pageMessages(),
      options: { button: [null, "middle", "right"][event.button], modifiers, position },
    });
  }
}

/** A label that options of different values share would not say which was chosen. @param {HTMLOptionElement} option @param {HTMLSelectElement} select */
function labelOrValueOf(option, select) {
  const label = oneLine(option.label);
  const isShared = [...select.options].some((each) => each.value !== option.value && oneLine(each.label) === label);
  return isShared ? option.value : label;
}

/** @param {Element} element */
function noteInput(element) {
  if (recording.field?.element !== element) recording.field = { element, described: describeTarget(element) };
  const { described } = recording.field;
  if (element instanceof HTMLSelectElement) {
    const labels = [...element.selectedOptions].map((each) => labelOrValueOf(each, element));
    sendStep("select", described, { value: element.multiple ? labels : labels[0] });
  } else if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type))
    sendStep("check", described, { value: element.checked });
  else if (element instanceof HTMLInputElement && element.type === "file") sendStep("upload", described);
  else if (takesText(element))
    sendStep("type", described, { value: isSecretField(element) ? null : textOfField(element) });
}

/** @param {Element} element @param {KeyboardEvent} event */
function noteKey(element, { key, altKey, ctrlKey, metaKey, shiftKey, isComposing }) {
  const [isText, isChord] = [takesText(element), ctrlKey || metaKey || altKey];
  if (isComposing || /^(Control|Shift|Alt|Meta|AltGraph|Dead)$/.test(key) || (isSetByInput(element) && key !== "Enter"))
    return;
  const isEditing =
    isText &&
    (key === "Enter"
      ? !(element instanceof HTMLInputElement || isChord)
      : EDITING_KEYS.test(key) || (altKey && key.length === 1));
  const movesInList = /^Arrow(Up|Down)$/.test(key) && roleOf(element) === "combobox";
  if (isEditing && !movesInList) return;
  if (!(COMMAND_KEYS.test(key) || isChord || (key === " " && !isText && CONTROL_ROLES.has(roleOf(element))))) return;
  const held = { Control: ctrlKey, Alt: altKey, Meta: metaKey, Shift: shiftKey, [key === " " ? "Space" : key]: true };
  const value = Object.keys(held)
    .filter((name) => held[name])
    .join("+");
  sendStep("press", matchesCss(element, "body, html") ? {} : describeTarget(element), {
    value,
    before: pageMessages(),
  });
}

/** @param {Event} event */
function noteEvent(event) {
  const element = event.isTrusted && !userInput.interceptor && elementMeant(event);
  if (!element) return;
  if (event instanceof KeyboardEvent) noteKey(element, event);
  else if (!(event instanceof MouseEvent)) noteInput(element);
  else if (event.type === "dblclick") sendToKernel({ type: "step", action: "double" });
  else if (event.type !== "pointerdown") noteRelease(controlAround(element), event);
  else {
    const control = controlAround(element);
    const isNothing = matchesCss(control, "body, html");
    recording.pressed = isNothing
      ? null
      : { element: control, described: describeTarget(control), x: event.clientX, y: event.clientY };
  }
}

/** @param {boolean} on */
function setRecording(on) {
  for (const type of ["pointerdown", "pointerup", "drop", "dblclick", "keydown", "input"]) {
    if (on) addEventListener(type, noteEvent, true);
    else removeEventListener(type, noteEvent, true);
  }
  recording.field = recording.pressed = null;
}
