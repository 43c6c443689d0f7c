// A pager's row of page numbers: which is the current one, and which comes after it.

/**
 * One control of a bar, or one word outside of its controls.
 * @typedef {object} BarEntry
 * @property {string} text @property {Element} element @property {PagerControl | undefined} control
 * @property {number} first The page's number, or the start of a range such as 11–20. NaN for other entries.
 * @property {number} last
 */

const CURRENT_NAMES = /\b(active|current|cur|curr|selected|highlight|highlighted|checked|this page)\b/;
const ELLIPSIS = /^(\.{2,}|…)$/;

/** @param {string} text */
function withLatinDigits(text) {
  // Arabic, Persian, Devanagari, Thai and full-width digits each begin at a multiple of 16, or 6 after one.
  return text.replace(/[٠-٩۰-۹๐-๙０-９]|([०-९])/g, (digit, isDevanagari) =>
    String((digit.charCodeAt(0) % 16) - (isDevanagari ? 6 : 0)),
  );
}

/** @param {string} text @returns {{first: number, last: number}} */
function pageNumbersIn(text) {
  const bare = /\d/.test(withLatinDigits(text))
    ? withoutWords(withLatinDigits(text), PAGE_WORDS, MARKS_CURRENT_WORDS)
    : "";
  const match = /^[\s[(|]*(\d{1,6})(?:\s*[-–—]\s*(\d{1,6}))?[\s\])(|,.]*$/.exec(bare.replace(/(\d),(\d{3})/, "$1$2"));
  return { first: Number(match?.[1]), last: Number(match?.[2] ?? match?.[1]) };
}

/** @param {Node[]} nodes @param {Map<Element, PagerControl>} controls @returns {BarEntry[]} */
function entriesOfBar(nodes, controls) {
  return nodes.flatMap((node) => {
    const element = node instanceof Element ? node : parentOf(node);
    if (!element) return [];
    if (node instanceof Text) {
      const words = withoutWords(node.data, MARKS_CURRENT_WORDS).match(/\p{Nd}+(?:\s?[-–]\s?\p{Nd}+)?|[\p{L}\p{M}]+/gu);
      return (words ?? []).map((text) => ({ text, element, control: undefined, ...pageNumbersIn(text) }));
    }
    if (node !== element || matchesCss(element, "select, script, style, svg")) return [];
    const control = controls.get(element);
    if (control) return [{ text: control.text, element, control, ...pageNumbersIn(control.text) }];
    return getComputedStyle(element).display === "none" ? [] : entriesOfBar(childrenOf(element), controls);
  });
}

/** The longest run of numbers that count up or down, and that no words interrupt. @param {BarEntry[]} entries */
function pageNumberRun(entries) {
  /** @type {BarEntry[][]} */
  const runs = [[]];
  for (const entry of entries) {
    const run = runs[runs.length - 1];
    if (Number.isNaN(entry.first)) {
      if (/\p{L}/u.test(withoutWords(entry.text, PAGE_WORDS)) && !entry.control?.wording) runs.push([]);
      continue;
    }
    const [before, previous] = [run.at(-2), run.at(-1)];
    const turns = before && previous && (previous.first - before.first) * (entry.first - previous.first) <= 0;
    if (!turns) run.push(entry);
    // The number at the turn may belong to either run, as in "of 9: 1 2 3".
    else runs.push([previous, entry]);
  }
  const counting = runs.filter(
    (run) => run.some((each) => each.control) && run.some((each, at) => at > 0 && areNeighbours(run[at - 1], each)),
  );
  return counting.sort((a, b) => b.length - a.length)[0] ?? [];
}

/** @param {BarEntry} one @param {BarEntry} other */
function areNeighbours(one, other) {
  return other.first === one.last + 1 || one.first === other.last + 1;
}

/** @param {BarEntry[]} run @param {number} pagesRead What to go by if the pager marks no page. */
function currentPageIn(run, pagesRead) {
  /** @param {BarEntry} entry */
  const marked = ({ element }) => [...wrappersOf(element), ...partsInside(element).slice(0, 3)];
  /** @param {BarEntry} entry */
  const look = (entry) =>
    marked(entry)
      .map((each) => `${tagOf(each)} ${attr(each, "class")} ${attr(each, "style")}`)
      .join();
  const looks = run.map(look);
  const isLink = run.some(({ control }) => control?.address);
  const stated = positionIn(location.href);
  /** The surest sign first. @type {((entry: BarEntry, at: number) => boolean)[]} */
  const signs = [
    (entry) =>
      marked(entry).some((each) =>
        matchesCss(each, "[aria-current]:not([aria-current=false]), [aria-selected=true], [aria-pressed=true]"),
      ),
    (entry) => marked(entry).some((each) => CURRENT_NAMES.test(codeNamesOf(each))),
    ({ control }, at) => !control && [run[at - 1], run[at + 1]].some((each) => each && areNeighbours(each, run[at])),
    ({ element }) => isPagerDisabled(idOf(element)),
    ({ control }) => isLink && !!control && (!control.address || advanceOf(control.address) === 0),
    ({ first }) => !stated.isOffset && first === stated.number,
    (_, at) => new Set(looks).size === 2 && run.length > 2 && looks.filter((each) => each === looks[at]).length === 1,
    ({ first }) => first === pagesRead && !isLink && run.every(({ control }) => control),
  ];
  return signs.map((sign) => run.filter(sign)).find((found) => found.length === 1)?.[0];
}

/** The control for the page after the current one. @param {BarEntry[]} entries @param {BarEntry[]} run @param {number} pagesRead */
function followingNumberIn(entries, run, pagesRead) {
  const current = currentPageIn(run, pagesRead);
  if (!current) return undefined;
  const isDescending = run[0].first > run[1].first;
  // Older right-to-left sites write their numbers backwards instead of setting a direction.
  const isReversed =
    isDescending &&
    /^(ar|he|fa|ur)\b/.test(document.documentElement.lang) &&
    getComputedStyle(current.element).direction === "ltr";
  const following = run[run.indexOf(current) + (isReversed ? -1 : 1)];
  if (following && areNeighbours(current, following)) return following.control;
  // After the last number of a block, "…" leads to the first of the next block.
  const after = entries[entries.indexOf(current) + 1];
  return after && ELLIPSIS.test(after.text) ? after.control : undefined;
}
