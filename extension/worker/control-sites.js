// Recognises the sites from which a kernel is controlled: Jupyter servers and the watch page. Whoever can read or operate
// one can run any code and approve their own requests, so no switch allows them. Names and paths say nothing about a
// server, so they are known by their pages and headers.

import { allows, changeGrants, controlSites, grants, setControlSite, siteOf } from "./grants.js";

const MARKS = [
  "#jupyter-config-data", // JupyterLab, Notebook 7, Voilà
  "#jupyter_server", // The server's own pages, such as its login
  "#ipython_notebook", // The classic Notebook
  "a#jupyterhub-logo",
  "meta[name=browserlab-watch]",
  ".bl-widget", // Any other front end, once it shows a widget of ours
];
const HAS_MARK = `!!document.querySelector(${JSON.stringify(MARKS.join())})`;
/** A page that is frozen, or shows a dialog, does not answer. It is examined again when a kernel attaches. */
const ANSWER_MS = 3000;

/** The site that each tab had when it was last examined. @type {Map<number, string | null>} */
const examined = new Map();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** Runs after all earlier work, since the debugger attaches to a tab only once. @template T @param {() => T | Promise<T>} work */
export function afterExamining(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

export const examinationsDone = () => queue;

/** @param {Record<string, string>} headers A document's. */
export function hasControlHeader(headers) {
  return Object.entries(headers).some(
    ([name, value]) =>
      /^x-(jupyterhub-version|browserlab-control)$/i.test(name) ||
      (/^content-security-policy$/i.test(name) && value.includes("/api/security/csp-report")),
  );
}

/**
 * Whether a frame shows a control site, or undefined if it does not tell.
 * @param {chrome.debugger.DebuggerSession} target @param {string} [frameId] The main frame's, if none is given.
 * @returns {Promise<boolean | undefined>}
 */
export function hasControlMark(target, frameId) {
  /** @param {string} method @param {Record<string, unknown>} [params] @returns {Promise<any>} */
  const send = (method, params) => chrome.debugger.sendCommand(target, method, params);
  async function look() {
    const id = frameId ?? (await send("Page.getFrameTree")).frameTree.frame.id;
    const world = await send("Page.createIsolatedWorld", { frameId: id, worldName: "browserlab-examining" });
    const { result } = await send("Runtime.evaluate", { expression: HAS_MARK, contextId: world.executionContextId });
    return result.value;
  }
  return Promise.race([look().catch(() => undefined), new Promise((done) => setTimeout(done, ANSWER_MS))]);
}

/** @param {chrome.tabs.Tab} tab */
async function examineTab({ id: tabId = -1, url, status }) {
  if (status === "unloaded") return undefined;
  // Attaching fails where a kernel is attached already, and that attachment is then used.
  const hasAttached = await chrome.debugger.attach({ tabId }, "1.3").then(
    () => true,
    () => false,
  );
  const isControl = await hasControlMark({ tabId });
  if (hasAttached) await chrome.debugger.detach({ tabId }).catch(() => {});
  if (siteOf((await chrome.tabs.get(tabId).catch(() => null))?.url) !== siteOf(url)) return undefined;
  if (isControl !== undefined) examined.set(tabId, siteOf(url));
  return isControl;
}

/** Before their addresses, which may hold a token, go to a kernel. @param {chrome.tabs.Tab[]} tabs */
export function examineAllowedTabs(tabs) {
  /** @param {chrome.tabs.Tab} tab */
  async function examine(tab) {
    if (!allows(tab.url) || examined.get(tab.id ?? -1) === siteOf(tab.url)) return;
    if (await examineTab(tab)) setControlSite(tab.url, true);
  }
  return afterExamining(() => Promise.all(tabs.map(examine)));
}

/** Grants those that are no control sites. Each is judged afresh, since its port may serve something else by now. @param {string[]} sites */
export function allowSites(sites) {
  return afterExamining(async () => {
    const open = await chrome.tabs.query({});
    /** @param {string} site */
    async function judge(site) {
      const verdicts = await Promise.all(open.filter((tab) => siteOf(tab.url) === site).map(examineTab));
      if (verdicts.includes(true)) setControlSite(site, true);
      else if (verdicts.includes(false) && !verdicts.includes(undefined)) setControlSite(site, false);
    }
    await Promise.all(sites.map(judge));
    await changeGrants({ sites: [...new Set([...grants.sites, ...sites])].filter((site) => !controlSites.has(site)) });
  });
}
