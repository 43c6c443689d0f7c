// What a field's selector can ask beyond CSS: the label beside a value, and the kind of value.

const FIELD_FILTER = /:(label|holds)\(("(?:\\.|[^"\\])*"|'[^']*'|\w+)\)/;
const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|Ft|руб\.?|грн\.?|Rs\.?|円|元)`;
const AMOUNT = String.raw`\d[\d.,'’\s]*(?:[-–])?`;
const PRICE_TEXT = new RegExp(
  String.raw`^(?:\p{L}{2,5}:? )?-?(?:${CURRENCY}\s*${AMOUNT}|${AMOUNT}\s*${CURRENCY})(?:\s*/\s*\p{L}+)?$`,
  "u",
);
const MONTH_NAME = "(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])\\p{L}{0,6}\\.?";
const DATE_TEXT = new RegExp(
  [
    String.raw`\d{4}[-/.年]\d\d?[-/.月]\d\d?`,
    String.raw`\d\d?[-/]\d\d?[-/]\d{2,4}|\d\d?\.\d\d?\.\d{4}`,
    String.raw`\b${MONTH_NAME} \d|\d(?:st|nd|rd|th|\.)? ${MONTH_NAME}(?: |,|$)`,
    String.raw`\b(?:second|minute|min|hour|day|week|month|year)s? ago$|^(?:today|yesterday)\b`,
  ].join("|"),
  "iu",
);
const LABEL_WITH_COLON = /^(\p{L}[^:：\d]{0,30}?)\s*(?::(?!\/\/)|：)\s*(.*)$/su;
const COUNTED_THING = /^\d[\d.,]*[kKM+]?\s+(\p{L}[\p{L}² ]{0,20})$/u;

/** "a, b" as its two selectors. @param {string} css */
function choicesOf(css) {
  const choices = [""];
  let depth = 0;
  for (const token of css.match(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|./gs) ?? []) {
    if (/^[([]$/.test(token)) depth++;
    if (/^[)\]]$/.test(token)) depth--;
    if (token === "," && !depth) choices.push("");
    else choices[choices.length - 1] += token;
  }
  return choices.map((each) => each.trim());
}

/** @param {Element} element */
function isStruckOut(element) {
  const isCrossed = (/** @type {Element} */ each) => getComputedStyle(each).textDecorationLine.includes("line-through");
  return lineageOf(element).slice(0, 3).some(isCrossed);
}

/** Quicker than its text as drawn. A slot or a shadow host may have none of its own. @param {Element} element */
const writtenIn = (element) => oneLine(textContentOf(element)) || textRunsOf(element).join(" ");

/** @param {Element} element @returns {"old_price" | "price" | "date" | "number" | "text" | "nothing"} */
function kindOfValue(element) {
  const text = writtenIn(element);
  if (!text) return "nothing";
  if (text.length > 40) return "text";
  const isNumber = /^[(#+−-]?\d[\d.,\s]*[%)]?$/.test(text);
  if ((isNumber || PRICE_TEXT.test(text)) && isStruckOut(element)) return "old_price";
  if (PRICE_TEXT.test(text)) return "price";
  if (tagOf(element) === "time" || DATE_TEXT.test(text)) return "date";
  return isNumber ? "number" : "text";
}

/** The runs of shown text in a node, in order. @param {Node} node @returns {string[]} */
function textRunsOf(node) {
  if (node instanceof Text) return /\S/.test(node.data) ? [oneLine(node.data)] : [];
  return node instanceof Element && isShown(node) ? childrenOf(node).flatMap(textRunsOf) : [];
}

/** The label that a node is as a whole: a term, or a few words and a colon. @param {Node} node */
function labelMadeBy(node) {
  const text = textRunsOf(node).join(" ");
  const [, label, rest] = LABEL_WITH_COLON.exec(text) ?? [];
  if (label && !rest) return label;
  return node instanceof Element && matchesCss(node, "dt, th") && text.length < 40 ? text : "";
}

/**
 * What may be an element's label: "Year: 2001", <b>Year</b> 2001, a label just before it, or the word in "3 beds".
 * @param {Element} element @returns {{text: string, place: "inside" | "before" | "after"} | null}
 */
function labelOfValue(element) {
  const runs = textRunsOf(element);
  const text = runs.join(" ");
  let before = element.previousSibling;
  while (before && !textRunsOf(before).length) before = before.previousSibling;
  const outer = before && labelMadeBy(before);
  if (outer) return { text: outer, place: "before" };
  const [, label, rest] = LABEL_WITH_COLON.exec(text) ?? [];
  if (label && rest && label.length <= runs[0].length) return { text: label, place: "inside" };
  const counted = COUNTED_THING.exec(text)?.[1];
  if (counted && !DATE_TEXT.test(text)) return { text: counted, place: "after" };
  return (runs.length === 2 || isLabelAndLinks(element)) && /^\p{L}\D{0,30}$/u.test(runs[0])
    ? { text: runs[0], place: "inside" }
    : null;
}

/** As in "by <a>Ann</a>, <a>Bo</a>". @param {Element} element */
function isLabelAndLinks(element) {
  const [first, ...rest] = childrenOf(element).filter((node) => /[\p{L}\p{N}]/u.test(node.textContent ?? ""));
  const isLink = (/** @type {Node} */ node) => node instanceof HTMLAnchorElement;
  return rest.length > 0 && !isLink(first) && textRunsOf(first).length === 1 && rest.every(isLink);
}

/** Whether a labelled element has nothing but its label and one value. @param {Element} element */
function hasOneValue(element) {
  const runs = textRunsOf(element).filter((run) => /[\p{L}\p{N}]/u.test(run));
  return runs.length < 2 || ((runs.length === 2 || isLabelAndLinks(element)) && !LABEL_WITH_COLON.exec(runs[0])?.[2]);
}

/** So that "1 bed" and "3 beds" have one label. @param {string} label */
const labelKey = (label) => label.toLowerCase().replace(/(ies|y|s)$/, "");

/** @param {Element} element */
function textAfterLabel(element) {
  const [text, label] = [cellText(element), labelOfValue(element)];
  const isLeading = label?.place === "inside" && text.toLowerCase().startsWith(label.text.toLowerCase());
  if (!isLeading) return text;
  const value = text.slice(label.text.length).replace(/^\s*[:：]?\s*/, "");
  // In "Filed under <a>News</a>.", the full stop is the sentence's.
  const endsSentence =
    isLabelAndLinks(element) && element.lastChild instanceof Text && element.lastChild.data.trim() === ".";
  return endsSentence ? value.replace(/\s*\.$/, "") : value;
}

/** The values of the lines that begin with a label and a colon, by the label's words. @param {Element} element */
function linesByLabel(element) {
  /** @type {Map<string, string>} */
  const values = new Map();
  for (const line of cellText(element).split("\n")) {
    const [, label, value] = LABEL_WITH_COLON.exec(line) ?? [];
    if (value)
      values.set(
        label
          .toLowerCase()
          .match(/\p{L}+/gu)
          ?.join("_") ?? "",
        value,
      );
  }
  return values;
}

/** @param {Element} element @param {string} filter "label" or "holds". @param {string} argument */
function passesFilter(element, filter, argument) {
  const wanted = /^["']/.test(argument) ? argument.slice(1, -1).replace(/\\(.)/g, "$1") : argument;
  if (filter === "holds") return kindOfValue(element) === wanted;
  return labelKey(labelOfValue(element)?.text ?? "") === labelKey(wanted);
}
