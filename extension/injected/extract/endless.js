// The signs that scrolling will bring more rows.

const ENDLESS_NAMES = /\b(infinite|endless|sentinel|load ?more|loader|loading|spinner|waypoint|observer)\b/;
const WATCHES_SCROLLING = /IntersectionObserver|onscroll|(addEventListener|\.on)\(\s*["'`]scroll/;

/** Without scripts, scrolling loads nothing. */
function runsScripts() {
  return !runsNoScripts() && !!document.querySelector("script, [onscroll], [onload]");
}

/** @param {number | null} id A table, or a list's first item. */
function mayLoadOnScroll(id) {
  const first = elementOf(id);
  if (!first) return false;
  const rows = holderOfRows(first, null);
  const around = lineageOf(rows).slice(0, 3);
  const ends = [...around.map((each) => each.nextElementSibling), childElementsOf(rows).at(-1)];
  const marked = [...around, ...ends].filter((each) => each instanceof Element);
  const triggers = "[role=feed], [onscroll], [hx-trigger*=revealed], [hx-trigger*=intersect]";
  if (marked.some((each) => matchesCss(each, triggers) || ENDLESS_NAMES.test(codeNamesOf(each)))) return true;
  if (queryWithin(rows, triggers).length) return true;
  const asksForPart = performance
    .getEntriesByType("resource")
    .filter((each) => /fetch|xmlhttprequest/.test(Reflect.get(each, "initiatorType")))
    .some((each) => positionIn(each.name).number !== null || /[?&](cursor|after)=/.test(each.name));
  return (
    asksForPart || [...document.scripts].some((each) => each.text.length < 20000 && WATCHES_SCROLLING.test(each.text))
  );
}

/** Whether rows take up most of a window or a box that scrolls, as those of an endless list do. @param {number | null} id */
function fillsScroller(id) {
  const first = elementOf(id);
  if (!first) return false;
  const rows = holderOfRows(first, null);
  const box = lineageOf(rows).find(
    (each) => /auto|scroll/.test(getComputedStyle(each).overflowY) && each.scrollHeight > each.clientHeight,
  );
  if (box) return rows.scrollHeight > box.clientHeight / 2;
  return document.documentElement.scrollHeight > innerHeight && rows.scrollHeight > innerHeight / 2;
}
