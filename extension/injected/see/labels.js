// Finds a control by a label that does not lead straight to it: the labelled element is hidden, or the label only stands beside it.

const LABEL_GAP_ABOVE = 40;
const LABEL_GAP_BESIDE = 400;
/** The size of a help icon or the like, and how far from its label it may be. */
const LABEL_ICON = { size: 28, gap: 16 };

/** What a person sees of a drawn list whose labelled element is out of sight. @param {Element} element */
function seenPartOfList(element) {
  if (element instanceof HTMLSelectElement) {
    const replacement = replacementOf(element);
    return replacement && (isUnconcealed(replacement) ? replacement : drawnListAt(replacement).box);
  }
  if (!(element instanceof HTMLInputElement) || !matchesCss(element, LIST_ROLES)) return null;
  const parent = parentOf(element);
  const box = parent && isShown(parent) ? drawnListAt(element).box : element;
  return box === element ? null : box;
}

/** Whether a label is to the left of a box or just above it, or floats in it. @param {Edges} label @param {Edges} box */
function standsBefore(label, box) {
  const isOnSameLine = label.top < box.bottom && label.bottom > box.top;
  if (isOnSameLine) return box.left - label.right < LABEL_GAP_BESIDE;
  const isAbove = label.bottom <= box.top && box.top - label.bottom < LABEL_GAP_ABOVE;
  return isAbove && label.left < box.right && label.right > box.left - LABEL_GAP_ABOVE;
}

/** The one field in an element: a list, a group of radio buttons, a switch or an input that has no label of its own. @param {Element} holder */
function unlabelledFieldIn(holder) {
  if (!matchesCss(holder, RADIOS) && radiosOf(holder).length > 1) return holder;
  const inputs = [holder, ...drawnWithin(holder, "*")].filter(
    (each) => matchesCss(each, FORM_FIELDS) && isUnconcealed(each),
  );
  const list = listControlOf(holder);
  const field = list && isWithin(list, holder) ? list : inputs.length === 1 && inputs[0];
  if (!field) return inputs.length ? null : unlabelledSwitchIn(holder);
  const labels = [...labelsOf(field), ...referencedBy(field, "aria-labelledby")];
  const box = field === list ? drawnListAt(field).box : field;
  if (labels.some((label) => !isWithin(label, box) && textContentOf(label).trim())) return null;
  return isUnconcealed(field) ? field : box;
}

/** A switch without a role. Words beside it are its own label. @param {Element} holder */
function unlabelledSwitchIn(holder) {
  const track = switchTrackIn(holder);
  return track && !readableTexts(holder, track).some(hasWords) ? track : null;
}

/** Whether an element draws anything but an icon that belongs to a label. @param {Element} holder @param {Edges} label */
function drawsMoreThanLabelIcon(holder, label) {
  const isDrawn = (/** @type {Element} */ each) =>
    isUnconcealed(each) && (matchesCss(each, "svg, img, canvas, button, iframe") || paintsOutline(each));
  const isLabelIcon = (/** @type {DOMRect} */ rect) =>
    Math.max(rect.width, rect.height) <= LABEL_ICON.size && distanceBetweenBoxes(rect, label) <= LABEL_ICON.gap;
  const rects = (isDrawn(holder) ? [holder] : findWithin(holder, isDrawn)).map(rectOf);
  return rects.some((rect) => Math.min(rect.width, rect.height) > 2 && !isLabelIcon(rect));
}

/** Whether a row begins with a label of its own, which is tied to nothing. @param {Element} row @param {Element} field */
function beginsWithBareLabel(row, field) {
  const first = readableTexts(row).find(hasWords);
  const label = first && lineageOf(parentOf(first)).find((each) => each instanceof HTMLLabelElement);
  if (!label || label.control || !isWithin(label, row) || drawnWithin(label, FORM_FIELDS).length) return false;
  return !isWithin(field, label) && (field === row || !isWithin(label, field));
}

/** The field that comes before its label in the markup, while the label is drawn over or above it. @param {Element} label @param {Edges} place */
function fieldUnderLabel(label, place) {
  const previous = label.previousElementSibling;
  if (!previous || !isUnconcealed(previous)) return null;
  const box = rectOf(previous);
  return place.left < box.right - 4 && standsBefore(place, box) ? unlabelledFieldIn(previous) : null;
}

/** A label that wraps a list holds its choice too. The label's first words are what it is called. @param {HTMLLabelElement} label @param {Element} text */
function listWrappedBy(label, text) {
  const { control } = label;
  if (!control || !isWithin(control, label) || !matchesCss(control, LIST_ROLES)) return null;
  const first = readableTexts(label, control).find(hasWords);
  return first && isWithin(parentOf(first), text) ? control : null;
}

/** The field that a text labels by its place, or by a `for` that names no form element. @param {Element} text */
function fieldBesideLabel(text) {
  const lineage = lineageOf(text);
  const label = lineage.find((each) => each instanceof HTMLLabelElement);
  if (label?.control && isShown(label.control)) return listWrappedBy(label, text);
  if (lineage.some((each) => CONTROL_ROLES.has(roleOf(each)) || roleOf(each) === "heading")) return null;
  const [named] = label ? referencedBy(label, "for").filter(isShown) : [];
  if (named) return listControlOf(named) ?? named;
  const group = tagOf(text) === "legend" ? parentOf(text) : null;
  if (group && radiosOf(group).length) return group;
  const words = childrenOf(text).findLast((child) => child instanceof Text && /[\p{L}\p{N}]/u.test(child.data));
  const place = words ? paintedRects(words)[0] : rectOf(text);
  if (!place) return null;
  const under = fieldUnderLabel(label ?? text, place);
  if (under) return under;
  for (const around of [words ?? text, ...lineage.slice(0, 4)]) {
    const siblings = childrenOf(parentOf(around) ?? text);
    for (const next of siblings.slice(siblings.indexOf(around) + 1)) {
      if (next instanceof Text && /[\p{L}\p{N}]/u.test(next.data)) return null;
      if (!(next instanceof Element) || !isUnconcealed(next) || !paintedRects(next).length) continue;
      const field = unlabelledFieldIn(next);
      if (field) return standsBefore(place, rectOf(next)) && !beginsWithBareLabel(next, field) ? field : null;
      if (/[\p{L}\p{N}]/u.test(shownText(next)) || drawnWithin(next, FORM_FIELDS).length) return null;
      if (drawsMoreThanLabelIcon(next, place)) return null;
    }
  }
  return null;
}

/** A label as it is, and without the marks around it. @param {string} label */
const labelVariants = (label) => [label, label.replace(/^\*\s*|\s*[:：*]+[\s*]*$/g, "")];

/** A list's popup, its button and its inner field may bear the name of its control, which is what the name means. @param {Candidate[]} controls */
function withoutListParts(controls) {
  if (controls.length < 2) return controls;
  const isMain = (/** @type {Candidate} */ { element, role }) =>
    role === "combobox" || (role !== "listbox" && attr(element, "aria-haspopup") === "listbox");
  const mains = controls.filter(isMain).slice(0, 20);
  /** @param {Candidate} part @param {Candidate} main */
  const isPartOf = ({ element, role }, main) => {
    if (element === main.element) return false;
    const popups = ["aria-controls", "aria-owns"].flatMap((name) => referencedBy(main.element, name));
    if (role === "listbox") return popups.some((popup) => isWithin(element, popup));
    if (isWithin(main.element, element)) return main.element instanceof HTMLInputElement;
    if (isWithin(element, main.element)) return role !== "combobox";
    return (
      role === "button" && main.element instanceof HTMLInputElement && togglerOf(drawnListAt(main.element)) === element
    );
  };
  const isRedrawn = (/** @type {Candidate} */ { element }) => {
    const replacement = element instanceof HTMLSelectElement && replacementOf(element);
    return replacement && controls.some((other) => other.element !== element && isWithin(other.element, replacement));
  };
  const drawn = controls.filter((each) => !isRedrawn(each));
  return drawn.filter((each) => !mains.some((main) => drawn.includes(main) && isPartOf(each, main)));
}
