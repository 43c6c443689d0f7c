// Words that tell apart controls with one name, or with none.

const MAX_CONTEXT = 60;

/** @param {{element: Element, record: ElementRecord, index: number}[]} controls @param {(TextItem | ElementItem)[]} items */
function addContexts(controls, items) {
  /** @type {Map<string, typeof controls>} */
  const groups = new Map();
  const [names, repeated] = [new Set([""]), new Set()];
  for (const { record } of controls) (names.has(record[2]) ? repeated : names).add(record[2]);
  for (const control of controls.filter(({ record }) => repeated.has(record[2]))) {
    const key = `${control.record[1]} ${control.record[2]}`;
    if (!groups.get(key)?.push(control)) groups.set(key, [control]);
  }
  for (const group of groups.values()) {
    const [, , name, , , , , details] = group[0].record;
    const samePlace = !!details?.url && group.every(({ record }) => record[7]?.url === details.url);
    if (name && (group.length === 1 || samePlace)) continue;
    /** @type {Map<Element, number>} */
    const held = new Map();
    const lineages = group.map(({ element }) => lineageOf(element));
    for (const each of lineages.flat()) held.set(each, (held.get(each) ?? 0) + 1);
    group.forEach(({ element, record, index }, position) => {
      // The largest part of the page that holds this one and none of the others: its card, its row.
      const own = group.length > 1 ? lineages[position].findLast((each) => held.get(each) === 1) : undefined;
      const words = (own && own !== element && wordsOfPart(own, name)) || wordsBefore(items, index, name);
      const context = words.length > MAX_CONTEXT ? `${oneLine(words.slice(0, MAX_CONTEXT))}…` : words;
      record[7] = { ...record[7], context, ...(name ? {} : { hint: hintOf(element) }) };
    });
  }
}

/** @param {Element} part @param {string} name */
function wordsOfPart(part, name) {
  if (textContentOf(part).length > 2000) return "";
  const titles = queryWithin(part, "h1, h2, h3, h4, h5, h6, [role=heading], legend").filter(isShown);
  const lines = [...titles.slice(0, 2), part].flatMap((each) => shownText(each).split("\n"));
  const others = lines.map((line) => oneLine(line.endsWith(name) ? line.slice(0, line.length - name.length) : line));
  return others.find(Boolean) ?? "";
}

/** The nearest text, heading or container that comes before. @param {(TextItem | ElementItem)[]} items @param {number} index @param {string} name */
function wordsBefore(items, index, name) {
  for (let at = index - 1; at >= Math.max(0, index - 20); at--) {
    const said = items[at][2];
    if (typeof said === "string") {
      if (said && said !== name) return said;
    } else if (said[1] === "heading" || items[at][0] < items[index][0]) {
      return said[2] || said[1];
    }
  }
  return "";
}

/** What the markup says of a control that has no name. @param {Element} element */
function hintOf(element) {
  const icon = queryWithin(element, "[class]")[0];
  const said = ["data-testid", "name", "id", "class"].map((name) => attr(element, name));
  return oneLine(([...said.slice(0, 3), icon && attr(icon, "class"), said[3]].find(Boolean) ?? "").slice(0, 40));
}

/** What tells one element from the others that a target matched. @param {{id: number, ids: number[]}} request */
function contextAmong({ id, ids }) {
  const element = elementOf(id);
  const shared = new Set(ids.filter((each) => each !== id).flatMap((each) => lineageOf(elementOf(each))));
  const own = lineageOf(element).findLast((each) => !shared.has(each));
  return element && own && own !== element
    ? oneLine(wordsOfPart(own, oneLine(shownText(element))).slice(0, MAX_CONTEXT))
    : "";
}
