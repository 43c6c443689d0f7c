// Finds the control that leads to the next page of some rows.

/**
 * @typedef {object} PagerBar A group of controls, and the signs that it is a pager.
 * @property {Node[]} nodes @property {BarEntry[]} entries @property {BarEntry[]} run @property {string} text
 * @property {boolean} hasNumbers @property {boolean} isNamedPager @property {boolean} isPostback
 * @property {boolean} statesRows As "1–10 of 50" does. @property {boolean} statesPages As "Page 1 of 5" does.
 * @property {boolean} statesLaterPage
 *
 * @typedef {"word" | "arrow" | "number" | "more" | "far arrow" | "address"} PagerKind
 * @typedef {object} PagerRequest
 * @property {number | null} first A table or a first item. @property {number | null} last The last row.
 * @property {string[]} visited @property {number} pagesRead
 * @property {boolean} asMarked Whether to keep to the direction that a blog's markup gives, even if that is to page 1.
 */

/** The best first. @type {PagerKind[]} */
const PAGER_KINDS = ["word", "arrow", "number", "more", "far arrow", "address"];
const PAGER_NAMES = /\b(pagina\w+|pager\w*|paging|page ?(nav\w*|links?|numbers?|list|bar|controls?)|pages)\b/;
const OF_WORDS = String.raw`(?:(?<!\p{L})(?:of|von|sur|de|di|van|av|af|ze?|из|з|din|dari|od|από|מתוך|من|از|trong)(?!\p{L})|共|\/)`;
const ROW_RANGE = new RegExp(
  String.raw`(\d[\d,]*)\s*(?:[-–—~～〜]|\p{L}{1,7})\s*\d[\d,]*\s*(?:\p{L}+\s*){0,2}\(?${OF_WORDS}\s*(?:\p{L}+\s+)?\d`,
  "iu",
);
/** Japanese and Korean put the total first: "47件中 1～10". */
const RANGE_AFTER_TOTAL = /\d\s*[件건개]\s*[中중]\s*(\d[\d,]*)\s*(?:[-–~～〜]|から)\s*\d/u;
const PAGE_COUNT = new RegExp(String.raw`(\d+)\s*[页頁]?\s*${OF_WORDS}\s*\d`, "iu");
const MOST_PAGER_CANDIDATES = 150;
const MOST_PROSE_IN_LISTING = 200;

/** The best control, live or disabled. `rank` compares it with those of other frames. @param {PagerRequest} request */
function findPager({ first, last, visited, pagesRead, asMarked }) {
  const firstRow = elementOf(first);
  const rows = firstRow && holderOfRows(firstRow, elementOf(last));
  const outsideRows = pressableElements().filter(
    (each) => !(rows && matchesCss(rows, TABLES) && isInsideRow(each, rows)),
  );
  const described = outsideRows.flatMap((each) => pagerControlOf(each) ?? []);
  const controls = new Map(described.map((each) => [each.element, each]));
  const hopeful = described.filter((each) => mayLeadOn(each) && !leadsToVisited(each.address, visited));
  hopeful.splice(MOST_PAGER_CANDIDATES, Math.max(0, hopeful.length - 2 * MOST_PAGER_CANDIDATES));
  const candidates = hopeful.flatMap((control) => {
    const bar = pagerBarOf(control, controls, rows);
    const marked = asMarked ? markedDirectionOf(control) : "";
    if (marked === "previous") return [];
    const kind = marked === "next" ? "word" : pagerKindOf(control, bar, pagesRead);
    return (kind && judgedPager(control, kind, bar, rows, pagesRead)) || [];
  });
  const [best] = candidates.sort((a, b) => b.rank - a.rank || a.advance - b.advance);
  if (!best) return null;
  // Some pagers' "next" leads to the next block of ten numbers.
  const number = candidates.find(
    (each) => each.kind === "number" && each.bar.run[0].element === best.bar.run[0]?.element,
  );
  const [target, numberTarget] = [best, number].map((each) => each && attr(each.control.element, "href"));
  const skipsPages = target && numberTarget && numbersThatDiffer(target, numberTarget) === 1;
  const { control, rank, isDisabled, isDoubtful, isBare } = (skipsPages && number) || best;
  return { id: idOf(control.element), rank, isDisabled, isDoubtful, isBare };
}

/** A quick first look. @param {PagerControl} control */
function mayLeadOn({ element, text, wording, names, address }) {
  if (address && (isFollowingAddress(address) || isRelNext(element, address))) return true;
  if (/^(next|more)/.test(wording) || /\b(next|older)/.test(names) || /[›»→>]$/.test(text)) return true;
  const isNumber = !Number.isNaN(pageNumbersIn(text).first);
  return isNumber || (!/[\p{L}\d]/u.test(text) && !(address && kindOfAddress(address) === "other"));
}

/** Some blogs mark their newer posts as next, and their older ones as previous. @param {PagerControl} control */
function markedDirectionOf({ names, address, text }) {
  const [isNext, isPrevious] = [/\bnext\b/.test(names), /\bprev(ious)?\b/.test(names)];
  if (!address || isNext === isPrevious || !/\p{L}/u.test(text)) return "";
  if (advanceOf(address) !== (isNext ? -1 : 1)) return "";
  return isNext ? "next" : "previous";
}

/** @param {Element} element @param {string | null} address */
function isRelNext(element, address) {
  const declared = document.querySelector("link[rel~=next i]");
  return matchesCss(element, "[rel~=next i]") || (declared instanceof HTMLLinkElement && declared.href === address);
}

/** @param {PagerControl} control @param {Map<Element, PagerControl>} controls @param {Element | null} rows @returns {PagerBar} */
function pagerBarOf(control, controls, rows) {
  const nodes = barOf(control, rows);
  const entries = entriesOfBar(nodes, controls);
  const run = pageNumberRun(entries);
  const text = withLatinDigits(nodes.map((each) => leadingTextOf(each)).join(" "));
  const isDated = namesMonth(text) || /\d+\/\d+\/\d/.test(text);
  const range = isDated || STEP_OF_WIZARD.test(text) ? null : (ROW_RANGE.exec(text) ?? RANGE_AFTER_TOTAL.exec(text));
  const count = PAGE_WORDS.test(text) ? PAGE_COUNT.exec(text) : null;
  const around = lineageOf(control.element)
    .slice(0, 6)
    .filter((each) => each !== document.body && !(rows && isWithin(rows, each)));
  const names = around.map((each) => `${codeNamesOf(each)} ${attr(each, "aria-label")?.toLowerCase()}`);
  const isPostback = /Page\$(\d|Next)/.test(`${attr(control.element, "href")} ${attr(control.element, "onclick")}`);
  return {
    nodes,
    entries,
    run,
    text,
    hasNumbers: run.length > 1,
    isNamedPager: names.some((each) => PAGER_NAMES.test(each)),
    isPostback,
    statesRows: !!range,
    statesPages: !!count,
    statesLaterPage: Number.parseInt((range ?? count)?.[1].replace(",", "") ?? "1", 10) > 1,
  };
}

/** In what way a control leads on, if it does. @param {PagerControl} control @param {PagerBar} bar @param {number} pagesRead @returns {PagerKind | null} */
function pagerKindOf(control, bar, pagesRead) {
  const { element, text, wording, names, address } = control;
  const isPaged = !!address && kindOfAddress(address) === "paged";
  const isFollowing = !!address && isFollowingAddress(address);
  const leadsBack = !!address && (advanceOf(address) ?? 0) < 0;
  if (bar.run.some((each) => each.control === control) || ELLIPSIS.test(text)) {
    return bar.hasNumbers && followingNumberIn(bar.entries, bar.run, pagesRead) === control ? "number" : null;
  }
  if (wording === "next page" || wording === "next") return "word";
  if (wording === "more" || (wording === "more something" && isPaged)) return "more";
  // A blog's "previous entries" are on its following page.
  if (wording === "back")
    return isFollowing && (pagesRead > 1 || positionIn(location.href).number === null) ? "address" : null;
  if (wording === "other" || wording === "last") return isFollowing ? "address" : null;
  const arrow = arrowOf(control);
  if (arrow && matchesCss(element, "[rel~=next i]")) return "word";
  if (arrow) return arrowKindOf(control, arrow, bar, pagesRead) ?? (isFollowing ? "address" : null);
  const seemsNext = wording === "next something" || /\b(next|older)\b/.test(names) || isRelNext(element, address);
  const isInPager =
    bar.hasNumbers ||
    bar.statesRows ||
    bar.statesPages ||
    (bar.isNamedPager && (!address || kindOfAddress(address) !== "other"));
  if (seemsNext && !leadsBack && (isPaged || isInPager)) return "word";
  const isDeclared = isRelNext(element, address) && !wording && (!address || kindOfAddress(address) === "similar");
  if (isDeclared && text.split(" ").length < 4) return "word";
  const endsInArrow = /\p{L}\s*[›→>]$/u.test(text);
  if (endsInArrow && !leadsBack && (isPaged || isInPager)) return "far arrow";
  return isFollowing ? "address" : null;
}

/** Of several arrows that lead on, the first goes one page and the others go further. @param {PagerControl} control @param {Arrow} arrow @param {PagerBar} bar @param {number} pagesRead @returns {PagerKind | null} */
function arrowKindOf(control, arrow, bar, pagesRead) {
  const { entries, run } = bar;
  const icons = entries.flatMap((each) => (each.control && arrowOf(each.control) ? [each.control] : []));
  const hasNextWord = entries.some((each) => /^next( page)?$/.test(each.control?.wording ?? ""));
  if (arrow === "backward" || (hasNextWord && arrow !== "forward")) return null;
  const forward = icons.find((each) => arrowOf(each) === "forward");
  if (arrow === "forward")
    return !forward || forward === control || (forward.address === control.address && control.address) ? "arrow" : null;
  if (forward) return null;
  if (arrow === "far forward") return icons.filter((each) => arrowOf(each) === "unknown").length ? null : "far arrow";
  // An icon that cannot be read counts by its place: right after the numbers, or first in the second half.
  const afterNumbers = entries[entries.indexOf(run[run.length - 1]) + 1];
  if (bar.hasNumbers) return afterNumbers?.control === control && icons.length > 1 ? "far arrow" : null;
  const siblings = icons.filter(
    (each) => parentOf(each.wrappers.at(-1) ?? each.element) === parentOf(control.wrappers.at(-1) ?? control.element),
  );
  if (![2, 4].includes(siblings.length) || siblings[siblings.length / 2] !== control) return null;
  // On a first page the way back is disabled, as one of two unrelated buttons seldom is.
  const isPair = pagesRead > 1 || bar.statesLaterPage || isPagerDisabled(idOf(siblings[0].element));
  return isPair && (bar.statesRows || bar.statesPages || bar.isNamedPager) ? "arrow" : null;
}

/** Null if the control is not for these rows. @param {PagerControl} control @param {PagerKind} kind @param {PagerBar} bar @param {Element | null} wanted @param {number} pagesRead */
function judgedPager(control, kind, bar, wanted, pagesRead) {
  const { element, address, wording } = control;
  const addressKind = address && kindOfAddress(address);
  const isCounted = bar.hasNumbers || bar.statesRows || bar.statesPages;
  const isConfirmed = addressKind === "paged" || isCounted || bar.isPostback || wording === "next page";
  const rows = wanted ?? rowsNear(element);
  const vouchesForAddress =
    (bar.hasNumbers && hasPagedNumbers(bar)) ||
    wording === "next page" ||
    bar.statesRows ||
    (wording === "next" && !!rows && !!address && !namesStep(address) && endsListing(element, rows));
  if (addressKind === "other" && !vouchesForAddress) return null;
  if (!rows && (kind === "more" || !(isConfirmed || bar.isNamedPager))) return null;
  if (rows && isInsideRow(element, rows) && (wanted || addressKind !== "paged" || !isFollowingAddress(address ?? ""))) {
    if (wanted || !bar.isNamedPager) return null;
  }
  if (wanted && pagesOtherRows(control, bar.nodes, wanted)) return null;
  if (kind === "address" && new URL(address ?? "").origin !== location.origin) return null;
  const isFar = !!rows && verticalGapBetween(boundsOf(element), boundsOf(rows)) > CAPTION_REACH;
  if (!isConfirmed && !bar.isNamedPager && (isFar || wording === "next something")) return null;
  const isSure = addressKind === "paged" || (bar.statesRows && bar.isNamedPager) || bar.isPostback;
  if (!isSure && turnsSomethingElse(control, bar.text, rows)) return null;
  if (kind === "more" && addressKind !== "paged" && (address || !rows || !extendsRows(element, rows))) return null;
  if (kind === "number" && !isSure && !bar.isNamedPager && !countsPages(bar)) return null;
  const risk = formRiskOf(control, bar, rows);
  if (risk === "sends") return null;
  const isBare = !hasSignOfPager(control, bar);
  const isDoubtful = !!risk || (isBare && pagesRead === 1 && !!rows && awaitsApproval(element, rows));
  // What has no size cannot be pressed, though a link that lacks only its icon still says where it leads.
  const { width, height } = boundsOf(element);
  if (!(width && height) && !address && !wording) return null;
  const isDisabled = isPagerDisabled(idOf(element)) || leadsToItself(element);
  const levelsApart = wanted ? lineageOf(wanted).indexOf(sharedAncestorOf(wanted, element)) : 0;
  const isAside = lineageOf(element).some((each) => matchesCss(each, "aside, [role=complementary]"));
  // Each place outweighs all that follow it.
  const places = [
    isDoubtful ? 0 : 1,
    (isConfirmed || bar.isNamedPager) && kind !== "address" ? 2 : isConfirmed ? 1 : 0,
    isAside ? 0 : 1,
    Math.max(0, 9 - levelsApart),
    isDisabled ? 0 : 1,
    address && isFollowingAddress(address) && !wanted ? 1 : 0,
    PAGER_KINDS.length - PAGER_KINDS.indexOf(kind),
  ];
  const advance = (address && advanceOf(address)) || 0;
  return { control, kind, bar, advance, isDisabled, isDoubtful, isBare, rank: Number(places.join("")) };
}

/** Whether a link stands right below rows that are all of the content, as a chapter's table is not. @param {Element} link @param {Element} rows */
function endsListing(link, rows) {
  const content = lineageOf(rows).find((each) => matchesCss(each, "main, [role=main], article, body")) ?? rows;
  const paragraphs = queryWithin(content, "p, pre").filter((each) => !isWithin(each, rows) && isShown(each));
  return extendsRows(link, rows) && paragraphs.map(textContentOf).join("").length < MOST_PROSE_IN_LISTING;
}

/** Whether the numbers' addresses differ in a number only, as those of chapters or steps do not. @param {PagerBar} bar */
function hasPagedNumbers({ run }) {
  const addresses = run.flatMap((each) => each.control?.address ?? []).slice(-2);
  if (addresses.some((each) => /(step|stage|size|rating|year|month|day)[=/_-]?\d+\/?$/i.test(each))) return false;
  return addresses.length < 2 ? /\d/.test(addresses[0] ?? "") : numbersThatDiffer(addresses[0], addresses[1]) <= 2;
}

/** Whether numbers that nothing else vouches for are pages, and not sizes, days or marks. @param {PagerBar} bar */
function countsPages({ entries, run, statesPages }) {
  if (statesPages || entries.some((each) => /^(next|back)/.test(each.control?.wording ?? ""))) return true;
  const before = entries[entries.indexOf(run[0]) - 1];
  const isLabelled = !!before && !before.control && /\p{L}/u.test(before.text) && !PAGE_WORDS.test(before.text);
  const hasArrows = entries.some((each) => each.control && /ward$/.test(arrowOf(each.control)));
  const tableRows = new Set(run.map((each) => each.element.closest("tr")));
  const isYears = run.every((each) => each.first > 1900 && each.first < 2100);
  const isLinks = run.some((each) => each.control?.address);
  const startsAtOne = run.some((each) => each.first === 1);
  const isCurrentPlain = run.some((each) => !each.control);
  return tableRows.size === 1 && !isYears && (hasArrows || isLinks || isCurrentPlain || (startsAtOne && !isLabelled));
}

/** A last page's "next" may be a link to that page. @param {Element} element */
function leadsToItself(element) {
  const isScripted = pressListeners.has(element) || matchesCss(element, "[onclick]");
  return (
    element instanceof HTMLAnchorElement &&
    !isScripted &&
    /^[^#]+$/.test(attr(element, "href") ?? "") &&
    element.href === location.href
  );
}
