// Finds the kernels that this browser is paired with, and keeps a link to each.

import { changeGrants, grants, grantsLoaded } from "./grants.js";
import { handshake, VersionError } from "./handshake.js";
import { Link, links } from "./link.js";

// Their ids must fit in one message of the handshake.
const MOST_PAIRINGS = 100;

/** @type {Set<number>} */
const connecting = new Set();

/** @param {string} code As the user has pasted it. @param {number | undefined} forwarded */
export async function pair(code, forwarded) {
  const [, port, secret] =
    code
      .toLowerCase()
      .replace(/[\s"']/g, "")
      .match(/^(\d{1,5})-([0-9a-f]{32})$/) ?? [];
  if (!secret) throw new Error("That is not a pairing code. Copy the whole of it.");
  const localPort = forwarded ?? Number(port);
  const earlier = grants.pairings.slice(-MOST_PAIRINGS).map((each) => each.id);
  const made = await handshake(localPort, Number(port), new Map([["new", secret]]), earlier);
  const ports = forwarded ? [Number(port)] : made.ports.slice(0, 16).map(Number);
  const link = links.get(localPort);
  const others = grants.pairings.filter((each) => each.id !== made.id && each.id !== link?.pairing);
  const saved = changeGrants({ pairings: [...others, { id: made.id, secret: made.secret, ports, forwarded }] });
  if (link?.pairing === made.id) {
    made.socket.close(); // The link that is there keeps its tabs.
  } else {
    link?.close();
    new Link(made.socket, localPort, made.id);
  }
  await saved;
}

export async function connectAll() {
  await grantsLoaded;
  for (const link of links.values()) link.checkAlive();
  for (const { ports, forwarded } of grants.pairings) for (const port of ports) connect(forwarded ?? port, port);
}

/** @param {number} localPort @param {number} port */
async function connect(localPort, port) {
  if (links.has(localPort) || connecting.has(localPort)) return;
  connecting.add(localPort);
  try {
    // A browser delays WebSockets after many have failed, and logs each failure. It does neither for fetch.
    await fetch(`http://127.0.0.1:${localPort}/`, {
      mode: "no-cors",
      credentials: "omit",
      signal: AbortSignal.timeout(2000),
    });
    const known = grants.pairings.filter((each) => each.ports.includes(port));
    const made = await handshake(localPort, port, new Map(known.map((each) => [each.id, each.secret])));
    if (links.has(localPort) || !grants.pairings.some((each) => each.id === made.id)) made.socket.close();
    else new Link(made.socket, localPort, made.id);
  } catch (error) {
    if (error instanceof VersionError) chrome.storage.session.set({ problem: error.message });
  } finally {
    connecting.delete(localPort);
  }
}
