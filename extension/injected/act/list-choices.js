// What a drawn list shows as chosen while it is closed: its text, its chips, and how many more it says there are.

const MORE_CHOICES = /^\(?(?:\+|and |& ?)\s*(\d+)(?:\s*(?:\.{3}|…)|\s+\p{L}+)?\)?$/u;
/** The contrast below which grey text is a placeholder, and the same for text that the markup calls one. */
const PALE = 4.2;
const PALE_IF_CALLED_SO = 5.5;
/** A colour whose channels differ by no more than this is grey, and one with all channels above the second is white. */
const GREY_SPREAD = 48;
const WHITE_LEVEL = 240;

/** The contrast of grey text with its background. Null for white or coloured text. @param {Element} element @param {Element} box */
function contrastOfGrey(element, box) {
  const [ink, paper] = [channelsOf(getComputedStyle(element).color), channelsOf(backgroundAt(element))];
  if (!ink || !paper || paper.alpha < 1) return null;
  const inks = [ink.red, ink.green, ink.blue];
  const isWhite = Math.min(...inks) > WHITE_LEVEL && ink.alpha === 1;
  if (Math.max(...inks) - Math.min(...inks) > GREY_SPREAD || isWhite) return null;
  const lineage = lineageOf(element);
  const opacities = lineage.slice(0, lineage.indexOf(box)).map((each) => Number(getComputedStyle(each).opacity));
  const alpha = opacities.reduce((product, opacity) => product * opacity, ink.alpha);
  const shades = [ink.green * alpha + paper.green * (1 - alpha), paper.green];
  const luminances = shades.map((shade) => ((shade / 255 + 0.055) / 1.055) ** 2.4 + 0.05);
  return Math.max(...luminances) / Math.min(...luminances);
}

/** @param {Element} element @param {string} words @param {DrawnList} list */
function isPlaceholder(element, words, { box, control, native, offered }) {
  const blank = native && [...native.options].find((option) => !option.value);
  if (blank && oneLine(blank.label) === words) return true;
  if (native?.value && [...native.selectedOptions].some((option) => oneLine(option.label) === words)) return false;
  if (native && !native.value && native.options.length)
    return ![...native.options].some(({ label }) => oneLine(label) === words);
  if (offered.has(words)) return false;
  const around = lineageOf(element).filter((each) => isWithin(each, box));
  if (around.some((each) => matchesCss(each, "[data-placeholder=''], [data-placeholder=true]"))) return true;
  if (["placeholder", "aria-placeholder"].some((name) => attr(control, name) === words)) return true;
  const isCalledSo = around.some((each) => /placeholder/i.test(attr(each, "class") ?? ""));
  if (isCalledSo && getComputedStyle(element).fontStyle === "italic") return true;
  const contrast = contrastOfGrey(element, box);
  if (contrast === null) return false;
  if (isCalledSo) return contrast < PALE_IF_CALLED_SO;
  // A disabled list greys its choice, and so may an open one.
  return contrast < PALE && !isDisabled(control) && attr(control, "aria-expanded") !== "true";
}

/** Whether a text is the list's label, which may float inside its box. @param {Text} text @param {DrawnList} list */
function isLabelText(text, list) {
  const fields = [list.control, inputOfList(list)].filter((each) => each !== null);
  const isLabel = (/** @type {Element} */ each) => matchesCss(each, "label, legend") && !isWithin(list.control, each);
  if (lineageOf(parentOf(text)).some(isLabel)) return true;
  const words = oneLine(text.data);
  if (list.offered.has(words) || list.native) return false;
  // A label that is no <label> may float in the box.
  const names = fields.map((field) => attr(field, "aria-label") ?? "");
  const otherWords = readableTexts(list.box, list.popup)
    .map(({ data }) => oneLine(data))
    .filter((each) => /[\p{L}\p{N}]/u.test(each) && each !== words);
  // A control's only text is its choice, even if that is its name too.
  if (isWithin(parentOf(text), list.control)) return names.includes(words) && otherWords.length > 0;
  // A name may be the label and then the choice.
  return (
    names.includes(words) || otherWords.some((other) => !other.includes(words) && names.includes(`${words}, ${other}`))
  );
}

/** "Red, Blue" as two labels, if the list is known to offer those or to take several. @param {string} words @param {DrawnList} list */
function labelsInText(words, { offered, multiple }) {
  if (offered.has(words)) return [words];
  const parts = words.split(/(?<=[,;] ?)(?! )/);
  const labels = [];
  for (let start = 0; start < parts.length; ) {
    const upTo = (/** @type {number} */ end) => oneLine(parts.slice(start, end).join("")).replace(/ ?[,;]$/, "");
    let end = parts.length;
    while (end > start + 1 && !offered.has(upTo(end))) end--;
    labels.push(upTo(end));
    start = end;
  }
  const isJoined = multiple || words.endsWith(",") || labels.every((label) => offered.has(label));
  return isJoined ? labels.filter(Boolean) : [words];
}

/** What holds a text's chip and the other chips, apart from the list's box. @param {Text} text @param {DrawnList} list */
function chipGroupAround(text, list) {
  const chip = chipAround(text, list);
  if (!chip) return null;
  const group = lineageOf(chip).find((each) => textContentOf(each).trim() !== textContentOf(chip).trim());
  return group && !isWithin(list.box, group) ? group : null;
}

/** @typedef {{label: string, isChip: boolean, cross: number | null}} ShownChoice */

/** The choices in a list's box, and beside it those that have a cross or are known as options. @param {DrawnList} list */
function choicesInText(list) {
  const { box, wrapper, popup, offered } = list;
  const edges = rectOf(box);
  const isInBox = (/** @type {Text} */ text) =>
    isWithin(parentOf(text), box) && textRects(text).some(({ top }) => top < edges.bottom - 2 && top > edges.top - 12);
  const isFloating = (/** @type {Element} */ each) =>
    each === popup ||
    (!isWithin(box, each) &&
      matchesCss(each, "[role=listbox], [role=menu], [role=alert], [role=status], [role=log], [aria-live]"));
  const all = readableTexts(isAttached(wrapper) ? wrapper : box, popup);
  const near = all.filter((text) => {
    if (isLabelText(text, list)) return false;
    if (isInBox(text)) return true;
    const isBesideBox = textRects(text).some(
      (rect) => distanceBetweenBoxes(rect, edges) < POPUP_GAP || (rect.top < edges.bottom && rect.bottom > edges.top),
    );
    return isBesideBox && !lineageOf(parentOf(text)).some((each) => isWithin(each, wrapper) && isFloating(each));
  });
  // Chips below the box may run on for several lines.
  const groups = near.filter((text) => !isInBox(text)).map((text) => chipGroupAround(text, list));
  const isInGroup = (/** @type {Text} */ text) => groups.some((group) => group && isWithin(parentOf(text), group));
  const texts = all.filter((text) => near.includes(text) || isInGroup(text));
  const chips = new Map(texts.map((text) => [text, chipAround(text, list)]));
  /** @type {ShownChoice[]} */
  const choices = [];
  /** @type {Set<string>} */
  const plainInBox = new Set();
  let hasChipsBeside = false;
  for (const { element, texts: own } of wordsByOwner(texts, (text) => chips.get(text) ?? blockAround(text))) {
    const worded = own.filter(hasWords);
    const words = lineOfTexts(own);
    const isChip = !!chips.get(own[0]);
    const cross = isChip ? crossOf(element, worded) : null;
    const labels = isChip ? [words] : labelsInText(words, list);
    if (worded.some(isInBox)) {
      if (!cross && isPlaceholder(parentOf(worded[0]) ?? element, words, list) && !MORE_CHOICES.test(words)) continue;
    } else if (!(cross && saysRemove(cross)) && !(list.popup && labels.every((label) => offered.has(label)))) continue;
    choices.push(...labels.map((label) => ({ label, isChip, cross: cross && idOf(cross) })));
    if (!worded.some(isInBox)) hasChipsBeside ||= !!cross;
    else if (!isChip) for (const label of labels) plainInBox.add(label);
  }
  // A list whose chips are beside its box keeps its prompt in the box.
  const isPrompt = (/** @type {ShownChoice} */ { label, isChip }) =>
    !isChip && plainInBox.has(label) && !offered.has(label);
  return hasChipsBeside ? choices.filter((each) => !isPrompt(each)) : choices;
}

/** @param {number} id */
function shownChoices(id) {
  const list = drawnListOf(id);
  if (!list) return null;
  const { box, native, offered } = list;
  for (const option of native?.options ?? []) offered.add(oneLine(option.label));
  const input = inputOfList(list);
  const typed = input && !isSecretField(input) ? oneLine(textOfField(input)) : "";
  const isEditable = !!input && !matchesCss(input, "[readonly], [aria-readonly=true]");
  const marked = isAlwaysOpen(list) ? optionsOf(list, list.control).filter((option) => option.selected) : null;
  const found = marked?.map(({ label }) => ({ label, isChip: false, cross: null })) ?? choicesInText(list);
  const counters = found.filter(({ label }) => MORE_CHOICES.test(label) && !offered.has(label));
  const isCounter = (/** @type {ShownChoice} */ each) => found.length > 1 && counters.includes(each);
  const choices = found.filter((each) => !isCounter(each));
  list.multiple ||= found.some(isCounter) || choices.filter(({ isChip }) => isChip).length > 1;
  // Some lists keep their placeholder as the value of their field.
  const isPrompt = !!native && !native.value && !offered.has(typed);
  const isTyped = !choices.length && !!typed && !isPrompt && !!input && isUnconcealed(input);
  if (isTyped) choices.push(...labelsInText(typed, list).map((label) => ({ label, isChip: false, cross: null })));
  const hasArrow = endsInIcon(box) || !!togglerOf(list);
  return {
    choices: choices.map((each) => ({ ...each, isOption: offered.has(each.label) })),
    more: Number(found.find(isCounter)?.label.match(MORE_CHOICES)?.[1] ?? 0),
    isTyped: isTyped && isEditable,
    takesFreeText: isEditable && !native && !hasArrow && !found.length && !list.multiple,
    multiple: list.multiple,
    values: [...(native?.selectedOptions ?? [])].map(({ value }) => value).filter(Boolean),
  };
}

/** The icon that empties a list: the one that says so, or else the one before its arrow. @param {number} id */
async function clearButtonOf(id) {
  await nextFrame(); // Some are drawn only once the pointer is over the list.
  const list = drawnListOf(id);
  if (!list) return null;
  const edges = rectOf(list.box);
  const icons = iconsIn(list.wrapper).filter((icon) => isCentredIn(rectOf(icon), edges));
  const isInRemover = (/** @type {Element} */ icon) => /clear/i.test(attr(parentOf(icon) ?? icon, "class") ?? "");
  const atEnd = icons.filter((icon) => edges.right - rectOf(icon).right < 2 * WIDEST_LIST_ICON);
  const button =
    icons.findLast((icon) => (saysRemove(icon) || isInRemover(icon)) && icon !== togglerOf(list)) ?? atEnd.at(-2);
  return button ? idOf(button) : null;
}
