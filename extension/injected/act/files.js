// Tries files in an input that the page cannot see, since the browser hands a page an empty file for one that it
// cannot read.

/** Holds each input until it is read, so that it is not collected. @type {Set<HTMLInputElement>} */
const trialInputs = new Set();

function newTrialInput() {
  const input = /** @type {HTMLInputElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "input"));
  input.type = "file";
  input.multiple = true;
  trialInputs.add(input);
  return input;
}

/** The size of each file, or null if it cannot be opened. @param {null} _ @param {HTMLInputElement} input */
function trialFileSizes(_, input) {
  trialInputs.delete(input);
  const sizeIfReadable = (/** @type {File} */ file) =>
    file
      .slice(0, 1)
      .arrayBuffer()
      .then(() => file.size)
      .catch(() => null);
  return Promise.all([...(input.files ?? [])].map(sizeIfReadable));
}
