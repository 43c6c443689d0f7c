// How much room a document has.

function viewportArea() {
  return innerWidth * innerHeight;
}
