// Runs the page scripts that the extension ships, by name. A kernel never sends code, other than as eval's argument.

import { allows, grants, siteOf } from "./grants.js";
import { Refusal, requireInput } from "./refusals.js";

/** @typedef {{files: string[], isolated: boolean, writes: boolean, needs?: string, returns?: string, requests?: boolean, heap?: boolean}} Script */
/** @typedef {{id: number, uniqueId: string, origin: string, frameId: string, kind: "main" | "own" | "other", loaded: Set<string>}} World */

const BINDING = "browserlabBinding";
/** @type {Map<string, Script>} */
const catalogue = new Map();
/** @type {Map<string, string>} */
const sources = new Map();

/** @param {string} path */
const read = async (path) => (await fetch(`/injected/${path}`)).text();

async function loadCatalogue() {
  const { files, include } = JSON.parse(await read("manifest.json"));
  for (const path of include) Object.assign(files, JSON.parse(await read(path)).files);
  /** @param {string} file @returns {string[]} */
  const withNeeds = (file) => [...new Set([...(files[file].needs ?? []).flatMap(withNeeds), file])];
  await Promise.all(Object.keys(files).map(async (file) => sources.set(file, await read(file))));
  for (const [file, { world, scripts = {} }] of Object.entries(files))
    for (const [name, own] of Object.entries(scripts))
      catalogue.set(name, { ...own, files: withNeeds(file), isolated: world === "isolated" });
}

export const scriptsLoaded = loadCatalogue();

/** @param {string} name */
function scriptNamed(name) {
  const script = catalogue.get(name);
  if (!script) throw new Refusal("the extension ships no such script. If browserlab is newer, reload the extension.");
  return script;
}

export class Scripts {
  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    this.worldName = `browserlab-${crypto.randomUUID()}`;
    /** @type {Map<number, World>} */
    this.worlds = new Map();
    /** @type {Set<string>} */
    this.installed = new Set();
  }

  /** @param {string} method @param {Record<string, any>} event */
  follow(method, { context, executionContextId }) {
    if (method === "Runtime.executionContextsCleared") this.worlds.clear();
    else if (method === "Runtime.executionContextDestroyed") this.worlds.delete(executionContextId);
    else if (method === "Runtime.executionContextCreated") {
      const { id, uniqueId, origin, name, auxData } = context;
      /** @type {World["kind"]} */
      let kind = name === this.worldName ? "own" : "other";
      if (auxData?.isDefault) kind = "main";
      this.worlds.set(id, { id, uniqueId, origin, kind, frameId: auxData?.frameId, loaded: new Set() });
    }
  }

  /** A blank frame can have another site's origin. @param {World | undefined} world */
  isAllowed(world) {
    if (!world || world.kind === "other" || !this.session.tab.frames.isAllowed(world.frameId)) return false;
    const all = [...this.worlds.values()].filter((each) => each.frameId === world.frameId);
    return all.every(({ origin }) => !siteOf(origin) || allows(origin));
  }

  listen() {
    return this.session.send("Runtime.addBinding", { name: BINDING, executionContextName: this.worldName });
  }

  /** @param {string} name */
  async install(name) {
    const { files, isolated } = scriptNamed(name);
    if (!isolated && !grants.input) return; // The page's own world is left alone.
    const options = isolated ? { runImmediately: true, worldName: this.worldName } : {};
    const fresh = files.filter((file) => !this.installed.has(file) && this.installed.add(file));
    const add = (/** @type {string} */ file) =>
      this.session.send("Page.addScriptToEvaluateOnNewDocument", { source: sources.get(file), ...options });
    await Promise.all(fresh.map(add));
    // A page may have them from an earlier kernel, and its `onerror` would see runImmediately fail.
    if (!isolated) await Promise.all(this.mainWorlds().flatMap((world) => this.load(world, files)));
  }

  mainWorlds() {
    return [...this.worlds.values()].filter((each) => each.kind === "main");
  }

  /** For a kernel. @param {Record<string, any>} request */
  async runChecked({ frameId, name, args, nodes = [] }) {
    const { tab } = this.session;
    const { writes, needs } = scriptNamed(name);
    const check = () => {
      tab.requireFrame(frameId);
      const hasLogin = needs === "login" && grants.logins.includes(siteOf(tab.frames.all.get(frameId)?.url) ?? "");
      if (writes || (needs && !hasLogin)) requireInput();
    };
    if (this.session.examinations.size) await Promise.all(this.session.examinations);
    check();
    if (needs === "worker") throw new Refusal("that script is the extension's own.");
    if (writes) tab.drivenAt = Date.now();
    const value = await this.run(frameId, name, args, nodes, check);
    check();
    return { value };
  }

  /** @param {string} frameId @param {string} name @param {unknown} args @param {number[]} [nodes] @param {() => void} [check] */
  async run(frameId, name, args, nodes = [], check = () => {}) {
    const { session } = this;
    const script = scriptNamed(name);
    const world = await this.worldOf(frameId, script.isolated ? "own" : "main");
    if (script.requests)
      session.trySend("Page.createIsolatedWorld", { frameId, worldName: this.worldName, contentSecurityPolicy: "" });
    const objectGroup = crypto.randomUUID();
    try {
      const handles = await Promise.all(nodes.map((backendNodeId) => this.handleOf(backendNodeId, world, objectGroup)));
      if (script.heap) handles.push(await this.heapOf(world, objectGroup));
      check();
      if (!this.isAllowed(world))
        throw new Refusal("the frame's site is not allowed in the extension's popup.", "gone");
      const asText = script.isolated && script.returns !== "node";
      this.load(world, [...script.files, ...(asText ? scriptNamed("callByName").files : [])]);
      const json = JSON.stringify(args ?? null);
      let value = script.isolated ? args : json;
      if (asText) value = [name, json];
      const { result, exceptionDetails } = await session.send("Runtime.callFunctionOn", {
        functionDeclaration: asText ? "callByName" : name,
        uniqueContextId: world.uniqueId,
        arguments: [{ value }, ...handles],
        returnByValue: script.returns !== "node",
        awaitPromise: true,
        objectGroup,
      });
      if (exceptionDetails)
        throw new Error(`the page script ${name} failed: ${exceptionDetails.exception?.description}`);
      if (script.returns !== "node") return asText ? JSON.parse(result.value ?? "null") : result.value;
      return result.objectId
        ? (await session.send("DOM.describeNode", { objectId: result.objectId })).node.backendNodeId
        : null;
    } finally {
      if (nodes.length || script.heap || script.returns === "node")
        session.trySend("Runtime.releaseObjectGroup", { objectGroup });
    }
  }

  /** Annotate mode would go on swallowing the user's clicks. @param {string} frameId */
  async stopAnnotating(frameId) {
    const world = this.find(frameId, "own");
    if (!world?.loaded.has("mark/annotate.js")) return;
    const call = {
      functionDeclaration: "setAnnotating",
      uniqueContextId: world.uniqueId,
      arguments: [{ value: false }],
    };
    await this.session.trySend("Runtime.callFunctionOn", call);
  }

  /** @param {string} frameId @param {string} kind */
  find(frameId, kind) {
    return [...this.worlds.values()].findLast((each) => each.frameId === frameId && each.kind === kind);
  }

  /** @param {string} frameId @param {"main" | "own"} kind */
  async worldOf(frameId, kind) {
    // Either command makes the browser announce the world before it replies.
    if (!this.find(frameId, kind) && kind === "own")
      await this.session.send("Page.createIsolatedWorld", { frameId, worldName: this.worldName });
    else if (!this.find(frameId, kind)) await this.session.send("Runtime.evaluate", { expression: "0" });
    const world = this.find(frameId, kind);
    if (!world) throw new Refusal("the page navigated meanwhile. Call again once it has loaded.", "gone");
    return world;
  }

  /** @param {World} world @param {string[]} files */
  load({ loaded, uniqueId }, files) {
    const options = { uniqueContextId: uniqueId, silent: true };
    return files
      .filter((file) => !loaded.has(file) && loaded.add(file))
      .map((file) => this.session.trySend("Runtime.evaluate", { expression: sources.get(file), ...options }));
  }

  /** An array of every object in a world. Only the script sees it. @param {World} world @param {string} objectGroup */
  async heapOf({ uniqueId }, objectGroup) {
    const prototype = { expression: "Object.prototype", uniqueContextId: uniqueId, objectGroup };
    const prototypeObjectId = (await this.session.send("Runtime.evaluate", prototype)).result.objectId;
    const { objects } = await this.session.send("Runtime.queryObjects", { prototypeObjectId, objectGroup });
    return { objectId: objects.objectId };
  }

  /** The browser hands a world no node of another origin. @param {number} backendNodeId @param {World} world @param {string} objectGroup */
  async handleOf(backendNodeId, world, objectGroup) {
    const reply = await this.session.trySend("DOM.resolveNode", {
      backendNodeId,
      executionContextId: world.id,
      objectGroup,
    });
    return { objectId: reply?.object.objectId };
  }
}
