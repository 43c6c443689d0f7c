// Accessible names, after the W3C's Accessible Name and Description Computation.

/**
 * @typedef {object} NamePath How the computation came to an element.
 * @property {Set<Element>} visited
 * @property {Element} subject The element that is being named.
 * @property {number} depth How many elements' contents it has entered.
 * @property {boolean} [referenced] Through aria-labelledby, which is followed only once.
 * @property {boolean} [includesHidden] Through a reference to something hidden, all of which then counts.
 */

/** Each root's labels by control. `element.labels` searches the whole document for every element. @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelIndex = new Map();

// Below this, the visible text stands for the rest of the computation, which would overflow the call stack.
const DEEPEST_NAMED = 200;

const PLAINLY_NAMED = setOf("a button input h1 h2 h3 h4 h5 h6 span div li");

/** @type {HTMLLabelElement[]} */
const NO_LABELS = [];

/** @param {Element} control */
function labelsOf(control) {
  const root = rootOf(control);
  let labels = labelIndex.get(root);
  if (!labels) {
    if (!labelIndex.size) queueMicrotask(() => labelIndex.clear());
    labels = new Map();
    for (const label of root.querySelectorAll("label")) {
      const { control } = label;
      if (control && !labels.get(control)?.push(label)) labels.set(control, [label]);
    }
    labelIndex.set(root, labels);
  }
  return labels.get(control) ?? NO_LABELS;
}

/** The elements that an attribute such as aria-labelledby lists. @param {Element} element @param {string} name */
function referencedBy(element, name) {
  const ids = attr(element, name)?.trim().split(/\s+/) ?? [];
  return ids.map((id) => rootOf(element).getElementById(id)).filter((each) => each !== null);
}

/** Icon fonts draw private-use characters, which say nothing; nor does a space of no width. @param {string} text */
function tidyName(text) {
  if (PLAIN_WORDS.test(text)) return text;
  return text
    .replace(/[\ue000-\uf8ff\u200b]/g, "")
    .replace(/[ \t\r\n\f]+/g, " ")
    .trim()
    .toWellFormed();
}

/** @param {string | null | undefined} text */
const unlessBlank = (text) => (text && /[^ \t\r\n\f]/.test(text) ? text : "");

/** @param {Element} element @param {string} role */
function nameOf(element, role) {
  const path = { visited: new Set([element]), subject: element, depth: 0, includesHidden: !isShown(element) };
  const name = tidyName(alternativeOf(element, path, NAMED_BY_CONTENT.has(role)));
  return role === "textbox" || role === "iframe" ? nameOfEditor(element, name) : name;
}

/** The label that the page gives an editor. It is seldom tied to the input, which a library makes. @param {Element} input */
function labelOfEditor(input) {
  for (const wrapper of wrappersOfEditor(input)) {
    const id = attr(wrapper, "id");
    const replaced = textareaReplacedBy(wrapper);
    const before = wrapper.previousElementSibling;
    const label =
      (id && rootOf(wrapper).querySelector(`label[for="${CSS.escape(id)}"]`)) ||
      (wrapper instanceof HTMLLabelElement && wrapper) ||
      (replaced && labelsOf(replaced)[0]) ||
      (before instanceof HTMLLabelElement && !before.htmlFor && !before.control && before);
    if (label) return label;
  }
  return null;
}

/** What the page calls an editor, apart from what its input calls itself. Empty for other elements. @param {Element} input @returns {string} */
function outerNameOfEditor(input) {
  if (!isEditorInput(input)) return "";
  const label = labelOfEditor(input);
  if (label && isWithin(input, label)) {
    const beside = childrenOf(label).filter((each) => !(each instanceof Element && isWithin(input, each)));
    return oneLine(beside.map((each) => (each instanceof Element ? shownText(each) : each.textContent)).join(" "));
  }
  if (label) return oneLine(shownText(label));
  if (input instanceof HTMLIFrameElement) return "";
  for (const wrapper of wrappersOfEditor(input).slice(1)) {
    const named = [wrapper, textareaReplacedBy(wrapper)].find((each) => each && isLabelled(each));
    if (named) return nameOf(named, "generic");
  }
  return "";
}

/**
 * An editor's name. What a hidden input or a frame calls itself is the library's word, so the page's label comes first.
 * @param {Element} input @param {string} ownName It is returned for an element that is no editor.
 */
function nameOfEditor(input, ownName) {
  if (!isEditorInput(input)) return ownName;
  if (isEditableRoot(input) && isLabelled(input) && ownName) return ownName;
  return outerNameOfEditor(input) || ownName || oneLine(attr(input, "data-placeholder") ?? "");
}

/**
 * The name of a shown element if that is simply the one text in it or in its label, as it mostly is. Otherwise null.
 * @param {Element} element @param {string} role
 */
function plainName(element, role) {
  const tag = tagOf(element);
  const labels = tag === "input" || tag === "button" ? labelsOf(element) : NO_LABELS;
  const holder = tag === "input" ? labels[0] : element;
  const suits = tag === "input" ? labels.length === 1 : !labels.length && NAMED_BY_CONTENT.has(role);
  if (!suits || !PLAINLY_NAMED.has(tag) || !(holder instanceof HTMLElement) || namesItself(element)) return null;
  const wraps = holder !== element && holder === element.parentNode;
  if (holder !== element && (namesItself(holder) || !(wraps || isShown(holder)))) return null;
  if (holder.childElementCount !== (wraps ? 1 : 0) || shadowOf(holder)) return null;
  if (generatedText(holder, "::before") || generatedText(holder, "::after")) return null;
  return tidyName(transformed(holder.textContent, getComputedStyle(holder).textTransform)) || null;
}

/** @param {Element} element */
function namesItself(element) {
  return (
    hasAttributes(element) &&
    matchesCss(element, "[aria-label], [aria-labelledby], [aria-owns], label:is([role], [aria-hidden])")
  );
}

/** What labels a control, each label apart. @param {Element} element */
function labelTextsOf(element) {
  const labels = [...referencedBy(element, "aria-labelledby"), ...labelsOf(element)];
  const texts = labels.map((label) =>
    textOfReference(label, { visited: new Set([element]), subject: element, depth: 0 }),
  );
  return [...texts, attr(element, "aria-label") ?? "", outerNameOfEditor(element)].map(tidyName).filter(Boolean);
}

/** @param {Element} reference @param {NamePath} path */
function textOfReference(reference, path) {
  const includesHidden = !isShown(reference) || attr(reference, "aria-hidden") === "true";
  path.visited.add(reference);
  return alternativeOf(reference, { ...path, includesHidden }, true);
}

/** @param {Element} element @param {NamePath} path @param {boolean} fromContent @returns {string} */
function alternativeOf(element, path, fromContent) {
  if (!path.referenced && attr(element, "aria-labelledby")) {
    const texts = referencedBy(element, "aria-labelledby").map((each) =>
      textOfReference(each, { ...path, referenced: true }),
    );
    if (unlessBlank(texts.join(" "))) return texts.join(" ");
  }
  if (element !== path.subject) {
    const role = roleOf(element);
    if (role === "combobox" || role === "listbox") return embeddedChoice(element, role, path);
    if (/^(textbox|searchbox|slider|spinbutton)$/.test(role)) return currentValue(element, role) ?? "";
    if (role === "menu") return "";
  }
  const isSlot = element instanceof HTMLSlotElement;
  const own = isSlot ? "" : unlessBlank(attr(element, "aria-label")) || unlessBlank(nativeName(element, path));
  if (own) return own;
  const content = fromContent ? contentOf(element, path) : "";
  if (unlessBlank(content) || isSlot) return content;
  const placeholder = attr(element, "placeholder") ?? attr(element, "aria-placeholder");
  return unlessBlank(attr(element, "title")) || unlessBlank(placeholder) || content;
}

/** The elements with a role that an element holds or owns. @param {Element} element @param {string} role @param {Set<Element>} seen @returns {Element[]} */
function ownedWithRole(element, role, seen = new Set([element])) {
  return [...childrenOf(element), ...referencedBy(element, "aria-owns")].flatMap((child) => {
    if (!(child instanceof Element) || seen.has(child)) return [];
    seen.add(child);
    return roleOf(child) === role ? [child] : ownedWithRole(child, role, seen);
  });
}

/** What a list gives to the label that it is in: its chosen options. @param {Element} list @param {string} role @param {NamePath} path @returns {string} */
function embeddedChoice(list, role, path) {
  if (list instanceof HTMLSelectElement) return currentValue(list, role) ?? "";
  const popups = ownedWithRole(list, "listbox");
  const options = ownedWithRole(list, "option");
  const chosen = options.filter(
    (each) => matchesCss(each, "[aria-selected=true i], [aria-checked=true i]") && !path.visited.has(each),
  );
  // The label may hold them too, beside the combobox that owns them.
  for (const each of [...popups, ...options]) path.visited.add(each);
  if (list instanceof HTMLInputElement && list.value) return currentValue(list, role) ?? "";
  if (chosen.length) return chosen.map((each) => textOfReference(each, path)).join(" ");
  return role === "combobox" ? contentOf(list, path) : "";
}

/** The name that HTML or SVG gives. @param {Element} element @param {NamePath} path @returns {string | null} */
function nativeName(element, path) {
  const tag = tagOf(element);
  /** @param {string} wanted */
  const fromChild = (wanted) => {
    const child = childrenOf(element).find((each) => each instanceof Element && tagOf(each) === wanted);
    return child ? textOfReference(/** @type {Element} */ (child), path) : "";
  };
  if (/^(input|textarea|select|button|meter|progress|output)$/.test(tag)) {
    const labels = labelsOf(element).filter((label) => !path.visited.has(label));
    const labelled = unlessBlank(labels.map((label) => textOfReference(label, path)).join(" "));
    if (labelled || !(element instanceof HTMLInputElement)) return labelled;
    if (element.type === "image") return unlessBlank(element.alt) || element.value || element.title || "Submit";
    const usual = new Map([
      ["submit", "Submit"],
      ["reset", "Reset"],
      ["button", ""],
    ]).get(element.type);
    return usual === undefined ? "" : (attr(element, "value") ?? usual);
  }
  if (tag === "img" || tag === "area") return roleOf(element) === "none" ? "" : attr(element, "alt");
  if (tag === "option" || tag === "optgroup") return attr(element, "label");
  if (element instanceof SVGElement) return fromChild("title") || attr(element, "xlink:title");
  if (tag === "fieldset") return fromChild("legend");
  return tag === "table" ? fromChild("caption") : "";
}

/** @param {Element} element @param {NamePath} path */
function contentOf(element, path) {
  if (path.depth === DEEPEST_NAMED) return shownText(element);
  const style = getComputedStyle(element);
  const speaks = path.includesHidden || style.visibility === "visible";
  const children = attr(element, "aria-owns")
    ? [...childrenOf(element), ...referencedBy(element, "aria-owns")]
    : childrenOf(element);
  let text = speaks ? generatedText(element, "::before") : "";
  path.depth++;
  for (const child of children) {
    if (child instanceof Text) text += speaks ? transformed(child.data, style.textTransform) : "";
    else if (child instanceof Element && !path.visited.has(child)) text += textOfChild(child, path);
  }
  path.depth--;
  return speaks ? text + generatedText(element, "::after") : text;
}

/** @param {Element} child @param {NamePath} path */
function textOfChild(child, path) {
  const tag = tagOf(child);
  if (/^(script|style|noscript|template|desc|iframe)$/.test(tag)) return "";
  const { display, visibility } = getComputedStyle(child);
  if (!path.includesHidden && (display === "none" || attr(child, "aria-hidden") === "true")) return "";
  path.visited.add(child);
  const text =
    path.includesHidden || visibility === "visible" ? alternativeOf(child, path, true) : contentOf(child, path);
  const apart = !/^(inline|contents)$/.test(display) || /^(br|img|svg)$/.test(tag);
  return apart ? ` ${text} ` : text;
}

/** @param {string} text @param {string} transform */
function transformed(text, transform) {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize" ? text.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase()) : text;
}

/** The strings of a ::before or ::after, or the alternative text after its slash. @param {Element} element @param {string} part */
function generatedText(element, part) {
  const style = getComputedStyle(element, part);
  const { content } = style;
  if (content === "none" || content === "normal" || style.display === "none") return "";
  const tokens = /** @type {string[]} */ (
    content.match(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)"])*\)|"(?:\\.|[^"\\])*"|\//g) ?? []
  );
  const text = tokens
    .slice(tokens.indexOf("/") + 1)
    .filter((token) => token[0] === '"')
    .map((token) => token.slice(1, -1))
    .join("")
    .replace(/\\([0-9a-f]{1,6}) ?|\\(.)/gi, (_, hex, plain) => plain ?? String.fromCodePoint(Number.parseInt(hex, 16)));
  return tokens.includes("/") || style.display !== "inline" ? ` ${text} ` : text;
}

/** What a control holds. Null for a secret field, and for what holds nothing. @param {Element} element @param {string} role @returns {string | null} */
function currentValue(element, role) {
  if (role === "link" || role === "heading" || role === "checkbox") return null;
  const editorText = role === "textbox" && !isSecretField(element) ? drawnTextOfEditor(element) : null;
  if (editorText !== null) return editorText;
  if (element instanceof HTMLSelectElement)
    return oneLine([...element.selectedOptions].map((each) => each.label).join(", "));
  if (/^(slider|spinbutton|progressbar|meter|scrollbar)$/.test(role) && !isSecretField(element)) {
    const stated = attr(element, "aria-valuetext") ?? attr(element, "aria-valuenow");
    if (stated !== null) return oneLine(stated);
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (element instanceof HTMLInputElement && element.files)
      return oneLine([...element.files].map((file) => file.name).join(", "));
    return /^(checkbox|radio|submit|button|reset|image)$/.test(element.type) || isSecretField(element)
      ? null
      : element.value.toWellFormed();
  }
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (role === "listbox") return oneLine(queryWithin(element, "[aria-selected=true]").map(shownText).join(", "));
  return /^(textbox|searchbox|combobox|spinbutton)$/.test(role) ? shownText(element).replace(/^\u200b+$/, "") : null;
}
