// A request with the page's cookies. Its body crosses to the kernel in pieces.

/** @type {Map<number, ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>> | undefined>} */
const fetchedBodies = new Map();

/** @param {{url: string, method: string, headers: Record<string, string>, body: string}} request The body is in base64. */
async function startFetch({ url, method, headers, body }) {
  const language = languageOf(document.documentElement);
  let request;
  try {
    const bytes = body ? Uint8Array.from(atob(body), (letter) => letter.charCodeAt(0)) : null;
    request = new Request(url, { method, headers, body: bytes, credentials: "include", cache: "no-cache" });
  } catch {
    return { malformed: true };
  }
  const response = await fetch(request).catch(() => null);
  if (!response) return { language };
  const id = elementIds.next++;
  fetchedBodies.set(id, response.body?.getReader());
  return { id, language, url: response.url, status: response.status, headers: Object.fromEntries(response.headers) };
}

/** The next piece in base64: empty at the end, null if the connection broke. @param {number} id */
async function readFetched(id) {
  if (!fetchedBodies.has(id)) return null;
  try {
    const piece = (await fetchedBodies.get(id)?.read())?.value ?? new Uint8Array();
    let text = "";
    for (let at = 0; at < piece.length; at += 8192) text += String.fromCharCode(...piece.subarray(at, at + 8192));
    return btoa(text);
  } catch {
    return null;
  }
}

/** @param {number} id */
function dropFetched(id) {
  fetchedBodies
    .get(id)
    ?.cancel()
    .catch(() => null);
  fetchedBodies.delete(id);
}

function pageLanguage() {
  return languageOf(document.documentElement);
}
