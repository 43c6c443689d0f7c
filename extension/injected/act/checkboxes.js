// Checkboxes, radio buttons and switches.

const CHECKABLE =
  "input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed], [role=checkbox], [role=radio], [role=switch]";

/** @param {number} id */
async function examineCheckable(id) {
  const control = controlMeant(id, (each) => matchesCss(each, CHECKABLE));
  if (!control) return { problem: elementOf(id) ? "not checkable" : "gone" };
  const stated = attr(control, "aria-checked") ?? attr(control, "aria-pressed");
  const native = control instanceof HTMLInputElement ? (control.indeterminate ? "mixed" : `${control.checked}`) : null;
  return {
    id: idOf(control),
    checked: native ?? stated?.toLowerCase() ?? "false",
    radio: matchesCss(control, "input[type=radio], [role=radio], [role=menuitemradio]"),
  };
}
