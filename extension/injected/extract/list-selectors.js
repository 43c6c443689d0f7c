// Selectors for a list's slots. Those that a new build of the site keeps come first.

/** How many selectors to keep for a field, since a later page may prove some of them wrong. */
const SPARE_SELECTORS = 10;

/** @typedef {{heads: Element[], all: Set<Element>, shadows: boolean}} ListSample `all` has every item of the list. */

/** @param {Element} element */
const tagSelector = (element) => CSS.escape(tagOf(element));
/** @param {string[]} names */
const classSelectors = (names) => names.map((name) => `.${CSS.escape(name)}`);

/** @param {Element[]} elements @param {(element: Element) => string[]} selectorsOf */
const commonSelectors = (elements, selectorsOf) =>
  selectorsOf(elements[0]).filter((css) => elements.every((each) => matchesCss(each, css)));

/** The tag with all that the elements share, generated classes too. @param {Element[]} elements */
function fullSelector(elements) {
  const own = (/** @type {Element} */ each) => [
    ...classSelectors(classNamesOf(each)),
    ...namingSelectors(each).filter((css) => /^\[(?!class)/.test(css)),
  ];
  return tagSelector(elements[0]) + commonSelectors(elements, own).join("");
}

/** Ways to name an element by its place and its neighbours. @param {Element} element */
function placeSelectors(element) {
  const tag = tagSelector(element);
  const siblings = [...(parentNodeOf(element)?.childNodes ?? [])].filter((each) => each instanceof Element);
  const alike = siblings.filter((each) => tagOf(each) === tagOf(element));
  const [before, after] = [-1, 1].map((step) => siblings[siblings.indexOf(element) + step]);
  const others = [...new Set(siblings.map(tagSelector))].filter((other) => other !== tag);
  return [
    ...(before && tagOf(before) !== tagOf(element) ? [`${tagSelector(before)} + ${tag}`] : []),
    ...(after && tagOf(after) !== tagOf(element) ? [`${tag}:has(+ ${tagSelector(after)})`] : []),
    `${tag}:nth-of-type(${alike.indexOf(element) + 1})`,
    `${tag}:nth-last-of-type(${alike.length - alike.indexOf(element)})`,
    `${tag}:nth-child(${siblings.indexOf(element) + 1})`,
    `${tag}:nth-last-child(${siblings.length - siblings.indexOf(element)})`,
    ...others.slice(0, 3).flatMap((other) => [`${other} ~ ${tag}`, `${tag}:has(~ ${other})`]),
  ];
}

/** The full selector, with the place among the siblings that match it too. Other siblings do not shift that. @param {Element[]} elements @param {Slot} slot */
function rankedSelector(elements, { many, filter }) {
  const [first] = elements;
  const isBare = elements.every((each) => attr(each, "class") === null);
  const full = fullSelector(elements) + (isBare ? ":not([class])" : "");
  const alike = childElementsOf(parentOrHost(first) ?? first).filter((each) => matchesCss(each, full));
  if (many || alike.length < 2) return full + filter;
  return `${tagSelector(first)}:nth-child(${alike.indexOf(first) + 1} of ${full})`;
}

/** @param {Slot} slot */
function waysToSlot(slot) {
  const elements = slot.parts.flat().slice(0, 40);
  const [first] = elements;
  const tag = tagSelector(first);
  const filtered = (/** @type {string[]} */ all) => (slot.filter ? all.map((css) => css + slot.filter) : all);
  const named = commonSelectors(elements, namingSelectors);
  const utilities = commonSelectors(elements, (each) => classSelectors(sortedClasses(each).utilities)).slice(0, 6);
  const siblingClasses = childElementsOf(parentOf(first) ?? first).flatMap((each) =>
    tagOf(each) === tagOf(first) ? namingSelectors(each) : [],
  );
  const narrowed = siblingClasses
    .filter((css) => !matchesCss(first, css))
    .slice(0, 3)
    .map((css) => `${named[0] ?? tag}:not(${css})`);
  const kind = kindOfValue(first);
  const holds =
    slot.filter || kind === "nothing" ? [] : [...named.slice(0, 1), tag].map((css) => `${css}:holds(${kind})`);
  const plain = [
    tag,
    ...(attr(first, "class") ? [] : [`${tag}:not([class])`]),
    ...["role", "aria-label"].filter((name) => attr(first, name)).map((name) => `${tag}[${name}]`),
  ];
  // A bare <span> or <div> could be anything on another page.
  const isVague = /^(span|div|p)$/.test(tag);
  const styled = utilities.map((css) => tag + css);
  const typed = kind === "text" ? [] : holds;
  return {
    named: [
      ...(/^:(label|has)/.test(slot.filter) ? [] : named),
      ...filtered([...named, ...named.map((css) => tag + css), ...narrowed]),
    ],
    plain: [
      ...filtered(isVague ? styled : plain),
      ...typed,
      ...filtered(isVague ? plain : styled),
      ...holds,
      `${tag}${childFilterOf(first)}`,
    ],
    placed: placeSelectors(first).flatMap((css) =>
      kind === "nothing" || kind === "text" ? [css] : [`${css}:holds(${kind})`, css],
    ),
    full: fullSelector(elements) + slot.filter,
    ranked: rankedSelector(elements, slot),
  };
}

/** The slots from an item's child to this one, without the shadow tree that a slotted element is drawn in. @param {Slot} slot */
function slotsDownTo(slot) {
  const at = slot.parts.findIndex((own) => own.length);
  const around = new Set();
  for (let each = /** @type {Element | null} */ (slot.parts[at][0]); each; each = parentOrHost(each)) around.add(each);
  const chain = [];
  for (let each = slot; each.parent; each = each.parent) {
    if (each.parts[at].some((part) => around.has(part))) chain.unshift(each);
  }
  return chain;
}

/** The selectors that may lead from an item to a slot, the best first, and the strictest ones. @param {Slot} slot @param {ListSample} list */
function selectorsOfSlot(slot, { heads }) {
  const chain = slotsDownTo(slot);
  if (!chain.length) return { candidates: [""], strict: "", ranked: "" };
  const at = chain[0].parts.findIndex((own) => own.length);
  const isSibling = !isWithin(chain[0].parts[at][0], heads[at]);
  const ways = chain.map(waysToSlot);
  const own = ways[ways.length - 1];
  const strict = `${isSibling ? "~" : ">"} ${ways.map((each) => each.full).join(" > ")}`;
  const ranked = `${isSibling ? "~" : ">"} ${ways.map((each) => each.ranked).join(" > ")}`;
  let starts = [""];
  if (isSibling) {
    const steps = [];
    for (
      let each = /** @type {Element | null} */ (chain[0].parts[at][0]);
      each && each !== heads[at];
      each = each.previousElementSibling
    )
      steps.unshift(`+ ${tagSelector(each)}`);
    starts = [
      ...[...(ways.shift()?.named ?? [])].map((css) => `~ ${css} `),
      `${steps.join(" ")} `,
      ...[...waysToSlot(chain[0]).plain].map((css) => `~ ${css} `),
    ];
    chain.shift();
    if (!chain.length) return { candidates: [...starts.map((css) => css.trim()), strict], strict, ranked };
  }
  const above = ways.slice(0, -1).reverse().slice(0, 4);
  const inner = [...own.named.slice(0, 3), ...own.plain];
  const tags = chain.map((each) => tagSelector(each.parts.flat()[0]));
  const path = ["", ...tags.slice(0, -1), ""].join(" > ").trimStart();
  const pathWith = (/** @type {number} */ step, /** @type {string} */ css) => `> ${tags.with(step, css).join(" > ")}`;
  const placedPath = (/** @type {RegExp} */ way) =>
    `> ${ways.map((each) => each.placed.find((css) => way.test(css))).join(" > ")}`;
  const outers = (/** @type {"named" | "plain" | "placed"} */ way) => above.flatMap((each) => each[way].slice(0, 6));
  const headings = tags.slice(0, -1).filter((tag) => /^h\d$/.test(tag));
  const candidates = [
    ...own.named,
    ...[...headings, ...outers("named")].flatMap((outer) => inner.map((css) => `${outer} ${css}`)),
    ...own.plain,
    ...inner.map((css) => path + css),
    ...outers("plain").flatMap((outer) => inner.map((css) => `${outer} > ${css}`)),
    ...own.placed.map((css) => path + css),
    ...ways
      .slice(0, -1)
      .flatMap((each, step) =>
        [...each.plain, ...each.placed].flatMap((css) =>
          [...own.plain.slice(0, 2), ...own.placed].map((last) => pathWith(step, css).replace(/[^ ]+$/, () => last)),
        ),
      ),
    placedPath(/nth-of/),
    placedPath(/nth-last-of/),
    own.full,
  ];
  return {
    candidates: [...starts.slice(0, 4).flatMap((start) => candidates.map((css) => start + css)), strict],
    strict,
    ranked,
  };
}

/** The elements that a field would take its value from. @param {Element} head @param {string} css @param {ListSample} list */
function partsTaken(head, css, { all, shadows }) {
  const parts = partsOf(head, css, shadows, all);
  const shown = parts.filter(countsAsShown);
  return shown.length ? shown : parts.filter((part) => hasAttributes(part) && matchesCss(part, "a, img"));
}

/** @param {string} css @param {Element[][]} expected @param {ListSample} list */
function takesExactly(css, expected, list) {
  return list.heads.every((head, at) => {
    const taken = partsTaken(head, css, list);
    return taken.length === expected[at].length && taken.every((part, place) => part === expected[at][place]);
  });
}

/** Selectors that take exactly a slot's elements. There are none if only markup of no use tells them apart. @param {Slot} slot @param {ListSample} list */
function exactSelectors(slot, list) {
  const { candidates, strict: unranked, ranked } = selectorsOfSlot(slot, list);
  const exact = [];
  for (const css of new Set(candidates)) {
    // A selector that finds nothing in an item takes the item itself if that matches.
    const couldBeItem = /^[^>+~]/.test(css) && matchesCss(list.heads[0], css.split(FIELD_FILTER)[0]);
    if (!couldBeItem && takesExactly(css, slot.parts, list)) exact.push(css);
    if (exact.length === SPARE_SELECTORS) break;
  }
  const exactStrict = [unranked, ranked].find((css) => takesExactly(css, slot.parts, list));
  const [strict, isStrictExact] = [exactStrict ?? unranked, exactStrict !== undefined];
  return { selectors: isStrictExact ? [...new Set([...exact, strict])] : exact, strict, isStrictExact };
}
