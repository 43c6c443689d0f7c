// The side panel: the notebook's chat widget, about the tab beside it.

import { currentTab } from "./current-tab.js";
import chat from "./widgets/chat.js";
import { button, frame, h } from "./widgets/link.js";
import { RemoteModel } from "./widgets/remote.js";
import { allows, changeGrants, grants, grantsLoaded, onGrantsChanged, siteOf } from "./worker/grants.js";

const [place, stage, notice] = [h("b", { class: "bl-grow" }), h("div", { class: "stage" }), h("p", { role: "status" })];
const annotate = button("Annotate", () => send({ kind: "annotate", on: annotate.ariaPressed !== "true" }));
const onward = button("Continue in the lab's browser", () => send({ kind: "continue" }));
const allow = button("Allow this site", () => changeGrants({ sites: [...grants.sites, String(place.textContent)] }));
let tabId = -1;
/** @type {{kernel: number, chat: string, model: RemoteModel, close: () => void} | null} */
let shown = null;
let port = connect();

/** The port closes whenever the service worker restarts. */
function connect() {
  const opened = chrome.runtime.connect();
  opened.onMessage.addListener(hear);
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

/** @param {Record<string, any>} told */
function hear({ kind, kernel, chat: id, message, text, on }) {
  if (kind === "ready") follow();
  if (shown && shown.kernel !== kernel) return;
  if (kind === "hide" && shown) {
    clear();
    follow();
  }
  if (kind === "show" && shown?.chat !== id) {
    clear();
    const model = new RemoteModel((said) => send({ kind: "chat", message: said }));
    shown = { kernel, chat: id, model, close: () => {} };
    shown.close = chat.render({ model, el: stage });
  }
  if (kind === "show" || kind === "annotating") annotate.ariaPressed = String(!!on);
  if (kind === "show" || kind === "notice") [notice.textContent, notice.hidden] = [text, !text];
  if (kind === "chat" && shown && shown.chat === id) shown.model.receive(message);
  annotate.hidden = onward.hidden = !shown;
}

function clear() {
  shown?.close();
  shown = null;
  stage.replaceChildren();
  annotate.hidden = onward.hidden = true;
}

async function follow() {
  /** @type {[chrome.tabs.Tab | undefined, {ports?: number[]}, unknown]} */
  const [tab, { ports = [] }] = await Promise.all([currentTab(), chrome.storage.session.get(), grantsLoaded]);
  const site = siteOf(tab?.url);
  [tabId, place.textContent, allow.hidden] = [tab?.id ?? -1, site ?? "No site", !site || allows(site) || grants.paused];
  if (!shown || !ports.includes(shown.kernel)) {
    clear();
    notice.hidden = false;
    notice.textContent = allows(tab?.url)
      ? "No agent is listening. Run browserlab serve --model NAME, or lab.extension.serve(model) in a notebook."
      : "The agent cannot see this tab.";
  }
  send({ kind: "follow" });
}

document.body.append(frame("bl-panel", h("div", { class: "bl-bar" }, place, allow, annotate, onward), notice, stage));
chrome.tabs.onActivated.addListener(follow);
chrome.tabs.onUpdated.addListener((_, { url }) => url && follow());
chrome.storage.session.onChanged.addListener(follow);
onGrantsChanged.add(follow);
follow();
