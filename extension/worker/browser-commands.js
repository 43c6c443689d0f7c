// All that a kernel may ask of the browser as a whole.

import { examinationsDone, examineAllowedTabs } from "./control-sites.js";
import { allows, grants, HIDDEN } from "./grants.js";
import { sendToPanel } from "./panels.js";
import { Refusal, requireDestination, siteRefusal, unsupported } from "./refusals.js";
import { Tab, tabs } from "./tab.js";

/** @typedef {import("./link.js").Link} Link */

/** @param {Link} link @param {string} targetId */
function ownTab(link, targetId) {
  const tab = [...tabs.values()].find((each) => each.link === link && each.frames.mainId === targetId);
  if (!tab) throw new Refusal("that tab is not this kernel's.");
  return tab;
}

/** @param {chrome.tabs.Tab} tab */
const listed = ({ id, url, title, active }) => (allows(url) ? { id, active, url, title } : { id, active });

/** @param {Link} link @param {number} tabId @param {boolean} isOurs Whether the kernel has opened it. */
async function useTab(link, tabId, isOurs) {
  if (grants.paused) throw siteRefusal();
  const found = await chrome.tabs.get(tabId).catch(() => null);
  if (!found) throw new Refusal("the browser has no such tab. List them again.", "not_found");
  await examineAllowedTabs([found]);
  const attached = tabs.get(tabId);
  if (attached?.link !== link && !isOurs && !allows(found.url)) throw siteRefusal(found.url);
  if (attached && attached.link !== link)
    throw new Refusal(
      `another kernel is using that tab. Detach it there, or press "Let go of all tabs" in the extension's popup.`,
    );
  // The debugger attaches to a tab without a renderer, but gets no answer from it.
  if (!attached && found.status === "unloaded")
    throw new Refusal(
      "it has crashed, or was unloaded to save memory. Reload it in the browser, or open its address in a new tab.",
      "not_found",
    );
  return { targetId: await (attached ?? new Tab(link, tabId, isOurs)).ready };
}

/** The kernel sends these commands to every browser. Here they have nothing to do. */
const noOp = () => ({});

/** @type {Record<string, (link: Link, params: Record<string, any>) => unknown>} */
export const browserCommands = {
  "Browser.setDownloadBehavior": noOp,
  "Target.setAutoAttach": noOp,
  "Target.setDiscoverTargets": noOp,
  "Browserlab.heartbeat": (link, { name = "" }) => link.rename(String(name).slice(0, 80)),
  "Browserlab.toPanel": sendToPanel,
  "Browser.getWindowForTarget": () => Promise.reject(unsupported("sizing the window")),

  async "Browserlab.listTabs"() {
    if (grants.paused) throw siteRefusal();
    const all = (await chrome.tabs.query({})).sort((a, b) => (a.lastAccessed ?? 0) - (b.lastAccessed ?? 0));
    await examineAllowedTabs(all);
    return { tabs: all.map(listed) };
  },

  "Browserlab.checkSite": (_, { url }) => examinationsDone().then(() => requireDestination(url)),

  "Browserlab.useTab": (link, { tabId }) => useTab(link, tabId, false),

  "Browserlab.rejoinTab"(link, { targetId }) {
    const cancelled = link.cancelled.get(targetId);
    if (!cancelled) throw new Refusal("that tab is not this kernel's.");
    link.cancelled.delete(targetId);
    return useTab(link, cancelled.id, cancelled.isOurs);
  },

  async "Target.createTarget"(link) {
    if (grants.paused) throw siteRefusal();
    if (!grants.mayOpen)
      throw new Refusal(`opening tabs is not allowed. The user can tick "May open tabs" in the extension's popup.`);
    const { id } = await chrome.tabs.create({ url: "about:blank", active: false });
    return { targetId: await new Tab(link, Number(id), true).ready };
  },

  async "Target.closeTarget"(link, { targetId }) {
    const tab = ownTab(link, targetId);
    if (!tab.isOurs)
      throw new Refusal("the user opened that tab, so it is theirs to close. tab.detach() lets go of it.");
    if (!grants.mayClose)
      throw new Refusal("the extension's popup does not allow closing tabs. tab.detach() lets go of it.");
    await chrome.tabs.remove(tab.id);
  },

  async "Target.detachFromTarget"(link, { sessionId }) {
    await link.sessions.get(sessionId)?.tab.release();
  },

  async "Target.getTargetInfo"(link, { targetId }) {
    const { url = HIDDEN, title = "" } = listed(await chrome.tabs.get(ownTab(link, targetId).id));
    return { targetInfo: { targetId, url, title } };
  },
};
