// The side panel: the notebook's chat widget, about the tab beside it, and its workflows.

import { currentTab } from "./current-tab.js";
import { kernelList } from "./panel-kernels.js";
import { panelTabs } from "./panel-tabs.js";
import { WorkflowsTab } from "./panel-workflows.js";
import chat from "./widgets/chat.js";
import { button, frame, h } from "./widgets/link.js";
import { RemoteModel } from "./widgets/remote.js";
import { allows, changeGrants, grants, grantsLoaded, isControlSite, onGrantsChanged, siteOf } from "./worker/grants.js";

const place = h("b", { class: "bl-grow" });
const chatHolder = h("div", { class: "stage" });
const notice = h("p", { role: "status" });
const annotate = button("Annotate", () => send({ kind: "annotate", on: annotate.ariaPressed !== "true" }));
const onward = button("Continue in the lab's browser", () => send({ kind: "continue" }));
const allow = button("Allow this site", () => chrome.runtime.sendMessage({ allow: [place.textContent] }));
const resume = button("Resume", () => changeGrants({ paused: false }));
const pausedWords = h("span", { class: "bl-grow" }, "Paused: you cancelled the browser's debugging bar.");
const pausedBar = h("div", { class: "bl-bar paused", role: "alert", hidden: true }, pausedWords, resume);
const kernels = kernelList(switchTo);
const chatPage = h("div", { class: "stage" }, notice, chatHolder);
const workflows = new WorkflowsTab((message) => port.postMessage({ ...message, tabId }));
const tabs = panelTabs({ Chat: chatPage, Workflows: workflows.element });
let tabId = -1;
/** @type {{kernel: number, chat: string, model: RemoteModel, close: () => void} | null} */
let shown = null;
/** The kernel in use: the one that the user chose, or else the first that offered a chat. @type {number | undefined} */
let chosen;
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
  port.postMessage({ ...message, tabId, kernel: chosen, chat: shown?.chat });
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
  if (chosen && kernel !== chosen) return;
  if (kind === "ready") follow();
  if (kind === "watching" && !chats && !shown && !workflows.shown) tabs.select("Workflows");
  workflows.receive(event);
  if (kind === "show" && !chosen) {
    chosen = kernel;
    workflows.follow([kernel], kernel);
  }
  kernels.select(chosen ?? workflows.shown?.kernel);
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

/** @param {number} kernel */
function switchTo(kernel) {
  const earlier = chosen ?? workflows.shown?.kernel;
  if (earlier) port.postMessage({ kind: "closed", tabId, kernel: earlier });
  chosen = kernel;
  clear();
  follow();
}

/** @param {string | undefined} url */
function whyNoChat(url) {
  if (grants.paused) return "The agent sees no tab until you press Resume.";
  if (allows(url))
    return "No agent is listening. Run browserlab serve --model NAME, or lab.extension.serve(model) in a notebook.";
  const reason = isControlSite(url) ? " A kernel is controlled there, so it is never allowed." : "";
  return `The agent cannot see this tab.${reason}`;
}

function clear() {
  shown?.close();
  shown = null;
  chatHolder.replaceChildren();
  annotate.hidden = onward.hidden = true;
}

async function follow() {
  /** @type {[chrome.tabs.Tab | undefined, {ports?: number[], names?: Record<string, string>}, unknown]} */
  const [tab, { ports = [], names = {} }] = await Promise.all([
    currentTab(),
    chrome.storage.session.get(),
    grantsLoaded,
  ]);
  const site = siteOf(tab?.url);
  tabId = tab?.id ?? -1;
  place.textContent = site ?? "No site";
  allow.hidden = !site || allows(site) || grants.paused;
  pausedBar.hidden = !grants.paused;
  if (chosen && !ports.includes(chosen)) chosen = undefined;
  kernels.offer(names);
  if (!shown || shown.kernel !== chosen) {
    clear();
    notice.hidden = false;
    notice.textContent = whyNoChat(tab?.url);
  }
  workflows.follow(chosen ? [chosen] : ports, chosen); // First, so that /run works as soon as there is a chat.
  send({ kind: "follow" });
}

const header = h("div", { class: "bl-bar" }, place, allow, annotate, onward);
document.body.append(frame("bl-panel", header, kernels.element, pausedBar, tabs.element, chatPage, workflows.element));
chrome.tabs.onActivated.addListener(follow);
chrome.tabs.onUpdated.addListener((_, { url }) => url && follow());
chrome.storage.session.onChanged.addListener(follow);
onGrantsChanged.add(follow);
follow();
