// An element's markup and computed styles, and the elements that decide where it is.

const LONGEST_DETAIL = 20000;
const MOST_COPIED_NODES = 300;
/** Any of these makes an element the containing block of all that is positioned in it. */
const CONTAINING_PROPERTIES = ["transform", "translate", "rotate", "scale", "perspective", "filter", "backdrop-filter"];

/**
 * A node as nested lists, which the kernel masks and writes as markup. What a secret field holds stays here.
 * @param {Node} node @param {{nodes: number}} budget @returns {string | object}
 */
function copyOfNode(node, budget) {
  budget.nodes--;
  if (!(node instanceof Element)) return (node.nodeValue ?? "").slice(0, LONGEST_DETAIL).toWellFormed();
  const isSecret = isSecretField(node);
  const names = Element.prototype.getAttributeNames.call(node);
  const shown = (/** @type {string} */ name) =>
    isSecret && /value/i.test(name) ? "[redacted]" : (attr(node, name) ?? "").slice(0, LONGEST_DETAIL).toWellFormed();
  const children = [];
  const isLeftOut = isSecret || ["script", "style"].includes(tagOf(node));
  for (let child = firstChildOf(node); child; child = nextSiblingOf(child)) {
    if (isLeftOut || budget.nodes <= 0) {
      children.push("…");
      break;
    }
    if (child instanceof Element || child instanceof Text) children.push(copyOfNode(child, budget));
  }
  const isField = node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
  const hints = isField ? secrecyOf(node).hints : [];
  return { tag: tagOf(node), attributes: names.map((name) => [name, shown(name)]), hints, children };
}

/** An element without its children, as `copyOfNode` gives it. Null if it has gone. @param {number} id */
function describeAttributes(id) {
  const element = elementOf(id);
  return element && copyOfNode(element, { nodes: 1 });
}

/** What an absolute or fixed element's offsets are measured from. Null for the viewport. @param {Element} element */
function containingBlockOf(element) {
  const { position } = getComputedStyle(element);
  if (position !== "absolute" && position !== "fixed") return null;
  const contains = (/** @type {Element} */ ancestor) => {
    const style = getComputedStyle(ancestor);
    return (
      (position === "absolute" && style.position !== "static") ||
      CONTAINING_PROPERTIES.some((name) => style.getPropertyValue(name) !== "none") ||
      /layout|paint|strict|content/.test(style.contain) ||
      /transform|translate|rotate|scale|perspective|filter/.test(style.willChange)
    );
  };
  return lineageOf(element).slice(1).find(contains) ?? null;
}

/** @param {Element} element @param {string} relation @param {string[]} properties */
function stylesOfRelative(element, relation, properties) {
  const style = getComputedStyle(element);
  const effects = Element.prototype.getAnimations
    .call(element)
    .map((each) => /** @type {KeyframeEffect} */ (each.effect));
  const animated = effects.flatMap((effect) => effect.getKeyframes().flatMap(Object.keys));
  return {
    id: idOf(element),
    relation,
    values: Object.fromEntries(properties.map((name) => [name, style.getPropertyValue(name)])),
    animated: animated.map((name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)),
  };
}

/** @param {{id: number, properties: string[]}} request */
function describeDetails({ id, properties }) {
  const element = elementOf(id);
  if (!element) return null;
  const ancestors = lineageOf(element).slice(1);
  const parent = ancestors.find((each) => getComputedStyle(each).display !== "contents");
  const relatives = new Map([[element, "self"]]);
  if (parent) relatives.set(parent, "parent");
  const block = containingBlockOf(element);
  if (block) relatives.set(block, block === parent ? "parent, containing block" : "containing block");
  const hider = ancestors.find((each) => getComputedStyle(each).display === "none");
  if (hider && !relatives.has(hider)) relatives.set(hider, "hidden ancestor");
  return {
    copy: copyOfNode(element, { nodes: MOST_COPIED_NODES }),
    relatives: [...relatives].map(([each, relation]) => stylesOfRelative(each, relation, properties)),
  };
}

/** The longhands that each property sets. @param {string[]} names */
function longhandsOfProperties(names) {
  const { style } = document.createElementNS("http://www.w3.org/1999/xhtml", "div");
  return names.map((name) => {
    style.cssText = "";
    style.setProperty(name, "initial");
    return [...style];
  });
}
