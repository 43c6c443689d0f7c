// The controls that a click or a key may trigger, for the policy to judge. In doubt, it names too many.

const BUTTON_ROLES = setOf("button link menuitem");

/** @param {Element} element */
const isButton = (element) => BUTTON_ROLES.has(roleOf(element));

/** The buttons that Enter in a field may stand for. @param {Element} field @param {boolean} plain */
function buttonsBehindEnter(field, plain) {
  const { form } = /** @type {HTMLInputElement} */ (field);
  if (form instanceof HTMLFormElement) {
    const all = /** @type {NodeListOf<HTMLButtonElement>} */ (rootOf(form).querySelectorAll("button, input"));
    const submitting = [...all].filter((each) => each.form === form && /^(submit|image)$/.test(each.type));
    if (plain && field instanceof HTMLInputElement && submitting.length) return submitting.slice(0, 1);
    return [...submitting, ...findWithin(form, isButton)];
  }
  for (const around of lineageOf(field).slice(1)) {
    const buttons = findWithin(around, (each) => roleOf(each) === "button");
    if (buttons.length) return buttons;
  }
  return [];
}

/** @param {{id: number | null, keys: string[], exact: boolean, chosen: string[]}} request `exact` if the very point is known. */
function controlsTriggered({ id, keys, exact, chosen }) {
  const element = elementOf(id) ?? document.documentElement;
  const key = keys.at(-1);
  /** @type {Element[]} */
  const worked = [];
  if (key === undefined || key === "Enter" || key === " ") {
    for (const each of lineageOf(element)) {
      if (each instanceof HTMLLabelElement && each.control) worked.push(each.control);
      if (each === element ? !takesText(each) : isButton(each)) worked.push(each);
    }
    if (!exact && id) worked.push(...findWithin(element, isButton));
  }
  const field = key === "Enter" && (controlMeant(idOf(element), takesText) ?? element);
  if (field && !isButton(field)) worked.push(...buttonsBehindEnter(field, keys.length === 1));
  if (keys.includes("Alt")) {
    const keyed = findWithin(document.documentElement, (each) => attr(each, "accesskey") !== null);
    worked.push(...keyed.filter((each) => attr(each, "accesskey")?.toLowerCase() === key?.toLowerCase()));
  }
  const words = worked.flatMap((each) => {
    const text = textContentOf(each).length < 400 ? oneLine(shownText(each)) : "";
    const value = each instanceof HTMLInputElement && isButton(each) ? each.value : "";
    return [nameOf(each, roleOf(each)), value, text.length <= 40 ? text : ""];
  });
  if (element instanceof HTMLSelectElement && key !== "Tab" && key !== "Escape")
    words.push(...[...element.options].filter((each) => key || chosen.includes(each.value)).map((each) => each.label));
  return [...new Set(words)].filter(Boolean);
}

function holdsFilledSecret() {
  const filled = (/** @type {Element} */ each) => isSecretField(each) && textOfField(each) !== "";
  return findWithin(document.documentElement, filled).length > 0;
}

/** Whether this page is one from which code can be run, or a browser driven. */
function controlSurface() {
  if (document.querySelector("#jupyter-config-data, body[data-jupyter-api-token], a#jupyterhub-logo")) return "jupyter";
  const isListing = document.contentType === "application/json" && location.pathname.startsWith("/json");
  return isListing && document.body?.textContent?.includes("webSocketDebuggerUrl") ? "debugger" : null;
}
