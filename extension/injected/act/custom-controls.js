// Custom elements that state their role and state in ElementInternals, which only the accessibility tree can read.

const RADIOS = "input[type=radio], [role=radio]";

/** What the kernel last read of each checkable one. @type {Map<Element, {role: string, checked: string}>} */
const customCheckables = new Map();

/** @param {Element} element */
const isRadio = (element) => matchesCss(element, RADIOS) || customCheckables.get(element)?.role === "radio";

/** @param {Element} radio */
const isCheckedRadio = (radio) =>
  matchesCss(radio, ":checked, [aria-checked=true]") || customCheckables.get(radio)?.checked === "true";

/** A custom form control with no control inside it. Other custom elements are neither enabled nor disabled. @param {Element} element */
function isOpaqueCustomControl(element) {
  if (!tagOf(element).includes("-") || !matchesCss(element, ":is(:enabled, :disabled):not([role])")) return false;
  return !findWithin(element, (each) => matchesCss(each, "input, textarea, select, button, [aria-checked]")).length;
}

/** Those that a target is, holds or labels, and those that were read before and may have changed. @param {number} id */
function customControlsAt(id) {
  for (const known of customCheckables.keys()) if (!isAttached(known)) customCheckables.delete(known);
  const element = elementOf(id);
  const labelled = lineageOf(element).find((each) => each instanceof HTMLLabelElement)?.control;
  const meant = element ? [element, labelled ?? element, ...findWithin(element, isOpaqueCustomControl)] : [];
  return [...new Set([...meant.filter(isOpaqueCustomControl), ...customCheckables.keys()])].map(idOf);
}

/** @param {{id: number, role: string, checked: string}[]} controls */
function noteCustomCheckables(controls) {
  for (const { id, role, checked } of controls) {
    const element = elementOf(id);
    if (element) customCheckables.set(element, { role, checked });
  }
}
