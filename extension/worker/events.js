// All the events of a tab that reach a kernel. Each is rebuilt from the fields that it may have; the rest are dropped.

import { expectDownload } from "./downloads.js";
import { allows, grants, HIDDEN, shownUrl } from "./grants.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {Record<string, any>} Fields */
/** @typedef {(event: Fields, session: Session) => Fields | false | undefined | void} Filter */

// What a policy is asked about in place of a hidden address. It is on nobody's list.
const ELSEWHERE = "https://not-allowed.invalid/";
const REMEMBERED_REQUESTS = 2000;

/** @param {Fields} event @param {string} names */
const pick = (event, names) => Object.fromEntries(names.split(" ").map((name) => [name, event[name]]));
/** @param {string} names @returns {Filter} */
const only = (names) => (event) => pick(event, names);

/** @param {Session} session */
const isWhollyAllowed = (session) =>
  [...session.tab.frames.all.values()].every(
    (each) => each.session !== session || session.tab.frames.isAllowed(each.id),
  );

/** @type {Filter} */
const fromAllowedWorld = (event, { scripts }) =>
  scripts.isAllowed(scripts.worlds.get(event.executionContextId ?? event.exceptionDetails?.executionContextId)) &&
  event;

/** @type {Filter} */
const ofReadableSocket = (event, session) =>
  grants.input && session.tab.isAllowed && allows(session.readable.get(event.requestId)) && event;

/** @param {Fields} response */
function shownResponse({ url, status, mimeType, headers, remoteIPAddress }) {
  const shown = Object.fromEntries(Object.entries(headers).filter(([name]) => !/^(location|refresh)$/i.test(name)));
  return allows(url)
    ? { url, status, mimeType, headers: shown, remoteIPAddress }
    : { url: HIDDEN, status, headers: {} };
}

/** @param {Session} session @param {string} requestId @param {string} url */
function noteReadable({ readable }, requestId, url) {
  readable.set(requestId, url);
  if (readable.size > REMEMBERED_REQUESTS) readable.delete(readable.keys().next().value ?? "");
}

/** @type {Record<string, Filter>} */
const EVENTS = {
  "Inspector.targetCrashed": () => ({}),
  "Inspector.targetReloadedAfterCrash": () => ({}),
  "Page.frameAttached": only("frameId parentFrameId"),
  "Page.frameDetached": only("frameId reason"),
  "Page.frameStoppedLoading": only("frameId"),
  "Page.lifecycleEvent": only("frameId loaderId name"),
  "Page.frameNavigated": ({ frame, type }, { tab }) => ({
    type,
    frame: { ...pick(frame, "id parentId loaderId"), url: tab.reportUrl(frame.id) },
  }),
  "Page.navigatedWithinDocument": ({ frameId }, { tab }) =>
    tab.frames.isAllowed(frameId) && { frameId, url: tab.reportUrl(frameId) },
  "Page.frameRequestedNavigation": ({ frameId, disposition, url }) => ({ frameId, disposition, url: shownUrl(url) }),
  "Page.frameStartedNavigating": ({ frameId, url }) => ({ frameId, url: shownUrl(url) }),
  "Page.windowOpen": ({ url }, { tab }) => tab.isAllowed && { url: shownUrl(url) },
  "Page.fileChooserOpened": (event, { tab }) => tab.frames.isAllowed(event.frameId) && event,
  "Page.downloadWillBegin": ({ frameId, url }, { tab }) =>
    void (tab.frames.isAllowed(frameId) && expectDownload(tab, url)),
  "Input.dragIntercepted": (event, { tab }) => grants.input && tab.isAllowed && tab.isDriven && event,

  "Page.javascriptDialogOpening"({ type, message, defaultPrompt, url, frameId }, { tab }) {
    const isShown = frameId ? tab.frames.isAllowed(frameId) : tab.isAllowed && allows(url);
    // The user should read an alert that they caused, and should decide about a warning of unsaved work.
    const isKernels = isShown && (tab.isDriven || (tab.isOurs && type === "alert"));
    const isRoutine = isKernels && (type === "alert" || (type === "beforeunload" && (tab.isOurs || grants.input)));
    tab.dialog = { frameId: isShown ? (frameId ?? tab.frames.mainId) : "", isRoutine };
    return { type, isUsers: !isRoutine, ...(isShown ? { message, defaultPrompt } : { message: "" }) };
  },
  "Page.javascriptDialogClosed"({ result }, { tab }) {
    const isShown = tab.dialog?.frameId;
    tab.dialog = null;
    return isShown ? { result } : {};
  },
  "Page.screencastFrame"({ data, metadata, sessionId }, session) {
    const skip = () => session.trySend("Page.screencastFrameAck", { sessionId });
    session.tab.capture
      .imageFor(data)
      .then(
        (shown) => (shown ? session.emit("Page.screencastFrame", { data: shown, metadata, sessionId }) : skip()),
        skip,
      );
  },

  "Runtime.executionContextCreated": ({ context: { id, origin } }) => ({
    context: { id, origin: allows(origin) ? origin : "" },
  }),
  "Runtime.executionContextDestroyed": only("executionContextId"),
  "Runtime.executionContextsCleared": () => ({}),
  "Runtime.consoleAPICalled": fromAllowedWorld,
  "Runtime.exceptionThrown": fromAllowedWorld,
  "Log.entryAdded": (event, session) =>
    isWhollyAllowed(session) && event.entry.source !== "network" && allows(event.entry.url) && event,
  "Runtime.bindingCalled"({ executionContextId, payload }, session) {
    const world = session.scripts.worlds.get(executionContextId);
    if (world?.kind === "main") return session.hooks.receive(world, payload);
    const message = world?.kind === "own" && JSON.parse(payload);
    if (!message || (message.type === "typing" && !session.tab.input.noteKey())) return;
    if (message.type === "entry" && !grants.input) return; // It holds what the user has typed.
    if (session.scripts.isAllowed(world)) session.emit("Browserlab.told", { frameId: world?.frameId, message });
  },

  "Network.requestWillBeSent"(event, { tab }) {
    if (event.type !== "Document" && !tab.frames.isAllowed(event.frameId)) return false;
    const { url, method, headers, postData } = event.request;
    // A request holds tokens and what the user has typed.
    const content = grants.input &&
      allows(url) &&
      tab.frames.isAllowed(event.frameId) && { headers: { ...headers, Referer: undefined }, postData };
    return {
      ...pick(event, "requestId loaderId frameId type timestamp wallTime"),
      documentURL: shownUrl(event.documentURL),
      request: { url: url.startsWith("data:") ? "data:" : shownUrl(url), method, headers: {}, ...content },
      redirectResponse: event.redirectResponse && shownResponse(event.redirectResponse),
    };
  },
  "Network.responseReceived"(event, session) {
    if (event.type !== "Document" && !session.tab.frames.isAllowed(event.frameId)) return false;
    noteReadable(session, event.requestId, event.response.url);
    return { ...pick(event, "requestId loaderId frameId type timestamp"), response: shownResponse(event.response) };
  },
  "Network.dataReceived": (event, session) =>
    allows(session.readable.get(event.requestId)) && pick(event, "requestId dataLength"),
  "Network.loadingFinished": only("requestId timestamp"),
  "Network.loadingFailed": only("requestId timestamp errorText canceled blockedReason"),
  "Network.webSocketCreated"({ requestId, url }, session) {
    if (isWhollyAllowed(session)) noteReadable(session, requestId, url.replace("ws", "http"));
    return ofReadableSocket({ requestId, url }, session);
  },
  "Network.webSocketFrameSent": ofReadableSocket,
  "Network.webSocketFrameReceived": ofReadableSocket,
  "Network.webSocketFrameError": ofReadableSocket,
  "Network.webSocketClosed": ofReadableSocket,

  "Fetch.requestPaused"({ requestId, frameId, resourceType, request: { url, method } }, session) {
    if (!session.tab.isDriven) return void session.trySend("Fetch.continueRequest", { requestId }); // The user's own.
    session.hold(requestId, "Fetch.continueRequest", { requestId });
    return { requestId, frameId, resourceType, request: { url: allows(url) ? url : ELSEWHERE, method } };
  },
};

/** @param {Session} session @param {string} method @param {Fields} event */
export function passEvent(session, method, event) {
  const shown = Object.hasOwn(EVENTS, method) && EVENTS[method](event, session);
  if (shown) session.emit(method, shown);
}
