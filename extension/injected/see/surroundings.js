// The row or item, and the section, that an element is in.

const previousElementOf = domGetter(Element, "previousElementSibling");
const nextElementOf = domGetter(Element, "nextElementSibling");

const MAX_ITEM_TEXT = 2000;
const MAX_BESIDE_HEADING = 20;
const SECTION_HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading], legend, caption";
const NAMED_SECTIONS = "section, form, nav, dialog, table, [role=region], [role=dialog], [role=group], [role=tabpanel]";
const BESIDE_THE_TEXT = "nav, dialog, body > footer, [role=navigation], [role=dialog], [role=contentinfo]";

/**
 * For each element, the words of its item and the heading of its section.
 * @param {number[][]} groups Elements that have the same role and name.
 * @returns {[item: string, section: string][][]}
 */
function surroundingsOf(groups) {
  /** @type {Map<Element, string>} */
  const headings = new Map();
  return groups.map((ids) => {
    const elements = ids.map((id) => elementOf(id));
    const held = countByAncestor(elements.filter((each) => each !== null));
    return elements.map((element) => {
      if (!element) return ["", ""];
      const item = itemAround(element, ids.length > 1 ? held : null);
      const words = item ? oneLine(shownText(item).replace(/[\t\n]+/g, " | ")) : "";
      // Text that lies loose between the headings of one block has only that block as its element.
      const spansSections = !item && !matchesCss(element, "a, button") && queryWithin(element, "h1, h2, h3").length > 0;
      return [words, spansSections ? "" : headingOver(item ?? element, headings)];
    });
  });
}

/**
 * Its row, or else its list item, or else the largest part that holds none of its namesakes.
 * @param {Element} element @param {Map<Element, number> | null} held How many of the namesakes each ancestor holds.
 */
function itemAround(element, held) {
  const parts = lineageOf(element).filter((each) => !held || held.get(each) === 1);
  const nearest = (/** @type {string} */ selector) => parts.find((each) => matchesCss(each, selector));
  const candidates = [
    nearest("tr, [role=row]"),
    nearest("li, [role=listitem], article"),
    ...(held ? parts.toReversed() : []),
  ];
  const item = candidates.find((each) => each && textContentOf(each).length <= MAX_ITEM_TEXT);
  return item && item !== element ? item : null;
}

/**
 * The nearest heading before it or before an ancestor. One inside an earlier sibling, such as a card, is that one's own.
 * @param {Element} start @param {Map<Element, string>} known What earlier calls found, so that a long list is walked once.
 */
function headingOver(start, known) {
  const passed = [];
  let heading = "";
  for (let each = /** @type {Element | null} */ (start); each && !heading; ) {
    if (known.has(each)) {
      heading = known.get(each) ?? "";
      break;
    }
    passed.push(each);
    const before = previousElementOf(each);
    each = before ?? parentOf(each);
    if (!each) break;
    heading = before ? headingWords(each) : sectionLabel(each);
    if (!before && matchesCss(each, BESIDE_THE_TEXT)) break;
  }
  for (const each of passed) known.set(each, heading);
  return heading;
}

/** Of a heading, or of what wraps one with little else, such as a link to edit. @param {Element} element */
function headingWords(element) {
  const heading = matchesCss(element, SECTION_HEADINGS) ? element : queryWithin(element, SECTION_HEADINGS)[0];
  if (!heading || !isShown(heading)) return "";
  const words = oneLine(shownText(heading));
  if (heading === element || tagOf(element) === "header") return words;
  const isCard = matchesCss(element, "li, article, section, fieldset, table") || hasTwinAfter(element);
  return !isCard && oneLine(textContentOf(element)).length <= words.length + MAX_BESIDE_HEADING ? words : "";
}

/** @param {Element} element */
function hasTwinAfter(element) {
  const next = nextElementOf(element);
  const isAlike = next !== null && tagOf(next) === tagOf(element) && attr(next, "class") === attr(element, "class");
  return isAlike && queryWithin(next, SECTION_HEADINGS).length > 0;
}

/** @param {Element} element */
function sectionLabel(element) {
  return matchesCss(element, NAMED_SECTIONS) && isLabelled(element) ? nameOf(element, roleOf(element)) : "";
}
