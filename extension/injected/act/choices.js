// Controls that hold a choice: select lists and file inputs.

/** @param {HTMLSelectElement} select */
function nativeOptions(select) {
  return [...select.options].map((option) => ({
    value: option.value,
    label: oneLine(option.label),
    selected: option.selected,
    disabled: option.matches(":disabled"),
  }));
}

/** The options that a list's popup shows, with the position of each and of its group. @param {number} id */
function optionsInPopup(id) {
  const select = elementOf(id);
  if (!(select instanceof HTMLSelectElement)) return [];
  const groups = [...select.querySelectorAll("optgroup")];
  const isListed = (/** @type {Element | null} */ each) => !each || getComputedStyle(each).display !== "none";
  return nativeOptions(select).flatMap((option, index) => {
    const group = select.options[index].closest("optgroup");
    if (!isListed(select.options[index]) || !isListed(group)) return [];
    return [{ ...option, index, group: group && { index: groups.indexOf(group), label: oneLine(group.label) } }];
  });
}

/** @param {Element} radio */
function radioAsOption(radio) {
  const label = oneLine(nameOf(radio, "radio") || labelTextsOf(radio)[0] || shownText(parentOf(radio) ?? radio));
  const selected = isCheckedRadio(radio);
  return { id: idOf(radio), label, value: attr(radio, "value") ?? label, selected, disabled: isDisabled(radio) };
}

/** A list that the page draws. `isList` is false for what only may open one. @param {Element} control @param {boolean} isList */
function describeDrawnList(control, isList) {
  const { native } = drawnListAt(control);
  const opensOther = matchesCss(control, "input[aria-haspopup=dialog], input[aria-haspopup=grid]");
  const options = native ? nativeOptions(native) : [];
  return { kind: "drawn", id: idOf(control), options, isList: isList && !opensOther };
}

/** What kind of list a target means: "native", "drawn" or "radios", with the options that are known. @param {number} id */
function examineSelect(id) {
  const element = elementOf(id);
  if (!element) return { problem: "gone" };
  const select = controlMeant(id, (each) => each instanceof HTMLSelectElement);
  const control = listControlOf(element);
  if (select instanceof HTMLSelectElement && !(control && isHiddenSelect(select)))
    return {
      kind: "native",
      id: idOf(select),
      multiple: select.multiple,
      options: nativeOptions(select),
      isList: true,
    };
  const radios = matchesCss(element, LIST_ROLES) ? [] : radiosOf(element);
  if (radios.length && !(control && isWithin(element, control)))
    return { kind: "radios", options: radios.map(radioAsOption), isList: !isRadio(element) };
  if (control) return describeDrawnList(control, true);
  const mayOpenList = (/** @type {Element} */ each) =>
    matchesCss(each, "input:is([type=text], [type=search], :not([type])), [aria-expanded]") && !isSecretField(each);
  const opener = controlMeant(id, mayOpenList);
  return opener ? describeDrawnList(opener, false) : { problem: "not a list" };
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

/** The file input that a target means, or else whether the target looks clickable. @param {number} id */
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
