// What tab.data() needs to know of a page: the files that it links to, and the size and title of each source.

const DATA_FORMAT = "csv|tsv|xlsx|pdf";
const DATA_FILE_NAME = new RegExp(`\\.(${DATA_FORMAT})$`, "i");
const DATA_FORMAT_ALONE = new RegExp(`^(${DATA_FORMAT}|excel)$`, "i");
const DATA_MEDIA_TYPE = /csv|tab-separated|spreadsheetml|pdf/i;
const EXPORT_WORDS = new RegExp(`^\\W*((export|download)\\b.{0,30}\\b)?(${DATA_FORMAT}|excel)\\W*$`, "i");
/** A source counts as no taller than this many screens, so that a long, narrow list does not outweigh all else. */
const MOST_SCREENS_WEIGHED = 2;

/** The links that lead to a CSV, Excel or PDF file, each address once, in the order of the page. @param {number} most */
function linkedFiles(most) {
  /** @type {Map<string, {id: number, url: string, words: string, isAside: boolean}>} */
  const files = new Map();
  for (const link of deepQuery(document, "a[href]", true)) {
    if (files.size >= most) break;
    if (!(link instanceof HTMLAnchorElement) || !/^(https?|blob|data):$/.test(link.protocol)) continue;
    const url = link.protocol === "data:" ? link.href : link.href.replace(/#.*/, "");
    if (files.has(url) || !leadsToDataFile(link) || !isShown(link)) continue;
    const words = oneLine(shownText(link)) || (attr(link, "aria-label") ?? link.title);
    const isAside = lineageOf(link).some((each) => matchesCss(each, SIDE_REGIONS));
    files.set(url, { id: idOf(link), url, words: words.slice(0, 200), isAside });
  }
  return [...files.values()];
}

/** @param {HTMLAnchorElement} link */
function leadsToDataFile(link) {
  if (DATA_FILE_NAME.test(link.pathname) || DATA_FILE_NAME.test(link.download) || DATA_MEDIA_TYPE.test(link.type))
    return true;
  const staysOnPage = link.href.replace(/#.*/, "") === location.href.replace(/#.*/, "");
  if (staysOnPage) return false;
  const parameters = [...new URLSearchParams(link.search)];
  const namesFormat = parameters.some(
    ([name, value]) =>
      (/format|fmt|export|output|download/i.test(name) && DATA_FORMAT_ALONE.test(value)) ||
      (/file|name|path|doc/i.test(name) && DATA_FILE_NAME.test(value)),
  );
  // A link that only says "CSV" may lead to a page about the format.
  const isExport = /export|download/i.test(link.pathname + link.search) || attr(link, "download") !== null;
  return namesFormat || (isExport && EXPORT_WORDS.test(oneLine(textContentOf(link))));
}

/** @param {number} id */
function describeSource(id) {
  const element = elementOf(id);
  if (!element) return null;
  const whole = knownGrids.get(element)?.root ?? element;
  const { width, height } = boundsOf(canvasAround(element) ?? whole);
  return {
    area: Math.min(width, innerWidth) * Math.min(height, MOST_SCREENS_WEIGHED * innerHeight),
    heading: nearestHeading(whole),
  };
}

/** The last heading that comes before an element, unless it heads another column of the page. @param {Element} element */
function nearestHeading(element) {
  const own = boundsOf(element);
  const isAbove = (/** @type {Element} */ heading) => {
    const box = rectOf(heading);
    return (
      box.height > 0 &&
      box.top <= own.top &&
      box.left < own.right &&
      box.right > own.left &&
      !isWithin(heading, element)
    );
  };
  const above = deepQuery(document, "h1, h2, h3, h4, h5, h6, [role=heading]").filter(isAbove);
  const nearest = bestOf(above.filter(isShown), (heading) => rectOf(heading).top);
  return nearest ? oneLine(shownText(nearest)).slice(0, 200) : "";
}
