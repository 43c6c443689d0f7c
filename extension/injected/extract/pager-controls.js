// The controls that may belong to a pager: what each says or shows, and the bar that it stands in.

/**
 * @typedef {"forward" | "far forward" | "backward" | "unknown" | ""} Arrow "unknown" is an icon that cannot be read.
 * @typedef {object} PagerControl
 * @property {Element} element
 * @property {Element[]} wrappers The element, and those around it that hold nothing else.
 * @property {string} text @property {PagerWording} wording @property {string} names
 * @property {boolean} isLabelled Whether it has a name besides its text.
 * @property {string | null} address Null if it stays on this page.
 */

const PRESSABLE =
  "a[href], button, [role=button], [role=link], [onclick], input:is([type=submit], [type=button], [type=image])";
const LONGEST_PAGER_LABEL = 80;
const MOST_LETTERS_IN_BAR = 200;
/** Of a long run of siblings, so many at each end are searched. */
const SEARCHED_SIBLINGS = 150;
const FORWARD_GLYPH = /^(-*>|[›→⟩〉＞❯▶►▸▹▷⇒⇨➔➜➝➞➡⟶⭢])$/u;
const FAR_FORWARD_GLYPH = /^([»≫⟫》⏩⏭⇥]|[>›❯▶►＞]{2,3}|[>›»▶►]+\|)$/u;
const BACKWARD_GLYPH = /^\|?[<‹←⟨〈＜❮◀◄◂◁⇐⇦⬅⟵«≪《⏪⏮]+-*$/u;
const OTHER_ICONS =
  /\b(refresh|reload|sort|search|close|menu|down|up|download|export|settings|delete|remove|trash|edit|add|plus|print)\b/;

/** The shown controls of the page, in its order. */
function pressableElements() {
  /** @type {Element[]} */
  const found = [];
  /** @param {Element} element @param {Element | null} parent */
  const visit = (element, parent) => {
    const style = getComputedStyle(element);
    if (style.display === "none" || matchesCss(element, "select, textarea, [role=listbox]")) return;
    const before = found.length;
    const children = matchesCss(element, "svg, a[href], button") ? [] : childElementsOf(element);
    children.splice(SEARCHED_SIBLINGS, Math.max(0, children.length - 2 * SEARCHED_SIBLINGS));
    for (const child of children) visit(child, element);
    if (found.length > before || style.opacity === "0") return;
    if ((matchesCss(element, PRESSABLE) || isClickable(element, style, parent)) && isShown(element))
      found.push(element);
  };
  visit(document.documentElement, null);
  return found;
}

/** An element's text through shadow roots, up to a little over `most` characters. @param {Node} node @returns {string} */
function leadingTextOf(node, most = 2 * MOST_LETTERS_IN_BAR) {
  if (node instanceof Text) return node.data.replace(/\s+/g, " ");
  if (!(node instanceof Element) || matchesCss(node, "script, style, select, svg, noscript")) return "";
  if (getComputedStyle(node).display === "none") return "";
  let text = "";
  for (const child of childrenOf(node)) {
    const part = leadingTextOf(child, most - text.length).trim();
    if (part) text += ` ${part}`;
    if (text.length > most) break;
  }
  return text.trim();
}

/** The first elements that are drawn in one. @param {Element} element @returns {Element[]} */
function partsInside(element) {
  return childElementsOf(element)
    .slice(0, 4)
    .flatMap((child) => [child, ...partsInside(child)]);
}

/** @param {Element} element */
function wrappersOf(element) {
  const wrappers = [element];
  for (const each of lineageOf(element).slice(1, 4)) {
    const drawn = childrenOf(each).filter((child) =>
      child instanceof Text ? /[\p{L}\d]/u.test(child.data) : child instanceof Element && tagOf(child) !== "style",
    );
    const isIconBeside = (/** @type {Node} */ child) =>
      child instanceof Element && matchesCss(child, "i:empty") && tagOf(element) === "a";
    if (drawn.filter((child) => !isIconBeside(child)).length > 1) break;
    wrappers.push(each);
  }
  return wrappers;
}

/** Null if it says too much for a pager's control. @param {Element} element @returns {PagerControl | null} */
function pagerControlOf(element) {
  const shown = element instanceof HTMLInputElement && element.type !== "image" ? element.value : null;
  const content = tidyName(shown ?? leadingTextOf(element, LONGEST_PAGER_LABEL));
  if (content.length > LONGEST_PAGER_LABEL) return null;
  // An icon font draws a name such as "chevron_right" as its picture.
  const ligature = /^[a-z]+(_[a-z]+)+$/.test(content) ? content.replaceAll("_", " ") : "";
  const text = ligature ? "" : content;
  const wrappers = wrappersOf(element);
  const parts = [...wrappers, ...partsInside(element)];
  const labels = parts.flatMap((each) => [
    ...["aria-label", "title", "alt"].map((name) => attr(each, name) ?? ""),
    ...referencedBy(each, "aria-labelledby").map(textContentOf),
    tagOf(each) === "title" ? textContentOf(each) : "",
  ]);
  const wordings = [text, ...labels].map((each) => pagerWordingOf(each.slice(0, LONGEST_PAGER_LABEL))).filter(Boolean);
  const telling = /** @type {PagerWording[]} */ (["next page", "other"]).find((each) => wordings.includes(each));
  const names = `${parts.map(codeNamesOf).join(" ")} ${ligature}`;
  const address = URL.canParse(otherPageOf(element) ?? "") ? otherPageOf(element) : null;
  return {
    element,
    wrappers,
    text,
    wording: telling ?? wordings[0] ?? "",
    names,
    address,
    isLabelled: labels.some(Boolean),
  };
}

/** Which way a control without words points, in the direction of reading. @param {PagerControl} control @returns {Arrow} */
function arrowOf({ element, text, names, isLabelled }) {
  if (/[\p{L}\d]/u.test(text)) return "";
  if (/\b(last|double|dbl|jump|fast|skip|angles|chevrons)\b/.test(names))
    return /\b(last|next|right|forward)\b/.test(names) ? "far forward" : "backward";
  if (/\b(prev|previous|first|before)\b/.test(names)) return "backward";
  if (/\bnext(page|link|btn|button)?\b/.test(names) && !FAR_FORWARD_GLYPH.test(text)) return "forward";
  const parts = [element, ...partsInside(element)];
  const generated = parts.flatMap((each) => [generatedText(each, "::before"), generatedText(each, "::after")]);
  const glyph = (text || tidyName(generated.join(""))).replace(/[\s[\]()]|\ufe0f/g, "");
  const isRightToLeft = getComputedStyle(element).direction === "rtl";
  // The browser mirrors these in right-to-left text, and leaves other arrows as they are.
  const isReversed = isRightToLeft && !/[<>‹›«»]/.test(glyph);
  if (FAR_FORWARD_GLYPH.test(glyph)) return isReversed ? "backward" : "far forward";
  if (FORWARD_GLYPH.test(glyph)) return isReversed ? "backward" : "forward";
  if (BACKWARD_GLYPH.test(glyph)) return isReversed ? "forward" : "backward";
  if (glyph) return "";
  const side = sideOfShape(parts) || sideOfName(names, parts);
  if (side) return (side === "left") === isRightToLeft ? "forward" : "backward";
  return isLabelled || OTHER_ICONS.test(names) ? "" : "unknown";
}

/** The side to which an icon's outline points. @param {Element[]} parts */
function sideOfShape(parts) {
  const svg = parts.find((each) => each instanceof SVGSVGElement);
  const points = svg ? outlineOfSvg(svg) : [];
  if (pointsUp(points.map(({ x, y }) => ({ x: y, y: 1 - x })))) return "right";
  return pointsUp(points.map(({ x, y }) => ({ x: y, y: x }))) ? "left" : "";
}

/** @param {string} names @param {Element[]} parts */
function sideOfName(names, parts) {
  const [isRight, isLeft] = [/\b(right|forward)\b/.test(names), /\b(left|back|backward)\b/.test(names)];
  if (isRight === isLeft || !/\b(arrow|chevron|angle|caret|triangle|forward|icon|page|pager)\b/.test(names)) return "";
  const isMirrored = parts.some((each) => new DOMMatrix(getComputedStyle(each).transform).a < 0);
  return isRight === isMirrored ? "left" : "right";
}

/** Whether a node is too large for a part of a pager's bar. @param {Node} node @param {Element | null} rows */
function exceedsBar(node, rows) {
  if (node instanceof Element) {
    if (node === document.body || (rows && isWithin(rows, node))) return true;
    const tables = [node, ...queryWithin(node, TABLES)].filter((each) => matchesCss(each, TABLES));
    if (tables.some((each) => rowsOf(each).length > 2)) return true;
  }
  return leadingTextOf(node, 3 * MOST_LETTERS_IN_BAR).replace(/\P{L}/gu, "").length > MOST_LETTERS_IN_BAR;
}

/**
 * The group of controls that one stands in. Where no element holds just the group, it is a run of siblings.
 * @param {PagerControl} control @param {Element | null} rows @returns {Node[]}
 */
function barOf({ wrappers }, rows) {
  let top = wrappers.findLast((each) => !exceedsBar(each, rows)) ?? wrappers[0];
  const own = top;
  for (const each of lineageOf(top).slice(1, 4)) {
    if (exceedsBar(each, rows) || (top !== own && queryWithin(each, "h1, h2, h3, h4, article").length)) break;
    top = each;
  }
  if (top !== own) return [top];
  const siblings = childrenOf(parentOf(top) ?? top);
  const at = siblings.indexOf(top);
  /** @param {Node[]} nodes */
  const whileSmall = (nodes) => {
    const end = nodes.findIndex(
      (each) => exceedsBar(each, rows) || (each instanceof Element && matchesCss(each, "h1, h2, h3, h4, article")),
    );
    return end < 0 ? nodes : nodes.slice(0, end);
  };
  const before = whileSmall(siblings.slice(Math.max(0, at - 60), at).reverse()).reverse();
  return [...before, top, ...whileSmall(siblings.slice(at + 1, at + 60))];
}
