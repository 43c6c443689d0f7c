// A list of scraped items as a view, so that a virtual list can be scrolled through as a grid is.

/** The element whose children are the list's rows. A row may hold several items, or none. @param {Element[]} items */
function listOfItems(items) {
  const shared = commonAncestorOf([items[0], middleItemOf(items), items[items.length - 1]]);
  return shared === items[0] ? parentOf(shared) : shared;
}

/** @param {Element} list */
function rowBoxesOf(list) {
  const boxes = childBoxes(list).filter((box) => holdsText(box.element) || queryWithin(box.element, "img").length);
  return boxes.sort((a, b) => Math.round(a.top - b.top) || a.left - b.left);
}

/** The id of the list, if it keeps room for items that it has not drawn. @param {Element[]} items */
function virtualListOf(items) {
  const shared = items.length && items.length <= MOST_VIRTUAL_ROWS ? listOfItems(items) : null;
  // One item says nothing of where its row begins.
  const lists = items.length === 1 ? lineageOf(shared).slice(0, 4) : [shared];
  for (const list of lists) {
    const rows = list ? rowBoxesOf(list) : [];
    if (!list || rows.length < 2) continue;
    const down = findScrolling(list, middleItemOf(rows).element, "down");
    if (!mayHaveMore(down, "down", rows, [], false)) continue;
    keepLatest(scrollings, idOf(list), { down });
    return idOf(list);
  }
  return null;
}
