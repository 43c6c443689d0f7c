// CSS selectors that see through shadow roots: "shop-cart button" finds a button inside that element's shadow.

/** @param {string} css */
function isSelector(css) {
  try {
    document.createDocumentFragment().querySelector(css);
    return true;
  } catch {
    return false;
  }
}

/** The shadow roots below a node, at any depth. @param {Document | ShadowRoot | Element} scope @param {boolean} closedToo @returns {ShadowRoot[]} */
function shadowRootsIn(scope, closedToo) {
  // The commonest elements that cannot have one are left out, since touching each from a script is what takes time.
  const css = ":not(td, tr, a, li, option, img, path)";
  const roots = [];
  const pending = [scope];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node !== scope && node instanceof ShadowRoot) roots.push(node);
    const inner = [];
    for (const element of node instanceof Element ? [node, ...queryWithin(node, css)] : node.querySelectorAll(css)) {
      const root = (closedToo ? shadowOf : openShadowOf)(element);
      if (root) inner.push(root);
    }
    for (const root of inner.reverse()) pending.push(root);
  }
  return roots;
}

/** Each selector of a list as its steps, cut at the descendant and child combinators. @param {string} css */
function stepsOf(css) {
  /** @type {{css: string, child: boolean}[][]} */
  const selectors = [[]];
  let [step, depth, child] = ["", 0, false];
  const tokens = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\[0-9a-f]{1,6}\s?|\\.|\s*[>+~,]\s*|\s+|./gis;
  for (const token of `${css.trim()},`.match(tokens) ?? []) {
    if (/^[([]$/.test(token)) depth++;
    if (/^[)\]]$/.test(token)) depth--;
    if (depth > 0 || !/^[>,]?$/.test(token.trim())) {
      step += token;
      continue;
    }
    selectors.at(-1)?.push({ css: step, child });
    [step, child] = ["", token.includes(">")];
    if (token.includes(",")) selectors.push([]);
  }
  return selectors.filter((steps) => steps.length);
}

/** @param {Element} element */
function parentOrHost(element) {
  const parent = parentNodeOf(element);
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** @param {Element} element @param {{css: string, child: boolean}[]} steps @param {Node} scope @returns {boolean} */
function matchesSteps(element, steps, scope) {
  const last = steps[steps.length - 1];
  if (!(last.css === ":scope" ? element === scope : matchesCss(element, last.css))) return false;
  if (steps.length === 1) return true;
  for (let above = parentOrHost(element); above; above = last.child ? null : parentOrHost(above)) {
    if (matchesSteps(above, steps.slice(0, -1), scope)) return true;
  }
  return false;
}

/** The matches below a scope, in the order of the page. @param {Document | Element} scope @param {string} css @returns {Element[]} */
function deepQuery(scope, css, closedToo = false) {
  if (!shadowRootsIn(scope, closedToo).length)
    return scope instanceof Element ? queryWithin(scope, css) : [...scope.querySelectorAll(css)];
  const selectors = stepsOf(css);
  const found = [];
  /** The nodes to visit, the next one last. Recursion would overflow on a deep document. @type {Node[]} */
  const pending = [scope];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const children = [];
    if (node instanceof Element) {
      const element = node;
      if (element !== scope && selectors.some((steps) => matchesSteps(element, steps, scope))) found.push(element);
      const root = (closedToo ? shadowOf : openShadowOf)(element);
      if (root) children.push(root);
    }
    for (let child = firstChildOf(node); child; child = nextSiblingOf(child)) {
      if (child instanceof Element) children.push(child);
    }
    for (const child of children.reverse()) pending.push(child);
  }
  return found;
}

/** @param {null} _ @param {...(Node | undefined)} roots */
function adoptShadows(_, ...roots) {
  for (const root of roots) if (root instanceof ShadowRoot) closedShadows.set(root.host, root);
}

function countClosedShadows() {
  return shadowRootsIn(document, true).filter((root) => root.mode === "closed").length;
}

function documentNode() {
  return document;
}
