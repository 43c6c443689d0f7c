// Finds the element that stands for another after the page has drawn that part anew.

const IDENTIFYING_ATTRIBUTES = ["name", "value", "href", "aria-label", "title", "src"];
const MOST_ROW_TEXTS = 40;

/** The texts in an element, in the order of the page. @param {Node} node @returns {string[]} */
function textPiecesOf(node) {
  if (node instanceof Text) return [oneLine(node.data)].filter(Boolean);
  return node instanceof Element ? childrenOf(node).flatMap(textPiecesOf) : [];
}

/** How many of some elements each of their ancestors holds. @param {Element[]} elements */
function countByAncestor(elements) {
  /** @type {Map<Element, number>} */
  const counts = new Map();
  for (const each of elements.flatMap(lineageOf)) counts.set(each, (counts.get(each) ?? 0) + 1);
  return counts;
}

/**
 * What may distinguish each of some similar elements from the others, the most reliable first.
 * An id with a digit may be a counter or a row's position, so it is left out.
 * @param {Element[]} peers @returns {string[][]}
 */
function marksOfPeers(peers) {
  const held = countByAncestor(peers);
  return peers.map((element) => {
    const row = lineageOf(element).findLast((each) => held.get(each) === 1) ?? element;
    const id = attr(element, "id") ?? "";
    const attributes = IDENTIFYING_ATTRIBUTES.filter((name) => attr(element, name));
    return [
      ...(/^\D+$/.test(id) ? [`id=${id}`] : []),
      ...textPiecesOf(row).slice(0, MOST_ROW_TEXTS),
      ...attributes.map((name) => `${name}=${attr(element, name)}`),
    ];
  });
}

/**
 * Which of the peers after a redraw is the one that had that index before it. -1 if none is.
 * @param {number} index @param {string[][]} before @param {string[][]} after The marks of each peer.
 */
function indexAfterRedraw(index, before, after) {
  const others = new Set(before.filter((_, each) => each !== index).flat());
  const ownMarks = before[index].filter((mark) => !others.has(mark));
  for (const mark of ownMarks) {
    const bearers = after.filter((marks) => marks.includes(mark));
    if (bearers.length === 1) return after.indexOf(bearers[0]);
  }
  // Its words have changed, as from "Off" to "On". Or its row has gone, and another has moved up into its place.
  if (before.length !== after.length) return -1;
  const isAnother = before.some((marks, each) => each !== index && marks[0] === after[index][0]);
  return isAnother && ownMarks.length ? -1 : index;
}
