// The page as it is shown, shadow roots and slots resolved, as plain HTML; and what it says about itself.

const UNREAD_TAGS =
  /^(script|style|noscript|template|svg|canvas|video|audio|object|embed|select|textarea|input|datalist|head)$/;
const VOID_TAGS = /^(br|hr|img|wbr|col)$/;
const KEPT_ATTRIBUTES = "id class role aria-label itemprop itemtype rel colspan rowspan alt datetime lang".split(" ");
// HTML parsers give up on what lies much deeper.
const DEEPEST_MARKUP = 150;
const ROMAN_NUMERALS = {
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
};
const PANEL_CONTROLS = "[role=tab], :is(h2, h3, h4, h5, h6, dt, [role=heading]) > [aria-expanded][aria-controls]";
const PANEL_CLASS = /\btab(s|bed)?[-_]*(pane|panel|content|block)/i;

/** @param {string} text */
const escapeHtml = (text) =>
  text
    .replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`)
    .replace(/[^\P{Cc}\t\n]|[\u00ad\ufdd0-\ufdef\ufffe\uffff]/gu, "");

/**
 * @typedef {object} InheritedState What an element passes on to its children.
 * @property {number} depth @property {boolean} inCode @property {boolean} isStruck
 * @property {boolean} isFolded In a closed section or an inactive panel, where nothing has a size.
 * @property {boolean} isInHiddenPanel In a panel that `visibility` hides, so that this property says nothing about its parts.
 */

/** A frame leaves a mark, `<iframe data-id>`, for the kernel to fill. @param {number | null} id */
function shownMarkup(id) {
  const root = id === null ? (document.body ?? document.documentElement) : elementOf(id);
  if (!root) return "null";
  /** @type {string[]} */
  const parts = [];
  /** @type {Map<Element, string>} */
  const listNumbers = new Map();
  const panels = tabPanels();
  /** Elements to visit and markup to add, the next one last. Recursion would overflow on a deep document. @type {([Element, InheritedState] | string)[]} */
  const pending = [[root, { depth: 0, inCode: false, isStruck: false, isFolded: false, isInHiddenPanel: false }]];
  /** @param {Element} element @param {InheritedState} outer */
  function visit(element, outer) {
    const style = getComputedStyle(element);
    const own = tagOf(element);
    const isPanel = panels.has(element);
    if (isGutterOrPermalink(element) || (!isPanel && isHiddenFromReader(element, style, outer, element === root)))
      return;
    const state = stateWithin(element, style, outer, isPanel);
    const visible = style.visibility === "visible" || state.isInHiddenPanel;
    const block = breaksLine(style.display);
    const formula = visible ? formulaShownBy(element) : null;
    if (formula !== null) {
      const tag = block || style.display === "block math" ? "div" : "span";
      return void parts.push(`<${tag} data-formula>${textMarkup(formula, style, state)}</${tag}>`);
    }
    if (matchesCss(element, "li input[type=checkbox]")) parts.push(matchesCss(element, ":checked") ? "[x] " : "[ ] ");
    if (UNREAD_TAGS.test(own)) return;
    if (own === "iframe") {
      if (visible && rectOf(element).height > 40) parts.push(`<iframe data-id="${idOf(element)}"></iframe>`);
      return;
    }
    if (element instanceof HTMLImageElement && !lazyAddress(element)) {
      const width = state.isFolded ? Number(attr(element, "width")) : rectOf(element).width;
      if (!visible || (width < 3 && attr(element, "width"))) return;
    }
    const isFoldable = isPanel || (own === "details" && !element.closest("nav, [role=navigation]"));
    const children = isFoldable ? childrenOf(element) : drawnChildren(element, style);
    const tag = tagToWrite(element, style, outer.inCode);
    if (tag === "ol") for (const [item, number] of numberedItems(element)) listNumbers.set(item, number);
    if (outer.depth < DEEPEST_MARKUP) {
      const number = listNumbers.has(element) ? ` data-number="${listNumbers.get(element)}"` : "";
      parts.push(`<${tag}${attributesOf(element)}${number}${isFoldable ? " data-foldable" : ""}>`);
      if (!VOID_TAGS.test(tag)) pending.push(`</${tag}>`);
    } else if (block) parts.push("<br>");
    if (panels.get(element)) parts.push(`<p><b>${escapeHtml(panels.get(element) ?? "")}</b></p>`);
    for (const child of children.reverse()) {
      if (child instanceof Element) pending.push([child, state]);
      else if (child instanceof Text && visible && style.fontSize !== "0px")
        pending.push(textMarkup(child.data, style, state));
    }
  }
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === "string") parts.push(next);
    else visit(...next);
  }
  return JSON.stringify(parts.join("").toWellFormed());
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {InheritedState} outer @param {boolean} isRoot */
function isHiddenFromReader(element, style, outer, isRoot) {
  if (style.display === "none") return true;
  // What fades in on scrolling is transparent until then, and is still content. A lazy picture has no size yet.
  if (isRoot || style.opacity === "0" || (element instanceof HTMLImageElement && lazyAddress(element))) return false;
  if (outer.isFolded) return style.position === "absolute" && (style.clip !== "auto" || style.width === "1px");
  return isVisuallyHidden(element, style);
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {InheritedState} outer @param {boolean} isPanel @returns {InheritedState} */
function stateWithin(element, style, outer, isPanel) {
  const isClosed = element instanceof HTMLDetailsElement && !element.open;
  return {
    depth: outer.depth + 1,
    inCode: outer.inCode || tagOf(element) === "pre",
    isStruck: outer.isStruck || tagOf(element) === "del" || style.textDecorationLine.includes("line-through"),
    isFolded: outer.isFolded || isClosed || (isPanel && rectOf(element).height <= 1),
    isInHiddenPanel: outer.isInHiddenPanel || (isPanel && style.visibility !== "visible"),
  };
}

/** @param {string} text @param {CSSStyleDeclaration} style @param {InheritedState} state */
function textMarkup(text, style, { inCode, isStruck }) {
  const lineBreak = style.whiteSpaceCollapse === "collapse" ? " " : "<br>";
  const markup = inCode ? escapeHtml(text) : escapeHtml(text).replaceAll("\n", lineBreak);
  return isStruck && text.trim() ? `<del>${markup}</del>` : markup;
}

/** The tag that says how it is shown. @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} inCode */
function tagToWrite(element, style, inCode) {
  const own = tagOf(element);
  const block = breaksLine(style.display);
  const shifted = block || VOID_TAGS.test(own) || own === "a" ? null : shiftOf(element, style);
  if (shifted) return shifted;
  if (own === "ul" && /decimal|alpha|latin|roman/.test(style.listStyleType)) return "ol";
  const known =
    !/-|^(slot|body|html|form|font|center|del|s|strike)$/.test(own) &&
    element instanceof HTMLElement &&
    !(element instanceof HTMLUnknownElement);
  const laysOutCode =
    /^(table|tbody|tr|td)$/.test(own) && !!element.closest("table")?.querySelector("tr:only-child pre");
  if (known && !laysOutCode && !(own === "span" && block && !inCode)) return own;
  return block ? "div" : "span";
}

/** Whether a style raises or lowers its text from the line. @param {Element} element @param {CSSStyleDeclaration} style */
function shiftOf(element, style) {
  const { verticalAlign, fontVariantPosition, position } = style;
  if (verticalAlign === "baseline" && fontVariantPosition === "normal" && position !== "relative") return null;
  const parent = parentOf(element);
  if (!parent || !textContentOf(element).trim()) return null;
  const around = getComputedStyle(parent);
  const variant = fontVariantPosition === around.fontVariantPosition ? "normal" : fontVariantPosition;
  if (verticalAlign === "super" || variant === "super") return "sup";
  if (verticalAlign === "sub" || variant === "sub") return "sub";
  const size = Number.parseFloat(style.fontSize);
  if (size >= Number.parseFloat(around.fontSize) || textContentOf(element).trim().length > 4) return null;
  if (/top$/.test(verticalAlign)) return "sup";
  const offset = position === "relative" ? Number.parseFloat(style.top) || 0 : 0;
  const rise = (Number.parseFloat(verticalAlign) || 0) - offset;
  if (Math.abs(rise) < size / 5) return null;
  return rise > 0 ? "sup" : "sub";
}

/** Each item with its number or letter, counted as the HTML standard counts. @param {Element} list @returns {[Element, string][]} */
function numberedItems(list) {
  const items = queryWithin(list, "li").filter(
    (item) => item.parentElement?.closest("ol, ul, menu") === list && getComputedStyle(item).display !== "none",
  );
  const step = attr(list, "reversed") === null ? 1 : -1;
  let next = wholeNumberIn(list, "start") ?? (step < 0 ? items.length : 1);
  return items.map((item) => {
    const number = wholeNumberIn(item, "value") ?? next;
    next = number + step;
    return [item, listMarker(number, getComputedStyle(item).listStyleType)];
  });
}

/** @param {Element} element @param {string} name */
function wholeNumberIn(element, name) {
  const number = Number.parseInt(attr(element, name) ?? "", 10);
  return Math.abs(number) < 2 ** 31 ? number : null;
}

/** @param {number} number @param {string} type A `list-style-type`. */
function listMarker(number, type) {
  let marker = "";
  let rest = number;
  if (/-(alpha|latin)$/.test(type)) {
    for (; rest > 0; rest = Math.floor((rest - 1) / 26)) marker = String.fromCharCode(97 + ((rest - 1) % 26)) + marker;
  } else if (type.endsWith("-roman") && number < 4000) {
    for (const [letters, value] of Object.entries(ROMAN_NUMERALS))
      for (; rest >= value; rest -= value) marker += letters;
  }
  return (type.startsWith("upper") ? marker.toUpperCase() : marker) || String(number);
}

/** The panels of tabs and accordions, shown or not, each with the name of its tab if it has one. */
function tabPanels() {
  /** @type {Map<Element, string>} */
  const panels = new Map();
  for (const panel of deepQuery(document, "[role=tabpanel], [hidden=until-found]")) {
    const tab = elementNamedBy(panel, attr(panel, "aria-labelledby"));
    panels.set(panel, tab && attr(tab, "role") === "tab" ? oneLine(textContentOf(tab)) : "");
  }
  for (const panel of deepQuery(document, "[class*=tab i]")) {
    if (!panels.has(panel) && isOneOfPanels(panel)) panels.set(panel, "");
  }
  for (const control of deepQuery(document, PANEL_CONTROLS)) {
    const panel = elementNamedBy(control, attr(control, "aria-controls") ?? attr(control, "href")?.slice(1));
    if (!panel || matchesCss(panel, "dialog, nav, [role=dialog], [role=menu], [role=listbox]")) continue;
    const isOpenTab = matchesCss(control, "[role=tab][aria-selected=true]");
    const name = attr(control, "role") === "tab" ? oneLine(textContentOf(control)) : "";
    // Some tabs share one panel, whose content is that of the selected tab.
    if (isOpenTab || !panels.get(panel)) panels.set(panel, name);
  }
  for (const panel of panels.keys()) if (panel.closest("nav, [role=navigation]")) panels.delete(panel);
  return panels;
}

/** Tabs without roles: like elements that are named as panels, of which one is shown. @param {Element} element */
function isOneOfPanels(element) {
  const name = PANEL_CLASS.exec(attr(element, "class") ?? "")?.[0];
  if (!name) return false;
  const alike = [...(element.parentElement?.children ?? [])].filter((each) => attr(each, "class")?.includes(name));
  return alike.length > 1 && alike.filter((each) => getComputedStyle(each).display !== "none").length === 1;
}

/** @param {Element} element @param {string | null | undefined} id */
function elementNamedBy(element, id) {
  const scope = element.getRootNode();
  return id && (scope instanceof Document || scope instanceof ShadowRoot) ? scope.getElementById(id) : null;
}

/** Line numbers beside code, and the sign that links to a heading. @param {Element} element */
function isGutterOrPermalink(element) {
  if (matchesCss(element, "a[href*='#']")) return /^\s*[¶#§🔗]\s*$/u.test(textContentOf(element));
  return matchesCss(element, ".linenos, .lineno, .line-numbers-rows, td.gutter, td.rouge-gutter");
}

/** @param {Element} element */
function attributesOf(element) {
  const kept = KEPT_ATTRIBUTES.map((name) => [name, attr(element, name)]);
  if (element instanceof HTMLAnchorElement && /^(https?|mailto|tel|ftp|file):/.test(element.href))
    kept.push(["href", element.href]);
  if (element instanceof HTMLImageElement) kept.push(["src", pictureAddress(element).slice(0, 5000)]);
  return kept.map(([name, value]) => (value ? ` ${name}="${escapeHtml(value)}"` : "")).join("");
}

function pageFacts() {
  const tags = [...document.querySelectorAll("meta[content]:is([name], [property], [itemprop])")].filter(
    (tag) => !tag.closest("[itemprop=comment], [itemprop=review], [itemtype$=Comment], [itemtype$=Comments]"),
  );
  const canonical = document.querySelector("link[rel=canonical]");
  return {
    title: pageTitle(),
    language: languageOf(document.documentElement),
    canonical: canonical instanceof HTMLLinkElement ? canonical.href : null,
    meta: tags.map((tag) => [
      attr(tag, "property") ?? attr(tag, "name") ?? attr(tag, "itemprop"),
      oneLine(attr(tag, "content") ?? ""),
    ]),
    linked: [...document.querySelectorAll("script[type='application/ld+json' i]")].map(textContentOf),
  };
}
