// Connects a kernel with the device hooks in a page's own world. It needs the site's grant, and "Allow input".

import { grants } from "./grants.js";
import { requireInput, siteRefusal } from "./refusals.js";

/** @typedef {import("./scripts.js").World} World */

const [BINDING, HOOKS] = ["browserlabPageBinding", "browserlabDevices"];

export class Hooks {
  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    /** @type {Promise<void> | undefined} */
    this.installing = undefined;
    /** The worlds that have sent the kernel a message. @type {WeakSet<World>} */
    this.known = new WeakSet();
    /** The worlds that were told that the kernel is absent. @type {WeakSet<World>} */
    this.dismissed = new WeakSet();
  }

  async install() {
    requireInput();
    this.installing ??= this.start();
    await this.installing;
  }

  async start() {
    this.session.trySend("Runtime.addBinding", { name: BINDING });
    // Hooks that an earlier kernel left drop its devices, and start over with this one.
    for (const world of this.session.scripts.mainWorlds()) this.dismiss(world);
    this.review();
    await this.session.scripts.install(HOOKS);
  }

  /** @param {World} world @param {string} text */
  receive(world, text) {
    if (!this.isOpen(world)) return void this.dismiss(world);
    this.known.add(world);
    this.session.emit("Browserlab.pageTold", { id: world.id, uniqueId: world.uniqueId, origin: world.origin, text });
  }

  /** @param {string} uniqueId @param {string} text */
  async sendToPage(uniqueId, text) {
    const world = [...this.session.scripts.worlds.values()].find((each) => each.uniqueId === uniqueId);
    if (!(world && this.known.has(world) && this.isOpen(world))) throw siteRefusal();
    await this.call(world, text, true);
  }

  /** Pages that have lost their grant go on with the browser's own devices, until they have it again. */
  async review(isLeaving = false) {
    const worlds = [...this.session.scripts.worlds.values()];
    for (const world of isLeaving ? [] : worlds)
      if (this.isOpen(world) && this.dismissed.delete(world)) this.call(world, '[["present"]]', false);
    const known = worlds.filter((each) => this.known.has(each));
    await Promise.all(known.filter((each) => isLeaving || !this.isOpen(each)).map((each) => this.dismiss(each)));
  }

  /** @param {World} world */
  isOpen(world) {
    return grants.input && this.session.scripts.isAllowed(world);
  }

  /** To the kernel the document is gone, so that it lets go of the devices. @param {World} world */
  dismiss(world) {
    if (this.known.delete(world)) this.session.emit("Browserlab.pageLeft", { executionContextId: world.id });
    this.dismissed.add(world);
    return this.call(world, '[["absent"]]', false);
  }

  /** @param {World} world @param {string} text @param {boolean} awaitPromise */
  call({ uniqueId }, text, awaitPromise) {
    const call = { functionDeclaration: HOOKS, uniqueContextId: uniqueId, arguments: [{ value: text }], awaitPromise };
    return this.session.trySend("Runtime.callFunctionOn", call);
  }
}
