// The text that a person sees.

/** Whether an element starts a line of its own. @param {string} display */
const breaksLine = (display) => display === "block" || !/^(inline|contents|ruby|math)/.test(display);

/** An element's rendered text, through shadow roots, with a line for each block. @param {Element} root */
function shownText(root) {
  return [...shownLines(root)].join("\n");
}

/** The lines of that text, each read only when it is asked for. @param {Element} root */
function* shownLines(root) {
  /** Elements to visit and text to add, the next one last. Recursion would overflow on a deep document. @type {(Element | string)[]} */
  const pending = ["\n", root];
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
    const folded = element instanceof HTMLDetailsElement && !element.open;
    pending.push(edge);
    for (const child of contentVisibility === "hidden" ? [] : childrenOf(element).reverse()) {
      if (child instanceof Element) {
        if (!folded || tagOf(child) === "summary") pending.push(child);
      } else if (child instanceof Text && visibility === "visible" && !folded) {
        pending.push(whiteSpaceCollapse === "collapse" ? child.data.replace(/[ \t\r\n]+/g, " ") : child.data);
      }
    }
    if (edge === "\n") pending.push(edge);
  }
  let unread = "";
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next !== "string") visit(next);
    else if (next !== "\n") unread += next;
    else if (unread) {
      yield* unread.split("\n").map(tidyLine).filter(Boolean);
      unread = "";
    }
  }
}

/** @param {string} line */
function tidyLine(line) {
  return line
    .replace(/ *\t */g, "\t")
    .replace(/ {2,}/g, " ")
    .trim()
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
