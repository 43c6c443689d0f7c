// From one row of a list to the selectors of all its rows.

/** Classes that may say what an element is, those that a person wrote first. @param {Element} element */
function classesOf(element) {
  const { named, utilities } = sortedClasses(element);
  return [...new Set([...named, ...utilities, ...classNamesOf(element)])].slice(0, 6);
}

/** Selectors for an element that may match similar ones too. @param {Element} element */
function simpleSelectors(element) {
  const role = attr(element, "role");
  return [
    ...namingSelectors(element),
    ...classSelectors(sortedClasses(element).utilities.slice(0, 4)),
    ...(role ? [`[role=${JSON.stringify(role)}]`] : []),
    tagSelector(element),
  ];
}

/** @param {Element} a @param {Element} b */
function shareClass(a, b) {
  const [ours, theirs] = [classesOf(a), classesOf(b)];
  return ours.length + theirs.length === 0 || ours.some((name) => theirs.includes(name));
}

/** The selectors that may lead from an item to a part of it, the plainest first. @param {Element} item @param {Element} part */
function selectorsTo(item, part) {
  const path = [];
  for (let each = /** @type {Element | null} */ (part); each && each !== item; each = parentOrHost(each))
    path.unshift(each);
  if (!path.length) return [""];
  /** @param {Element} each @param {number} step */
  const place = (each, step) => {
    const alike = [...(parentNodeOf(each)?.childNodes ?? [])].filter((other) => other.nodeName === each.nodeName);
    const index = (step > 0 ? alike : alike.reverse()).indexOf(each) + 1;
    return `${CSS.escape(tagOf(each))}:nth-${step > 0 ? "" : "last-"}of-type(${index})`;
  };
  const own = [...simpleSelectors(part), ...namingSelectors(part).map((css) => tagSelector(part) + css)];
  const bare = attr(part, "class") ? [] : [`${CSS.escape(tagOf(part))}:not([class])`];
  const above = path
    .slice(0, -1)
    .reverse()
    .slice(0, 3)
    .flatMap((each) => [...simpleSelectors(each), place(each, 1)]);
  const placed = [place(part, 1), place(part, -1)];
  const named = [...own, ...bare, ...above.flatMap((outer) => [...own, ...placed].map((inner) => `${outer} ${inner}`))];
  const exact = `> ${path.map((each) => place(each, 1)).join(" > ")}`;
  // In a table, the column says what a cell is.
  const cell = path.find((each) => matchesCss(each, "td, th"));
  const column = cell && matchesCss(item, "tr") ? [cell === part ? place(cell, 1) : `${place(cell, 1)} ${own[0]}`] : [];
  return [...column, ...named, ...placed, exact, fullSelector([part])];
}

/** The selector that finds a similar part in the most items, and a different one in the fewest. @param {Element} item @param {ValueMatch} match @param {Element[]} items @param {boolean} shadows */
function fieldFor(item, { element, attribute }, items, shadows) {
  /** @param {Element} part */
  const isFigure = (part) => /^\D{0,5}\d[\d\W]*\D{0,5}$/.test(valueOfPart(part, attribute) ?? "");
  /** @param {Element} each @param {string} css */
  const partIn = (each, css) => currentFirst(partsOf(each, css, shadows))[0];
  let best = { css: "", score: -Infinity };
  for (const css of new Set(selectorsTo(item, element))) {
    if (partIn(item, css) !== element) continue;
    let score = 0;
    for (const part of items.slice(0, 60).map((each) => partIn(each, css))) {
      if (!part) continue;
      const alike = matchesCss(element, "td, th") || (tagOf(part) === tagOf(element) && shareClass(part, element));
      if (alike) score += isFigure(part) === isFigure(element) ? 1 : 0.3;
      else score += isFigure(part) && isFigure(element) ? 0.2 : -1;
    }
    if (score > best.score) best = { css, score };
  }
  return { css: best.css, attribute, many: false };
}

/** The elements that stand where one does, in whichever branch, and that have some of its fields. @param {Element} item @param {ValueMatch[]} matches @param {boolean} shadows */
function peersOf(item, matches, shadows) {
  /** @param {Element} element */
  const pathOf = (element) => lineageOf(element).map(tagOf).join();
  const path = pathOf(item);
  /** @param {Element} element */
  const shapeOf = (element) =>
    childrenOf(element)
      .flatMap((each) => (each instanceof Element ? tagOf(each) : []))
      .join();
  /** Without a class in common, only its build and what holds it tell a row from a menu or an advertisement. @param {Element} each */
  function isSimilar(each) {
    const [holder, ours] = [parentOf(each) ?? each, parentOf(item) ?? item];
    if (shareClass(each, item) && (holder === ours || classesOf(item).length)) return true;
    return shapeOf(each) === shapeOf(item) && (holder === ours || (shareClass(each, item) && shareClass(holder, ours)));
  }
  const similar = deepQuery(document, CSS.escape(tagOf(item)), true).filter(
    (each) => isSimilar(each) && pathOf(each) === path && isShown(each),
  );
  const fields = matches.map((match) => fieldFor(item, match, similar, shadows));
  const peers = similar.filter(
    (each) =>
      fields.some((field) => fieldOf(each, field, shadows)) &&
      !matchesCss(each, "tfoot *, tr:has(> [colspan]:only-child)"),
  );
  return { item, peers, fields };
}

/** Whether like siblings are the fields of a row: each has its own classes or kind of value, which recur in other rows. @param {Element} item @param {Element[]} peers */
function areFieldsOfRows(item, peers) {
  const roleOf = (/** @type {Element} */ each) => [kindOfValue(each), ...classNamesOf(each)].join();
  const rolesByRow = [...Map.groupBy(peers, parentOf).values()].map((row) => row.map(roleOf));
  const isOnceInRow = (/** @type {string[]} */ roles) => roles.filter((role) => role === roleOf(item)).length === 1;
  return rolesByRow.length > 1 && shareOf(rolesByRow, isOnceInRow) > 0.6;
}

/** From the element that holds the example, up to the largest that holds no other row. @param {Element} holder @param {ValueMatch[]} matches @param {boolean} shadows */
function listAround(holder, matches, shadows) {
  const row = lineageOf(holder)
    .slice(0, 4)
    .find((each) => matchesCss(each, "tr, [role=row]"));
  let list = peersOf(
    row && peersOf(row, matches, shadows).peers.length > 1 && matches.length === 1 ? row : holder,
    matches,
    shadows,
  );
  for (let parent = parentOf(list.item); parent && parent !== document.body; parent = parentOf(parent)) {
    const shared = new Set(list.peers.map(parentOf)).size < list.peers.length;
    // Siblings, such as three spans, may be the fields of a row and not rows.
    const isBare = list.item === holder && !holder.firstElementChild && !matchesCss(holder, "li, a, option, [class]");
    const hasOnlyTheValue = writtenIn(list.item) === writtenIn(holder);
    const isField = matches.length === 1 && (isBare || (hasOnlyTheValue && areFieldsOfRows(list.item, list.peers)));
    if (shared && !isField) break;
    const wider = peersOf(parent, matches, shadows);
    if (wider.peers.length < (shared || list.item === holder ? 2 : list.peers.length)) break;
    list = wider;
  }
  return list;
}

/** @param {string[]} values */
function inferList(values) {
  const holders = holdersOf(values);
  return typeof holders === "number" ? { missing: holders } : longestList(holders);
}

/** The same from elements that a person has picked. @param {{id: number, attribute: string | null}[]} picks */
function inferListFromPicks(picks) {
  const matches = picks.flatMap(({ id, attribute }) => {
    const element = elementOf(id);
    return element ? [{ element, attribute, partial: false }] : [];
  });
  const holder = lineageOf(matches[0]?.element ?? null).find((each) =>
    matches.every(({ element }) => isWithin(element, each)),
  );
  return holder && matches.length === picks.length ? longestList([{ holder, matches }]) : { alone: true };
}

/** What could be a field: each shown element that has text of its own, and each picture. @param {number} limit */
function listPickable(limit) {
  /** @param {Element} each */
  const says = (each) =>
    matchesCss(each, "img") || childrenOf(each).some((child) => child instanceof Text && /\S/.test(child.data));
  const found = deepQuery(document, "body *", true)
    .filter((each) => isShown(each) && says(each))
    .slice(0, limit);
  return found.map((each) => ({
    id: idOf(each),
    text: cellText(each).slice(0, 80).toWellFormed(),
    box: boxOf(boundsOf(each)),
    attribute: matchesCss(each, "img") ? "src" : null,
    column: nameOfValues([each], matchesCss(each, "img") ? "src" : null),
  }));
}

/** @param {{holder: Element, matches: ValueMatch[]}[]} holders */
function longestList(holders) {
  const shadows = shadowRootsIn(document, true).length > 0;
  const lists = holders.map(({ holder, matches }) => ({ matches, ...listAround(holder, matches, shadows) }));
  const list = lists.reduce((a, b) => (b.peers.length > a.peers.length ? b : a));
  if (list.peers.length < 2) return { alone: true };
  const { css, errors } = selectorOfItems(list.peers, shadows);
  return { item: css, errors, fields: list.fields, partial: list.matches.map(({ partial }) => partial) };
}
