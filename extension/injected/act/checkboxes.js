// Checkboxes, radio buttons and switches.

const CHECKABLE =
  "input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed], [role=checkbox], [role=radio], [role=switch]";
/** In pixels. Anything taller around a hidden input is a part of the form, not its drawn box. */
const TALLEST_DRAWN_BOX = 80;

/**
 * The control that is being set, and how to know it after a redraw.
 * @type {{watched: {control: Element, index: number, marks: string[][]} | null}}
 */
const checkableState = { watched: null };

/** @param {Element} element */
const isCheckable = (element) => matchesCss(element, CHECKABLE) || customCheckables.has(element);

/** The checkable controls in an element, without the inputs that only carry another's value. @param {Element} element */
function checkablesIn(element) {
  const inside = findWithin(element, isCheckable);
  const exposed = inside.filter((each) => attr(each, "aria-hidden") !== "true" && isShown(each));
  return exposed.length ? exposed : inside;
}

/** The element, and the ancestors that add no words to it. @param {Element} element */
function wordlessWrappersOf(element) {
  const words = shownText(element);
  const wrappers = [];
  for (const each of lineageOf(element).slice(0, 4)) {
    if (matchesCss(each, "body, form") || (each !== element && shownText(each) !== words)) break;
    wrappers.push(each);
  }
  return wrappers;
}

/** The control that a target is, holds, is a part of, or labels. @param {Element} element */
function checkableMeant(element) {
  if (element instanceof HTMLInputElement && isCheckable(element)) {
    const parent = parentOf(element);
    const around = lineageOf(parent).find((each) => matchesCss(each, "[role=checkbox], [role=radio], [role=switch]"));
    const beside = parent && attr(element, "aria-hidden") === "true" ? checkablesIn(parent) : [];
    return around ?? (beside.length === 1 ? beside[0] : element);
  }
  const meant = controlMeant(idOf(element), isCheckable);
  if (meant && (meant === element || attr(meant, "aria-hidden") !== "true")) return meant;
  if (takesText(element) || matchesCss(element, "select, a[href]")) return null;
  if (matchesCss(element, "button, [role=button]")) return switchTrackIn(element);
  const named = [...referencedBy(element, "for"), ...lineageOf(element).slice(0, 4)].find(isCheckable);
  if (named) return named;
  for (const wrapper of wordlessWrappersOf(element)) {
    const inside = checkablesIn(wrapper);
    if (inside.length) return inside.length === 1 ? inside[0] : null;
  }
  if (findWithin(element, (each) => takesText(each) || roleOf(each) === "slider").length) return null;
  return wordlessWrappersOf(element).map(switchTrackIn).find(Boolean) ?? null;
}

/** The small elements around an undrawn input that hold no other control. @param {Element} control */
function boxesAroundInput(control) {
  if (!isUndrawnInput(control)) return [];
  const isOwn = (/** @type {Element} */ each) =>
    !matchesCss(each, "body, form") &&
    rectOf(each).height <= TALLEST_DRAWN_BOX &&
    findWithin(each, (inner) => inner !== control && matchesCss(inner, OWN_CONTROL)).length === 0;
  return lineageOf(parentOf(control)).slice(0, 2).filter(isOwn);
}

/** @param {Element} control */
function switchTrackOf(control) {
  return isCheckable(control) ? (boxesAroundInput(control).map(switchTrackIn).find(Boolean) ?? null) : control;
}

/** "true", "false" or "mixed". @param {Element} control */
async function stateOfCheckable(control) {
  const custom = customCheckables.get(control);
  if (custom) return custom.checked;
  const stated = (attr(control, "aria-checked") ?? attr(control, "aria-pressed"))?.toLowerCase();
  const input = control instanceof HTMLInputElement ? control : queryWithin(control, "input:checked")[0];
  if (control instanceof HTMLInputElement) {
    if (control.indeterminate || (stated === "mixed" && isUndrawnInput(control))) return "mixed";
    // A component that cancels the click keeps its state elsewhere, and its input falls out of step.
    if (!stated || stated === `${control.checked}` || !isUndrawnInput(control)) return `${control.checked}`;
  } else if (stated) return stated;
  else if (input) return "true";
  const track = switchTrackOf(control) ?? switchTrackIn(control);
  if (track) await knobSettled(track);
  const isOn = track && knobIsOn(track);
  if (isOn !== null) return `${isOn}`;
  return control instanceof HTMLInputElement ? `${control.checked}` : "false";
}

/** @param {Element} box @param {Element} input */
function liesOverMiddleOf(box, input) {
  const { left, top, width, height } = rectOf(input);
  const hit = elementAt(left + width / 2, top + height / 2, input);
  return !!hit && isWithin(hit, box);
}

/** The nearest element around a radio button that holds another, or is marked as its group. @param {Element} radio */
function groupAroundRadio(radio) {
  const isOther = (/** @type {Element} */ each) => each !== radio && isRadio(each) && tagOf(each) === tagOf(radio);
  return lineageOf(parentOf(radio)).find(
    (each) => matchesCss(each, "[role=radiogroup], fieldset") || findWithin(each, isOther).length > 0,
  );
}

/** Whether another of its group is checked. The browser rules that out only for inputs with a name. @param {Element} radio */
function hasOtherChecked(radio) {
  if (radio instanceof HTMLInputElement && radio.name) return false;
  const group = groupAroundRadio(radio);
  if (!group) return false;
  const isOtherChecked = (/** @type {Element} */ each) =>
    each !== radio &&
    isRadio(each) &&
    tagOf(each) === tagOf(radio) &&
    attr(each, "name") === attr(radio, "name") &&
    isCheckedRadio(each) &&
    groupAroundRadio(each) === group;
  return findWithin(group, isOtherChecked).length > 0;
}

/** What a person would click, the best first. @param {Element} control */
function clickTargetsOf(control) {
  const boxes = boxesAroundInput(control);
  const beside = boxes.flatMap(childrenOf).filter((each) => each instanceof Element && !isWithin(control, each));
  const track = switchTrackOf(control);
  const drawnBoxes = /** @type {Element[]} */ (beside).filter((each) => liesOverMiddleOf(each, control));
  const surfaces = /** @type {Element[]} */ ([
    ...(track ? [track] : drawnBoxes.slice(0, 1)),
    control,
    ...beside.slice(0, 3),
    ...boxes,
  ]);
  const isClickable = (/** @type {Element} */ each) =>
    standIns(each).some((one) => isShown(one) && paintedRects(one).length);
  const clickable = [...new Set(surfaces)].filter(isClickable);
  return clickable.length ? clickable : [control];
}

/** @param {number} id */
async function examineCheckable(id) {
  const element = elementOf(id);
  const control = element && checkableMeant(element);
  if (!control) return { problem: element ? "not checkable" : "gone" };
  const state = await stateOfCheckable(control);
  return {
    id: idOf(control),
    checked: state === "true" && isRadio(control) && hasOtherChecked(control) ? "contested" : state,
    radio: isRadio(control) || matchesCss(control, "[role=menuitemradio]"),
    disabled: isDisabled(control),
    surfaces: clickTargetsOf(control).map(idOf),
  };
}

/** The controls that could be mistaken for one, in the whole of its document. @param {Element} control */
function peersOfCheckable(control) {
  const [tag, type, role] = [tagOf(control), attr(control, "type"), attr(control, "role")];
  const isLike = (/** @type {Element} */ each) =>
    tagOf(each) === tag && attr(each, "type") === type && attr(each, "role") === role;
  const isOfKind = isCheckable(control) ? isCheckable : (/** @type {Element} */ each) => knobIsOn(each) !== null;
  return findWithin(document.documentElement, (each) => isLike(each) && isOfKind(each));
}

/** @param {number} id */
function watchCheckable(id) {
  const control = elementOf(id);
  if (!control) return { problem: "gone" };
  const peers = [...new Set([...peersOfCheckable(control), control])];
  checkableState.watched = { control, index: peers.indexOf(control), marks: marksOfPeers(peers) };
  return {};
}

/** The watched control, or the one drawn in its place, as `examineCheckable` gives it. Null if there is none. */
async function examineWatchedCheckable() {
  const { watched } = checkableState;
  if (!watched) return null;
  const peers = peersOfCheckable(watched.control);
  const marks = marksOfPeers(peers);
  const successor = peers[indexAfterRedraw(watched.index, watched.marks, marks)];
  // A list that is keyed by position gives the same element to another row.
  const own = marks[peers.indexOf(watched.control)];
  const isReused = own && watched.marks.some((other, index) => index !== watched.index && `${other}` === `${own}`);
  const isKept = isAttached(watched.control) && (!isReused || `${own}` === `${watched.marks[watched.index]}`);
  const control = isKept ? watched.control : successor;
  if (!control) return null;
  if (!isCheckable(control)) await knobSettled(control);
  const examined = await examineCheckable(idOf(control));
  return examined.problem ? null : examined;
}
