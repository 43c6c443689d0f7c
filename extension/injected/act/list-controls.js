// Finds a list that a page draws itself: its control, the box that a person sees, and the hidden <select> behind it.

/**
 * @typedef {object} DrawnList
 * @property {Element} control What has the list's role, or else what takes its focus.
 * @property {Element} box The outline around the control and its choices.
 * @property {Element} wrapper The largest element around the box that holds no other field.
 * @property {Element[]} ancestors Where to look for the control after the page has replaced it.
 * @property {HTMLSelectElement | null} native
 * @property {Set<string>} offered The labels of the options that have been seen.
 * @property {boolean} multiple Whether it has been seen to take several choices.
 * @property {Element | null} popup Where its options were last seen.
 * @property {WeakSet<Element> | null} seenBefore What showed text before it was opened.
 */

const LIST_ROLES = "[role=combobox], [role=listbox], [aria-haspopup]:not([aria-haspopup=false])";
const FORM_FIELDS =
  "input:not([type=hidden]), select, textarea, [role=combobox], [role=listbox], [aria-haspopup=listbox], [role=slider], [role=switch], [role=checkbox], [role=radio]";
/** A cross, an arrow, a triangle or a tick. */
const ICON_CHARACTER = /^[×✕✖⨯✓✔⌃⌄⏷˅←-⇿▲-◄]$/;
const DEEPEST_IN_BOX = 7;
const WIDEST_LIST_ICON = 44;
/** In pixels. A box with many chips is tall, but anything taller is a part of the form. */
const TALLEST_LIST_BOX = 300;

/** @type {WeakMap<Element, DrawnList>} */
const drawnListByControl = new WeakMap();
/** The list that is in use. It is kept because the page may replace its control. @type {{id: number, list: DrawnList | null}} */
const latestDrawnList = { id: 0, list: null };

/** The matches that are drawn in an element, including what is assigned to its slots. @param {Element} holder @param {string} css @returns {Element[]} */
function drawnWithin(holder, css) {
  return childrenOf(holder).flatMap((child) =>
    child instanceof Element ? [...(matchesCss(child, css) ? [child] : []), ...drawnWithin(child, css)] : [],
  );
}

/** Whether it hides all that is in it, by any of the usual means but `display` and `visibility`. @param {Element} element */
function concealsContent(element) {
  const style = getComputedStyle(element);
  if (style.display === "contents" || /^(html|body)$/.test(tagOf(element))) return false;
  if (style.opacity === "0" || isFarOffPage(element, style)) return true;
  if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath)) return true;
  const { width, height } = rectOf(element);
  return style.overflow !== "visible" && style.display !== "inline" && (width <= 1 || height <= 1);
}

/** Whether a person could see it, if need be after scrolling. @param {Element} element */
function isUnconcealed(element) {
  if (!isShown(element)) return false;
  for (const each of lineageOf(element)) {
    if (concealsContent(each)) return false;
    if (getComputedStyle(each).position === "fixed") return !lineageOf(each).some(isTransparent);
  }
  return true;
}

/** @param {Element} element */
const isTransparent = (element) => getComputedStyle(element).opacity === "0";

/** A computed colour as red, green, blue and alpha. Null if it is in another colour space. @param {string} color */
function channelsOf(color) {
  if (!color.startsWith("rgb")) return null;
  const [red, green, blue, alpha = 1] = (color.match(/[\d.]+/g) ?? []).map(Number);
  return { red, green, blue, alpha };
}

/** @param {string} color */
const isVisibleColor = (color) => channelsOf(color)?.alpha !== 0;

/** The background colour that shows at an element. @param {Element | null} element */
function backgroundAt(element) {
  const colors = lineageOf(element).map((each) => getComputedStyle(each).backgroundColor);
  return colors.find(isVisibleColor) ?? "rgb(255, 255, 255)";
}

/** Whether it has a border, a shadow or a background of its own. @param {Element} element */
function paintsOutline(element) {
  const hasBorder = (/** @type {CSSStyleDeclaration} */ style) =>
    style.content !== "none" && style.borderBottomWidth !== "0px" && isVisibleColor(style.borderBottomColor);
  const style = getComputedStyle(element);
  if (hasBorder(style) || hasBorder(getComputedStyle(element, "::before"))) return true;
  if (element instanceof HTMLInputElement) return /inset/.test(style.boxShadow);
  return style.boxShadow !== "none" || backgroundAt(element) !== backgroundAt(parentOf(element));
}

/** Whether it is drawn as a box, by itself or by a child that fills it. @param {Element} element @returns {boolean} */
function isOutlined(element) {
  const outer = rectOf(element);
  if (outer.width < 16 || outer.height < 12) return false;
  const fills = (/** @type {Node} */ child) =>
    child instanceof Element && rectOf(child).width > outer.width - 4 && rectOf(child).height > outer.height - 4;
  return (
    paintsOutline(element) ||
    childrenOf(element).some((child) => fills(child) && isOutlined(/** @type {Element} */ (child)))
  );
}

/** Whether the middle of one box is in another. @param {Edges} inner @param {Edges} outer */
function isCentredIn(inner, outer) {
  const [x, y] = [(inner.left + inner.right) / 2, (inner.top + inner.bottom) / 2];
  return x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom;
}

/** Whether a field is there for a person, though what they see of it may be drawn by other elements. @param {Element} field */
function isOfferedToUser(field) {
  if (isUnconcealed(field)) return true;
  return isShown(field) && tagOf(field) !== "select" && attr(field, "aria-hidden") !== "true";
}

/** A control and the elements around it that hold no other field, the innermost first. @param {Element} control */
function wrappersOfControl(control) {
  const wrappers = [control];
  for (const parent of lineageOf(parentOf(control)).slice(0, DEEPEST_IN_BOX)) {
    if (matchesCss(parent, "body, main, form, dialog, tr, [role=dialog], [role=row]")) break;
    const inner = wrappers[wrappers.length - 1];
    const isOtherField = (/** @type {Element} */ each) =>
      !isWithin(each, inner) && !isWithin(inner, each) && isOfferedToUser(each) && !isPartOfList(each, control);
    if (drawnWithin(parent, FORM_FIELDS).some(isOtherField)) break;
    wrappers.push(parent);
  }
  return wrappers;
}

/** Whether a field near a list's control is that list's popup, a search field that lies over it, or the button that opens it. @param {Element} field @param {Element} control */
function isPartOfList(field, control) {
  if (attr(field, "role") === "listbox" || field.closest("[role=option]")) return true;
  if (matchesCss(control, LIST_ROLES) && takesText(field) && isCentredIn(rectOf(field), rectOf(control))) return true;
  if (!(control instanceof HTMLInputElement) || !matchesCss(field, "button, [role=button]")) return false;
  const [own, other] = [rectOf(control), rectOf(field)];
  return other.width <= 1.5 * WIDEST_LIST_ICON && other.top < own.bottom && other.bottom > own.top;
}

/** Whether only screen readers get to it. @param {Element} element */
function isClippedAway(element) {
  return lineageOf(element).slice(0, 3).some(concealsContent);
}

/** The first outline around a control. Without one, the elements that fit tightly around it. @param {Element[]} wrappers */
function boxAmong(wrappers) {
  const [control] = wrappers;
  const own = rectOf(control);
  const fitting = wrappers.filter((each) => {
    const { width, height } = rectOf(each);
    return height <= own.height + 20 && width <= own.width + 100;
  });
  const isPlainInput = control instanceof HTMLInputElement;
  const candidates = isPlainInput || own.height < 12 ? wrappers : fitting;
  const outlined = candidates.find(
    (each) => rectOf(each).height < TALLEST_LIST_BOX && isOutlined(each) && !isClippedAway(each),
  );
  if (outlined && outlined !== control) return outlined;
  if (outlined || !isPlainInput) {
    // Chips may lie over an input.
    const liesOver = (/** @type {Node} */ each) =>
      each instanceof Element && each !== control && !!textContentOf(each).trim() && isCentredIn(rectOf(each), own);
    return fitting[1] && childrenOf(fitting[1]).some(liesOver) ? fitting[1] : control;
  }
  const hasNoLabel = (/** @type {Element} */ each) => !drawnWithin(each, "label").length;
  return wrappers.slice(0, 4).findLast((each) => hasNoLabel(each) && rectOf(each).height < 60) ?? control;
}

/** @param {HTMLSelectElement} select */
function isHiddenSelect(select) {
  const { width, height } = rectOf(select);
  if (!isShown(select) || width <= 2 || height <= 2) return true;
  const { clip, opacity, pointerEvents } = getComputedStyle(select);
  // A transparent one that takes the pointer is a native list with a skin under it.
  const isOutOfReach = opacity === "0" && (pointerEvents === "none" || select.tabIndex < 0);
  return matchesCss(select, "[hidden], [aria-hidden=true]") || clip !== "auto" || isOutOfReach;
}

/** The control of the list that is drawn in an element, or null if none or several are. @param {Element} holder */
function controlIn(holder) {
  const all = [holder, ...drawnWithin(holder, "*")].filter((each) => tagOf(each) !== "select" && isShown(each));
  for (const css of ["[role=combobox]", "[aria-haspopup=listbox]", LIST_ROLES]) {
    const found = all.filter((each) => matchesCss(each, css));
    const outermost = found.filter((each) => !found.some((other) => other !== each && isWithin(each, other)));
    const seen = outermost.length > 1 ? outermost.filter(isUnconcealed) : outermost;
    if (found.length) return seen.length === 1 ? seen[0] : null;
  }
  return null;
}

/** What a page draws in place of a native list that it has put out of sight. @param {HTMLSelectElement} select */
function replacementOf(select) {
  if (!isHiddenSelect(select)) return null;
  const around = lineageOf(select)
    .slice(1, 3)
    .find((each) => matchesCss(each, LIST_ROLES));
  if (around) return around;
  const labels = new Set([...select.options].map((option) => oneLine(option.label)).filter(Boolean));
  const namesAnOption = (/** @type {Element} */ holder) =>
    drawnWithin(holder, ":not(select, select *)").some((each) => labels.has(oneLine(textContentOf(each))));
  const isOwnLabel = (/** @type {Element} */ label) => labelsOf(select).some((own) => isWithin(label, own));
  for (const holder of [select.nextElementSibling, select.previousElementSibling, ...lineageOf(select).slice(1, 3)]) {
    if (!holder || !isShown(holder) || matchesCss(holder, "label, input, body, form")) continue;
    if (drawnWithin(holder, "label[for], select").some((each) => each !== select)) continue;
    const control = controlIn(holder);
    if (!control) {
      const isAround = isWithin(select, holder);
      const takesFocus =
        matchesCss(holder, "[tabindex]") || drawnWithin(holder, "input, button, [tabindex]").length > 0;
      const hasOptions = namesAnOption(holder) || (!isAround && drawnWithin(holder, "ul").length > 0);
      if (takesFocus && hasOptions && isOutlined(holder) && rectOf(holder).height < TALLEST_LIST_BOX) return holder;
      continue;
    }
    const named = [...labelsOf(control), ...referencedBy(control, "aria-labelledby")];
    if (!named.every((label) => isWithin(label, holder) || isOwnLabel(label))) continue;
    const ownName = attr(control, "aria-label");
    const selectNames = [...labelTextsOf(select), attr(select, "placeholder")];
    const popups = referencedBy(control, "aria-controls");
    if (!ownName || selectNames.includes(ownName) || [holder, ...popups].some(namesAnOption)) return control;
  }
  return null;
}

/** The hidden native list that a control is drawn for. @param {Element} control */
function nativeBehind(control) {
  const near = lineageOf(control)
    .slice(0, 4)
    .flatMap((each) => [each.previousElementSibling, each.nextElementSibling]);
  const selects = [...drawnWithin(control, "select"), ...near].filter((each) => each instanceof HTMLSelectElement);
  const isBehind = (/** @type {HTMLSelectElement} */ select) => {
    const replacement = replacementOf(select);
    return !!replacement && isWithin(control, replacement);
  };
  return selects.find(isBehind) ?? null;
}

/** Whether it is the very element that is drawn for a hidden native list. @param {Element} element */
function isReplacement(element) {
  const near = [element.previousElementSibling, ...queryWithin(element, ":scope > select")];
  return near.some((each) => each instanceof HTMLSelectElement && replacementOf(each) === element);
}

/** The small pictures and buttons without words in an element, from left to right. @param {Element} holder */
function iconsIn(holder) {
  const isIcon = (/** @type {Element} */ each) => {
    const { width, height } = rectOf(each);
    if (width < 4 || height < 4 || width > WIDEST_LIST_ICON || height > 1.5 * WIDEST_LIST_ICON || !isShown(each))
      return false;
    const draws =
      matchesCss(each, "svg, i, img, button, [role=button]") || getComputedStyle(each).backgroundImage !== "none";
    return draws || ICON_CHARACTER.test(textContentOf(each).trim());
  };
  return findWithin(holder, isIcon).sort((first, second) => rectOf(first).left - rectOf(second).left);
}

/** Whether a box ends in an icon, as a list does in its arrow. @param {Element} box */
function endsInIcon(box) {
  const { right } = rectOf(box);
  if (iconsIn(box).some((icon) => right - rectOf(icon).right < 24)) return true;
  return getComputedStyle(box, "::after").content !== "none" || /url/.test(getComputedStyle(box).backgroundImage);
}

/** Whether an element without a role is drawn as a list: a box that has a pointer cursor and ends in an arrow. @param {Element} element */
function looksLikeList(element) {
  if (matchesCss(element, "input, textarea, select, a[href], label") || rectOf(element).height > 200) return false;
  if (getComputedStyle(element).cursor !== "pointer" || rectOf(element).width < 60) return false;
  const parent = parentOf(element);
  const fillsParent =
    !!parent && rectOf(parent).height - rectOf(element).height < 4 && rectOf(parent).width - rectOf(element).width < 4;
  return (isOutlined(element) || (fillsParent && isOutlined(parent))) && endsInIcon(element);
}

/** The read-only input that is an element's only field, if it has a pointer cursor and its box ends in an arrow. @param {Element} element */
function readOnlyListIn(element) {
  const fields = [element, ...drawnWithin(element, "*")].filter(
    (each) => matchesCss(each, FORM_FIELDS) && isShown(each),
  );
  const [input] = fields;
  if (fields.length !== 1 || !matchesCss(input, "input[readonly]:is([type=text], :not([type]))")) return null;
  if (getComputedStyle(input).cursor !== "pointer") return null;
  return endsInIcon(boxAmong(wrappersOfControl(input))) ? input : null;
}

/** The control of the drawn list that an element is, holds, labels or is a part of. @param {Element} element @returns {Element | null} */
function listControlOf(element) {
  if (element instanceof HTMLSelectElement) return replacementOf(element);
  if (matchesCss(element, LIST_ROLES) || isReplacement(element)) return element;
  if (element instanceof HTMLLabelElement && element.control) return listControlOf(element.control);
  const inside = controlIn(element);
  if (inside) return inside;
  const selects = drawnWithin(element, "select");
  if (selects.length) return selects.length === 1 ? listControlOf(selects[0]) : null;
  const drawn = looksLikeList(element) ? [element] : findWithin(element, looksLikeList);
  if (drawn.length) return drawn.length === 1 ? drawn[0] : null;
  for (const around of lineageOf(parentOf(element)).slice(0, 4)) {
    if (rectOf(around).height > rectOf(element).height + 100 || matchesCss(around, "body, form")) break;
    if (matchesCss(around, LIST_ROLES) || looksLikeList(around) || isReplacement(around)) return around;
    const beside = element instanceof HTMLInputElement ? null : controlIn(around);
    if (beside && isWithin(element, boxAmong(wrappersOfControl(beside)))) return beside;
  }
  return readOnlyListIn(element);
}

/** @param {Element} control @returns {DrawnList} */
function drawnListAt(control) {
  const known = drawnListByControl.get(control);
  if (known && isAttached(known.box) && isOutlined(known.box)) return known;
  const wrappers = wrappersOfControl(control);
  const native = nativeBehind(control);
  const list = {
    control,
    box: boxAmong(wrappers),
    wrapper: wrappers[wrappers.length - 1],
    ancestors: lineageOf(control).slice(1, DEEPEST_IN_BOX + 3),
    native,
    offered: known?.offered ?? new Set(),
    multiple: !!(known?.multiple || native?.multiple),
    popup: known?.popup ?? null,
    seenBefore: known?.seenBefore ?? null,
  };
  drawnListByControl.set(control, list);
  return list;
}

/** The list whose control has an id, or the one that the page has drawn in its place. @param {number} id */
function drawnListOf(id) {
  const earlier = latestDrawnList.id === id ? latestDrawnList.list : null;
  let control = elementOf(id);
  if (!control && earlier) {
    const holder = earlier.ancestors.find(isAttached);
    const samePlace = holder && attr(earlier.control, "id") && rootOf(holder).getElementById(earlier.control.id);
    control = samePlace || (holder ? listControlOf(holder) : null);
  }
  if (!control) return null;
  const list = drawnListAt(control);
  if (earlier) Object.assign(list, { offered: earlier.offered, multiple: list.multiple || earlier.multiple });
  Object.assign(latestDrawnList, { id, list });
  return list;
}

/** Whether its options are always in view. @param {DrawnList} list */
const isAlwaysOpen = ({ control }) => matchesCss(control, "[role=listbox]:not([aria-haspopup], [aria-expanded])");

/** The text field in a list's box. @param {DrawnList} list */
function inputOfList({ box, control }) {
  const edges = rectOf(box);
  const isOwn = (/** @type {Element} */ each) =>
    takesText(each) && isShown(each) && attr(each, "aria-hidden") !== "true" && rectOf(each).top < edges.bottom - 2;
  return [control, ...drawnWithin(box, "input, textarea")].find(isOwn) ?? null;
}

/** The radio buttons of the group that an element is, holds or belongs to. @param {Element} element */
function radiosOf(element) {
  if (element instanceof HTMLInputElement && element.type === "radio" && element.name) {
    const all = [...rootOf(element).querySelectorAll("input")];
    return all.filter(({ type, name, form }) => type === "radio" && name === element.name && form === element.form);
  }
  const isGroup = (/** @type {Element} */ each) => attr(each, "role") === "radiogroup";
  const group = (isRadio(element) && lineageOf(element).find(isGroup)) || element;
  const radios = findWithin(group, (each) => isRadio(each) && attr(each, "aria-hidden") !== "true");
  const names = new Set(radios.map((radio) => attr(radio, "name")));
  return names.size === 1 && findWithin(group, isGroup).length <= 1 ? radios : [];
}

/** The button beside a list's text field that opens it. @param {DrawnList} list */
function togglerOf({ wrapper, control }) {
  const buttons = drawnWithin(wrapper, ":is(button, [role=button]):is([aria-haspopup], [aria-expanded])");
  return buttons.find((each) => each !== control && isShown(each)) ?? null;
}
