// The text that a person sees.

/** Whether an element starts a line of its own. @param {string} display */
const breaksLine = (display) => display === "block" || !/^(inline|contents|ruby|math)/.test(display);

/** An element's rendered text, through shadow roots, with a line for each block. @param {Element} root */
function shownText(root) {
  /** @type {string[]} */
  const parts = [];
  /** Elements to visit and text to add, the next one last. Recursion would overflow on a deep document. @type {(Element | string)[]} */
  const pending = [root];
  /** @param {Element} element */
  function visit(element) {
    const { display, visibility, whiteSpaceCollapse, contentVisibility } = getComputedStyle(element);
    const tag = tagOf(element);
    if (
      display === "none" ||
      /^(textarea|select|iframe|noscript|video|audio|canvas|title|desc|style|script)$/.test(tag)
    )
      return;
    let edge = tag === "br" || breaksLine(display) ? "\n" : "";
    if (display === "table-cell") edge = "\t";
    if (edge === "\n") parts.push(edge);
    const folded = element instanceof HTMLDetailsElement && !element.open;
    pending.push(edge);
    for (const child of contentVisibility === "hidden" ? [] : childrenOf(element).reverse()) {
      if (child instanceof Element) {
        if (!folded || tagOf(child) === "summary") pending.push(child);
      } else if (child instanceof Text && visibility === "visible" && !folded) {
        pending.push(whiteSpaceCollapse === "collapse" ? child.data.replace(/[ \t\r\n]+/g, " ") : child.data);
      }
    }
  }
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === "string") parts.push(next);
    else visit(next);
  }
  const lines = parts.join("").split("\n");
  return lines
    .map((line) =>
      line
        .replace(/ *\t */g, "\t")
        .replace(/ {2,}/g, " ")
        .trim(),
    )
    .filter(Boolean)
    .join("\n")
    .toWellFormed();
}

/** The text of an element or the page, or what a field shows. Null if the element is gone. @param {number | null} id */
function visibleText(id) {
  const root = id === null ? document.documentElement : elementOf(id);
  if (root instanceof HTMLTextAreaElement || root instanceof HTMLInputElement)
    return isSecretField(root) || /^(hidden|checkbox|radio|file)$/.test(root.type) || !isShown(root)
      ? ""
      : root.value.toWellFormed();
  return root && shownText(root);
}
