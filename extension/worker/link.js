// One kernel's connection. It speaks the DevTools protocol, as if this were a browser's own port.

import { browserCommands } from "./browser-commands.js";
import { runCommand } from "./commands.js";
import { grants } from "./grants.js";
import { Refusal } from "./refusals.js";
import { tabs } from "./tab.js";

const SILENCE_MS = 65_000;
const LARGEST = 48 * 2 ** 20;

/** By the port on this machine. @type {Map<number, Link>} */
export const links = new Map();

export class Link {
  /** @param {WebSocket} socket @param {number} port @param {string} pairing */
  constructor(socket, port, pairing) {
    this.socket = socket;
    this.port = port;
    this.pairing = pairing;
    this.lastMessageAt = Date.now();
    /** The only ones that this kernel can name. @type {Map<string, import("./session.js").Session>} */
    this.sessions = new Map();
    /** What the kernel calls itself. */
    this.name = "";
    /** The tabs that Cancel on the debugging bar has detached, by their targets. @type {Map<string, {id: number, isOurs: boolean}>} */
    this.cancelled = new Map();
    socket.onmessage = ({ data }) => this.receive(data);
    socket.onclose = () => this.close();
    links.set(port, this);
    chrome.storage.session.set({ ...listedLinks(), problem: "" });
    this.sendSwitches();
  }

  get isOpen() {
    return links.get(this.port) === this;
  }

  /** @param {string} method @param {object} params @param {string} [sessionId] */
  emit(method, params, sessionId) {
    const text = JSON.stringify({ method, params, sessionId });
    if (this.isOpen && text.length < LARGEST) this.socket.send(text);
  }

  sendSwitches() {
    this.emit("Browserlab.switches", { input: grants.input });
  }

  /** @param {string} name */
  rename(name) {
    if (name === this.name) return;
    this.name = name;
    chrome.storage.session.set(listedLinks());
  }

  checkAlive() {
    if (Date.now() - this.lastMessageAt > SILENCE_MS || !grants.pairings.some((each) => each.id === this.pairing))
      this.close();
  }

  close() {
    if (!this.isOpen) return;
    links.delete(this.port);
    this.socket.close();
    for (const tab of tabs.values()) if (tab.link === this) tab.release();
    chrome.storage.session.set(listedLinks());
  }

  /** @param {string} data */
  async receive(data) {
    this.lastMessageAt = Date.now();
    let [id, sessionId, text] = [0, "", ""];
    try {
      const message = JSON.parse(data);
      [id, sessionId] = [Number(message.id), String(message.sessionId ?? "")];
      const result = (await this.run(sessionId, String(message.method), Object(message.params))) ?? {};
      text = JSON.stringify({ id, sessionId, result });
      if (3 * text.length > LARGEST && new Blob([text]).size > LARGEST)
        throw new Refusal("the answer passes the extension's limit of 48 MiB. Take it in parts.", "unsupported");
    } catch (error) {
      // The event that says why a tab was detached comes later, and the kernel should get that first.
      if (/Detached while|is not attached/.test(String(error))) await new Promise((done) => setTimeout(done, 1000));
      text = JSON.stringify({ id, sessionId, error: described(/** @type {Error} */ (error)) });
    }
    if (this.isOpen) this.socket.send(text);
  }

  /** @param {string} sessionId @param {string} method @param {Record<string, any>} params */
  run(sessionId, method, params) {
    const session = this.sessions.get(sessionId);
    if (session) return runCommand(session, method, params);
    if (sessionId) throw new Refusal("that tab is not this kernel's.");
    if (!Object.hasOwn(browserCommands, method)) throw new Refusal(`the extension does not allow ${method}.`);
    return browserCommands[method](this, params);
  }
}

/** For the popup and the side panel. */
function listedLinks() {
  const names = Object.fromEntries([...links].map(([port, { name }]) => [port, name]));
  return { ports: [...links.keys()], names };
}

/** The protocol's errors come as JSON inside a message. @param {Error} error */
function described(error) {
  if (error instanceof Refusal) return { kind: error.kind, message: error.message };
  return error.message.startsWith('{"') ? JSON.parse(error.message) : { message: error.message };
}
