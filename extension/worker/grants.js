// What the user has allowed. Only the popup and the side panel add to it, and nothing that a kernel sends can.

/** Stands for every address that the user has not allowed. */
export const HIDDEN = "about:not-allowed";

/** @typedef {{id: string, secret: string, ports: number[], forwarded?: number}} Pairing */
const DEFAULTS = {
  format: 1,
  sites: /** @type {string[]} */ ([]),
  /** The sites whose cookies may leave the browser. */
  logins: /** @type {string[]} */ ([]),
  everywhere: false,
  input: false,
  mayOpen: true,
  mayClose: true,
  /** Since the user cancelled the debugging bar. */
  paused: false,
  pairings: /** @type {Pairing[]} */ ([]),
};

export const grants = { ...DEFAULTS };
/** The sites that no grant covers, as control-sites.js has found them since the browser started. @type {Set<string>} */
export const controlSites = new Set();
const CONTROL_KEY = "control:";

export const grantsLoaded = Promise.all([
  chrome.storage.local.get(DEFAULTS).then((stored) => Object.assign(grants, stored)),
  chrome.storage.session.get().then((stored) => {
    for (const [key, value] of Object.entries(stored)) followControlSite(key, value);
  }),
]);
/** @type {Set<() => void>} */
export const onGrantsChanged = new Set();

chrome.storage.local.onChanged.addListener((changes) => {
  for (const [name, { newValue }] of Object.entries(changes))
    Reflect.set(grants, name, newValue ?? Reflect.get(DEFAULTS, name));
  for (const listener of onGrantsChanged) listener();
});

chrome.storage.session.onChanged.addListener((changes) => {
  for (const [key, { newValue }] of Object.entries(changes)) followControlSite(key, newValue);
  if (Object.keys(changes).some((key) => key.startsWith(CONTROL_KEY)))
    for (const listener of onGrantsChanged) listener();
});

/** @param {string} key In the session's storage. @param {unknown} isControl */
function followControlSite(key, isControl) {
  if (!key.startsWith(CONTROL_KEY)) return;
  const site = key.slice(CONTROL_KEY.length);
  if (isControl) controlSites.add(site);
  else controlSites.delete(site);
}

/** A control site also loses the grants that it had. @param {string | undefined} url @param {boolean} isControl */
export function setControlSite(url, isControl) {
  const site = siteOf(url);
  if (!site || controlSites.has(site) === isControl) return;
  followControlSite(CONTROL_KEY + site, isControl);
  chrome.storage.session.set({ [CONTROL_KEY + site]: isControl });
  if (isControl) revokeSite(site);
}

/** @param {string} site */
export function revokeSite(site) {
  const isOther = (/** @type {string} */ each) => each !== site;
  return changeGrants({ sites: grants.sites.filter(isOther), logins: grants.logins.filter(isOther) });
}

/** @param {string | undefined} url */
export const isControlSite = (url) => controlSites.has(siteOf(url) ?? "");

/** @param {Partial<typeof DEFAULTS>} changes */
export function changeGrants(changes) {
  Object.assign(grants, changes);
  return chrome.storage.local.set({ format: DEFAULTS.format, ...changes });
}

/** The origin of an http(s) address. @param {string | undefined} url */
export function siteOf(url) {
  const origin = URL.parse(url ?? "")?.origin ?? "";
  return /^https?:/.test(origin) ? origin : null;
}

/** @param {string | undefined} url */
export function allows(url) {
  const site = siteOf(url);
  return !!site && !grants.paused && !controlSites.has(site) && (grants.everywhere || grants.sites.includes(site));
}

/** @param {string} url */
export const shownUrl = (url) => (url === "about:blank" || allows(url) ? url : HIDDEN);
