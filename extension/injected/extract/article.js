// The page as it is shown, shadow roots and slots resolved, as plain HTML; and what it says about itself.

const UNREAD_TAGS =
  /^(script|style|noscript|template|svg|canvas|video|audio|object|embed|select|textarea|input|datalist|head)$/;
const VOID_TAGS = /^(br|hr|img|wbr|col)$/;
const KEPT_ATTRIBUTES = [
  "id",
  "class",
  "role",
  "aria-label",
  "itemprop",
  "colspan",
  "rowspan",
  "start",
  "alt",
  "datetime",
  "lang",
];
// HTML parsers give up on what lies much deeper.
const DEEPEST_MARKUP = 150;

/** @param {string} text */
const escapeHtml = (text) =>
  text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`).replace(/[^\P{Cc}\t\n]|[\u00ad\ufffe\uffff]/gu, "");

/** A frame leaves a mark, `<iframe data-id>`, for the kernel to fill. @param {number | null} id */
function shownMarkup(id) {
  const root = id === null ? (document.body ?? document.documentElement) : elementOf(id);
  if (!root) return "null";
  /** @type {string[]} */
  const parts = [];
  /** Elements to visit and markup to add, the next one last. Recursion would overflow on a deep document. @type {([Element, number, boolean] | string)[]} */
  const pending = [[root, 0, false]];
  /** @param {Element} element @param {number} depth @param {boolean} inCode */
  function visit(element, depth, inCode) {
    const style = getComputedStyle(element);
    const own = tagOf(element);
    if (style.display === "none" || isTrimming(element)) return;
    if (matchesCss(element, "li input[type=checkbox]")) parts.push(matchesCss(element, ":checked") ? "[x] " : "[ ] ");
    if (own === "math") return void parts.push(`<span>${escapeHtml(formulaOf(element))}</span>`);
    if (UNREAD_TAGS.test(own)) return;
    // What fades in on scrolling is transparent until then, and is still content.
    if (element !== root && style.opacity !== "0" && isTuckedAway(element, style)) return;
    const visible = style.visibility === "visible";
    if (own === "iframe")
      return void (
        visible &&
        rectOf(element).height > 40 &&
        parts.push(`<iframe data-id="${idOf(element)}"></iframe>`)
      );
    if (own === "img" && (!visible || (rectOf(element).width < 3 && attr(element, "width")))) return;
    const known =
      !/-|^(slot|body|html|form|font|center|math)$/.test(own) &&
      element instanceof HTMLElement &&
      !(element instanceof HTMLUnknownElement);
    const block = breaksLine(style.display);
    const laysOutCode =
      /^(table|tbody|tr|td)$/.test(own) && !!element.closest("table")?.querySelector("tr:only-child pre");
    const tag = known && !laysOutCode && !(own === "span" && block && !inCode) ? own : block ? "div" : "span";
    const marked = depth < DEEPEST_MARKUP;
    if (marked) parts.push(`<${tag}${attributesOf(element)}>`);
    else if (block) parts.push("<br>");
    if (marked && !VOID_TAGS.test(tag)) pending.push(`</${tag}>`);
    for (const child of drawnChildren(element, style).reverse()) {
      if (child instanceof Element) pending.push([child, depth + 1, inCode || own === "pre"]);
      else if (child instanceof Text && visible && style.fontSize !== "0px") {
        const text = escapeHtml(child.data);
        if (inCode || own === "pre") pending.push(text);
        else pending.push(text.replaceAll("\n", style.whiteSpaceCollapse === "collapse" ? " " : "<br>"));
      }
    }
  }
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === "string") parts.push(next);
    else visit(...next);
  }
  return JSON.stringify(parts.join("").toWellFormed());
}

/** Line numbers beside code, and the sign that links to a heading. @param {Element} element */
function isTrimming(element) {
  if (matchesCss(element, "a[href*='#']")) return /^\s*[¶#§🔗]\s*$/u.test(textContentOf(element));
  return matchesCss(element, ".linenos, .lineno, .line-numbers-rows, td.gutter, td.rouge-gutter");
}

/** MathML as its TeX, if it has that, or written on one line. @param {Element} element @returns {string} */
function formulaOf(element) {
  const tex = attr(element, "alttext") ?? element.querySelector("annotation[encoding*=tex]")?.textContent;
  if (tex) return `$${tex.trim()}$`;
  const parts = [...element.children].map(formulaOf);
  const [first, second, third] = parts.map((part) => (/^[\p{L}\d.]+$/u.test(part) ? part : `(${part})`));
  const written = {
    mfrac: `${first}/${second}`,
    msup: `${first}^${second}`,
    msub: `${first}_${second}`,
    msubsup: `${first}_${second}^${third}`,
    msqrt: `√(${parts.join("")})`,
  };
  return Reflect.get(written, tagOf(element)) ?? (parts.length ? parts.join("") : oneLine(textContentOf(element)));
}

/** @param {Element} element */
function attributesOf(element) {
  const kept = KEPT_ATTRIBUTES.map((name) => [name, attr(element, name)]);
  if (element instanceof HTMLAnchorElement && /^(https?|mailto|tel|ftp|file):/.test(element.href))
    kept.push(["href", element.href]);
  if (element instanceof HTMLImageElement) {
    const lazy = attr(element, "data-src");
    kept.push([
      "src",
      lazy ? (URL.parse(lazy, document.baseURI)?.href ?? "") : (element.currentSrc || element.src).slice(0, 5000),
    ]);
  }
  return kept.map(([name, value]) => (value ? ` ${name}="${escapeHtml(value)}"` : "")).join("");
}

function pageFacts() {
  const tags = [...document.querySelectorAll("meta[content]:is([name], [property], [itemprop])")];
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
