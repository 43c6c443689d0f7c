// Whether a release completes the click that a press began. The page may change between the two.

/**
 * "unfinished": the target has moved or was drawn anew, and the release can be made there. "lost": it cannot.
 * @typedef {"hit" | "unfinished" | "lost"} ReleaseVerdict
 */
/**
 * @typedef {object} Press
 * @property {Element} target
 * @property {Element} innermost The element that the press landed on.
 * @property {MouseEvent[]} events
 * @property {Event[]} focusEvents Whether the target got the focus, which the page may have taken away again.
 * @property {boolean} isCaptured Whether some element has captured the pointer, and so gets the release.
 * @property {string} states The target's, before the press.
 * @property {Element | null} field What had the focus. @property {string | null} fieldText
 * @property {MutationObserver} observer @property {MutationRecord[]} changes
 * @property {{wasInReach: boolean, hasActed: boolean} | null} handled How things stood after the page's handlers of
 *   the press and before those of the field that lost the focus. Null while no field has.
 */

const PRESS_STATES = ["aria-expanded", "aria-selected", "aria-checked", "aria-pressed"];
const ACTS_ON_PRESS =
  "[role=option], [role^=menuitem], [role=combobox], [aria-haspopup]:not([aria-haspopup=false]), select";
const ACTS_ON_CLICK =
  "[onclick], [type=submit], [type=checkbox], [type=radio], a[href]:not([href^='#'], [href^=javascript], [href=''])";
const TAKES_FOCUS_ON_PRESS = "textarea, input:read-write, [contenteditable]";

/** @param {Element} target */
function statesForPress(target) {
  return PRESS_STATES.map((name) => attr(target, name)).join();
}

/** @param {Element | null} field */
function valueForPress(field) {
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field.value : null;
}

/** @param {Element} target @param {MouseEvent} event @returns {Press} */
function beginPress(target, event) {
  /** @type {MutationRecord[]} */
  const changes = [];
  const observer = new MutationObserver((records) => {
    for (const record of records) changes.push(record);
  });
  observer.observe(rootOf(target), { subtree: true, childList: true, characterData: true });
  const [first] = event.composedPath();
  const field = deepActiveElement();
  /** @type {Event[]} */
  const focusEvents = [];
  target.addEventListener("focus", (focus) => focusEvents.push(focus), { capture: true, once: true });
  return {
    target,
    focusEvents,
    innermost: first instanceof Element ? first : target,
    events: [event],
    isCaptured: false,
    states: statesForPress(target),
    field,
    fieldText: valueForPress(field),
    observer,
    changes,
    handled: null,
  };
}

/** @param {Element} target @param {MouseEvent} event */
function isInReach(target, event) {
  return !isDisabled(target) && isWithin(elementAt(event.clientX, event.clientY, target), target);
}

/** Notes what the press itself did, before the focus moves and other handlers run. @param {Press} press */
function endPressHandling(press) {
  const isBeingHandled = press.events.some((each) => each.eventPhase !== Event.NONE);
  if (press.handled || isBeingHandled) return;
  // A change inside the target is a ripple or the like.
  const changedElsewhere = press.changes.some(({ target }) => !press.target.contains(target));
  press.handled = {
    wasInReach: isInReach(press.target, press.events[0]),
    hasActed: changedElsewhere || valueForPress(press.field) !== press.fieldText,
  };
}

/** The elements like a target among some nodes and inside them. @param {Element} target @param {Node[]} nodes */
function lookalikesAmong(target, nodes) {
  const [tag, id, text] = [tagOf(target), attr(target, "id"), oneLine(textContentOf(target))];
  const elements = nodes.filter((node) => node instanceof Element).flatMap((each) => [each, ...queryWithin(each, "*")]);
  return [...new Set(elements)].filter(
    (each) => tagOf(each) === tag && ((id && attr(each, "id") === id) || oneLine(textContentOf(each)) === text),
  );
}

/** What the page has drawn in place of a target that it removed during the press. @param {Press} press */
function redrawnTarget({ target, changes }) {
  const removed = changes.flatMap((record) => [...record.removedNodes]);
  const added = changes.flatMap((record) => [...record.addedNodes]);
  const before = lookalikesAmong(target, removed);
  const after = lookalikesAmong(target, added).filter(isAttached);
  if (!before.includes(target)) return null;
  return after[indexAfterRedraw(before.indexOf(target), marksOfPeers(before), marksOfPeers(after))] ?? null;
}

/** Whether something else has been put over the target, which is where it was. @param {Element} target @param {MouseEvent} event */
function isCoveredAt(target, event) {
  const { left, top, right, bottom } = rectOf(target);
  const { clientX: x, clientY: y } = event;
  return x > left && x < right - 1 && y > top && y < bottom - 1 && !isInReach(target, event);
}

/** @param {Press} press @param {MouseEvent} event @returns {ReleaseVerdict} */
function judgeRelease(press, event) {
  press.changes.push(...press.observer.takeRecords());
  press.observer.disconnect();
  const { target, innermost, handled } = press;
  // Chromium fires no click if the element that was pressed has been removed.
  const isWhole = isAttached(innermost) && isAttached(target);
  if (isWhole && event.composedPath().includes(target) && !isDisabled(target)) return "hit";
  // Elsewhere only the path counts: a target that the release missed can be back by now, once it is not hovered over.
  const mayBeLeftOutOfPath = press.isCaptured || target.getRootNode() !== document;
  if (isWhole && mayBeLeftOutOfPath && isInReach(target, event)) return "hit";
  if (statesForPress(target) !== press.states) return "hit";

  const isCausedByPress = !handled?.wasInReach;
  const actsOnPress = lineageOf(target).some((each) => matchesCss(each, ACTS_ON_PRESS));
  const current = isAttached(target) ? target : redrawnTarget(press);
  if (current && isShown(current) && !isDisabled(current) && !isCoveredAt(current, event)) {
    press.target = current;
    return "unfinished";
  }
  if (matchesCss(target, ACTS_ON_CLICK) && !actsOnPress) return "lost";
  if (isCausedByPress || handled.hasActed) return "hit";
  const gotFocus = press.focusEvents.length > 0 || isWithin(deepActiveElement(), target);
  return gotFocus && (actsOnPress || matchesCss(target, TAKES_FOCUS_ON_PRESS)) ? "hit" : "lost";
}
