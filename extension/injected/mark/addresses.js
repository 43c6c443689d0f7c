// How to find an element again, and what to keep of it for a note.

const KEY_STYLES = `display position color background-color font-family font-size font-weight line-height text-align
  margin padding border border-radius opacity z-index`.split(/\s+/);
const SHADOW_STEP = " >>> ";

/** The shortest selector tried that matches an element alone, in its own document or shadow root. @param {Element} element @returns {string} */
function uniqueSelector(element) {
  const [root, tag] = [rootOf(element), CSS.escape(tagOf(element))];
  /** @param {string} css */
  const isUnique = (css) => root.querySelectorAll(css).length === 1 && matchesCss(element, css);
  const id = attr(element, "id");
  const stated = ["data-testid", "name"].flatMap((name) =>
    attr(element, name) ? `${tag}[${name}="${CSS.escape(attr(element, name) ?? "")}"]` : [],
  );
  const classes = (attr(element, "class") ?? "").split(/\s+/).filter((name) => /^[a-z][a-z_-]*$/i.test(name));
  const own = [...stated, ...classes.slice(0, 4).map((name) => `${tag}.${name}`), tag];
  const named = [...(id && !/\d{3}|:/.test(id) ? [`#${CSS.escape(id)}`] : []), ...own].find(isUnique);
  if (named) return named;
  const parent = parentNodeOf(element);
  const above = parent instanceof Element ? `${uniqueSelector(parent)} > ` : "";
  const placed = `${above}${tag}:nth-of-type(${placeAmongLike(element)})${above ? "" : ":not(* *)"}`;
  return own.map((css) => above + css).find(isUnique) ?? placed;
}

/** From 1. @param {Element} element */
function placeAmongLike(element) {
  let place = 1;
  for (
    let each = firstChildOf(parentNodeOf(element) ?? element);
    each && each !== element;
    each = nextSiblingOf(each)
  ) {
    if (each instanceof Element && tagOf(each) === tagOf(element)) place++;
  }
  return place;
}

/** @param {Element} element @returns {string} */
function selectorThroughShadows(element) {
  const root = rootOf(element);
  return (root instanceof ShadowRoot ? selectorThroughShadows(root.host) + SHADOW_STEP : "") + uniqueSelector(element);
}

/** XPath cannot enter a shadow root, so for an element in one it leads to the host. @param {Element} element @returns {string} */
function xpathOf(element) {
  const [root, parent] = [rootOf(element), parentNodeOf(element)];
  if (root instanceof ShadowRoot) return xpathOf(root.host);
  const step = element instanceof HTMLElement ? tagOf(element) : `*[local-name()="${tagOf(element)}"]`;
  return `${parent instanceof Element ? xpathOf(parent) : ""}/${step}[${placeAmongLike(element)}]`;
}

/** @param {number} id */
function addressOf(id) {
  const element = elementOf(id);
  return element && { selector: selectorThroughShadows(element), testId: attr(element, "data-testid") };
}

/** @typedef {{selector: string, tag: string, text: string, nearby: string}} Noted */

/**
 * The element that a note was made on. A position in a list may now hold another element, so there its text must agree
 * too, or the text around it if several have the same. Without `strict`, its text may have changed.
 * @param {Noted} noted @param {boolean} strict
 */
function notedElement({ selector, tag, text, nearby }, strict) {
  /** @type {Element | null} */
  let element = null;
  for (const css of selector.split(SHADOW_STEP)) {
    /** @type {Element[]} */
    const found = [
      ...((element ? shadowOf(element) : document)?.querySelectorAll(isSelector(css) ? css : ":not(*)") ?? []),
    ];
    if (found.length !== 1) return null;
    [element] = found;
  }
  if (!element || tagOf(element) !== tag) return null;
  const now = noteText(element);
  const agrees = (/** @type {string} */ shown, /** @type {string} */ kept) =>
    shown.startsWith(kept.split("[redacted]")[0]);
  if (!agrees(now, text)) {
    const mayBeAnother = strict ? selector.includes(":nth-") : now && nearby.includes(now);
    return mayBeAnother ? null : element;
  }
  if (!selector.includes(":nth-")) return element;
  const alike = [...rootOf(element).querySelectorAll(CSS.escape(tag))].slice(0, 2000);
  const isTwin = alike.some((each) => each !== element && textContentOf(each) === textContentOf(element));
  const around = textAround(element);
  return isTwin && !agrees(around, nearby) && !isMostly(around, nearby, text) ? null : element;
}

/** Whether a text begins as another did, apart from an element's own: a row keeps its name when its figures change. @param {string} now @param {string} kept @param {string} own */
function isMostly(now, kept, own) {
  const [first, second] = [now, kept].map((each) => each.replace(own, "").trim().split(" ").slice(0, 3).join(" "));
  return first === second;
}

/** @param {Element} element */
function textAround(element) {
  const text = noteText(element);
  const around = lineageOf(parentOf(element))
    .slice(0, 4)
    .find((each) => noteText(each, 400) !== text);
  const whole = around ? noteText(around, 20_000) : "";
  const start = Math.max(0, (text ? whole.indexOf(text) : 0) - 120);
  return oneLine(whole.slice(start, start + 300));
}

/** @param {Element} element */
const noteText = (element, limit = 300) => oneLine(oneLine(shownText(element)).slice(0, limit));

/** Markup without what has been typed or is sent in secret. It is written out, since a copy could run the page's code. @param {Element} element @returns {string} */
function excerptOf(element, depth = 0) {
  const tag = tagOf(element);
  if (/^(script|style|browserlab-overlay)$/.test(tag)) return "";
  const attributes = Object.entries(attributesForNote(element)).map(
    ([name, value]) => ` ${name}="${value.replaceAll('"', "&quot;")}"`,
  );
  let inner = "";
  for (
    let child = firstChildOf(element);
    child && tag !== "textarea" && inner.length < 1000;
    child = nextSiblingOf(child)
  ) {
    if (child instanceof Text) inner += child.data.replace(/\s+/g, " ").replaceAll("<", "&lt;");
    else if (child instanceof Element) inner += depth < 4 ? excerptOf(child, depth + 1) : "…";
  }
  return `<${tag}${attributes.join("")}>${/^(input|img|br|hr|meta|link)$/.test(tag) ? "" : `${inner}</${tag}>`}`;
}

/** @param {Element} element */
function attributesForNote(element) {
  const isField = /^(input|textarea|meta)$/.test(tagOf(element));
  const names = Element.prototype.getAttributeNames
    .call(element)
    .filter((name) => !(isField && /value|^content$/.test(name)));
  return Object.fromEntries(
    names.slice(0, 40).map((name) => [name, (attr(element, name) ?? "").slice(0, 300).toWellFormed()]),
  );
}

/** @param {number} id */
function describeForNote(id) {
  const element = elementOf(id);
  if (!element) return null;
  const style = getComputedStyle(element);
  const fields = findWithin(document.documentElement, takesText).filter((each) => !isSecretField(each));
  return {
    selector: selectorThroughShadows(element),
    xpath: xpathOf(element),
    attributes: attributesForNote(element),
    styles: Object.fromEntries(KEY_STYLES.map((name) => [name, style.getPropertyValue(name)])),
    text: noteText(element),
    nearby: textAround(element),
    // The kernel knows which names are those of secrets.
    fields: fields.map((each) => [oneLine(textOfField(each)).slice(0, 300), secrecyOf(each).hints]),
    html: excerptOf(element).slice(0, 1000).toWellFormed(),
  };
}
