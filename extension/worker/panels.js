// Carries a side panel's messages to a kernel and back. A panel has no say in the grants.

import { examineAllowedTabs } from "./control-sites.js";
import { allows, grants, siteOf } from "./grants.js";

/** @typedef {import("./link.js").Link} Link */

/** @type {Map<string, chrome.runtime.Port>} */
const panels = new Map();

/** @param {chrome.runtime.Port} port @param {Map<number, Link>} links */
export function panelOpened(port, links) {
  const panel = crypto.randomUUID();
  panels.set(panel, port);
  port.onMessage.addListener(async ({ kernel, tabId, ...message }) => {
    const tab = await chrome.tabs.get(tabId).catch(() => null);
    await examineAllowedTabs(tab ? [tab] : []);
    const url = tab?.url;
    const place = allows(url) ? { tabId, site: siteOf(url) } : { paused: grants.paused };
    for (const link of links.values())
      if (!kernel || kernel === link.port) link.emit("Browserlab.fromPanel", { ...message, ...place, panel });
  });
  port.onDisconnect.addListener(() => {
    panels.delete(panel);
    for (const link of links.values()) link.emit("Browserlab.fromPanel", { kind: "closed", panel });
  });
}

/** To one panel, or to all. @param {Link} link @param {Record<string, any>} message */
export function sendToPanel(link, message) {
  for (const [id, port] of panels)
    if ((message.panel ?? id) === id) port.postMessage({ ...message, kernel: link.port });
}
