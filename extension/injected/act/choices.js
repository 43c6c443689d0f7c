// Controls that hold a choice: select lists and file inputs.

/** The list that a page draws beside a native one that it has put out of sight. It has no label of its own. @param {HTMLSelectElement} list */
function doubleOf(list) {
  if (isShown(list) && attr(list, "aria-hidden") !== "true" && rectOf(list).width > 2) return null;
  for (const beside of [list.nextElementSibling, list.previousElementSibling]) {
    if (!beside || queryWithin(beside, "label, select").length) continue;
    const drawn = [beside, ...queryWithin(beside, "*")].find((each) => attr(each, "role") === "combobox");
    if (!drawn || !isShown(drawn) || attr(drawn, "aria-label") !== attr(list, "aria-label")) continue;
    const labels = [...labelsOf(drawn), ...referencedBy(drawn, "aria-labelledby")];
    if (labels.every((label) => isWithin(label, beside) || labelsOf(list).some((own) => own === label))) return drawn;
  }
  return null;
}

/** A native list with its options, or only the id of one that the page draws itself. @param {number} id */
function examineSelect(id) {
  const list = controlMeant(id, (each) => each instanceof HTMLSelectElement);
  if (list instanceof HTMLSelectElement) {
    const options = [...list.options].map((option) => ({
      value: option.value,
      label: oneLine(option.label),
      selected: option.selected,
      disabled: option.matches(":disabled"),
    }));
    const double = doubleOf(list);
    return { id: idOf(list), multiple: list.multiple, options, double: double && idOf(double) };
  }
  const drawn = controlMeant(id, (each) => matchesCss(each, "[role=combobox], [role=listbox], [aria-haspopup]"));
  return drawn ? { id: idOf(drawn) } : { problem: elementOf(id) ? "not a list" : "gone" };
}

/** Chromium draws a list's popup outside the page, where input cannot reach. @param {{id: number, indexes: number[]}} request */
async function chooseOptions({ id, indexes }) {
  const list = elementOf(id);
  if (!(list instanceof HTMLSelectElement)) return { problem: "gone" };
  list.focus({ preventScroll: true });
  const changes = [...list.options].some((option, index) => option.selected !== indexes.includes(index));
  if (list.multiple) for (const option of list.options) option.selected = indexes.includes(option.index);
  else list.selectedIndex = indexes[0];
  if (changes) announceChange(list);
  await nextTask();
  return { chosen: [...list.selectedOptions].map((option) => oneLine(option.label)) };
}

/** The file input that a target means, or else whether the target invites a click. @param {number} id */
function examineUpload(id) {
  const element = elementOf(id);
  if (!element) return { problem: "gone" };
  const input = controlMeant(id, (each) => each instanceof HTMLInputElement && each.type === "file");
  if (input instanceof HTMLInputElement) {
    return isDisabled(input)
      ? { problem: "disabled" }
      : { id: idOf(input), multiple: input.multiple, folder: input.webkitdirectory };
  }
  const inControl = lineageOf(element).some((each) => matchesCss(each, OWN_CONTROL));
  return { clickable: inControl || getComputedStyle(element).cursor === "pointer" };
}
