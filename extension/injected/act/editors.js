// Code editors and rich text.

/** What `examineField` says of the editor that an element is, holds or is part of. Null if there is none. @param {Element} element @returns {object | null} */
function examineEditor(element) {
  return null;
}
