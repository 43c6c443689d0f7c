// localStorage and sessionStorage. A document without an origin of its own has neither, and the result is then null.

/** @param {"local" | "session"} area */
function storageOf(area) {
  try {
    return area === "local" ? localStorage : sessionStorage;
  } catch {
    return null;
  }
}

/** @param {"local" | "session"} area */
function readStorage(area) {
  const storage = storageOf(area);
  if (!storage) return null;
  const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
  return keys.sort().map((key) => [key, storage.getItem(key)]);
}

/** A value of null removes its key. @param {{area: "local" | "session", clear: boolean, items: [string, string | null][]}} request */
function writeStorage({ area, clear, items }) {
  const storage = storageOf(area);
  if (!storage) return null;
  if (clear) storage.clear();
  try {
    for (const [key, value] of items) {
      if (value === null) storage.removeItem(key);
      else storage.setItem(key, value);
    }
  } catch {
    return "full";
  }
  return "done";
}
