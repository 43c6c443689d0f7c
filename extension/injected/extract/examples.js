// Where on a page the values of an example row are.

/** @typedef {{element: Element, attribute: string | null, partial: boolean}} ValueMatch */

/** @param {string} text */
const comparable = (text) => oneLine(text.normalize("NFKC")).toLowerCase();

/** A figure without its unit, marks and final zeros, so that 19.9 is "€19,90". @param {string} text */
function bareFigure(text) {
  const figure = /^\D{0,5}?(\d[\d.,' ]*\d|\d)\D{0,5}$/.exec(text)?.[1];
  return figure?.replace(/([.,]\d?[1-9]|[.,]0[1-9])0*$|[.,]0{1,2}$/, (_, kept) => kept ?? "").replace(/\D/g, "");
}

/** The places that hold a value, by the surest way of matching that finds any. @param {string} value @param {Element[]} shown @returns {ValueMatch[][]} */
function matchesOfValue(value, shown) {
  const wanted = comparable(value);
  const figure = /^[\d.,]+$/.test(wanted) ? bareFigure(wanted) : undefined;
  /** @type {ValueMatch[][]} */
  const [exact, alike, attributes, partial] = [[], [], [], []];
  const letters = wanted.replace(/\s/g, "");
  for (const element of shown) {
    const raw = textContentOf(element);
    const near = raw.length < wanted.length + 300 || !element.firstElementChild;
    if (near && (comparable(raw).replace(/\s/g, "").includes(letters) || (figure && /\d/.test(raw)))) {
      const [text, own] = [cellText(element), valueOfPart(element, "own_text") ?? ""].map(comparable);
      if (text === wanted) exact.push({ element, attribute: null, partial: false });
      else if (figure && bareFigure(text) === figure) alike.push({ element, attribute: null, partial: false });
      else if (own === wanted || (figure && bareFigure(own) === figure))
        alike.push({ element, attribute: "own_text", partial: false });
      else if (own.includes(wanted)) partial.push({ element, attribute: null, partial: true });
    }
    for (const attribute of Element.prototype.getAttributeNames.call(element)) {
      const spellings = [
        attr(element, attribute),
        ADDRESS_ATTRIBUTES.test(attribute) && valueOfPart(element, attribute),
      ];
      if (attribute !== "value" && spellings.some((each) => each && comparable(each) === wanted))
        attributes.push({ element, attribute, partial: false });
    }
  }
  /** @param {ValueMatch[]} all */
  const innermost = (all) => {
    const around = new Set(all.flatMap(({ element }) => lineageOf(parentOf(element))));
    return all.filter(({ element, attribute }) => attribute || !around.has(element));
  };
  return [innermost([...exact, ...alike]), attributes, partial];
}

/**
 * Each smallest element that holds every value, with one match of each; or the index of a value that is nowhere.
 * @param {string[]} values @returns {{holder: Element, matches: ValueMatch[]}[] | number}
 */
function holdersOf(values) {
  const shown = deepQuery(document, "body *", true).filter(isShown);
  const tiers = values.map((value) => matchesOfValue(value, shown));
  // A part of a text counts only for a value that is nowhere whole, or that is a bare number, which is everywhere.
  const places = tiers.map(([text, attributes, partial], at) =>
    text.length + attributes.length && !/^\d+$/.test(values[at])
      ? [...text, ...attributes]
      : [...text, ...attributes, ...partial],
  );
  const missing = places.findIndex((each) => !each.length);
  if (missing >= 0) return missing;
  const inside = places.map((matches) => {
    /** @type {Map<Element, ValueMatch[]>} */
    const byAncestor = new Map();
    for (const match of matches.slice(0, 5000)) {
      for (const each of lineageOf(match.element)) {
        if (!byAncestor.has(each)) byAncestor.set(each, []);
        byAncestor.get(each)?.push(match);
      }
    }
    return byAncestor;
  });
  const rarest = places.reduce((a, b) => (b.length < a.length ? b : a));
  const holders = rarest
    .slice(0, 10)
    .flatMap(({ element }) => lineageOf(element).find((each) => inside.every((map) => map.has(each))) ?? []);
  return [...new Set(holders)].map((holder) => {
    /** Two fields with one value, such as a price and a total, take their places in turn. @type {ValueMatch[]} */
    const matches = [];
    for (const map of inside) {
      const own = map.get(holder) ?? [];
      const free = own.find(
        (each) => !matches.some((taken) => taken.element === each.element && taken.attribute === each.attribute),
      );
      matches.push(free ?? own[0]);
    }
    return { holder, matches };
  });
}
