// Learns what a copy or a cut puts on the clipboard. The clipboard itself is the browser's, and a page may not read it.

/** @type {{text: string, listening: AbortController | null}} */
const copyWatch = { text: "", listening: null };

/** Editors and grids keep a selection of their own, and write it to the event. @param {Event} event */
function followCopyEvent(event) {
  if (!(event instanceof ClipboardEvent && event.isTrusted)) return;
  const note = () => {
    const written = event.defaultPrevented ? event.clipboardData?.getData("text/plain") : getSelection()?.toString();
    copyWatch.text = written ?? "";
  };
  // After the page's listeners at each step, since any of them may stop the event.
  for (const step of event.composedPath())
    EventTarget.prototype.addEventListener.call(step, event.type, note, { signal: copyWatch.listening?.signal });
}

/** Called before the key. A page that handles the key itself causes no event, and then the selection counts. */
function watchCopy() {
  const focused = deepActiveElement();
  if (focused && isSecretField(focused)) return { secret: true };
  copyWatch.listening?.abort();
  copyWatch.listening = new AbortController();
  copyWatch.text = getSelection()?.toString() ?? "";
  for (const type of ["copy", "cut"])
    addEventListener(type, followCopyEvent, { capture: true, signal: copyWatch.listening.signal });
  return { secret: false };
}

/** Called after the key. */
function takeCopiedText() {
  const { text } = copyWatch;
  copyWatch.listening?.abort();
  copyWatch.text = "";
  return text.toWellFormed();
}
