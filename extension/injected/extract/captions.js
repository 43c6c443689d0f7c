// The short texts with numbers around a table or a list, such as "1–50 of 230". The kernel makes sense of them.

/** @typedef {{text: string, isBesideControls: boolean, isContested: boolean}} Caption Tabs stand where elements meet. */

/** How far from the rows a caption may be, in pixels. */
const CAPTION_REACH = 400;
/** Distances that differ by less do not say whose a caption is. */
const CAPTION_TIE = 12;
const LONGEST_CAPTION = 160;
const MOST_CAPTION_SEARCH = 3000;
const PAGER_CONTROLS = "a[href], button, [role=button], [role=link], li[tabindex], select";
const CURRENT_PAGE =
  "[aria-current]:not([aria-current=false]), [class*=active i], [class*=current i], [class*=selected i]";
const LEADS_BACK =
  /^\W*(prev(ious)?|go to previous|newer|zurück|vorherige|précédente?|anterior|上一页|前へ|назад)(?!\p{L})|^[‹«←<]$/iu;
const LEADS_ON =
  /^\W*(next|go to next|older|(load|show) more|weiter|nächste|suivante?|siguiente|下一页|次へ)(?!\p{L})|^[›»→>2]$/iu;

/**
 * Nearest first, and whether a pager among them leads back or on.
 * @param {Element} holder What holds the rows.
 * @param {(element: Element) => boolean} isRow
 */
function captionsAround(holder, isRow) {
  const own = boundsOf(holder);
  const frame = lineageOf(holder).reduce((box, each) => cutToScroller(box, each), /** @type {Edges} */ (own));
  const around = new Set(lineageOf(holder));
  const { numbered, rivals, controls } = searchAround(frame, around, isRow);
  const blocks = new Set(numbered.map((element) => captionBlockOf(element, around, isRow)));
  const captions = [...blocks].flatMap((block) => {
    const text = captionText(block, around.has(block));
    const distance = gapBetween(boundsOf(block), frame);
    const claim = rivalClaim(block, distance, around, rivals);
    if (text.length > LONGEST_CAPTION || claim === "rival's") return [];
    const bar = lineageOf(block).findLast((each) => !around.has(each) && rectOf(each).height < 120) ?? block;
    const isBesideControls = controls.some((control) => isWithin(control, bar));
    return [{ text, distance, isBesideControls, isContested: claim === "contested" }];
  });
  const isOurs = (/** @type {Element} */ control) =>
    rivalClaim(control, gapBetween(rectOf(control), frame), around, rivals) !== "rival's";
  return {
    captions: captions.sort((a, b) => a.distance - b.distance),
    isLaterPage: controls.filter(isPastFirstPage).some(isOurs),
    hasNextControl: controls.filter((control) => isLiveControl(control, LEADS_ON)).some(isOurs),
  };
}

/** Rows that scroll in a box end where the box does. @param {Edges} box @param {Element} element @returns {Edges} */
function cutToScroller(box, element) {
  if (!clips(element) || element.scrollHeight <= element.clientHeight + 1) return box;
  const { top, bottom } = rectOf(element);
  const isPagesOwn = bottom - top > 0.8 * innerHeight && element.scrollHeight > box.bottom - box.top + 60;
  return isPagesOwn ? box : { left: box.left, right: box.right, top, bottom };
}

/** @param {Edges} a @param {Edges} b */
function gapBetween(a, b) {
  return Math.max(0, a.top - b.bottom, b.top - a.bottom) + Math.max(0, a.left - b.right, b.left - a.right);
}

/**
 * What is within reach of the rows: elements with a number of their own, other tables and lists, and controls.
 * @param {Edges} frame @param {Set<Element>} around @param {(element: Element) => boolean} isRow
 */
function searchAround(frame, around, isRow) {
  /** @type {{numbered: Element[], rivals: Element[], controls: Element[]}} */
  const found = { numbered: [], rivals: [], controls: [] };
  const pending = [/** @type {Element} */ (document.documentElement)];
  for (let at = 0; at < Math.min(pending.length, MOST_CAPTION_SEARCH); at++) {
    const element = pending[at];
    if (!around.has(element)) {
      const box = rectOf(element);
      const isFar = box.height > 0 && gapBetween(box, frame) > CAPTION_REACH;
      if (isFar || !isShown(element) || matchesCss(element, "option, svg, time, [role=tooltip]")) continue;
      if (holdsOtherRows(element)) {
        if (gapBetween(box, frame) > 0 || !overlapsMostly(box, frame)) found.rivals.push(element);
        continue;
      }
      if (matchesCss(element, `${PAGER_CONTROLS}, ${CURRENT_PAGE}`)) found.controls.push(element);
    }
    const children = childrenOf(element);
    if (children.some((child) => child instanceof Text && /\d/.test(child.data))) found.numbered.push(element);
    for (const child of children) if (child instanceof Element && !isRow(child)) pending.push(child);
  }
  return found;
}

/** @param {Edges} box @param {Edges} frame */
function overlapsMostly(box, frame) {
  return Math.min(box.bottom, frame.bottom) - Math.max(box.top, frame.top) > (box.bottom - box.top) / 2;
}

/** A selector for the elements like this one. @param {Element} element */
function kindSelectorOf(element) {
  const name = attr(element, "class")?.trim().split(/\s+/)[0];
  return CSS.escape(tagOf(element)) + (name ? `.${CSS.escape(name)}` : "");
}

/** Whether it is a table of data, or a list of things with more to them than a menu's or a pager's. @param {Element} element */
function holdsOtherRows(element) {
  if (matchesCss(element, TABLES)) return rowsOf(element).length > 1;
  if (matchesCss(element, "form, fieldset")) return false;
  const children = childElementsOf(element);
  const sample = children.slice(0, 5);
  if (sample.length < 3 || sample.some((each) => kindSelectorOf(each) !== kindSelectorOf(sample[0]))) return false;
  const isClassed = (/** @type {Element} */ each) => matchesCss(each, "li, article, [class]");
  return (
    rectOf(element).height > 50 && sample.every((each) => isClassed(each) && /\p{L}{3}/u.test(textContentOf(each)))
  );
}

/** The largest part of one line or bar around an element. @param {Element} element @param {Set<Element>} around @param {(element: Element) => boolean} isRow */
function captionBlockOf(element, around, isRow) {
  let block = element;
  for (const each of around.has(element) ? [] : lineageOf(element).slice(1, 5)) {
    if (around.has(each) || isRow(each) || rectOf(each).height > 80) break;
    if (captionText(each, false).length > LONGEST_CAPTION) break;
    block = each;
  }
  return block;
}

/** With the number in a field, as in "Page [3] of 5". @param {Element} block @param {boolean} onlyOwn @returns {string} */
function captionText(block, onlyOwn) {
  if (block instanceof HTMLInputElement)
    return /^(text|number)$/.test(block.type) && /^\d{1,5}$/.test(block.value) && !isSecretField(block)
      ? block.value
      : "";
  if (block instanceof HTMLSelectElement) return block.selectedOptions[0]?.text ?? "";
  const parts = childrenOf(block).map((child) => {
    if (child instanceof Text) return child.data.replace(/[ \t\r\n]+/g, " ");
    if (onlyOwn || !(child instanceof Element) || !isShown(child)) return "\t";
    const edge = getComputedStyle(child).display === "inline" && !matchesCss(child, "a, br") ? "\t" : "\n";
    return `${edge}${captionText(child, false)}${edge}`;
  });
  return parts
    .join("")
    .replace(/[ \t]*\n[ \t\n]*/g, "\n")
    .replace(/ *\t[ \t]*/g, "\t")
    .trim()
    .toWellFormed();
}

/**
 * Whether another table or list has the better claim to a caption: by what holds them both, and else by distance.
 * @param {Element} block @param {number} distance From our rows. @param {Set<Element>} around @param {Element[]} rivals
 */
function rivalClaim(block, distance, around, rivals) {
  const lineage = lineageOf(block);
  const sharedAt = lineage.findIndex((each) => around.has(each));
  const section = lineage[sharedAt - 1];
  const isAside =
    !!section && lineage.slice(0, sharedAt).some((each) => matchesCss(each, "aside, [role=complementary]"));
  if (isAside || (section && rivals.some((rival) => isWithin(rival, section)))) return "rival's";
  const gaps = rivals
    .filter((rival) => isWithin(rival, lineage[sharedAt]))
    .map((rival) => gapBetween(boundsOf(block), rectOf(rival)));
  if (gaps.some((gap) => gap < distance - CAPTION_TIE)) return "rival's";
  return gaps.some((gap) => gap < distance + CAPTION_TIE) ? "contested" : "ours";
}

/** Whether a control marks a page after the first as the current one, or leads back. @param {Element} control */
function isPastFirstPage(control) {
  const words = oneLine(textContentOf(control).slice(0, 100));
  if (matchesCss(control, CURRENT_PAGE) && /^\d+$/.test(words)) return Number(words) > 1 && isPageNumber(idOf(control));
  if (!isLiveControl(control, LEADS_BACK)) return false;
  // A first page may link to itself as «, or to page 2 as "previous entries". After input, the address may be outdated.
  const address = navigator.userActivation.hasBeenActive ? null : otherPageOf(control);
  return !(address && URL.canParse(address) && positionIn(address).number !== null && (advanceOf(address) ?? -1) >= 0);
}

/** @param {Element} control @param {RegExp} name */
function isLiveControl(control, name) {
  const words = oneLine(textContentOf(control).slice(0, 100));
  const names = [words, attr(control, "aria-label"), attr(control, "title"), attr(control, "rel")];
  return names.some((each) => name.test(each ?? "")) && !isPagerDisabled(idOf(control));
}

/** @param {PageGrid} grid */
function captionsOfGrid({ body, root, panes }) {
  const own = new Set(panes.filter((pane) => pane !== body));
  /** A row of one cell may hold the pager. @param {Element} element */
  const isRow = (element) => {
    if (own.has(element) || (!panes.length && element === body)) return true;
    if (matchesCss(element, "tbody")) return isWithin(element, root) && !isWithin(body, element);
    if (!matchesCss(element, "tr, [role=row]") || isWithin(body, element)) return false;
    return !element.closest("tfoot") || element.childElementCount > 1;
  };
  return captionsAround(body, isRow);
}

/** Whether an item is a row of cards, each with a picture and words. @param {Element} item */
function isRowOfCards(item) {
  const cards = childElementsOf(item);
  const isCard = (/** @type {Element} */ each) =>
    tagOf(each) === tagOf(cards[0]) && queryWithin(each, "img").length > 0 && textContentOf(each).trim() !== "";
  return cards.length > 1 && cards.every(isCard);
}

/**
 * `peers` counts the things in the list that are like the items, since a selector may take only some of them.
 * @param {Element[]} items
 */
function captionsOfItems(items) {
  const [first, last] = [items[0], items[items.length - 1]];
  const lineage = lineageOf(first);
  const likeChildren = (/** @type {number} */ at) =>
    childrenOf(lineage[at]).filter((each) => each instanceof Element && tagOf(each) === tagOf(lineage[at - 1]));
  const hasTwin = (/** @type {Element} */ each) =>
    [each.previousElementSibling, each.nextElementSibling].some(
      (other) => other && kindSelectorOf(other) === kindSelectorOf(each),
    );
  const isList = (/** @type {Element} */ each, /** @type {number} */ at) =>
    at > 0 && (items.length > 1 ? isWithin(last, each) : at < 5 && hasTwin(lineage[at - 1]));
  const depth = Math.max(1, lineage.findIndex(isList));
  const list = lineage[depth];
  if (!list) return { captions: [], isLaterPage: false, hasNextControl: false, peers: items.length };
  const entries = new Set(likeChildren(depth));
  const classed = lineage.slice(0, items.length > 1 ? depth : 3).filter((each) => attr(each, "class"));
  const counts = classed.map(
    (each) => queryWithin(lineage[depth + (items.length > 1 ? 1 : 3)] ?? list, kindSelectorOf(each)).length,
  );
  // Plain boxes of another class beside the items are a heading or a pager.
  const entry = lineage[depth - 1];
  const isEntry = (/** @type {Element} */ each) =>
    entries.has(each) && (matchesCss(each, kindSelectorOf(entry)) || !matchesCss(each, "div, p, span, a"));
  if (isRowOfCards(first)) counts.push(items.reduce((sum, each) => sum + each.childElementCount, 0));
  const peers = [...entries].filter((each) => isEntry(/** @type {Element} */ (each)));
  return { ...captionsAround(list, isEntry), peers: Math.max(items.length, peers.length, ...counts) };
}
