// The selector for a list's items. One that a new build of the site keeps comes first.

/** The selector that matches a list's items, and how many elements it gets wrong. @param {Element[]} items @param {boolean} shadows */
function selectorOfItems(items, shadows) {
  const sample = [...items.slice(0, 30), ...items.slice(-5)];
  const tag = tagSelector(items[0]);
  const named = commonSelectors(sample, namingSelectors).map((css) => tag + css);
  const roles = commonSelectors(sample, (each) =>
    /^\w+$/.test(attr(each, "role") ?? "") ? [`[role=${attr(each, "role")}]`] : [],
  );
  const styled = commonSelectors(sample, (each) => classSelectors(sortedClasses(each).utilities))
    .slice(0, 3)
    .map((css) => tag + css);
  /** @type {Element[]} */
  const ancestors = [];
  for (let each = parentOrHost(items[0]); each && ancestors.length < 12; each = parentOrHost(each))
    ancestors.push(each);
  const tags = ancestors.map(tagSelector);
  /** @param {Element} each */
  const namesOf = (each) => {
    const id = attr(each, "id") ?? "";
    const isStable = /^[A-Za-z_][\w-]*$/.test(id) && !id.split(/[_-]/).some(looksRandom);
    return [
      ...(isStable ? [`#${id}`] : []),
      ...namingSelectors(each).slice(0, 3),
      ...(/^(main|section|article|ul|ol|dl|tbody|table|body|.*-.*)$/.test(tagOf(each)) ? [tagSelector(each)] : []),
    ];
  };
  /** @param {(each: Element) => string[]} selectorsOf */
  const prefixesBy = (selectorsOf) =>
    ancestors.flatMap((each, depth) =>
      selectorsOf(each).map((css) => `${[css, ...tags.slice(0, depth).reverse()].join(" > ")} > `),
    );
  const loose = ancestors.slice(1).flatMap((each) => namesOf(each).map((css) => `${css} `));
  const prefixes = prefixesBy(namesOf);
  const inside = descendantsOf(items[0])
    .slice(0, 40)
    .flatMap((each) => [
      ...namingSelectors(each).slice(0, 1),
      `${parentOrHost(each) === items[0] ? "> " : ""}${tagSelector(each)}`,
    ]);
  const having = [...new Set(inside)]
    .map((css) => `:has(${css})`)
    .filter((css) => sample.every((each) => matchesCss(each, css)))
    .slice(0, 10);
  having.sort((a, b) => Number(/\bh\d\)|title|name/.test(b)) - Number(/\bh\d\)|title|name/.test(a)));
  const wanted = new Set(items);
  const intruders = childElementsOf(ancestors[0]).filter(
    (each) => !wanted.has(each) && tagOf(each) === tagOf(items[0]),
  );
  const lacking = intruders
    .slice(0, 3)
    .flatMap(namingSelectors)
    .map((css) => `:not(${css})`);
  const combine = (/** @type {string[]} */ starts, /** @type {string[]} */ owns, ends = [""]) =>
    ends.flatMap((end) => starts.flatMap((start) => owns.map((own) => start + own + end)));
  const plain = [...roles, ...styled, tag];
  const best = [...named.slice(0, 2), ...plain];
  const placed = prefixesBy((each) => placeSelectors(each).filter((css) => /nth-of|\+/.test(css)));
  const body = `${tags.toReversed().join(" > ")} > `;
  const exactPath = `${ancestors
    .map((each) => placeSelectors(each).find((css) => /nth-of/.test(css)))
    .reverse()
    .join(" > ")} > `;
  const candidates = [
    ...combine(["", ...prefixes.slice(0, 3), ...loose, ...prefixes], named),
    ...combine([""], [...roles, ...(/^article$|-/.test(tag) ? [tag] : [])]),
    ...combine([...prefixes, body], plain),
    ...combine(["", ...prefixes.slice(0, 12)], best, [...lacking, ...having]),
    ...combine(
      prefixes.slice(0, 6),
      [tag],
      [
        ":has(+ *):not(:first-child)",
        ":not([class])",
        ":has(> :nth-child(2))",
        ":has(> :nth-child(3))",
        ":has(td):not(:has(> [colspan]))",
      ],
    ),
    ...combine([...placed.slice(0, 20), exactPath], [named[0] ?? tag], ["", ...having.slice(0, 5)]),
    ...combine(
      ["", ...prefixesBy((each) => [fullSelector([each])])],
      [fullSelector(items)],
      ["", ...having.slice(0, 5)],
    ),
  ];
  const nearby = deepQuery(document, tag, true).filter(isShown);
  const shown = new Set(nearby);
  let found = { css: tag, errors: Infinity };
  for (const css of new Set(candidates)) {
    const [steps] = stepsOf(css);
    const matched = shadows
      ? nearby.filter((each) => matchesSteps(each, steps, document))
      : [...document.querySelectorAll(css)].filter((each) => shown.has(each));
    const right = matched.filter((each) => wanted.has(each)).length;
    const errors = matched.length - right + (items.length - right);
    if (errors < found.errors) found = { css, errors };
    if (!errors) break;
  }
  return found;
}
