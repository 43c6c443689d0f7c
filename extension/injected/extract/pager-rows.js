// Which table or list a control belongs to.

const PAGE_MARGINS = "nav, header, footer, [role=navigation], [role=banner], [role=contentinfo], [role=menu]";
const NOT_FOR_ROWS =
  /\b(carousel|slider|slideshow|slides?|swiper|lightbox|calendar|datepicker|date picker|month|rating|stars|player|breadcrumbs?|tabs? (nav|bar|scroll|header))\b/;
const MOST_TEXT_BEFORE_MORE = 100;

/** @param {Element} one @param {Element} other */
function sharedAncestorOf(one, other) {
  const around = new Set(lineageOf(one));
  return lineageOf(other).find((each) => around.has(each)) ?? document.documentElement;
}

/** Whether one element comes before another in the page as it is rendered. @param {Element} one @param {Element} other */
function isDrawnBefore(one, other) {
  const children = childElementsOf(sharedAncestorOf(one, other));
  const [place, otherPlace] = [one, other].map((each) => {
    const lineage = new Set(lineageOf(each));
    return children.findIndex((child) => lineage.has(child));
  });
  return place < otherPlace;
}

/** What holds the rows. @param {Element} first A table, a list, or a list's first item. @param {Element | null} last */
function holderOfRows(first, last) {
  if (matchesCss(first, `${TABLES}, iframe`)) return first;
  if (last && last !== first) return sharedAncestorOf(first, last);
  const isList = matchesCss(first, "ul, ol, [role=list], [role=feed]");
  /** @param {Element} element */
  const hasTwin = (element) =>
    childElementsOf(parentOf(element) ?? element).some(
      (each) => each !== element && kindSelectorOf(each) === kindSelectorOf(element),
    );
  const inner = listsIn(first, null)[0];
  if (isList || (inner && (!hasTwin(first) || rectOf(inner).height > rectOf(first).height / 2))) return inner ?? first;
  return parentOf(lineageOf(first).slice(0, 4).find(hasTwin) ?? first) ?? first;
}

/** The outermost tables and lists in an element, without menus. @param {Element} element @param {Element | null} control @returns {Element[]} */
function listsIn(element, control) {
  if (matchesCss(element, `${PAGE_MARGINS}, select, svg`) || !isShown(element)) return [];
  const inner = () =>
    childElementsOf(element)
      .slice(0, SEARCHED_SIBLINGS)
      .flatMap((each) => listsIn(each, control));
  if (!holdsOtherRows(element)) return inner();
  if (matchesCss(element, TABLES) && !queryWithin(element, TABLES).some((each) => rowsOf(each).length > 1))
    return [element];
  // Sections of one class look like a list too.
  const isLayout = queryWithin(element, TABLES).length > 0 || (!!control && isWithin(control, element));
  return isLayout && inner().length ? inner() : [element];
}

/** The table or list that a control stands by. @param {Element} control */
function rowsNear(control) {
  for (const scope of lineageOf(control).slice(1)) {
    const lists = listsIn(scope, control).filter((each) => leadingTextOf(each).length > 40 || matchesCss(each, TABLES));
    const others = lists.filter(
      (each) => !isWithin(control, each) || matchesCss(each, TABLES) || rectOf(each).height > 150,
    );
    if (others.length) return nearestList(control, others);
  }
  return null;
}

/** A heading parts a control from the rows on its other side. Of two that are as near, the one before it wins. @param {Element} control @param {Element[]} lists */
function nearestList(control, lists) {
  const box = boundsOf(control);
  /** @param {Element} list */
  const distance = (list) => {
    const isBefore = isDrawnBefore(list, control);
    const [from, to] = isBefore ? [list, control] : [control, list];
    const headings = queryWithin(sharedAncestorOf(list, control), "h1, h2, h3, h4, h5, h6, [role=heading]").filter(
      (each) => !isWithin(each, list) && isDrawnBefore(from, each) && isDrawnBefore(each, to),
    );
    return gapBetween(box, boundsOf(list)) + (headings.length ? CAPTION_REACH : 0) + (isBefore ? 0 : CAPTION_TIE);
  };
  const nearest = lists.sort((a, b) => gapBetween(box, boundsOf(a)) - gapBetween(box, boundsOf(b))).slice(0, 4);
  const distances = nearest.map(distance);
  return nearest[distances.indexOf(Math.min(...distances))];
}

/** Whether another table or list has the better claim to a control. @param {PagerControl} control @param {Node[]} bar @param {Element} rows */
function pagesOtherRows({ element, address }, bar, rows) {
  const controlled = referencedBy(element, "aria-controls");
  if (controlled.some((each) => isWithin(rows, each) || isWithin(each, rows))) return false;
  if (controlled.some((each) => matchesCss(each, TABLES))) return true;
  const shared = sharedAncestorOf(rows, element);
  if (shared === rows) return false;
  const lineage = lineageOf(element);
  const section = lineage[lineage.indexOf(shared) - 1] ?? element;
  /** @param {Element} list */
  const isRival = (list) => {
    if (
      isWithin(rows, list) ||
      isWithin(list, rows) ||
      bar.some((each) => each instanceof Element && isWithin(list, each))
    )
      return false;
    if (matchesCss(list, TABLES)) return !isWithin(element, list) || rowsOf(list).length > 2;
    // A link turns the whole page, and so the page's main rows, even past a strip of adverts.
    const share = address && !lineage.some((each) => matchesCss(each, "aside")) ? 1 / 2 : 0;
    return rectOf(list).height > share * boundsOf(rows).height;
  };
  if (listsIn(section, element).some(isRival)) return true;
  const rowsSection = childElementsOf(shared).find((each) => isWithin(rows, each));
  // One pager serves all the groups of a list, and all the panes of a grid.
  const isGroup = (/** @type {Element} */ list) =>
    (!!rowsSection && isWithin(list, rowsSection) && !matchesCss(list, TABLES)) ||
    gapBetween(rectOf(list), rectOf(rows)) < 1;
  const rivals = listsIn(shared, element).filter((each) => isRival(each) && !isGroup(each));
  return rivals.length > 0 && nearestList(element, [rows, ...rivals]) !== rows;
}

/** Whether a control is a part of one row or item, and not in a row of its own. @param {Element} control @param {Element} rows */
function isInsideRow(control, rows) {
  const lineage = lineageOf(control);
  if (!lineage.includes(rows)) return false;
  const inside = lineage.slice(0, lineage.indexOf(rows));
  if (matchesCss(rows, TABLES)) {
    const row = inside.findLast((each) => matchesCss(each, "tr, [role=row]"));
    return !!row && childElementsOf(row).length > 1 && !inside.some((each) => tagOf(each) === "tfoot");
  }
  const item = inside[inside.length - 1];
  const twins = childElementsOf(rows).filter((each) => item && kindSelectorOf(each) === kindSelectorOf(item));
  const isAllControls = !/\p{L}{3}/u.test(
    withoutWords(leadingTextOf(item ?? control).replace(leadingTextOf(control), ""), PREVIOUS_WORDS, PAGE_WORDS),
  );
  return twins.length > 2 && !(isAllControls && (item === twins.at(-1) || tagOf(item) === "a"));
}

/** Whether a control turns a carousel, a calendar or the like. @param {PagerControl} control @param {string} barText @param {Element | null} rows */
function turnsSomethingElse({ element, names }, barText, rows) {
  const widget =
    "[aria-roledescription*=carousel i], [role=tablist], [data-slide], [data-bs-slide], [data-bs-slide-to]";
  const around = lineageOf(element)
    .slice(0, 5)
    .filter((each) => !matchesCss(each, "body, html, main"));
  const own = around.filter((each) => !(rows && isWithin(rows, each)) || each === sharedAncestorOf(rows, element));
  if (own.some((each) => matchesCss(each, widget))) return true;
  const labels = own.map((each) => `${codeNamesOf(each)} ${attr(each, "aria-label")?.toLowerCase()}`);
  if ([names, ...labels].some((each) => NOT_FOR_ROWS.test(each))) return true;
  const showsPictures = (/** @type {Element} */ each) =>
    queryWithin(each, "img, video").some((picture) => rectOf(picture).height > 80);
  return namesMonth(barText) || (!!rows && own.some((each) => !isWithin(rows, each) && showsPictures(each)));
}

/** Whether a text has a month and its year, as a calendar's head does. @param {string} text */
function namesMonth(text) {
  if (!/(19|20)\d\d/.test(text)) return false;
  const language = /^[a-z]{2,3}(?=-|$)/i.exec(document.documentElement.lang)?.[0] ?? "en";
  const months = [language, "en"].flatMap((each) => {
    const format = new Intl.DateTimeFormat(each, { month: "long" });
    return [...Array(12).keys()].map((month) => format.format(new Date(2000, month, 15)).toLowerCase());
  });
  return months.some((month) => new RegExp(`${month}\\W*\\d{4}|\\d{4}\\D?\\s*${month}`).test(text.toLowerCase()));
}

/** Whether "more" stands right below the rows, and not below a text that it unfolds. @param {Element} control @param {Element} rows */
function extendsRows(control, rows) {
  if (matchesCss(control, "[aria-expanded], [aria-haspopup]:not([aria-haspopup=false]), summary")) return false;
  if (lineageOf(control).some((each) => !isWithin(rows, each) && matchesCss(each, "aside, header"))) return false;
  if (isWithin(control, rows)) return boundsOf(control).top > boundsOf(rows).top + boundsOf(rows).height / 2;
  const shared = sharedAncestorOf(rows, control);
  /** The nodes beside an element's line of ancestors. @param {Element} element @param {"before" | "after"} side */
  const beside = (element, side) =>
    lineageOf(element)
      .slice(0, lineageOf(element).indexOf(shared))
      .flatMap((each) => {
        const siblings = childrenOf(parentOf(each) ?? each);
        return side === "before"
          ? siblings.slice(0, siblings.indexOf(each))
          : siblings.slice(siblings.indexOf(each) + 1);
      });
  const liesBetween = (/** @type {Node} */ node) =>
    node instanceof Element &&
    isDrawnBefore(rows, node) &&
    isDrawnBefore(node, control) &&
    !isWithin(control, node) &&
    !isWithin(rows, node);
  const between = [...new Set([...beside(rows, "after"), ...beside(control, "before")])].filter(liesBetween);
  const text = between.map((each) => leadingTextOf(each)).join("");
  const isBelow = boundsOf(control).top >= boundsOf(rows).top && isDrawnBefore(rows, control);
  const hasOwnSubject = between.some(
    (each) =>
      each instanceof Element &&
      (matchesCss(each, "h1, h2, h3, h4") || queryWithin(each, "input[type=checkbox]").length > 0),
  );
  return isBelow && !hasOwnSubject && text.length < MOST_TEXT_BEFORE_MORE;
}

/** @param {Edges} a @param {Edges} b */
function verticalGapBetween(a, b) {
  return Math.max(0, a.top - b.bottom, b.top - a.bottom);
}
