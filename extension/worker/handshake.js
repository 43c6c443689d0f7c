// Both ends prove that they know a secret, which never crosses. browserlab/browsers/handshake.py is the other half.

const TIMEOUT_MS = 5000;

/** The kernel refuses this version of the extension. */
export class VersionError extends Error {}

/** @param {ArrayBuffer | Uint8Array} bytes */
const hex = (bytes) => [...new Uint8Array(bytes)].map((each) => each.toString(16).padStart(2, "0")).join("");

/** @param {string} secret @param {...(string | number)} parts */
async function sign(secret, ...parts) {
  const bytes = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", bytes.encode(secret), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  return hex(await crypto.subtle.sign("HMAC", key, bytes.encode(parts.join("|"))));
}

/** @param {WebSocket} socket @param {"open" | "message"} type @returns {Promise<any>} */
function next(socket, type) {
  return new Promise((resolve, reject) => {
    const silence = () => reject(new Error("No kernel answers there. Run lab.extension.setup(), or check the port."));
    socket.addEventListener(type, (event) => resolve("data" in event && event.data), { once: true });
    socket.addEventListener("close", silence);
    setTimeout(silence, TIMEOUT_MS);
  });
}

/** @param {WebSocket} socket @param {object} message */
async function ask(socket, message) {
  socket.send(JSON.stringify(message));
  const reply = JSON.parse(await next(socket, "message"));
  if (reply.refused) {
    const reason = String(reply.refused).slice(0, 300);
    // The reply has no other field for this, and kernels of every version must be understood.
    throw /version/.test(reason) ? new VersionError(reason) : new Error(reason);
  }
  return reply;
}

/**
 * `port` is the kernel's own, and is signed so that another program cannot pass the proofs on from a port of its own.
 * @param {number} localPort @param {number} port
 * @param {Map<string, string>} secrets By pairing. A pairing code goes under the id "new".
 * @param {string[]} [earlier] With a code: this browser's pairings, so that a kernel that knows one renews it.
 */
export async function handshake(localPort, port, secrets, earlier) {
  const socket = new WebSocket(`ws://127.0.0.1:${localPort}/`);
  try {
    await next(socket, "open");
    const [nonce, { version }] = [hex(crypto.getRandomValues(new Uint8Array(16))), chrome.runtime.getManifest()];
    const challenge = await ask(socket, { version, nonce, ids: [...secrets.keys()], agent: navigator.userAgent });
    const [secret, bound] = [secrets.get(challenge.id), [port, nonce, challenge.nonce]];
    if (!secret || challenge.proof !== (await sign(secret, "kernel", ...bound)))
      throw new Error("The code does not fit that kernel. Copy it again.");
    const [proof, derived] = [await sign(secret, "extension", ...bound), await sign(secret, "secret", ...bound)];
    const { id, ports } = await ask(socket, { proof, earlier });
    return { socket, id: challenge.id === "new" ? String(id) : challenge.id, ports, secret: derived };
  } catch (error) {
    socket.close();
    throw error;
  }
}
