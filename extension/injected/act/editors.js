// Writes and reads all of an editor's text.
//
// Typed keys would set off indenting, closing of brackets and Markdown rules, and a code editor draws only some of
// its lines. So code goes in and out by paste and copy events. They carry their own data, and leave the clipboard alone.

const MOST_SELECTION_TRIES = 3;

/** Whether editable content has an empty block in place of lines that are out of view. @param {Element} input */
function leavesLinesOut(input) {
  return matchesCss(input, ":has(> div[contenteditable=false][style*=height]:empty)");
}

/** Whether an editor holds lines of plain text, of which it may draw only some. @param {Element} input */
function isCodeEditor(input) {
  if (editorBoxOf(input)) return true;
  if (matchesCss(input, "body, :has(> p)")) return false;
  const isUncorrected = matchesCss(input, "[autocorrect=off][spellcheck=false]");
  return leavesLinesOut(input) || isUncorrected || /monospace/.test(getComputedStyle(input).fontFamily);
}

/** What `examineField` says of the editor that an element is, holds or is part of. Null if there is none. @param {Element} element @returns {object | null} */
function examineEditor(element) {
  const input = editorMeant(element);
  if (!input) return null;
  const { secret, hints } = secrecyOf(input);
  const isFrame = input instanceof HTMLIFrameElement;
  return {
    id: idOf(input),
    type: !isFrame && isCodeEditor(input) ? "editor" : "rich",
    isFrame,
    secret,
    hints: [...hints, outerNameOfEditor(input)].filter(Boolean),
    picked: false,
    plain: false,
    box: false,
    maxLength: null,
    value: secret ? null : drawnTextOfEditor(input),
  };
}

/** The one editor in this frame. */
function examineFramedEditor() {
  const inside = document.body ? editorsWithin(document.body) : [];
  return (inside.length === 1 && examineEditor(inside[0])) || { problem: "not a field" };
}

/** Describes an element if it is an editor and no more, so that its text is the editor's. @param {number} id */
function examineWholeEditor(id) {
  const element = elementOf(id);
  if (!element || element instanceof HTMLLabelElement) return null;
  if (element instanceof HTMLIFrameElement) return isEditorFrame(element) ? examineEditor(element) : null;
  if (isEditorInput(element) || isReplacedTextarea(element)) return examineEditor(element);
  if (!shadowOf(element) && !Element.prototype.querySelector.call(element, EDITOR_INPUT)) return null;
  const inside = editorsWithin(element);
  if (inside.length !== 1) return null;
  const box = editorBoxOf(inside[0]) ?? inside[0];
  /** @param {Node} node @returns {boolean} */
  const saysMore = (node) => {
    if (node instanceof Text) return /[^\s\u200b]/.test(node.data);
    if (!(node instanceof Element) || node === box || !isShown(node)) return false;
    const isFitting = matchesCss(node, "[aria-hidden=true], [aria-live], [role=toolbar], [role=menubar]");
    return !isFitting && childrenOf(node).some(saysMore);
  };
  const isWhole = !saysMore(element) || (matchesCss(element, "div") && !!textareaReplacedBy(element));
  return isWhole ? examineEditor(inside[0]) : null;
}

/** Whether the editor took a key. The browser does nothing with one that a script sends. @param {Element} input @param {KeyboardEventInit} key */
function dispatchKey(input, key) {
  const init = { bubbles: true, cancelable: true, composed: true, ...key };
  const isTaken = !input.dispatchEvent(new KeyboardEvent("keydown", init));
  input.dispatchEvent(new KeyboardEvent("keyup", init));
  return isTaken;
}

/** Whether the editor dealt with the event itself. @param {Element} input @param {"copy" | "paste"} type @param {DataTransfer} clipboardData */
function dispatchClipboardEvent(input, type, clipboardData) {
  const init = { bubbles: true, cancelable: true, composed: true, clipboardData };
  return !input.dispatchEvent(new ClipboardEvent(type, init));
}

/** Editors learn of a new selection from an event that comes later. */
async function selectionNoticed() {
  await nextFrame();
  await nextTask();
}

function isOnMac() {
  return /Mac|iP/.test(navigator.platform);
}

/**
 * Whether a code editor took the keys that go to an end of its text.
 * They only ever move the caret, whereas Control+A changes a number under Vim's keys.
 * @param {Element} input @param {"start" | "end"} edge @param {boolean} shiftKey
 */
function dispatchJump(input, edge, shiftKey) {
  const onMac = { start: { key: "ArrowUp", keyCode: 38 }, end: { key: "ArrowDown", keyCode: 40 } };
  const elsewhere = { start: { key: "Home", keyCode: 36 }, end: { key: "End", keyCode: 35 } };
  const key = isOnMac() ? { ...onMac[edge], metaKey: true } : { ...elsewhere[edge], ctrlKey: true };
  return dispatchKey(input, { ...key, code: key.key, shiftKey });
}

/** @param {Element} input */
function selectAllAsBrowserDoes(input) {
  if (input instanceof HTMLElement && input.isContentEditable) document.execCommand("selectAll");
  else getSelection()?.selectAllChildren(input);
}

/** @param {Element} input */
async function selectAllOfEditor(input) {
  let isTaken = false;
  if (!isCodeEditor(input))
    isTaken = dispatchKey(input, { key: "a", code: "KeyA", keyCode: 65, metaKey: isOnMac(), ctrlKey: !isOnMac() });
  else if (deepActiveElement() === input)
    isTaken = dispatchJump(input, "start", false) && dispatchJump(input, "end", true);
  if (!isTaken && !editorBoxOf(input)) selectAllAsBrowserDoes(input);
  await selectionNoticed();
}

/** @param {Element} input */
async function moveToEndOfEditor(input) {
  const isTaken = isCodeEditor(input) && dispatchJump(input, "end", false);
  if (!isTaken && !editorBoxOf(input)) {
    selectAllAsBrowserDoes(input);
    getSelection()?.collapseToEnd();
  }
  await selectionNoticed();
}

/** Checks an editor and focuses it. @param {{id: number, force: boolean}} request */
async function enterEditor({ id, force }) {
  const input = elementOf(id);
  if (!(input instanceof HTMLElement)) return { problem: "gone" };
  if (!isShown(input)) return { problem: "hidden" };
  if (!force) {
    const aim = await aimAt({ id, enabled: true });
    if ("problem" in aim && !isFieldDecoration(input, elementOf(aim.cover))) return aim;
  }
  if (matchesCss(input, "[contenteditable=false], [aria-readonly='true' i]")) return { problem: "readonly" };
  input.focus({ preventScroll: true });
  await nextTask();
  if (!isWithin(deepActiveElement(), input)) return { problem: isAttached(input) ? "unfocusable" : "gone" };
  return matchesCss(input, "textarea[readonly]") ? { problem: "readonly" } : {};
}

/** Whether rich text has nothing after its selection. @param {Element} input */
function selectionReachesEnd(input) {
  const selection = getSelection();
  if (!selection?.rangeCount) return true;
  const { endContainer, endOffset } = selection.getRangeAt(0);
  if (!input.contains(endContainer)) return true;
  const rest = new Range();
  rest.selectNodeContents(input);
  rest.setStart(endContainer, endOffset);
  return !/[^\s\u200b]/.test(rest.toString());
}

/** Selects everything, or puts the caret at the end. @param {{id: number, all: boolean}} request */
async function selectInEditor({ id, all }) {
  const input = elementOf(id);
  if (!input) return { hasFocus: false };
  // Rich text may hear of a selection late, and put back the one before as it redraws.
  for (let tries = 0; tries < MOST_SELECTION_TRIES; tries++) {
    if (all) await selectAllOfEditor(input);
    else await moveToEndOfEditor(input);
    if (isCodeEditor(input)) break;
    await throttlesEnded();
    if (selectionReachesEnd(input)) break;
  }
  return { hasFocus: isWithin(deepActiveElement(), input) };
}

/** Selects the end of rich text, as far back as a text is long. @param {{id: number, text: string}} request */
async function selectEndOfEditor({ id, text }) {
  const input = elementOf(id);
  if (!input) return { hasFocus: false };
  await moveToEndOfEditor(input);
  for (const _ of new Intl.Segmenter().segment(text)) getSelection()?.modify("extend", "backward", "character");
  await selectionNoticed();
  return { hasFocus: isWithin(deepActiveElement(), input) };
}

/** A paragraph for each line, with its spaces kept. @param {string} text */
function asParagraphs(text) {
  const paragraphs = text.split("\n").map((line) => {
    const paragraph = document.createElement("p");
    paragraph.style.whiteSpace = "pre-wrap";
    paragraph.append(line || document.createElement("br"));
    return paragraph.outerHTML;
  });
  return paragraphs.join("");
}

/** Whether the editor made an edit itself, in place of the browser. @param {Element} input @param {string} inputType @param {string | null} data */
function dispatchEdit(input, inputType, data) {
  const selection = /** @type {Selection} */ (getSelection());
  const targetRanges = selection.rangeCount ? [new StaticRange(selection.getRangeAt(0))] : [];
  const init = { bubbles: true, cancelable: true, composed: true, inputType, data, targetRanges };
  return !input.dispatchEvent(new InputEvent("beforeinput", init));
}

/** Enters text with no keys, so that Enter sends no message and Tab moves no focus. @param {Element} input @param {string} text */
async function enterAsEdits(input, text) {
  // An editor that makes all edits itself refuses even one of no kind. Others would make an offered edit twice.
  if (!dispatchEdit(input, "", null)) return enterAsBrowserDoes(input, text);
  for (const piece of text.split(/(\n)/).filter(Boolean)) {
    const [inputType, data] = piece === "\n" ? ["insertParagraph", null] : ["insertText", piece];
    // It may draw its edit, and place the caret, in a microtask.
    if (dispatchEdit(input, inputType, data)) await Promise.resolve();
    else document.execCommand("insertText", false, piece);
  }
}

/** @param {Element} input @param {string} text */
async function enterAsBrowserDoes(input, text) {
  // Where spaces collapse, a run of them needs no-break spaces, and a tab is kept only if it comes by itself.
  const collapses = getComputedStyle(input).whiteSpaceCollapse === "collapse";
  const pieces = collapses ? text.replace(/ (?= )/g, "\u00a0").split(/(\t)/) : [text];
  for (const piece of pieces.filter(Boolean)) document.execCommand("insertText", false, piece);
  // Markdown rules look at the end of a line that was entered. They are shown a letter there, which is then taken away.
  if (!text.includes("\n") && /[^\p{L}\p{N}]$/u.test(text)) {
    document.execCommand("insertText", false, "z");
    await selectionNoticed();
    if (drawnTextOfEditor(input)?.trimEnd().endsWith("z")) document.execCommand("delete");
  }
}

/** @param {Element} input @param {string} text @param {string | null} markup */
async function pasteInEditor(input, text, markup) {
  const data = new DataTransfer();
  data.setData("text/plain", text);
  if (markup) data.setData("text/html", markup);
  if (!dispatchClipboardEvent(input, "paste", data)) await enterAsEdits(input, text);
  await nextTask();
}

/** Puts text in place of the selection. @param {{id: number, text: string, method: "edits" | "paste" | "paste paragraphs"}} request */
async function insertInEditor({ id, text, method }) {
  const input = elementOf(id);
  if (!input || !isWithin(deepActiveElement(), input)) return { hasFocus: false };
  if (method === "edits") await enterAsEdits(input, text);
  else if (method === "paste paragraphs") await pasteInEditor(input, text, asParagraphs(text));
  else if (isCodeEditor(input)) await pasteInEditor(input, text, null);
  else {
    // Rich text may take whole tags for markup, or ask what to do with them.
    for (const piece of text.split(/(?<=<)(?=[A-Za-z/])/)) await pasteInEditor(input, piece, null);
  }
  await nextFrame();
  return { hasFocus: true };
}

/** What a code editor gives when all of it is copied. Null if it leaves that to the browser. @param {Element} input */
async function copyAllOfEditor(input) {
  await selectAllOfEditor(input);
  const data = new DataTransfer();
  dispatchClipboardEvent(input, "copy", data);
  let copied = null;
  if (data.types.includes("text/plain")) copied = data.getData("text/plain");
  else if (input instanceof HTMLTextAreaElement) copied = input.value.slice(input.selectionStart, input.selectionEnd);
  await moveToEndOfEditor(input);
  // Rich text is drawn whole, and is copied with blank lines between its paragraphs.
  if (copied === null || (data.types.includes("text/html") && !editorBoxOf(input))) return null;
  // With nothing to select, an editor copies the caret's line and a line break.
  return copied.replace(/\r\n?/g, "\n").replace(/^\n$/, "").toWellFormed();
}

/** All the text of rich text, once it has been drawn. @param {number} id */
async function readRichText(id) {
  await nextFrame();
  const input = elementOf(id);
  return input ? { text: drawnTextOfEditor(input) ?? shownText(input) } : { problem: "gone" };
}

/** All the text of a code editor. It has the focus for a moment, and its caret is left at the end. @param {number} id */
async function readCodeEditor(id) {
  await nextFrame();
  const input = elementOf(id);
  if (!(input instanceof HTMLElement)) return { problem: "gone" };
  const drawn = drawnTextOfEditor(input) ?? "";
  const focused = deepActiveElement();
  const restoreScrolling = saveScrolling(lineageOf(input));
  if (focused !== input) input.focus({ preventScroll: true });
  const copied = await copyAllOfEditor(input);
  if (focused !== input) {
    input.blur();
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    restoreScrolling();
  }
  const mayHoldMore = drawn && (editorBoxOf(input) || leavesLinesOut(input));
  if (copied === null) return mayHoldMore ? { isUnreadable: true } : { text: drawn };
  // An editor that has selected nothing copies one line at most.
  const isOneLine = !copied.slice(0, -1).includes("\n");
  const isShort = copied.replace(/\s/g, "").length < drawn.replace(/\s/g, "").length;
  return isOneLine && isShort && drawn.trim().includes("\n") ? { isUnreadable: true } : { text: copied };
}
