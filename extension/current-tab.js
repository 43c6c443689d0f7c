import { siteOf } from "./worker/grants.js";

/** The tab that the user means. When this page is itself in a tab, it is the site that they looked at last. */
export async function currentTab() {
  if (!(await chrome.tabs.getCurrent())) return (await chrome.tabs.query({ active: true, currentWindow: true }))[0];
  const sites = (await chrome.tabs.query({})).filter((each) => siteOf(each.url));
  return sites.sort((a, b) => (a.lastAccessed ?? 0) - (b.lastAccessed ?? 0)).at(-1);
}
