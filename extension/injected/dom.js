// The page as it is rendered: the composed tree, what is shown, and ids that let the kernel name an element.

// A form's field names hide the form's own properties (<input name="children">), in isolated worlds too.
// So an element that may be a form is only read through these, which go to the prototypes.

/** @param {{prototype: object}} type @param {string} name @returns {(node: Node) => any} */
function domGetter(type, name) {
  // Bound, since closures of one function share what the engine learns, and it would optimise none of them.
  return Function.prototype.call.bind(
    /** @type {Function} */ (Object.getOwnPropertyDescriptor(type.prototype, name)?.get),
  );
}
const localNameOf = domGetter(Element, "localName");
/** A walk asks for one element's tag many times in a row. @type {{element: Element | null, tag: string}} */
const lastTagged = { element: null, tag: "" };
/** @param {Element} element */
function tagOf(element) {
  if (element !== lastTagged.element) {
    lastTagged.element = element;
    lastTagged.tag = localNameOf(element);
  }
  return lastTagged.tag;
}
/** @type {(node: Node) => Node | null} */
const parentNodeOf = domGetter(Node, "parentNode");
/** @type {(node: Node) => ChildNode | null} */
const firstChildOf = domGetter(Node, "firstChild");
/** @type {(node: Node) => ChildNode | null} */
const nextSiblingOf = domGetter(Node, "nextSibling");
/** @type {(node: Node) => boolean} */
const isAttached = domGetter(Node, "isConnected");
/** @type {(element: Element) => ShadowRoot | null} */
const openShadowOf = domGetter(Element, "shadowRoot");
/** @type {(element: Element) => string} */
const textContentOf = domGetter(Node, "textContent");
/** @param {Element} element @param {string} selector @returns {Element[]} */
const queryWithin = (element, selector) => [...Element.prototype.querySelectorAll.call(element, selector)];
/** @param {Element} element @param {string} name */
const attr = (element, name) => Element.prototype.getAttribute.call(element, name);
/** @param {Element} element */
const hasAttributes = (element) => Element.prototype.hasAttributes.call(element);
/** @param {Element} element @param {string} selector @returns {boolean} */
const matchesCss = (element, selector) => Element.prototype.matches.call(element, selector);
/** @param {Element} element */
const rectOf = (element) => Element.prototype.getBoundingClientRect.call(element);
/** @param {Node} node */
const rootOf = (node) => /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(node));

/** Closed shadow roots that the kernel has handed over, by host. @type {WeakMap<Element, ShadowRoot>} */
const closedShadows = new WeakMap();

/** @param {Element} element */
function shadowOf(element) {
  return openShadowOf(element) ?? closedShadows.get(element) ?? null;
}

/** The nodes that are rendered as an element's children. @param {Element} element @returns {Node[]} */
function childrenOf(element) {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  for (let child = firstChildOf(shadowOf(element) ?? element); child; child = nextSiblingOf(child)) {
    children.push(child);
  }
  return children;
}

/** @param {Element} element */
const childElementsOf = (element) => childrenOf(element).filter((child) => child instanceof Element);

/** The element that a node is rendered in. @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const parent = parentNodeOf(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll("slot");
  return (slots && [...slots].find((slot) => slot.assignedNodes().includes(node))) ?? parent;
}

/** An element, then its rendered ancestors. @param {Element | null} element @returns {Element[]} */
function lineageOf(element) {
  const lineage = [];
  for (let each = element; each; each = parentOf(each)) lineage.push(each);
  return lineage;
}

/** @param {Element | null} element @param {Element} ancestor */
function isWithin(element, ancestor) {
  return lineageOf(element).includes(ancestor);
}

// Ids start at random, so that one from an earlier document names nothing in this one. They stay small
// enough for the engine to keep as integers.
const elementIds = { next: Math.floor(Math.random() * 2 ** 29) + 1 };
/** @type {WeakMap<Element, number>} */
const idByElement = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elementById = new Map();

/** @param {Element} element */
function idOf(element) {
  let id = idByElement.get(element);
  if (id === undefined) {
    id = elementIds.next++;
    idByElement.set(element, id);
    elementById.set(id, new WeakRef(element));
  }
  return id;
}

/** The element with that id, while it is in the document. @param {number | null | undefined} id */
function elementOf(id) {
  const element = elementById.get(id ?? 0)?.deref();
  return element && isAttached(element) ? element : null;
}

/** Whether an element is rendered. It may still be transparent, empty or out of view. @param {Element} element */
function isShown(element) {
  if (Element.prototype.checkVisibility.call(element, { visibilityProperty: true })) return true;
  // It has no box of its own, and is rendered if the nearest ancestor with one is.
  const style = getComputedStyle(element);
  if (style.display !== "contents" || style.visibility !== "visible") return false;
  const boxed = lineageOf(element).find((each) => getComputedStyle(each).display !== "contents");
  return !!boxed && Element.prototype.checkVisibility.call(boxed);
}

/** Whether an element, or a control around it, is disabled. @param {Element} element */
function isDisabled(element) {
  const disabled = ":disabled:not(fieldset), [aria-disabled='true' i]";
  return lineageOf(element).some((each) => matchesCss(each, disabled));
}

/** Fields that have been seen masked: a "show password" button does not make them public. @type {WeakSet<Element>} */
const maskedFields = new WeakSet();

/** Whether a field's value must never leave the page. @param {Element} element */
function isSecretField(element) {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  const purpose = attr(element, "autocomplete") ?? "";
  // Lists of suggestions say "new-password" to keep the browser's own suggestions away.
  const isDecoy = purpose === "new-password" && attr(element, "role") === "combobox";
  const masked =
    element.type === "password" ||
    (!isDecoy && /password|one-time-code|cc-number|cc-csc/i.test(purpose)) ||
    /(?<![a-z])(pass(word|wd|phrase|code)|pwd)/i.test(`${element.name} ${element.id}`) ||
    getComputedStyle(element).getPropertyValue("-webkit-text-security") !== "none";
  if (masked && !/^(checkbox|radio|submit|button|reset|image)$/.test(element.type)) maskedFields.add(element);
  return maskedFields.has(element);
}

/** Whether a field is secret, and the words that may hint that it is. @param {Element} field */
function secrecyOf(field) {
  const input = /** @type {HTMLInputElement} */ (field);
  const labels = [...(input.labels ?? [])].map((label) => label.textContent);
  const named = ["name", "id", "placeholder", "aria-label"].map((name) => attr(field, name));
  return { secret: isSecretField(field), hints: [...named, ...labels].filter(Boolean) };
}

/** Printable ASCII with single spaces between its words, which needs no tidying. */
const PLAIN_WORDS = /^[!-{]+(?: [!-{]+)*$/;

/** Text on one line, and encodable: pages cut strings in the middle of an emoji. @param {string} text */
function oneLine(text) {
  return text.replace(/\s+/g, " ").trim().toWellFormed();
}

/**
 * The innermost element that a pointer would hit.
 * @param {number} x
 * @param {number} y
 * @param {Element} [near] An element whose shadow roots to enter, even if closed.
 */
function elementAt(x, y, near) {
  if (near) {
    for (let root = rootOf(near); root instanceof ShadowRoot; root = rootOf(root.host)) {
      if (root.mode === "closed") closedShadows.set(root.host, root);
    }
  }
  let hit = document.elementFromPoint(x, y);
  for (let root = hit && shadowOf(hit); hit && root; root = shadowOf(hit)) {
    const inner = root.elementFromPoint(x, y);
    if (!inner || rootOf(inner) !== root) return slotAt(hit, x, y) ?? hit;
    hit = inner;
  }
  return hit;
}

/** A hit on slotted text is reported as its host. @param {Element} host @param {number} x @param {number} y */
function slotAt(host, x, y) {
  for (let child = firstChildOf(host); child; child = nextSiblingOf(child)) {
    if (
      child instanceof Text &&
      textRects(child).some((r) => x >= r.left && x <= r.right && y >= r.top && y <= r.bottom)
    ) {
      return parentOf(child);
    }
  }
  return null;
}

/** @param {Text} text */
function textRects(text) {
  const range = new Range();
  range.selectNode(text);
  return [...range.getClientRects()];
}

/** The element that has the keyboard, inside shadow roots too. */
function deepActiveElement() {
  let active = document.activeElement;
  for (let inner = active; inner; inner = shadowOf(inner)?.activeElement ?? null) active = inner;
  return active;
}

/** Timers never fire in a frame that is sandboxed without scripts, and there is nothing to wait for in one. */
const runsNoScripts = () => matchMedia("(scripting: none)").matches;

/** Resolves after the tasks that are queued now, zero-delay timers included. @returns {Promise<void>} */
function nextTask() {
  return new Promise((resolve) => {
    if (runsNoScripts()) resolve();
    else setTimeout(resolve);
  });
}

/** Resolves at the next animation frame, or soon where a hidden frame gets none. @returns {Promise<unknown>} */
function nextFrame() {
  return new Promise((resolve) => {
    if (runsNoScripts()) resolve(null);
    requestAnimationFrame(resolve);
    setTimeout(resolve, 100);
  });
}

/** @param {{type: string} & Record<string, unknown>} message */
function sendToKernel(message) {
  Reflect.get(globalThis, "browserlabBinding")?.(JSON.stringify(message));
}

function pageTitle() {
  return document.title.toWellFormed();
}

/** @param {null} _ @param {Node} [node] */
function idOfNode(_, node) {
  return node instanceof Element ? idOf(node) : null;
}

/** @param {number} id */
function nodeOfId(id) {
  return elementOf(id);
}
