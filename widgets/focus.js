// Finds the focus, an event's target and the element at a point, inside shadow roots too.
// marimo draws each widget in one, and there the document names only the root's host.

/** The element that has the focus, after the hosts of the shadow roots that it is in. */
export function focusPath() {
  const path = [];
  for (let each = document.activeElement; each; each = each.shadowRoot?.activeElement ?? null) path.push(each);
  return path;
}

export const focusedElement = () => focusPath().at(-1) ?? null;

/** Whether the focus is on an element or inside it. @param {Element} element */
export const containsFocus = (element) => focusPath().some((each) => element.contains(each));

/** For a listener on the window. @param {Event} event */
export const innermostTarget = (event) => event.composedPath()[0];

/** @param {{x: number, y: number}} point */
export function innermostElementAt({ x, y }) {
  let element = document.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const inner = element.shadowRoot.elementFromPoint(x, y);
    if (inner?.getRootNode() !== element.shadowRoot) break;
    element = inner;
  }
  return element;
}
