// What to call a column: as the page does, or else by the kind of its values.

const TELLING_WORD = new RegExp(
  "^(title|name|headline|price|cost|author|date|time|rating|score|description|summary|excerpt|snippet|teaser|brand|" +
    "category|tags?|badges?|location|address|city|company|salary|status|stock|availability|reviews?|comments?|votes?|" +
    "views|replies|discount|sku|year|email|phone|subtitle|method|path|version|role|user|username|duration|size)$",
);
const EMPTY_WORD = new RegExp(
  "^(cards?|items?|list|row|col|cell|box|wrap|wrapper|container|content|contents|inner|outer|body|header|head|footer|" +
    "main|root|text|txt|link|links|value|label|info|meta|details?|data|field|block|section|group|module|styles?|styled|" +
    "component|primary|secondary|tertiary|muted|small|medium|large|left|right|top|bottom|default|typography|paragraph|" +
    "span|div|btn|button|icon|mui|ant|chakra|mantine|css|gutter|gutters|inherit|caption|dense|outlined|filled|light|" +
    "dark|success|danger|warning|color|underline|always|hover|align|auto|focus|stack|bold|nowrap|typeset|the|for|" +
    "url|image|img|thumb|thumbnail|photo|red|green|blue|grey|gray|more|read|result|entry|element|heading|extra|flex|grid|slot|theme|variant|density|multiline|pill|stretched|.{1,2}|.*\\d.*)$",
);
const PLAINER_NAMES = new Map(
  Object.entries({
    by: "author",
    in: "category",
    posted_in: "category",
    ribbon: "badge",
    posted_by: "author",
    desc: "description",
    chip: "badge",
    stars: "rating",
    star: "rating",
    href: "url",
    img: "image",
  }),
);

/** @param {string[]} words */
function columnName(words) {
  const name = words.slice(0, 4).join("_");
  return PLAINER_NAMES.get(name) ?? name;
}

/** The heading above a table's cell. @param {Element} element */
function headingOfCell(element) {
  const cell = lineageOf(element).find((each) => matchesCss(each, "td, th, [role=cell], [role=gridcell]"));
  const table = cell && lineageOf(cell).find((each) => matchesCss(each, TABLES));
  if (!cell || !table) return "";
  const { left, right, top } = rectOf(cell);
  const isAbove = (/** @type {Element} */ heading) => {
    const box = rectOf(heading);
    return box.top < top && box.left <= (left + right) / 2 && (left + right) / 2 < box.right;
  };
  const head = table instanceof HTMLTableElement ? (table.tHead ?? table.rows[0]) : table;
  const heading = queryWithin(head, "th, thead td, [role=columnheader]").findLast(isAbove);
  return heading ? oneLine(cellText(heading)) : "";
}

/** An element, and those around it that hold no other text. @param {Element} element @param {Element | null} item */
function wrappersOfValue(element, item) {
  const text = textContentOf(element).trim();
  const lineage = lineageOf(element).slice(0, 4);
  const end = lineage.findIndex((each) => each === item || (each !== element && textContentOf(each).trim() !== text));
  return end < 0 ? lineage : lineage.slice(0, end);
}

/** What the markup calls a value. @param {Element[]} wrappers @param {Element | null} item @param {Element[]} peers The same part of other items. */
function nameInMarkup(wrappers, item, peers) {
  const itemNames = item
    ? [...wordsOfClasses(item), ...NAMING_ATTRIBUTES.map((name) => wordsOfName(attr(item, name) ?? ""))]
    : [];
  const ofItem = new Set(itemNames.flat());
  const isShared = (/** @type {string[]} */ words) =>
    peers.every((peer) => wordsOfClasses(peer).some((other) => other.join() === words.join()));
  const stated = wrappers.flatMap((each) =>
    [...NAMING_ATTRIBUTES, "data-label"].map((name) => wordsOfName(attr(each, name) ?? "")),
  );
  const classes = wrappers.flatMap((each, at) => wordsOfClasses(each).filter((words) => at > 0 || isShared(words)));
  const telling = (/** @type {string[]} */ words) => {
    const own = words.filter(
      (word, at) =>
        !EMPTY_WORD.test(word) && (!ofItem.has(word) || (at > 0 && at === words.length - 1 && TELLING_WORD.test(word))),
    );
    const last = own.at(-1) ?? "";
    const isOfThing =
      /^(product|post|article|job|book|listing|search|thread|topic|story|news)$/.test(own[0]) && own.length > 1;
    return isOfThing ||
      /^(title|description|summary|excerpt)$/.test(last) ||
      (own.length > 2 && TELLING_WORD.test(last))
      ? own.slice(-1)
      : own.slice(-2);
  };
  const [statedName] = stated.map(telling).filter((words) => words.length);
  const isStyle = (/** @type {string[]} */ words) => /^(small|medium|large|default)$/.test(words.at(-1) ?? "");
  const names = classes
    .filter((words) => !isStyle(words))
    .map(telling)
    .filter((words) => words.length);
  const known = statedName ?? names.find((words) => words.some((word) => TELLING_WORD.test(word)));
  return { known: columnName(known ?? []), other: columnName(names[0] ?? []) };
}

/**
 * A name for the column that takes an attribute or the text of some elements. "text" if nothing tells more.
 * @param {Element[]} elements @param {string | null} attribute
 * @param {{item?: Element, label?: string, many?: boolean}} [context]
 */
function nameOfValues(elements, attribute, { item, label, many } = {}) {
  const [first] = elements;
  const values = elements.slice(0, 20).map((each) => valueOfPart(each, attribute) ?? "");
  const mostly = (/** @type {RegExp} */ pattern) =>
    shareOf(values.filter(Boolean), (value) => pattern.test(value)) > 0.6;
  if (attribute === "href") return "url";
  if (/src$|original$/.test(attribute ?? "")) return many ? "images" : "image";
  if (attribute === "alt") return mostly(RATING_TEXT) ? "rating" : "alt";
  if (attribute?.startsWith("after:")) return attribute.slice("after:".length);
  const given = wordsOfName(label || headingOfCell(first));
  if (given.length) return columnName(given);
  if (tagOf(first) === "meta") return columnName(wordsOfName(attr(first, "itemprop") ?? ""));
  const wrappers = wrappersOfValue(first, item ?? null);
  const holder = many
    ? lineageOf(first)
        .slice(1, 3)
        .filter((each) => each !== item && isCalled(each, TAG_WORD))
    : [];
  const { known, other } = nameInMarkup(
    [...holder, ...wrappers],
    item ?? null,
    holder.length ? [] : elements.slice(0, 20),
  );
  const kind = bestOf(groupedBy(elements.slice(0, 20).map(kindOfValue), String), (same) => same.length)?.[0];
  if (kind === "old_price") return /_/.test(known) && known.includes("price") ? known : "old_price";
  if (many)
    return (
      (known || other).replace(/^(tag|author|genre|skill|topic|badge)$/, "$1s").replace(/^chips?$/, "tags") ||
      (tagOf(first) === "p" || mostly(/^.{60}/s) ? "paragraphs" : "tags")
    );
  if (
    attribute === "class" ||
    (values.every((value) => value.length < 50) && (mostly(RATING_TEXT) || mostly(/^[★☆⭐]/u)))
  )
    return "rating";
  if (known)
    return known.replace(/^(price_)?(new|now|current|sale|special|final)(_price)?$/, (name) =>
      kind === "price" ? "price" : name,
    );
  if (kind === "price" || mostly(PRICE_TEXT)) return "price";
  if (
    lineageOf(first)
      .slice(0, 3)
      .some((each) => each !== item && matchesCss(each, HEADING_TAGS)) &&
    (wrappers.some((each) => matchesCss(each, `a, ${HEADING_TAGS}`)) || matchesCss(first, "a"))
  )
    return "title";
  if (/\bby\s*$/i.test(first.previousSibling?.textContent ?? "")) return "author";
  if (attribute?.startsWith("own_") && !mostly(/\d/)) return other || "text";
  if (kind === "date" && !/^(updated|modified|deadline|due|starts?|ends?|expires)$/.test(other)) return "date";
  if (other) return other;
  if (mostly(/^\S+@\S+\.\w+$/)) return "email";
  if (mostly(/^[−-]\s?\d+\s?%$|% off$/i)) return "discount";
  if (kind === "number") return "number";
  return tagOf(first) === "dt" ? "term" : "text";
}
