// The scripts that only the extension's worker needs in a page.

/** chrome.debugger sorts the keys of whatever it carries, so values cross as text. @param {[string, string]} request @param {...Node} nodes */
async function callByName([name, json], ...nodes) {
  return JSON.stringify(await Reflect.get(globalThis, name)(JSON.parse(json), ...nodes));
}

/** Whether a press at a point, or without one a key, would go into a frame. @param {{x: number, y: number} | null} point @param {Element} owner */
function reachesFrame(point, owner) {
  return owner === (point ? elementAt(point.x, point.y, owner) : rootOf(owner).activeElement);
}

/** An extension may not name files on disk. @param {{name: string, type: string, data: string}[]} files @param {HTMLInputElement} input */
function giveFiles(files, input) {
  const chosen = new DataTransfer();
  for (const { name, type, data } of files)
    chosen.items.add(new File([Uint8Array.from(atob(data), (each) => each.charCodeAt(0))], name, { type }));
  input.files = chosen.files;
  for (const type of ["input", "change"])
    input.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}
