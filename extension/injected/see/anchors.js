// Places an element by a text near it: after it, before it, or beside it in one row or card.

/** The shown texts and the elements below an element, in the order of the page. @param {Element} root @param {Node[]} nodes */
function nodesInOrder(root, nodes = []) {
  for (const child of childrenOf(root)) {
    if (child instanceof Element && !NEVER_DRAWN.has(tagOf(child))) {
      nodes.push(child);
      if (!DRAWS_NO_CHILDREN.has(tagOf(child))) nodesInOrder(child, nodes);
    } else if (child instanceof Text && /\S/.test(child.data) && isShown(root)) nodes.push(child);
  }
  return nodes;
}

/** @param {string} text */
const foldWords = (text) =>
  oneLine(text.replace(/[\u00ad\u200b]/g, ""))
    .normalize()
    .toUpperCase()
    .toLowerCase();

/** @param {string} text */
const anchorWords = (text) => oneLine(text).replace(/\s*[:：*]+[\s*]*$/, "");

/** Two rows of one list, as against two cells of one row. @param {Element} first @param {Element} second */
function areRows(first, second) {
  const shape = (/** @type {Element} */ each) => queryWithin(each, ":scope > *").map(tagOf).join();
  const kind = (/** @type {Element} */ each) => `${tagOf(each)} ${(attr(each, "class") ?? "").split(/\s+/)[0]}`;
  const roles = [first, second].map(roleOf);
  if (roles.every((role) => /cell|header/.test(role))) return false;
  if (roles.some((role) => /^(row|listitem|article|rowgroup)$/.test(role)) && roles[0] === roles[1]) return true;
  return kind(first) === kind(second) && (!!attr(first, "class") || (shape(first) === shape(second) && !!shape(first)));
}

/** @param {Element} element @param {Node} anchor @param {Map<Element, number>} held How many candidates each element holds. */
function isBeside(element, anchor, held) {
  const [own, other] = [lineageOf(element), lineageOf(anchor instanceof Element ? anchor : parentOf(anchor))];
  const common = own.find((each) => other.includes(each));
  if (!common || held.get(common) !== 1 || /^(body|html|main)$/.test(tagOf(common))) return false;
  const [first, second] = [own, other].map((lineage) => lineage[lineage.indexOf(common) - 1]);
  return !(first && second && areRows(first, second));
}

/** The candidates that are after, before or beside a text. @param {Candidate[]} found @param {Query} query @param {"after" | "before" | "beside"} position */
function anchored(found, query, position) {
  const root = query.within === null ? document.documentElement : elementOf(query.within);
  const wanted = foldWords(anchorWords(query[position] ?? ""));
  const nodes = root ? nodesInOrder(root) : [];
  const says = (/** @type {Node} */ node) => {
    const text = node instanceof Text ? node.data : textContentOf(/** @type {Element} */ (node));
    return text.length < wanted.length * 3 + 200 && foldWords(anchorWords(text)) === wanted;
  };
  const texts = nodes.filter((each) => each instanceof Text && says(each));
  const anchors = texts.length ? texts : nodes.filter((each) => each instanceof Element && says(each) && isShown(each));
  if (position === "beside") {
    const held = countByAncestor(found.map(({ element }) => element));
    return found.filter(({ element }) => anchors.some((anchor) => isBeside(element, anchor, held)));
  }
  // Only the very next control counts, or a field that is missing would pass its label on to its neighbour.
  const elements = new Set(found.map(({ element }) => element));
  const stops = (/** @type {Node} */ node) =>
    node instanceof Element && (elements.has(node) || (CONTROL_ROLES.has(roleOf(node)) && isShown(node)));
  const next = anchors.map((anchor) => {
    const at = nodes.indexOf(anchor);
    return position === "after" ? nodes.slice(at + 1).find(stops) : nodes.slice(0, at).findLast(stops);
  });
  return found.filter(({ element }) => next.includes(element));
}
