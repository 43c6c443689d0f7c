// The service worker. It alone holds the debugger, and it trusts nothing that a kernel sends.

import { allowSites, examinationsDone } from "./control-sites.js";
import { connectAll, pair } from "./connect.js";
import { downloadChanged } from "./downloads.js";
import { changeGrants, grants, grantsLoaded, onGrantsChanged } from "./grants.js";
import { links } from "./link.js";
import { panelOpened } from "./panels.js";
import { scriptsLoaded } from "./scripts.js";
import { showBadge, Tab, tabs } from "./tab.js";

const CONNECT_MS = 2000;
const GONE =
  "the tab is closed, or went to a page that no extension may enter, such as a PDF. " +
  "lab.extension.use() takes a tab again, and tab.fetch(url) reads a PDF.";
const started = Promise.all([grantsLoaded, scriptsLoaded, chrome.storage.session.set({ ports: [], names: {} })]);
const connect = () => started.then(connectAll);

// Timers stop when the worker sleeps. The alarm wakes it.
setInterval(connect, CONNECT_MS);
chrome.alarms.create("dial", { periodInMinutes: 0.4 });
chrome.alarms.onAlarm.addListener(connect);
chrome.runtime.onStartup.addListener(connect);
connect();
showBadge();

// An earlier run of this worker may have left tabs attached, with nobody to resume their requests.
chrome.debugger.getTargets().then((targets) => {
  for (const { tabId, attached } of targets)
    if (tabId && attached && !tabs.has(tabId)) chrome.debugger.detach({ tabId }).catch(() => {});
});

onGrantsChanged.add(() => {
  for (const link of links.values()) {
    link.checkAlive();
    link.sendSwitches();
    if (link.cancelled.size && !grants.paused) link.emit("Browserlab.resumed", {});
  }
  for (const tab of tabs.values()) tab.review();
});

chrome.runtime.onMessage.addListener(({ code, forwarded, letGo, allow }, _, reply) => {
  if (letGo) return void [...tabs.values()].map((tab) => tab.release());
  started
    .then(() => (allow ? allowSites(allow) : examinationsDone().then(() => pair(code, forwarded))))
    .then(
      () => reply(""),
      (error) => reply(error.message),
    );
  return true;
});
chrome.runtime.onConnect.addListener((port) => panelOpened(port, links));
chrome.downloads.onChanged.addListener(downloadChanged);

chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, event) =>
  tabs
    .get(tabId)
    ?.sessions.get(sessionId)
    ?.receive(method, event ?? {}),
);
chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
  if (reason === "canceled_by_user") {
    changeGrants({ paused: true });
    tabs.get(tabId)?.cancelled();
  } else {
    tabs.get(tabId)?.ended({ kind: "closed", message: GONE });
  }
});
chrome.tabs.onActivated.addListener(({ tabId }) => {
  for (const tab of tabs.values()) if (tab.id !== tabId) tab.input.raisedAt = 0;
});
chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
  const opener = tabs.get(sourceTabId);
  if (opener?.isDriven && opener.isAllowed && grants.mayOpen && !tabs.has(tabId))
    new Tab(opener.link, tabId, true, opener).ready.catch(() => {});
});
