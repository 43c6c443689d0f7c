// Which control an element stands for: itself, the one that it labels, or the one inside it.

const TYPED_INPUT = /^(text|search|url|tel|email|password|number)$/;
const PICKED_INPUT = /^(date|time|datetime-local|month|week|color|range)$/;

/** The descendants that match, through shadow roots. @param {Element} root @param {(element: Element) => boolean} test @returns {Element[]} */
function findWithin(root, test) {
  return childrenOf(root).flatMap((child) => {
    if (!(child instanceof Element)) return [];
    return test(child) ? [child] : findWithin(child, test);
  });
}

/** The control that a target means: itself, a label's control, or the only one inside it. @param {number} id @param {(element: Element) => boolean} test */
function controlMeant(id, test) {
  const element = elementOf(id);
  if (!element || test(element)) return element;
  const label = lineageOf(element).find((each) => each instanceof HTMLLabelElement);
  if (label?.control && test(label.control)) return label.control;
  const inside = findWithin(element, test);
  const shown = inside.length > 1 ? inside.filter(isShown) : inside;
  return shown.length === 1 ? shown[0] : null;
}

/** @param {Element} element */
function takesText(element) {
  if (element instanceof HTMLInputElement) return TYPED_INPUT.test(element.type) || PICKED_INPUT.test(element.type);
  return (
    element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable === true)
  );
}

/** @param {Element} field */
function textOfField(field) {
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement
    ? field.value.toWellFormed()
    : shownText(field);
}

/** The input of the editor that an element is, holds, labels or is part of. @param {Element} element @returns {Element | null} */
function editorMeant(element) {
  if (element instanceof HTMLInputElement || element instanceof HTMLSelectElement) return null;
  if (isEditorInput(element)) return element;
  if (element instanceof HTMLTextAreaElement && !matchesCss(element, "[aria-hidden=true]") && isShown(element))
    return null;
  if (isReplacedTextarea(element)) return editorReplacing(element);
  if (element instanceof HTMLIFrameElement) {
    const inside = element.contentDocument?.querySelector(EDITOR_INPUT);
    return inside && isShown(element) ? element : null;
  }
  if (matchesCss(element, "[role=spinbutton]")) return null;
  for (const each of lineageOf(element)) {
    const input = isEditableRoot(each) ? each : hiddenInputOf(each);
    if (input) return input;
    if (each instanceof HTMLLabelElement) return editorLabelledBy(each);
  }
  const inside = editorsWithin(element);
  if (inside.length !== 1) return null;
  const box = editorBoxOf(inside[0]) ?? inside[0];
  const others = findWithin(element, takesText).filter((each) => !isWithin(each, box) && isShown(each));
  return others.some((each) => rectOf(each).width >= 5 && !matchesCss(each, "[role=toolbar] *")) ? null : inside[0];
}

/** @param {Element} textarea */
function editorReplacing(textarea) {
  for (const sibling of [textarea.nextElementSibling, textarea.previousElementSibling]) {
    const inside = sibling && textareaReplacedBy(sibling) === textarea ? editorsWithin(sibling) : [];
    if (inside.length === 1) return inside[0];
  }
  return null;
}

/** @param {HTMLLabelElement} label */
function editorLabelledBy(label) {
  const { control } = label;
  if (control instanceof HTMLInputElement || control instanceof HTMLSelectElement) return null;
  if (control && isReplacedTextarea(control)) return editorReplacing(control);
  const places = label.htmlFor ? [rootOf(label).getElementById(label.htmlFor)] : [label, label.nextElementSibling];
  const inside = places.flatMap((each) => (each ? editorsWithin(each) : []));
  return inside.find((each) => isWithin(each, label) || labelOfEditor(each) === label) ?? null;
}
