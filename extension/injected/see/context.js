// Words that tell apart controls with one name, or with none.

const MAX_CONTEXT = 60;

/** @param {{element: Element, record: ElementRecord, index: number}[]} controls @param {(TextItem | ElementItem)[]} items */
function addContexts(controls, items) {
  /** @type {Map<string, typeof controls>} */
  const groups = new Map();
  const [names, repeated] = [new Set([""]), new Set()];
  for (const { record } of controls) {
    if (names.has(record[RECORD.name])) repeated.add(record[RECORD.name]);
    else names.add(record[RECORD.name]);
  }
  for (const control of controls.filter(({ record }) => repeated.has(record[RECORD.name]))) {
    const key = `${control.record[RECORD.role]} ${control.record[RECORD.name]}`;
    if (!groups.get(key)?.push(control)) groups.set(key, [control]);
  }
  for (const group of groups.values()) {
    const { [RECORD.name]: name, [RECORD.details]: details } = group[0].record;
    const samePlace = !!details?.url && group.every(({ record }) => record[RECORD.details]?.url === details.url);
    if (name && (group.length === 1 || samePlace)) continue;
    const held = countByAncestor(group.map(({ element }) => element));
    for (const { element, record, index } of group) {
      // The largest part of the page that holds this one and none of the others: its card, its row.
      const own = group.length > 1 ? lineageOf(element).findLast((each) => held.get(each) === 1) : undefined;
      const words = (own && own !== element && wordsOfPart(own, name)) || wordsBefore(items, index, name);
      const context = words.length > MAX_CONTEXT ? `${oneLine(words.slice(0, MAX_CONTEXT))}…` : words;
      record[RECORD.details] = { ...record[RECORD.details], context, ...(name ? {} : { hint: hintOf(element) }) };
    }
  }
}

/** @param {Element} part @param {string} name */
function wordsOfPart(part, name) {
  if (textContentOf(part).length > 2000) return "";
  const titles = queryWithin(part, "h1, h2, h3, h4, h5, h6, [role=heading], legend").filter(isShown);
  for (const each of [...titles.slice(0, 2), part]) {
    for (const line of shownLines(each)) {
      const words = oneLine(line.endsWith(name) ? line.slice(0, line.length - name.length) : line);
      if (words) return words;
    }
  }
  return "";
}

/** The nearest text, heading or container that comes before. @param {(TextItem | ElementItem)[]} items @param {number} index @param {string} name */
function wordsBefore(items, index, name) {
  const [ownDepth] = items[index];
  for (let at = index - 1; at >= Math.max(0, index - 20); at--) {
    const [depth, , content] = items[at];
    if (typeof content === "string") {
      if (content && content !== name) return content;
    } else if (content[RECORD.role] === "heading" || depth < ownDepth) {
      return content[RECORD.name] || content[RECORD.role];
    }
  }
  return "";
}

/** What the markup says of a control that has no name. @param {Element} element */
function hintOf(element) {
  const icon = queryWithin(element, "[class]")[0];
  const [testId, name, id, classes] = ["data-testid", "name", "id", "class"].map((each) => attr(element, each));
  return oneLine((testId || name || id || (icon && attr(icon, "class")) || classes || "").slice(0, 40));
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
