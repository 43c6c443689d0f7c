// Annotate mode: a click picks an element instead of reaching the page, and a field then takes its note.

const annotating = {
  /** @type {HTMLElement | null} */
  hover: null,
  /** @type {HTMLInputElement | null} */
  note: null,
  noted: 0,
  /** Where the click was that opened the field. */
  point: { x: 0, y: 0 },
};
const DOUBLE_CLICK_PIXELS = 6;

/** @param {boolean} on */
function setAnnotating(on) {
  listenForUserInput(); // document.open() removes every listener.
  userInput.interceptor = on ? interceptForNote : null;
  if (on) return addEventListener("pointermove", previewPick, true);
  removeEventListener("pointermove", previewPick, true);
  closeNote();
  removeFromOverlay(annotating.hover);
  annotating.hover = null;
}

/** A click on a button's icon means the button. @param {MouseEvent} event */
function pickedBy({ clientX, clientY }) {
  const hit = elementAt(clientX, clientY);
  if (!hit || (overlay.host && isWithin(hit, overlay.host))) return null;
  return (
    lineageOf(hit)
      .slice(0, 4)
      .find((each) => CONTROL_ROLES.has(roleOf(each))) ?? hit
  );
}

/** @param {Event} event */
function previewPick(event) {
  const element = pickedBy(/** @type {MouseEvent} */ (event));
  annotating.hover ??= overlayBox("hover");
  if (element) placeBox(annotating.hover, boundsOf(element));
}

/** @param {Event} event */
function interceptForNote(event) {
  if (!event.isTrusted) return;
  if (event instanceof FocusEvent || event.target === window) {
    // A page that keeps the focus in a dialog of its own must not learn that it has left.
    if (event.target === window && event.type === "blur") closeNote();
    else if (
      event instanceof FocusEvent &&
      [event.target, event.relatedTarget].some((each) => each && each === overlay.host)
    )
      event.stopImmediatePropagation();
    return;
  }
  if (event instanceof KeyboardEvent) {
    if (!annotating.note) return; // Keys still scroll the page.
    event.stopImmediatePropagation();
    if (event.type !== "keydown" || event.isComposing) return;
    if (event.key === "Enter") closeNote();
    if (event.key === "Escape") cancelNote();
    return;
  }
  const mouse = /** @type {MouseEvent} */ (event);
  const { clientWidth, clientHeight } = pageScroller();
  if (mouse.clientX >= clientWidth || mouse.clientY >= clientHeight) return; // So does its scroll bar.
  event.stopImmediatePropagation();
  if (event.target === overlay.host) return;
  if (event.type !== "pointerdown") event.preventDefault();
  // A disabled control gets pointer events, and no click.
  const element = event.type === "pointerup" && mouse.button === 0 ? pickedBy(mouse) : null;
  if (!element) return;
  const distance = Math.hypot(mouse.clientX - annotating.point.x, mouse.clientY - annotating.point.y);
  const isRepeat = idOf(element) === annotating.noted || (distance <= DOUBLE_CLICK_PIXELS && !annotating.note?.value);
  if (annotating.note && isRepeat) return annotating.note.focus({ preventScroll: true });
  closeNote();
  annotating.noted = idOf(element);
  annotating.point = { x: mouse.clientX, y: mouse.clientY };
  sendToKernel({ type: "pin", id: annotating.noted });
  const field = Object.assign(document.createElement("input"), { placeholder: "Note, then Enter", maxLength: 2000 });
  field.style.left = `${Math.max(4, Math.min(mouse.clientX, clientWidth - 290))}px`;
  field.style.top = `${Math.max(4, Math.min(mouse.clientY + 18, clientHeight - 44))}px`;
  overlayLayer().append(field);
  field.focus({ preventScroll: true });
  annotating.note = field;
}

function cancelNote() {
  sendToKernel({ type: "unpin", id: annotating.noted });
  removeFromOverlay(annotating.note);
  annotating.note = null;
}

function closeNote() {
  const { note } = annotating;
  annotating.note = null;
  if (note?.value) sendToKernel({ type: "note", id: annotating.noted, note: note.value.toWellFormed() });
  removeFromOverlay(note);
}
