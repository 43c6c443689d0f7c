// "Load more" keeps the rows that it has, so a later reading need not go through them again.

/** @typedef {{after: number, until: number}} Skip The ids of the rows between which the kernel knows all. */

/** Where each row stood among the others when it was last read. @type {WeakMap<Element, number>} */
const placesWhenRead = new WeakMap();

/**
 * The indices of the first row to leave out and of the first to read again. They are equal if the rows have moved.
 * @param {ArrayLike<Element>} rows @param {Skip | null | undefined} skip
 */
function skippedRange(rows, skip) {
  const [after, until] = [skip?.after, skip?.until].map((id) => {
    const row = elementOf(id);
    const place = row ? placesWhenRead.get(row) : undefined;
    return place !== undefined && rows[place] === row ? place : undefined;
  });
  const [start, end] = after === undefined || until === undefined ? [0, 0] : [after + 1, until];
  for (let at = 0; at < rows.length; at++) {
    if (at === start) at = end;
    placesWhenRead.set(rows[at], at);
  }
  return { start, end };
}
