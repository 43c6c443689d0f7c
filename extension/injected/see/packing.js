// Packs an outline into few characters, since sending a character to the kernel costs more than finding it does.

/**
 * Five values for each item: depth, kind, words, id and address. An element's kind is the index of its shape, which
 * holds what most elements have in common with others. An address in the page's origin starts at its path. The boxes
 * are in tenths of a pixel, each as its difference from the one before.
 * @param {(TextItem | ElementItem)[]} items
 */
function packOutline(items) {
  const packed = [];
  /** @type {Map<string, number>} */
  const shapeIndex = new Map();
  const shapes = [];
  const boxes = [];
  const last = [0, 0, 0, 0];
  const origin = `${location.origin}/`;
  for (const item of items) {
    if (item[1]) {
      packed.push(item[0], item[1], item[2], item[3] ?? 0, 0);
      continue;
    }
    const [id, role, name, value, states, box, tag, details] = item[2];
    const url = role === "link" && details?.url && !("context" in details) ? details.url : "";
    const rest = url ? null : details;
    const key = `${role} ${tag} ${states}${value === null ? "" : `=${value}`}${rest && (role === "heading" ? rest.level : JSON.stringify(rest))}`;
    let shape = shapeIndex.get(key);
    if (shape === undefined) {
      shape = shapes.push([role, value, states, tag, rest]) - 1;
      shapeIndex.set(key, shape);
    }
    packed.push(item[0], shape, name, id, url.startsWith(origin) ? url.slice(origin.length - 1) : url || 0);
    for (let at = 0; at < 4; at++) {
      const tenths = Math.round(box[at] * 10) | 0;
      boxes.push(tenths - last[at]);
      last[at] = tenths;
    }
  }
  return { items: packed, shapes, origin: location.origin, boxes: boxes.join() };
}
