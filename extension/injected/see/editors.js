// Recognises code editors and rich text, and reads what they draw.
//
// An editor is known by its input, the element that takes its keys. That is editable content, a frame of it,
// or a hidden input: a textarea or an EditContext that is out of sight, beside lines that the editor draws itself.

const EDITOR_INPUT = "textarea, iframe, [contenteditable], [role=textbox]:not(input)";
const HOLDS_HIDDEN_INPUT = ":has(> textarea, > * > textarea, > [role=textbox])";
const MOST_EDITOR_WRAPPERS = 8;

/** The box in which the editor of a hidden input draws. Null for any other element. @param {Element} input */
function editorBoxOf(input) {
  const isTextarea = input instanceof HTMLTextAreaElement;
  if (!isTextarea && !(attr(input, "role") === "textbox" && Reflect.get(input, "editContext"))) return null;
  const { position, opacity, zIndex } = getComputedStyle(input);
  // A terminal has a hidden input too, but says that it takes one line.
  if (position !== "absolute" && position !== "fixed") return null;
  if (matchesCss(input, "[aria-hidden=true], [aria-multiline=false]") || !isShown(input)) return null;
  /** @param {Element} each */
  const isTiny = (each) => rectOf(each).width < 10 || rectOf(each).height < 5;
  const [, parent, grandparent] = lineageOf(input);
  if (isTextarea && !(opacity === "0" || Number(zIndex) < 0 || isTiny(input) || isTiny(parent))) return null;
  const box = isTiny(parent) ? grandparent : parent;
  return box && box !== document.body && getComputedStyle(box).overflow !== "visible" ? box : null;
}

/** The hidden input of the editor that draws in this box, if one does. @param {Element} box */
function hiddenInputOf(box) {
  if (!matchesCss(box, HOLDS_HIDDEN_INPUT)) return null;
  return queryWithin(box, "textarea, [role=textbox]").find((each) => editorBoxOf(each) === box) ?? null;
}

/** Whether it is the outermost element of editable content, or of what would be if it were not locked. @param {Element} element */
function isEditableRoot(element) {
  if (matchesCss(element, "[role=spinbutton], input, textarea")) return false;
  if (matchesCss(element, "[contenteditable=false]:is([role=textbox], :has(> p))"))
    return !lineageOf(element).some(isEditingHost);
  return element !== document.documentElement && (isEditingHost(element) || isDesignedBody(element));
}

/** @param {Element} element */
function isDesignedBody(element) {
  return tagOf(element) === "body" && document.designMode === "on";
}

/** Whether it is a frame of this origin, all of which is edited, or would be if it were not locked. @param {Element} element */
function isEditorFrame(element) {
  const body = element instanceof HTMLIFrameElement ? element.contentDocument?.body : null;
  return !!body && (body.isContentEditable || body.hasAttribute("contenteditable"));
}

/** @param {Element} element */
function isEditorInput(element) {
  if (element instanceof HTMLInputElement) return false;
  if (isDesignedBody(element)) return true;
  if (!matchesCss(element, EDITOR_INPUT)) return false;
  return isEditorFrame(element) || isEditableRoot(element) || !!editorBoxOf(element);
}

/** The inputs of the editors that are shown in an element, through shadow roots. @param {Element} root */
function editorsWithin(root) {
  /** @type {Element[]} */
  const found = [];
  const pending = [root];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (isEditorInput(next)) found.push(next);
    else for (const child of childrenOf(next)) if (child instanceof Element) pending.push(child);
  }
  // A tiny editable element only catches what is pasted.
  return found.filter((each) => isShown(each) && rectOf(editorBoxOf(each) ?? each).width >= 5);
}

/** Whether it is a textarea that is not drawn, as one is that an editor has replaced. @param {Element | null} element */
function isReplacedTextarea(element) {
  return element instanceof HTMLTextAreaElement && !isShown(element);
}

/** The form's own textarea, if this element was put beside it to take its place. @param {Element} wrapper */
function textareaReplacedBy(wrapper) {
  const { previousElementSibling: before, nextElementSibling: after } = wrapper;
  if (isReplacedTextarea(before)) {
    // With an editor on either side, the textarea belongs to the one that follows it, unless that has its own.
    const earlier = before?.previousElementSibling;
    const isTaken = isReplacedTextarea(after) && !!earlier && editorsWithin(earlier).length > 0;
    return isTaken && !isReplacedTextarea(earlier.previousElementSibling) ? after : before;
  }
  if (!isReplacedTextarea(after)) return null;
  const later = after?.nextElementSibling;
  const isTaken = !!later && editorsWithin(later).length > 0 && !isReplacedTextarea(later.nextElementSibling);
  return isTaken ? null : after;
}

/** An editor's input, then the elements around it that hold no other field. @param {Element} input */
function wrappersOfEditor(input) {
  const box = editorBoxOf(input) ?? input;
  const wrappers = [input];
  for (const each of lineageOf(parentOf(input)).slice(0, MOST_EDITOR_WRAPPERS)) {
    if (matchesCss(each, "body, form, main, dialog, [role=dialog]")) break;
    const fields = queryWithin(each, `${EDITOR_INPUT}, input, select`);
    /** @param {Element} field */
    const isOther = (field) =>
      !isWithin(field, box) &&
      !isWithin(box, field) &&
      !matchesCss(field, "[contenteditable=false], [role=toolbar] *") &&
      isShown(field) &&
      rectOf(editorBoxOf(field) ?? field).width >= 5;
    if (fields.some(isOther)) break;
    wrappers.push(each);
  }
  return wrappers;
}

/** The text that an editor has drawn, which for a long one is only a part. Null for other elements. @param {Element} input */
function drawnTextOfEditor(input) {
  if (input instanceof HTMLIFrameElement || !isEditorInput(input)) return null;
  const box = editorBoxOf(input);
  const lines = box ? linesDrawnIn(box) : linesOfEditable(input);
  return lines
    .join("\n")
    .replace(/[\u200b\ufeff]/g, "")
    .replaceAll("\u00a0", " ")
    .toWellFormed();
}

/** The lines of editable content, with blank lines and indentation, and without a placeholder. @param {Element} root */
function linesOfEditable(root) {
  /** @type {string[]} */
  const lines = [];
  let line = "";
  let endsInLooseSpace = false;
  /** A break ends a line even if it is empty, but the edge of a block does not. @param {boolean} isBreak */
  function endLine(isBreak) {
    if (endsInLooseSpace) line = line.slice(0, -1);
    if (line || isBreak) lines.push(line);
    line = "";
    endsInLooseSpace = false;
  }
  /** @param {string} text @param {string} collapse */
  function addText(text, collapse) {
    const collapses = collapse === "collapse" || collapse === "preserve-breaks";
    const parts = collapse === "collapse" ? [text] : text.split("\n");
    for (const [index, part] of parts.entries()) {
      if (index) endLine(true);
      let words = collapses ? part.replace(/[ \t]*[\r\n][ \t\r\n]*| +/g, " ") : part;
      if (collapses && (!line || endsInLooseSpace)) words = words.replace(/^ /, "");
      if (!words) continue;
      line += words;
      endsInLooseSpace = collapses && words.endsWith(" ");
    }
  }
  /** @param {Element} element */
  function visit(element) {
    const { display, pointerEvents, visibility, whiteSpaceCollapse } = getComputedStyle(element);
    const isPlaceholder = pointerEvents === "none" && attr(element, "contenteditable") === "false";
    const isDecoration = element !== root && (isPlaceholder || attr(element, "aria-hidden") === "true");
    if (display === "none" || isDecoration || matchesCss(element, "textarea, select, style, script")) return;
    if (tagOf(element) === "br") return endLine(true);
    const isBlock = display !== "table-cell" && breaksLine(display);
    if (isBlock) endLine(false);
    else if (display === "table-cell" && line) line += "\t";
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && visibility === "visible") addText(child.data, whiteSpaceCollapse);
    }
    if (isBlock) endLine(false);
  }
  visit(root);
  endLine(false);
  return lines;
}

/** The lines in a code editor's box, by position: they are not in order in the document. @param {Element} box */
function linesDrawnIn(box) {
  const pieces = [];
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode);
    const { cursor, textAlign, visibility } = getComputedStyle(/** @type {Element} */ (text.parentElement));
    const isLineNumber = textAlign === "right" && /^\s*\d+\s*$/.test(text.data);
    const rects = textRects(text);
    if (isLineNumber || visibility !== "visible" || !rects.length) continue;
    const [first, last] = [rects[0], rects[rects.length - 1]];
    pieces.push({ text: text.data, first, last, hasTextCursor: cursor === "text" });
  }
  // The pointer is a text cursor over the code, and not over hints and popups.
  const code = pieces.some((each) => each.hasTextCursor) ? pieces.filter((each) => each.hasTextCursor) : pieces;
  code.sort((a, b) => (Math.abs(a.first.top - b.first.top) < a.first.height / 2 ? 0 : a.first.top - b.first.top));
  /** @type {string[]} */
  const lines = [];
  const statedHeight = Number.parseFloat(getComputedStyle(box).lineHeight);
  let previousTop = null;
  for (const { text, first, last } of code) {
    const lineHeight = Math.max(statedHeight || 0, first.height * 1.1, 1);
    const linesDown = previousTop === null ? 1 : Math.round((first.top - previousTop) / lineHeight);
    for (let added = 0; added < Math.min(linesDown, 100); added++) lines.push("");
    lines[lines.length - 1] += text;
    previousTop = last.top;
  }
  return lines;
}
