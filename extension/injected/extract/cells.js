// The text of a cell or a scraped field, as a person reads it. A line break stands wherever the layout parts two words.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const UNSAID_TAGS = /^(script|style|noscript|template|iframe|datalist|title|desc)$/;

/** @param {Element} cell @param {Set<Element>} [leftOut] Parts of it that do not count. */
function cellText(cell, leftOut) {
  const only = firstChildOf(cell);
  if (only instanceof Text && !only.nextSibling && !shadowOf(cell) && !drawnSign(cell, "::before"))
    return tidyCell(only.data.replace(/\s*\n\s*/g, " "));
  /** What stands for pictures and icons, and counts only if nothing else is written. @type {string[]} */
  const unwritten = [];
  return tidyCell(wordsIn(cell, unwritten, leftOut, true)) || tidyCell([...new Set(unwritten)].join(" "));
}

/** @param {string} text */
function tidyCell(text) {
  if (/^[!-~]+(?: [!-~]+)*$/.test(text)) return text;
  const plain = text.replace(/[\0\u00ad\u200b\ufeff\ue000-\uf8ff]/g, "").replace(/[ \t\r\f]+/g, " ");
  return plain
    .replace(/\s*\n\s*/g, "\n")
    .trim()
    .toWellFormed();
}

/** @param {Element} element @param {string[]} unwritten @param {Set<Element>} [leftOut] @returns {string} */
function wordsIn(element, unwritten, leftOut, isRoot = false) {
  if (leftOut?.has(element)) return "";
  const tag = tagOf(element);
  const style = getComputedStyle(element);
  if (style.display === "none" || UNSAID_TAGS.test(tag)) return "";
  const visible = style.visibility === "visible";
  const held = visible ? heldBy(element) : null;
  if (held !== null) return `\n${held}\n`;
  let text = "";
  for (const child of drawnChildren(element, style)) {
    if (child instanceof Element) text += wordsIn(child, unwritten, leftOut);
    else if (child instanceof Text && visible && style.fontSize !== "0px" && style.color !== "rgba(0, 0, 0, 0)") {
      text += style.whiteSpaceCollapse === "collapse" ? child.data.replace(/[\n\r]/g, " ") : child.data;
    }
  }
  if (!/[^\s\ue000-\uf8ff]/.test(text)) {
    const title = tag === "svg" ? queryWithin(element, "title")[0]?.textContent : attr(element, "title");
    const label = attr(element, "alt") || attr(element, "aria-label") || title || generatedText(element, "::before");
    if (visible && label?.trim()) unwritten.push(label);
  } else if (!isRoot && isTuckedAway(element, style)) {
    unwritten.push(text);
    return "";
  } else if (!isRoot && (tag === "sup" || style.verticalAlign === "super")) {
    return raised(element, text.trim());
  }
  if (/\d/.test(text) && drawnSign(element, "::before"))
    text = drawnSign(element, "::before") + text.trim() + drawnSign(element, "::after");
  return tag === "br" || !/^(inline|contents)$/.test(style.display) ? `\n${text}\n` : text;
}

/** A minus or an accounting bracket that a style puts beside a figure. @param {Element} element @param {string} part */
function drawnSign(element, part) {
  const sign = hasAttributes(element) ? generatedText(element, part).trim() : "";
  return /^[-−–(][$€£¥]?$|^\)$/.test(sign) && /^\s*[$€£¥]?\d/.test(textContentOf(element)) ? sign : "";
}

/** What a form control shows. Null for anything else. @param {Element} element */
function heldBy(element) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type))
    return element.checked ? "☑" : "☐";
  if (element instanceof HTMLInputElement && /^(submit|button|reset)$/.test(element.type)) return element.value;
  if (/^(input|select|textarea|progress|meter)$/.test(tagOf(element)))
    return currentValue(element, roleOf(element)) ?? "";
  const checked = attr(element, "aria-checked");
  return checked === null || textContentOf(element).trim() ? null : checked === "true" ? "☑" : "☐";
}

/** Text for screen readers, and sort keys. @param {Element} element @param {CSSStyleDeclaration} style */
function isTuckedAway(element, style) {
  if (style.opacity === "0") return true;
  if (style.position !== "absolute" && (style.overflow === "visible" || style.display === "inline")) return false;
  const { width, height, right } = rectOf(element);
  const clipped = style.overflow !== "visible" && (width <= 1 || height <= 1);
  return clipped || /^rect\([01]px, [01]px/.test(style.clip) || (right < 0 && Number.parseFloat(style.left) < FAR_AWAY);
}

/** A footnote's mark is dropped. Other raised digits stay raised: 10² is not 102. @param {Element} element @param {string} text */
function raised(element, text) {
  if (/^(\[.*\]|[*†‡§]+)$/s.test(text) || queryWithin(element, "a[href*='#']").length) return "";
  return text.replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)]).replace(/^[-−]/, "⁻");
}

/** @param {Element} element */
function languageOf(element) {
  const declared = lineageOf(element).map((each) => attr(each, "lang") ?? attr(each, "xml:lang"));
  return (
    declared.find(Boolean) ??
    document.querySelector("meta[http-equiv=content-language i]")?.getAttribute("content") ??
    null
  );
}
