// The record that describes one element to the kernel.

/**
 * @typedef {object} Details What only some elements have.
 * @property {string} [url] @property {string} [type] @property {number} [level] @property {string} [placeholder]
 * @property {string[]} [options] @property {string} [context] @property {string} [text] @property {string} [hint]
 * @property {string} [problem] Why the browser will not send a field as it is.
 * @property {string} [key] A field's name and id, from which the kernel may judge its value to be secret.
 */
/** @typedef {[id: number, role: string, name: string, value: string | null, states: string, box: number[], tag: string, details: Details | null]} ElementRecord */

/** The positions of an ElementRecord's fields. It is an array because that is quicker to send. */
const RECORD = /** @type {const} */ ({ role: 1, name: 2, states: 4, details: 7 });
const MAX_OPTIONS = 500;
const ARIA_STATE_NAMES = "checked pressed expanded selected current busy readonly required invalid".split(" ");
const ARIA_STATES = ARIA_STATE_NAMES.map((name) => `[aria-${name}]`).join();

/** Elements that listen for presses, as far as the kernel has found. @type {WeakSet<Element>} */
const pressListeners = new WeakSet();
const PASSIVE_ROLES = new Set([...QUIET_ROLES, ...setOf("img row cell gridcell columnheader rowheader")]);
const ANY_CONTROL = "a[href], button, input, select, textarea, summary, [role=button], [role=link], [contenteditable]";
const ANY_WIDGET = [ANY_CONTROL, ...[...CONTROL_ROLES].map((role) => `[role=${role}]`)].join();
/** A click on any part of these is a click on the whole. */
const WHOLE_CONTROL = `a[href], button, [role=button], [role=link], [role=option], [role=tab], [role^=menuitem],
  [role=radio], [role=checkbox], [role=switch], [role=slider]`;
const DRAWN_FIELD = "[role=combobox], [role=textbox], [role=slider], [role=spinbutton]";

/** @param {null} _ @param {...(Node | undefined)} nodes */
function adoptListeners(_, ...nodes) {
  for (const node of nodes) if (node instanceof Element) pressListeners.add(node);
}

/**
 * Whether an element that is no control by its role reacts to a click all the same.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Element | null} parent
 */
function isClickable(element, style, parent) {
  const pointer = style.cursor === "pointer" && (!parent || getComputedStyle(parent).cursor !== "pointer");
  const tag = tagOf(element);
  // A list that listens does so for its items.
  const listens =
    pressListeners.has(element) || ((tag === "li" || tag === "tr") && !!parent && pressListeners.has(parent));
  const offered =
    hasAttributes(element) && (attr(element, "draggable") === "true" || Number(attr(element, "tabindex") ?? -1) >= 0);
  if (!(pointer || listens || offered) || /^(html|body|ul|ol|tbody|table|form|main|dialog|pre)$/.test(tag))
    return false;
  if (element instanceof HTMLLabelElement && element.control) return false;
  if (lineageOf(parent).some((each) => matchesCss(each, WHOLE_CONTROL))) return false;
  // A grid repeats the grips that resize its columns between the cells of every row.
  if (!pointer && !offered && matchesCss(element, "[role=gridcell] + :empty:not([role], img, [aria-label], [title])"))
    return false;
  const controls = queryWithin(element, ANY_CONTROL);
  const text = oneLine(textContentOf(element));
  if (controls.length === 1 && oneLine(textContentOf(controls[0])) === text) return false; // Only a wrapper.
  if (onlyWraps(element) || labelsField(element)) return false;
  if (pointer) return true;
  // Whatever is large, or holds several things to click, listens on their behalf.
  const inner = queryWithin(element, "*");
  if (text.length > 300 || controls.length > 2 || shadowOf(element)) return false;
  return !inner.some(
    (each) => pressListeners.has(each) && !controls.includes(each) && oneLine(textContentOf(each)) === text,
  );
}

/** Whether all that it shows belongs to controls inside it, as with a field's frame or a row of cells that listen. @param {Element} element */
function onlyWraps(element) {
  let wraps = false;
  /** @param {Node} node @returns {boolean} */
  const showsMore = (node) => {
    if (node instanceof Text) return /[^\s\p{P}\u200b]/u.test(node.data);
    if (!(node instanceof Element) || !isShown(node)) return false;
    const isCell = pressListeners.has(node) && matchesCss(node, "[role=gridcell], [role=columnheader], [role=row]");
    if (isCell || matchesCss(node, ANY_WIDGET) || (node instanceof HTMLLabelElement && node.control)) {
      wraps = true;
      return false;
    }
    if (attr(node, "aria-hidden") === "true") return false;
    return /^(img|video|canvas)$/.test(tagOf(node)) || childrenOf(node).some(showsMore);
  };
  return !childrenOf(element).some(showsMore) && wraps;
}

/** Whether it stands for a <label>, which cannot name a field that the page draws. @param {Element} element */
function labelsField(element) {
  const [id, parent] = [attr(element, "id"), parentOf(element)];
  return (
    !!id && !!parent && queryWithin(parent, `:is(${DRAWN_FIELD})[aria-labelledby~="${CSS.escape(id)}"]`).length > 0
  );
}

/** The role that a snapshot shows. @param {Element} element @param {CSSStyleDeclaration} style @param {Element | null} parent */
function shownRole(element, style, parent) {
  const role = roleOf(element);
  return PASSIVE_ROLES.has(role) && isClickable(element, style, parent) ? "clickable" : role;
}

/** @param {Element} element @param {string} role @param {Element | null} focus */
function statesOf(element, role, focus) {
  const states = element === focus && element !== document.body ? ["focused"] : [];
  if (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  ) {
    const input = /** @type {HTMLInputElement} */ (element);
    if (input.indeterminate && input.type === "checkbox") states.push("mixed");
    else if (input.checked) states.push("checked");
    if (input.readOnly) states.push("readonly");
    if (input.required) states.push("required");
    if (element.matches(":user-invalid")) states.push("invalid");
    if (role !== "checkbox" && isSecretField(element)) states.push(input.value ? "secret filled" : "secret");
  } else if (element instanceof HTMLOptionElement) {
    if (element.selected) states.push("selected");
  } else if (tagOf(element) === "summary") {
    states.push(matchesCss(element, "[open] > *") ? "expanded" : "collapsed");
  } else if (role === "dialog" && matchesCss(element, ":modal, [aria-modal=true]")) {
    states.push("modal");
  }
  if (hasAttributes(element) && matchesCss(element, ARIA_STATES)) {
    for (const name of ARIA_STATE_NAMES) {
      const value = attr(element, `aria-${name}`)?.toLowerCase();
      let state = value && name;
      if (value === "mixed") state = "mixed";
      if (value === "false") state = name === "expanded" ? "collapsed" : "";
      if (state && !states.includes(state)) states.push(state);
    }
  }
  if (role === "clickable" || role === "columnheader") {
    const header = Element.prototype.closest.call(element, "[aria-sort]");
    const order = header && textContentOf(element).trim() && attr(header, "aria-sort");
    if (order === "ascending" || order === "descending") states.push(order);
  }
  return states;
}

/** @param {Element} element @param {string} role @param {string} name @returns {Details | null} */
function detailsOf(element, role, name) {
  if (role === "heading") return { level: Number(attr(element, "aria-level") ?? tagOf(element)[1]) || 2 };
  if (element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement) return { url: element.href };
  if (element instanceof HTMLIFrameElement) return { url: element.src };
  if (element instanceof HTMLSelectElement) {
    return {
      options: [...element.options]
        .filter((each) => !each.hidden)
        .slice(0, MAX_OPTIONS)
        .map((each) => oneLine(each.label)),
    };
  }
  if (role === "checkbox" || !(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement))
    return null;
  /** @type {Details} */
  const details = {};
  if (/^(date|time|datetime-local|month|week|color|file)$/.test(element.type)) details.type = element.type;
  if (element.value && /box$/.test(role)) details.key = `${element.name} ${element.id}`;
  else if (element.placeholder && tidyName(element.placeholder) !== name)
    details.placeholder = oneLine(element.placeholder);
  if (element.matches(":user-invalid") && !isSecretField(element))
    details.problem = oneLine(`${element.validationMessage} ${element.title}`);
  return Object.keys(details).length ? details : null;
}

/** An element's box; for one that has none, the box around what it paints. @param {Element} element @returns {DOMRect} */
function boundsOf(element) {
  const own = rectOf(element);
  const parts = own.width && own.height ? [] : paintedRects(element).slice(0, 500);
  if (!parts.length) return own;
  const [left, top] = [Math.min(...parts.map((r) => r.left)), Math.min(...parts.map((r) => r.top))];
  return new DOMRect(
    left,
    top,
    Math.max(...parts.map((r) => r.right)) - left,
    Math.max(...parts.map((r) => r.bottom)) - top,
  );
}

/** @param {DOMRect} rect */
function boxOf({ x, y, width, height }) {
  return [Math.round(x * 10) / 10, Math.round(y * 10) / 10, Math.round(width * 10) / 10, Math.round(height * 10) / 10];
}

/** The label that a person uses for a checkbox, radio button or file input that is not drawn itself. @param {Element} element */
function standInLabel(element) {
  return isStyledByLabel(element) ? labelsOf(element).find(isShown) : undefined;
}

/** @param {Element} element */
function isStyledByLabel(element) {
  return element instanceof HTMLInputElement && /^(checkbox|radio|file)$/.test(element.type);
}

/** Any element, hidden or not, as a snapshot would give it. @param {Element} element @returns {ElementRecord} */
function recordOf(element) {
  const role = shownRole(element, getComputedStyle(element), parentOf(element));
  const name = nameOf(element, role);
  const states = statesOf(element, role, deepActiveElement());
  const drawn = isShown(element) ? (editorBoxOf(element) ?? element) : standInLabel(element);
  const rect = boundsOf(drawn ?? element);
  if (isDisabled(element)) states.push("disabled");
  if (!drawn) states.push("hidden");
  const unnamed = !name && drawn && !CONTROL_ROLES.has(role) && textContentOf(element).length < 2000;
  const details = { ...detailsOf(element, role, name), ...(unnamed ? { text: oneLine(shownText(element)) } : {}) };
  return [
    idOf(element),
    role,
    name,
    currentValue(element, role),
    states.join(" "),
    drawn ? boxOf(rect) : [],
    tagOf(element),
    details,
  ];
}

/** @param {number} id */
function describeElement(id) {
  const element = elementOf(id);
  return element && recordOf(element);
}

/** What is at a point of the screen. @param {[number, number]} point */
function describePoint([x, y]) {
  const hit = elementAt(x + (visualViewport?.offsetLeft ?? 0), y + (visualViewport?.offsetTop ?? 0));
  // A press on a button's icon is a press on the button.
  return hit && recordOf(lineageOf(hit).find((each) => CONTROL_ROLES.has(roleOf(each))) ?? hit);
}

/** What `tab.state()` needs from the page. */
function describeView() {
  const { scrollWidth, scrollHeight } = pageScroller();
  return {
    viewport: [innerWidth, innerHeight],
    scroll: [Math.round(scrollX), Math.round(scrollY)],
    size: [scrollWidth, scrollHeight],
  };
}
