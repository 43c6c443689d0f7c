// The side panel: the notebook's chat widget, about the tab beside it, and its workflows.

import { currentTab } from "./current-tab.js";
import { panelTabs } from "./panel-tabs.js";
import { WorkflowsTab } from "./panel-workflows.js";
import chat from "./widgets/chat.js";
import { button, frame, h } from "./widgets/link.js";
import { RemoteModel } from "./widgets/remote.js";
import { allows, grants, grantsLoaded, isControlSite, onGrantsChanged, siteOf } from "./worker/grants.js";

const place = h("b", { class: "bl-grow" });
const chatHolder = h("div", { class: "stage" });
const notice = h("p", { role: "status" });
const annotate = button("Annotate", () => send({ kind: "annotate", on: annotate.ariaPressed !== "true" }));
const onward = button("Continue in the lab's browser", () => send({ kind: "continue" }));
const allow = button("Allow this site", () => chrome.runtime.sendMessage({ allow: [place.textContent] }));
const chatPage = h("div", { class: "stage" }, notice, chatHolder);
const workflows = new WorkflowsTab((message) => port.postMessage({ ...message, tabId }));
const tabs = panelTabs({ Chat: chatPage, Workflows: workflows.element });
let tabId = -1;
/** @type {{kernel: number, chat: string, model: RemoteModel, close: () => void} | null} */
let shown = null;
let port = connect();

/** The port closes whenever the service worker restarts. */
function connect() {
  const opened = chrome.runtime.connect();
  opened.onMessage.addListener(receive);
  opened.onDisconnect.addListener(() => {
    port = connect();
    follow();
  });
  return opened;
}

/** @param {object} message */
function send(message) {
  port.postMessage({ ...message, tabId, kernel: shown?.kernel, chat: shown?.chat });
}

/** /workflows and /run name never reach the model. @param {Record<string, any>} message */
function fromChat(message) {
  const command = message.type === "say" && /^\/(?:workflows|run(?:\s+(.+))?)$/is.exec(message.text.trim());
  if (!command) return send({ kind: "chat", message });
  tabs.select("Workflows", true);
  if (command[1]) workflows.run(command[1]);
}

/** @param {Record<string, any>} event */
function receive(event) {
  const { kind, kernel, chat: id, message, text, on, chats } = event;
  if (kind === "ready") follow();
  if (kind === "watching" && !chats && !shown && !workflows.shown) tabs.select("Workflows");
  workflows.receive(event);
  if (shown && shown.kernel !== kernel) return;
  if (kind === "hide" && shown) {
    clear();
    follow();
  }
  if (kind === "show" && shown?.chat !== id) {
    clear();
    const model = new RemoteModel(fromChat);
    shown = { kernel, chat: id, model, close: () => {} };
    shown.close = chat.render({ model, el: chatHolder });
  }
  if (kind === "show" || kind === "annotating") annotate.ariaPressed = String(!!on);
  if (kind === "show" || kind === "notice") [notice.textContent, notice.hidden] = [text, !text];
  if (kind === "chat" && shown && shown.chat === id) shown.model.receive(message);
  annotate.hidden = onward.hidden = !shown;
}

function clear() {
  shown?.close();
  shown = null;
  chatHolder.replaceChildren();
  annotate.hidden = onward.hidden = true;
}

async function follow() {
  /** @type {[chrome.tabs.Tab | undefined, {ports?: number[]}, unknown]} */
  const [tab, { ports = [] }] = await Promise.all([currentTab(), chrome.storage.session.get(), grantsLoaded]);
  const site = siteOf(tab?.url);
  tabId = tab?.id ?? -1;
  place.textContent = site ?? "No site";
  allow.hidden = !site || allows(site) || grants.paused;
  if (!shown || !ports.includes(shown.kernel)) {
    clear();
    notice.hidden = false;
    notice.textContent = allows(tab?.url)
      ? "No agent is listening. Run browserlab serve --model NAME, or lab.extension.serve(model) in a notebook."
      : "The agent cannot see this tab.";
    if (isControlSite(tab?.url)) notice.append(" A kernel is controlled there, so it is never allowed.");
  }
  workflows.follow(ports); // First, so that /run works as soon as there is a chat.
  send({ kind: "follow" });
}

const header = h("div", { class: "bl-bar" }, place, allow, annotate, onward);
document.body.append(frame("bl-panel", header, tabs.element, chatPage, workflows.element));
chrome.tabs.onActivated.addListener(follow);
chrome.tabs.onUpdated.addListener((_, { url }) => url && follow());
chrome.storage.session.onChanged.addListener(follow);
onGrantsChanged.add(follow);
follow();
