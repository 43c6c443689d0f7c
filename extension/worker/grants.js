// What the user has allowed. The popup writes it, and nothing that a kernel sends can.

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
export const grantsLoaded = chrome.storage.local.get(DEFAULTS).then((stored) => Object.assign(grants, stored));
/** @type {Set<() => void>} */
export const onGrantsChanged = new Set();

chrome.storage.local.onChanged.addListener((changes) => {
  for (const [name, { newValue }] of Object.entries(changes))
    Reflect.set(grants, name, newValue ?? Reflect.get(DEFAULTS, name));
  for (const listener of onGrantsChanged) listener();
});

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
  return !!site && !grants.paused && (grants.everywhere || grants.sites.includes(site));
}

/** @param {string} url */
export const shownUrl = (url) => (url === "about:blank" || allows(url) ? url : HIDDEN);
