// The elements that repeat on a page, and which of them are the items of a list.

/**
 * @typedef {object} Content What a shown element holds.
 * @property {Element} element @property {Content[]} children Those with text or a picture.
 * @property {number} letters @property {number} linked The letters in links and buttons.
 * @property {number} prose The letters in long paragraphs. @property {number} facts How many texts are short.
 * @property {number} values How many texts and pictures. @property {Set<string>} [shape]
 * @property {boolean} [isMarkup] It only stresses some words of a text.
 */

/**
 * @typedef {object} Repeat Elements that are alike, in parents that are alike.
 * @property {Content[][]} items Each is an element, and the siblings after it that belong to it.
 * @property {number} letters @property {number} values Of the middle item. @property {number} regularity From 0 to 1.
 */

const TAGS_WITHOUT_ITEMS = /^(script|style|noscript|template|svg|select|textarea|iframe|head)$/;
const INLINE_MARKUP = "em, strong, b, i, u, mark, code, kbd, sub, sup, abbr, br, wbr, font, q";
const SUGGESTION_WORDS =
  /^(you (may|might) (also )?like|recently viewed|(related|similar)( \p{L}+)?|recommended( for you)?|(customers|people|others) .*also .*|read next)\W*$/iu;
const ADVERT_WORD = /^(ads?|advert|advertisement|promo|sponsored|anzeige|werbung|publicité)$/i;
const PARAGRAPH_LETTERS = 140;
const DEEPEST_LIST = 200;
const MOST_KINDS_COMPARED = 30;

/** @param {Element} element @returns {Content} */
function measureContent(element, depth = 0) {
  /** @type {Content} */
  const content = {
    element,
    children: [],
    letters: 0,
    linked: 0,
    prose: 0,
    facts: 0,
    values: tagOf(element) === "img" ? 1 : 0,
  };
  let ownLetters = 0;
  for (const node of depth < DEEPEST_LIST ? childrenOf(element) : []) {
    if (node instanceof Text && /[\p{L}\p{N}]/u.test(node.data)) ownLetters += oneLine(node.data).length;
    if (!(node instanceof Element) || TAGS_WITHOUT_ITEMS.test(tagOf(node)) || !isShown(node)) continue;
    const child = measureContent(node, depth + 1);
    if (child.values) content.children.push(child);
  }
  for (const child of content.children) {
    content.letters += child.letters;
    content.linked += child.linked;
    content.prose += child.prose;
    content.facts += child.facts;
    child.isMarkup = ownLetters > 0 && matchesCss(child.element, INLINE_MARKUP);
    if (!child.isMarkup) content.values += child.values;
  }
  content.letters += ownLetters;
  if (ownLetters) content.values++;
  const isParagraph = ownLetters > (tagOf(element) === "p" ? PARAGRAPH_LETTERS / 2 : PARAGRAPH_LETTERS);
  if (isParagraph) Object.assign(content, { prose: content.letters, facts: 0 });
  else if (ownLetters) content.facts++;
  if (matchesCss(element, "a[href], button")) content.linked = content.letters;
  return content;
}

/** The paths of tags in an element, and the classes there. @param {Content} content */
function shapeOfContent(content) {
  if (content.shape) return content.shape;
  const shape = new Set();
  const pending = content.children.map((child) => ({ child, above: "" }));
  for (const { child, above } of pending) {
    if (child.isMarkup && !attr(child.element, "class")) continue;
    const path = `${above}/${tagOf(child.element)}`;
    shape.add(path);
    const name = classNamesOf(child.element)[0];
    if (name) shape.add(`.${name.replace(/\d+$/, "")}`);
    if (pending.length < 150)
      pending.push(...child.children.slice(0, 20).map((each) => ({ child: each, above: path })));
  }
  content.shape = shape;
  return shape;
}

/** From 0 to 1. @param {Set<string>} a @param {Set<string>} b */
function likenessOf(a, b) {
  if (!a.size && !b.size) return 1;
  return (2 * [...a].filter((each) => b.has(each)).length) / (a.size + b.size);
}

/** Whether a heading such as "You may also like" begins an element or stands just before it. @param {Element} element */
function holdsSuggestions(element) {
  const first = element.firstElementChild;
  const headings = [element.previousElementSibling, first, first?.firstElementChild];
  return headings.some(
    (each) => each instanceof HTMLHeadingElement && tagOf(each) !== "h1" && SUGGESTION_WORDS.test(writtenIn(each)),
  );
}

/** @param {Element} item */
function isAdvert(item) {
  const isNamedSo = wordsOfClasses(item)
    .flat()
    .some((word) => ADVERT_WORD.test(word));
  return isNamedSo || queryWithin(item, ":not(:has(*))").some((each) => ADVERT_WORD.test(textContentOf(each).trim()));
}

/** @param {Content} a @param {Content} b */
function isSameKind(a, b) {
  if (tagOf(a.element) !== tagOf(b.element)) return false;
  if (a.values > 3 && b.values > 3 && holdsSuggestions(a.element) !== holdsSuggestions(b.element)) return false;
  const [ours, theirs] = [a, b].map(
    (each) => new Set(classNamesOf(each.element).map((name) => name.replace(/\d+$/, ""))),
  );
  const [classes, shapes] = [likenessOf(ours, theirs), likenessOf(shapeOfContent(a), shapeOfContent(b))];
  if (classes === 1) return shapes >= 0.35 || (ours.size > 0 && tagOf(a.element) !== "tr") || tagOf(a.element) === "li";
  if (classes >= 0.4) return shapes >= 0.5;
  // Boxes of different names that hold lists of the same cards are different lists.
  const holdsList = (/** @type {Content} */ each) => each.values > 2 * shapeOfContent(each).size;
  const [fewer, more] = [a, b].map(shapeOfContent).sort((x, y) => x.size - y.size);
  const isNamed = wordsOfClasses(a.element).length > 0 || wordsOfClasses(b.element).length > 0;
  const isRicher =
    !isNamed && parentOf(a.element) === parentOf(b.element) && more.size < 4 * fewer.size && fewer.isSubsetOf(more);
  return (shapes >= 0.7 || isRicher) && shapeOfContent(a).size > 1 && a.values > 1 && !holdsList(a) && !holdsList(b);
}

/** @param {Content[]} contents */
function kindsAmong(contents) {
  /** @type {Content[][]} */
  const kinds = [];
  for (const content of contents) {
    const isLike = (/** @type {Content[]} */ kind) =>
      isSameKind(kind[0], content) || isSameKind(kind[kind.length - 1], content);
    const kind = kinds.slice(-MOST_KINDS_COMPARED).find(isLike);
    if (kind) kind.push(content);
    else kinds.push([content]);
  }
  return kinds;
}

/** @template T @param {T[]} items @param {(item: T) => number} amount */
const totalOf = (items, amount) => items.reduce((sum, each) => sum + amount(each), 0);
/** @template T @param {T[]} items @param {(item: T) => unknown} test */
const shareOf = (items, test) => items.filter(test).length / items.length;

/** Leaves out what has an item's tag and class but not its build, such as a heading or an advertisement. @param {Content[][]} all @returns {Repeat} */
function repeatOf(all) {
  const shapes = all.map((item) => shapeOfContent(item[0]));
  const sample = shapes.slice(0, 100);
  const common = [...new Set(sample.flatMap((shape) => [...shape]))];
  const usual = new Set(common.filter((feature) => shareOf(sample, (shape) => shape.has(feature)) > 0.5));
  const likeness = shapes.map((shape) => likenessOf(shape, usual));
  const hasUsualPart = (/** @type {Set<string>} */ shape) =>
    [...usual].filter((each) => shape.has(each)).length >= usual.size / 4;
  // A sponsored item that has all that the others have is one of them.
  const isOtherAdvert = (/** @type {number} */ at) => !usual.isSubsetOf(shapes[at]) && isAdvert(all[at][0].element);
  const items = all.filter((_, at) => (usual.size < 2 || hasUsualPart(shapes[at])) && !isOtherAdvert(at));
  return {
    items,
    letters: totalOf(items.flat(), (each) => each.letters),
    values: medianOf(items.map((item) => totalOf(item, (each) => each.values))),
    regularity: usual.size
      ? totalOf(likeness, (each) => each) / all.length
      : shareOf(all, (item) => item[0].values < 3),
  };
}

/** Items of several siblings, such as a term and its definition, by the kind that begins them. @param {Content[]} parents @param {Content[][]} kinds */
function runsAmong(parents, kinds) {
  const kindOf = new Map(kinds.flatMap((kind) => kind.map((each) => [each, kind])));
  for (const heads of kinds.filter((kind) => kind.length > 1 && kind.length >= 2 * parents.length).slice(0, 8)) {
    /** @type {Content[][]} */
    const runs = [];
    for (const { children } of parents) {
      const starts = children.flatMap((child, at) => (kindOf.get(child) === heads ? at : []));
      runs.push(...starts.map((start, at) => children.slice(start, starts[at + 1])));
    }
    const isUsual = (/** @type {Content[]} */ kind) =>
      shareOf(runs, (run) => run.some((each) => kindOf.get(each) === kind)) > 0.6;
    const usual = new Set(kinds.filter((kind) => kind !== heads && kind.length >= 0.6 * runs.length && isUsual(kind)));
    // A heading above several cards begins a group, and not an item.
    const isGroup = [...usual].some(
      (kind) => kind.length > 1.4 * runs.length && kind[0].values > 1 && !matchesCss(kind[0].element, "p, dd"),
    );
    if (!usual.size || isGroup) continue;
    const inner = new Set(runs.slice(0, -1).flatMap((run) => run.map((each) => kindOf.get(each))));
    const belongs = (/** @type {Content} */ each) =>
      inner.has(kindOf.get(each)) && (!matchesCss(each.element, "h1, h2") || kindOf.get(each) === heads);
    const longest = Math.max(...runs.slice(0, -1).map((run) => run.length));
    return { heads, usual, runs: runs.map((run) => run.slice(0, longest).filter(belongs)) };
  }
  return null;
}

/** Whether items only group others, as rows of cards do, or sections with a heading. @param {Repeat} outer @param {Repeat} inner */
function onlyGroups(outer, inner) {
  if (inner.items.length <= outer.items.length) return false;
  const share = inner.letters / Math.max(1, outer.letters);
  const count = (/** @type {Repeat} */ repeat) => totalOf(repeat.items.flat(), (each) => each.values);
  const ownValues = (count(outer) - count(inner)) / outer.items.length;
  const firstTexts = inner.items.slice(0, 100).map((item) =>
    textRunsOf(item[0].element)
      .slice(0, inner.values > 2 ? 5 : 1)
      .join(),
  );
  const areLabelled = new Set(firstTexts).size <= 0.6 * firstTexts.length;
  const isTooFew = ownValues > 0.5 && inner.items.length < 2 * outer.items.length;
  if (areLabelled || isTooFew || inner.regularity < 0.65) return false;
  if (inner.values < 2)
    return (
      ownValues <= 1 &&
      share > 0.7 &&
      matchesCss(inner.items[0][0].element, "li") &&
      inner.items.length > 3 * outer.items.length
    );
  const isFarLonger = outer.items.length <= 3 && inner.items.length > 3 * outer.items.length;
  return (
    share > 0.5 && (ownValues <= 2 || isFarLonger || (share > 0.75 && inner.values > 2 && ownValues <= inner.values))
  );
}

/** Whether like elements have a class for each place in their parents, as the columns of a row do. @param {Content[]} parents @param {Content[]} kind */
function areFieldsOf(parents, kind) {
  const classesByParent = [...Map.groupBy(kind, (each) => parentOf(each.element)).values()].map((own) =>
    own.map((each) => classNamesOf(each.element).join()),
  );
  const isEachOnce = classesByParent.every((own) => new Set(own).size === own.length);
  return parents.length > 2 && isEachOnce && new Set(classesByParent.flat()).size <= kind.length / 3;
}

/**
 * The lists in elements of one kind.
 * @param {Content[]} parents @param {(repeat: Repeat) => "list" | "other" | "closed"} judge Nothing is sought in what is "closed".
 * @returns {Repeat[]}
 */
function repeatsIn(parents, judge) {
  const kinds = kindsAmong(parents.flatMap((parent) => parent.children));
  const together = runsAmong(parents, kinds);
  const joined = together && repeatOf(together.runs);
  const isJoined = !!joined && joined.items.length > 1 && judge(joined) === "list";
  /** @type {Repeat[]} */
  const found = [];
  /** @type {Repeat[]} */
  const inJoined = [];
  for (const kind of kinds) {
    if (isJoined && (kind === together?.heads || together?.usual.has(kind))) {
      inJoined.push(...repeatsIn(kind, judge));
      continue;
    }
    const repeat =
      kind.length > parents.length && !areFieldsOf(parents, kind) ? repeatOf(kind.map((each) => [each])) : null;
    const verdict = repeat && repeat.items.length > 1 ? judge(repeat) : "other";
    if (verdict === "closed") continue;
    const inner = repeatsIn(kind, judge);
    found.push(...(repeat && verdict === "list" ? outerOrInner(repeat, inner) : inner));
  }
  return isJoined ? [...found, ...outerOrInner(joined, inJoined)] : found;
}

/** @param {Repeat} outer @param {Repeat[]} inner */
function outerOrInner(outer, inner) {
  return inner.some((each) => onlyGroups(outer, each)) ? inner : [outer];
}
