// Tells a kernel of the files that its tabs download. chrome.downloads knows their paths, but not their tabs.

import { shownUrl, siteOf } from "./grants.js";
import { tabs } from "./tab.js";

/** @typedef {import("./tab.js").Tab} Tab */

/** @type {{tab: Tab, url: string}[]} */
const expected = [];
/** @type {Map<number, Tab>} */
const running = new Map();

/** @param {Tab} tab @param {string} url */
export function expectDownload(tab, url) {
  if (expected.push({ tab, url }) > 50) expected.shift();
}

/** A popup that was opened for a file alone is gone before it can be watched. @param {chrome.downloads.DownloadItem} item */
function tabOf({ url, finalUrl, referrer }) {
  const at = expected.findIndex((each) => each.url === url || each.url === finalUrl);
  if (at >= 0) return expected.splice(at, 1)[0].tab;
  return [...tabs.values()].find(
    (tab) => tab.isDriven && siteOf(referrer) && siteOf(referrer) === siteOf(tab.frames.mainUrl),
  );
}

/** @param {chrome.downloads.DownloadDelta} change */
export async function downloadChanged({ id, filename }) {
  const [item] = await chrome.downloads.search({ id });
  const [guid, isNew] = [String(id), !running.has(id)];
  const tab = running.get(id) ?? (item && filename && !filename.previous ? tabOf(item) : undefined);
  if (!tab || !item) return;
  const name = item.filename.split(/[/\\]/).at(-1);
  if (isNew && tab.isAllowed)
    tab.link.emit("Browser.downloadWillBegin", {
      guid,
      frameId: tab.frames.mainId,
      url: shownUrl(item.url),
      suggestedFilename: name,
    });
  else if (isNew) return;
  const state = { in_progress: "inProgress", complete: "completed", interrupted: "canceled" }[item.state];
  if (state === "inProgress") running.set(id, tab);
  else running.delete(id);
  tab.link.emit("Browser.downloadProgress", {
    guid,
    state,
    receivedBytes: item.bytesReceived,
    filePath: item.filename,
  });
}
