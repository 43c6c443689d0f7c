// What a link's address says about the page of rows that it leads to.

const PAGE_PARAMETER =
  /^(p|pg|pn|pag|pagen[_\d]*|seite|pagina|strona|strana|sayfa|sida|halaman|(?!.*per).*(page|paged)[_-]?(no|nr|num|number|index|idx)?|page\[number\])$/i;
const OFFSET_PARAMETER = /^(.*offset\]?|\$?skip|from|st|first|(limit)?start[_-]?(at|row|index)?)$/i;
const CURSOR_PARAMETER = /cursor|token|marker|continu|(^|_)(next|after|before|max_id|since)|[_-]max$/i;
const OTHER_PARAMETER = /step|stage|size|limit|per_?page|rating|stars|year|month|week|day|date|slide|tab|^id$/i;
const PAGE_IN_PATH =
  /(?:[/_,-](?:page|pagina|seite|strona|sayfa|pg)[/_=-]?|\/p\/?(?=\d{1,3}\b)|\/index[_-]?)(\d+)(?=\/|\.\w+$|$)/i;

/** @typedef {{rest: string, number: number | null, isOffset: boolean}} Position `rest` is the address without the number. */

/** @param {string} address @returns {Position} */
function positionIn(address) {
  const url = new URL(address);
  const parameters = [...url.searchParams].filter(([, value]) => value);
  /** @param {RegExp} pattern */
  const numbered = (pattern) => parameters.filter(([name, value]) => pattern.test(name) && /^\d{1,7}$/.test(value));
  const [pages, offsets] = [numbered(PAGE_PARAMETER), numbered(OFFSET_PARAMETER)];
  const inPath = PAGE_IN_PATH.exec(url.pathname);
  const digits = pages[0]?.[1] ?? inPath?.[1] ?? offsets[0]?.[1];
  const path = url.pathname.replace(PAGE_IN_PATH, "").replace(/(\/index)?\.\w+$|\/+$/, "");
  const others = parameters.filter((each) => each !== pages[0] && !offsets.includes(each));
  return {
    rest: `${path}?${others.map((each) => each.join("=")).sort()}`,
    number: digits ? Number(digits) : null,
    isOffset: !pages.length && !inPath && offsets.length > 0,
  };
}

/** How many pages or rows further on an address is. Null if it differs in anything else. @param {string} address */
function advanceOf(address) {
  const [here, there] = [positionIn(location.href), positionIn(address)];
  if (here.rest !== there.rest) return null;
  const start = here.isOffset || there.isOffset ? 0 : 1;
  return (there.number ?? start) - (here.number ?? start);
}

/** Whether an address is this one with the next page's number, or with a higher offset. @param {string} address */
function isFollowingAddress(address) {
  const advance = advanceOf(address) ?? 0;
  const isPostId = /[?&]p=\d{3}/.test(address);
  return !isPostId && (positionIn(address).isOffset ? advance > 0 : advance === 1);
}

/**
 * "paged" names a page of rows, "similar" may do so, and "other" is another document.
 * @param {string} address @returns {"paged" | "similar" | "other"}
 */
function kindOfAddress(address) {
  const [here, there] = [new URL(location.href), new URL(address)];
  const changed = [...there.searchParams.keys()].filter(
    (name) => there.searchParams.get(name) !== here.searchParams.get(name),
  );
  const isSamePath = here.pathname === there.pathname;
  if (/(step|stage)[=/_-]?\d/i.test(address) && advanceOf(address) === null) return "other";
  if (positionIn(address).number !== null && !/[?&]p=\d{3}/.test(address)) return "paged";
  if (changed.some((name) => CURSOR_PARAMETER.test(name))) return isSamePath ? "paged" : "similar";
  if (isSamePath) return changed.length && changed.every((name) => OTHER_PARAMETER.test(name)) ? "other" : "similar";
  const withoutNumber = (/** @type {URL} */ url) => url.pathname.replace(/([/_-]?\d+)?(\.\w+|\/)?$/, "");
  const stem = here.pathname.replace(/(\.\w+|\/)$/, "");
  return [withoutNumber(here), stem].includes(withoutNumber(there)) ? "similar" : "other";
}

/** A first page may be linked with its number, and have been visited without. @param {string | null} address @param {string[]} visited */
function leadsToVisited(address, visited) {
  if (!address) return false;
  const { rest, number } = positionIn(address);
  const leadsToStart = (number ?? 0) <= 1 && (advanceOf(address) ?? 0) < 0;
  const isStart = (/** @type {Position} */ position) => position.rest === rest && (position.number ?? 0) <= 1;
  return visited.includes(address) || (leadsToStart && visited.map(positionIn).some(isStart));
}
