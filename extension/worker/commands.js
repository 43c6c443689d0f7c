// All that a kernel may ask of a tab. What is not listed here is refused.

import { changeCookies, readCookies } from "./cookies.js";
import { allows, grants, shownUrl } from "./grants.js";
import { Refusal, requireDestination, requireInput, siteRefusal, unsupported } from "./refusals.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {(session: Session, params: Record<string, any>, method: string) => unknown} Command */

const CLOSED_SHADOW = '<template shadowrootmode="closed"';

/** @type {Command} For set-up that neither reads nor changes a page. */
const pass = (session, params, method) => session.send(method, params);

/** The site is checked before and after, since it may navigate or be revoked meanwhile. @param {Command} command @returns {Command} */
const reading = (command) => async (session, params, method) => {
  session.tab.requireFrame(session.frameId);
  const result = await command(session, params, method);
  session.tab.requireFrame(session.frameId);
  return result;
};

/** @param {Command} command @returns {Command} */
const operating = (command) => (session, params, method) => {
  session.tab.requireFrame(session.frameId);
  requireInput();
  return command(session, params, method);
};

/** Strips a reply of the page's content, which would include secret fields and hidden frames. @param {(reply: any) => object} reduce */
const reduced = (reduce) => reading(async (session, params, method) => reduce(await session.send(method, params)));

/** @param {Record<string, any>} node @returns {object} */
const shapeOf = ({ backendNodeId, childNodeCount, shadowRootType, children, shadowRoots }) => ({
  backendNodeId,
  childNodeCount,
  shadowRootType,
  children: children?.map(shapeOf),
  shadowRoots: shadowRoots?.map(shapeOf),
});

/** A tab that the user has taken to another site is left there. @param {Session} session @param {string} url */
function requireNavigation({ tab }, url) {
  if (!(tab.isOurs || tab.isAllowed) || !(allows(url) || (url === "about:blank" && tab.isOurs))) throw siteRefusal();
  tab.drivenAt = Date.now();
}

/** @param {string} methods @param {Command} command */
const each = (methods, command) => Object.fromEntries(methods.split(/\s+/).map((method) => [method, command]));

/** @type {Record<string, Command>} */
const COMMANDS = {
  ...each("Runtime.enable Network.enable Inspector.enable Log.enable Runtime.releaseObjectGroup", pass),
  ...each("Page.setLifecycleEventsEnabled Emulation.setFocusEmulationEnabled Page.screencastFrameAck", pass),
  ...each("Page.enable Target.setAutoAttach", () => ({})),
  "Browserlab.listen": (session) => session.scripts.listen(),
  "Browserlab.installScript": (session, { name }) => session.scripts.install(name),
  "Browserlab.hookPages": (session) => session.hooks.install(),
  "Browserlab.tellPage": (session, { uniqueId, text }) => session.hooks.sendToPage(uniqueId, text),
  "Browserlab.runScript": (session, request) => session.tab.capture.awakeFor(() => session.scripts.runChecked(request)),
  "Runtime.runIfWaitingForDebugger"(session, _, method) {
    session.cancelHold("start");
    return session.send(method);
  },
  async "Runtime.evaluate"(session, { expression }, method) {
    if (expression !== "0") throw new Refusal("the extension runs no code that is sent as a command. Use tab.eval.");
    await session.send(method, { expression }); // How the kernel learns that a page still answers.
  },

  async "Page.getFrameTree"(session, _, method) {
    /** @param {Record<string, any>} tree @returns {object} */
    const shown = ({ frame: { id, parentId, loaderId }, childFrames }) => ({
      frame: { id, parentId, loaderId, url: session.tab.reportUrl(id) },
      childFrames: childFrames?.map(shown),
    });
    return { frameTree: shown((await session.send(method)).frameTree) };
  },
  "DOM.getFrameOwner": reading(pass),
  "DOM.resolveNode": reduced(({ object }) => ({ object: { objectId: object.objectId } })),
  "DOM.describeNode": reduced(({ node }) => ({ node: shapeOf(node) })),
  "DOM.getOuterHTML": reduced(({ outerHTML }) => ({
    outerHTML: CLOSED_SHADOW.repeat(outerHTML.split(CLOSED_SHADOW).length - 1),
  })),
  "DOMDebugger.getEventListeners": reduced(({ listeners }) => ({
    listeners: listeners.map((/** @type {Record<string, any>} */ { type, backendNodeId }) => ({ type, backendNodeId })),
  })),

  "Page.captureScreenshot": reading(async ({ tab }, { format, quality, clip, captureBeyondViewport }) => ({
    data: await tab.capture.screenshot({
      format: format === "jpeg" ? "jpeg" : "png",
      quality,
      clip,
      captureBeyondViewport: !!clip && captureBeyondViewport,
      optimizeForSpeed: true,
    }),
  })),
  "Page.startScreencast": ({ tab }, { quality, maxWidth, maxHeight }) =>
    tab.capture.setScreencast({ format: "jpeg", quality, maxWidth, maxHeight }),
  "Page.stopScreencast": ({ tab }) => tab.capture.setScreencast(null),
  "Page.printToPDF": reading(async ({ tab }, { paperWidth, paperHeight, landscape, printBackground }, method) => {
    const hadHidden = tab.frames.hidden().length;
    const { data } = await tab.session.send(method, { paperWidth, paperHeight, landscape, printBackground });
    if (hadHidden || tab.frames.hidden().length)
      throw new Refusal("the page holds a frame whose site is not allowed. Take a screenshot.");
    return { data };
  }),

  "Page.navigate"(session, { url }, method) {
    requireDestination(url);
    requireNavigation(session, url);
    return session.tab.session.send(method, { url });
  },
  "Page.reload"(session, { ignoreCache }, method) {
    requireNavigation(session, session.tab.frames.mainUrl);
    return session.tab.session.send(method, { ignoreCache });
  },
  async "Page.getNavigationHistory"(session, _, method) {
    if (!session.tab.isOurs) session.tab.requireSite();
    const { currentIndex, entries } = await session.send(method);
    return {
      currentIndex,
      entries: entries.map((/** @type {Record<string, any>} */ { id, url }) => ({ id, url: shownUrl(url) })),
    };
  },
  async "Page.navigateToHistoryEntry"(session, { entryId }, method) {
    const { entries } = await session.send("Page.getNavigationHistory");
    requireNavigation(session, entries.find((/** @type {{id: number}} */ { id }) => id === entryId)?.url);
    return session.send(method, { entryId });
  },
  "Page.stopLoading": (session, _, method) =>
    session.tab.isOurs ? session.send(method) : operating(pass)(session, {}, method),
  "Page.handleJavaScriptDialog"({ tab }, { accept, promptText }, method) {
    if (!tab.dialog?.isRoutine) {
      tab.requireFrame(tab.dialog?.frameId ?? tab.frames.mainId);
      requireInput();
    }
    return tab.session.send(method, { accept, promptText });
  },

  // Documents alone are held, so that a policy can stop an agent's click from leading elsewhere.
  "Fetch.enable": (session, _, method) => session.send(method, { patterns: [{ resourceType: "Document" }] }),
  ...each("Fetch.continueRequest Fetch.failRequest", (session, { requestId }, method) => {
    session.cancelHold(requestId);
    const stops = method === "Fetch.failRequest" && session.tab.isDriven;
    return session.send(stops ? method : "Fetch.continueRequest", { requestId, errorReason: "Aborted" });
  }),
  ...each(
    "Network.getResponseBody Network.streamResourceContent",
    operating((session, { requestId }, method) => {
      if (!allows(session.readable.get(requestId))) throw siteRefusal();
      return session.send(method, { requestId });
    }),
  ),
  "Storage.getCookies": readCookies,
  ...each("Network.setCookie Network.setCookies Network.deleteCookies", changeCookies),

  ...each(
    "Input.dispatchMouseEvent Input.dispatchKeyEvent Input.insertText Input.imeSetComposition",
    ({ tab }, event, method) =>
      tab.input.dispatch(method, method === "Input.insertText" ? { text: event.text } : event),
  ),
  "Input.dispatchDragEvent": operating(({ tab }, event, method) => {
    if (event.data?.files?.length) throw unsupported("dropping a file");
    if (
      event.data?.items?.some(
        (/** @type {{mimeType: string, data: string}} */ item) => /uri-list/i.test(item.mimeType) && !allows(item.data),
      )
    )
      throw siteRefusal(); // The browser would open it.
    return tab.input.dispatch(method, event);
  }),
  "Browserlab.setTakenOver": ({ tab }, { on }) => tab.input.setTakenOver(on === true),
  "Page.bringToFront": operating(({ tab }) => tab.input.raise()),
  ...each("Input.setInterceptDrags Page.setInterceptFileChooserDialog", (session, params, method) =>
    (params.enabled ? operating(pass) : pass)(session, params, method),
  ),
  "Emulation.clearDeviceMetricsOverride": pass,
  ...each(
    `Emulation.setDeviceMetricsOverride Emulation.setEmulatedMedia Emulation.setLocaleOverride
     Emulation.setTimezoneOverride Emulation.setTouchEmulationEnabled Emulation.setUserAgentOverride
     Emulation.setCPUThrottlingRate Network.emulateNetworkConditions`,
    operating((session, params, method) => session.send(method, { ...params, viewport: undefined, scale: undefined })),
  ),
  "Network.loadNetworkResource": () =>
    Promise.reject(unsupported("a request that the page itself cannot make (CORS, CSP, or no answer)")),
};

/** @param {Session} session @param {string} method @param {Record<string, any>} params */
export function runCommand(session, method, params) {
  session.flushEarlyEvents();
  if (grants.paused) throw siteRefusal();
  if (!Object.hasOwn(COMMANDS, method)) throw new Refusal(`the extension does not allow ${method}.`);
  return COMMANDS[method](session, params, method);
}
