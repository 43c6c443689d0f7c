// What turning pages needs to know: whether "next" is disabled, how to scroll for more, and whether it led to a sign-in.

/** Whether a "next" control says that there is no next page. @param {number} id */
function isPagerDisabled(id) {
  const element = elementOf(id);
  if (!element) return false;
  const marked = lineageOf(element)
    .slice(0, 2)
    .some((each) => /(^|[\s_-])(disabled|inactive)(\s|$)/i.test(attr(each, "class") ?? ""));
  return (
    marked ||
    isDisabled(element) ||
    attr(element, "disabled") !== null ||
    getComputedStyle(element).pointerEvents === "none"
  );
}

/** Whether a control shows only a number, and stands right after the number before it. @param {number} id */
function isPageNumber(id) {
  const element = elementOf(id);
  if (!element || !/^\D{0,12}\d+$/.test(oneLine(textContentOf(element)))) return false;
  /** @param {Node} node @returns {{node: Node, number: number}[]} */
  const numbersIn = (node) => {
    if (node instanceof Text)
      return (node.data.match(/\d+/g) ?? []).map((digits) => ({ node, number: Number(digits) }));
    return node instanceof Element ? childrenOf(node).flatMap(numbersIn) : [];
  };
  const [own] = numbersIn(element);
  const words = textContentOf(element).trim();
  const pager = lineageOf(element).find((each) => textContentOf(each).trim() !== words);
  if (!own || !pager) return false;
  // A row of data may have such neighbours too, but then it has other words as well.
  if (matchesCss(pager, "tr, [role=row]") && /\p{L}/u.test(textContentOf(pager))) return false;
  const numbers = numbersIn(pager);
  return numbers[numbers.findIndex(({ node }) => node === own.node) - 1]?.number === own.number - 1;
}

/** The address that an element's link leads to, or null if it stays on this page. @param {Element} element */
function otherPageOf(element) {
  const link = element.closest("a[href]");
  const isElsewhere = link instanceof HTMLAnchorElement && !link.closest("[aria-current=page]");
  const address = isElsewhere && /^http/.test(link.protocol) ? link.href.split("#")[0] : null;
  return address === location.href.split("#")[0] ? null : address;
}

/** The number of the next page, if a link among the page numbers leads past it, as "last" does. @param {number} id */
function pageSkippedBy(id) {
  const control = elementOf(id);
  const address = control && otherPageOf(control);
  if (!address) return null;
  for (const pager of lineageOf(control).slice(1, 4)) {
    const numbers = queryWithin(pager, ":not(tr *):not(:has(*))").filter((each) =>
      /^\s*\d+\s*$/.test(textContentOf(each)),
    );
    const current = numbers.filter((each) => !otherPageOf(each));
    if (current.length !== 1) continue;
    const at = numbers.indexOf(current[0]);
    const [previous, next] = [numbers[at - 1], numbers[at + 1]];
    if (!next || Number(next.textContent) !== Number(current[0].textContent) + 1) return null;
    const nextAddress = otherPageOf(next) ?? "";
    const differsInOneNumber = numbersThatDiffer(address, nextAddress) === 1;
    return differsInOneNumber && !(previous && otherPageOf(previous) === address) ? Number(next.textContent) : null;
  }
  return null;
}

/** Infinity if the addresses differ in more than their numbers. @param {string} one @param {string} other */
function numbersThatDiffer(one, other) {
  if (one.replace(/\d+/g, "0") !== other.replace(/\d+/g, "0")) return Infinity;
  const others = other.match(/\d+/g) ?? [];
  return (one.match(/\d+/g) ?? []).filter((number, at) => number !== others[at]).length;
}

/** Whether the page is little else than a form with a password. */
function isSignInPage() {
  const fields = [...document.querySelectorAll("input[type=password]")].filter(isShown);
  const isCentral = (/** @type {Element} */ field) => !field.closest("header, nav, aside, footer, dialog");
  return (
    fields.some(isCentral) &&
    document.querySelectorAll("tr").length < 8 &&
    shownText(document.documentElement).length < 1000
  );
}

/** @param {Element} element */
function scrollerOf(element) {
  /** @param {Element} each */
  const scrolls = (each) =>
    each.scrollHeight > each.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(each).overflowY);
  const page = pageScroller();
  const bodyScrolls = getComputedStyle(document.documentElement).overflowY !== "visible";
  return lineageOf(parentOf(element)).find((each) => scrolls(each) && (each !== document.body || bodyScrolls)) ?? page;
}

/** The part of the screen through which a scroller shows its content. @param {Element | null} scroller @returns {Edges} */
function portOf(scroller) {
  if (!scroller || scroller === document.scrollingElement)
    return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const { left, top } = rectOf(scroller);
  return {
    left,
    top: top + scroller.clientTop,
    right: left + scroller.clientWidth,
    bottom: top + scroller.clientTop + scroller.clientHeight,
  };
}

/** What the rows that were read last scroll in. A list may draw its rows anew before it is scrolled. */
const lastRows = { scrollerId: 0 };

/** For each row, its id and how far down it lies in what scrolls. @param {Element[]} rows */
function marksOf(rows) {
  if (rows.length) lastRows.scrollerId = idOf(scrollerOf(rows[rows.length - 1]));
  const origin = rows.length ? scrollOriginOf(rows[rows.length - 1]) : 0;
  return rows.map((row) => [idOf(row), Math.round(rectOf(row).top - origin)]);
}

/** Where on the screen the content begins that a row scrolls with. @param {Element} row */
function scrollOriginOf(row) {
  const scroller = scrollerOf(row);
  return portOf(scroller).top - scroller.scrollTop;
}

/** Brings the last row to the top or, with `beyond`, goes a screen further. @param {{id: number, within?: number, beyond: boolean}} request */
async function scrollForMore({ id, within, beyond }) {
  const row = elementOf(id);
  // A virtual list drops the row as it is scrolled, and keeps the box around its rows.
  const inList = row ?? (within ? elementOf(within)?.lastElementChild : null);
  const known = inList ? scrollerOf(inList) : id ? elementOf(lastRows.scrollerId) : null;
  const scroller = known ?? scrollerOf(elementAt(innerWidth / 2, innerHeight / 2) ?? document.documentElement);
  if (scroller !== document.scrollingElement) scrollToElement(scroller, "nearest");
  const port = portOf(scroller);
  const before = scroller.scrollTop;
  const distance = row && !beyond ? boundsOf(row).top - port.top : (port.bottom - port.top) * 0.8;
  scroller.scrollBy({ top: distance, behavior: "instant" });
  await nextFrame();
  // A list that does not fill its box, or is at its end already, gets no scroll event to load more on.
  if (scroller.scrollTop === before)
    (scroller === document.scrollingElement ? document : scroller).dispatchEvent(
      new Event("scroll", { bubbles: true }),
    );
  return scroller.scrollTop > before;
}
