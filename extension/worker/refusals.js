// The extension's refusals. The kernel raises the error that `kind` names, with this message.

import { allows, grants, isControlSite } from "./grants.js";

export class Refusal extends Error {
  /** @param {string} message @param {"denied" | "unsupported" | "input" | "not_found" | "gone"} [kind] */
  constructor(message, kind = "denied") {
    super(message);
    this.kind = kind;
  }
}

export const CANCELLED =
  "the user cancelled the debugging bar. They can press Resume in the extension's popup or side panel.";
export const SITE = `the site is not allowed. The user can press "Allow this site" in the extension's popup.`;

const CONTROL_SITE =
  "the site is not allowed: it is a Jupyter server or browserlab's own page, which no switch opens. Use the lab's browser.";

/** @param {string} [url] */
export function siteRefusal(url) {
  if (grants.paused) return new Refusal(CANCELLED);
  return new Refusal(isControlSite(url) ? CONTROL_SITE : SITE);
}

/** For an address that no tab shows yet. @param {string} url */
export function requireDestination(url) {
  const isWeb = /^https?:/i.test(url);
  if (url === "about:blank" || (isWeb && allows(url))) return;
  if (grants.paused || isControlSite(url)) throw siteRefusal(url);
  const remedy = `The user can go to that address and press "Allow this site" in the extension's popup.`;
  throw new Refusal(`the site is not allowed. ${isWeb ? remedy : "Only http and https sites can be."}`);
}

/** @param {string} what */
export const unsupported = (what) =>
  new Refusal(`${what} is not possible in your everyday browser. Use the lab's browser.`, "unsupported");

export function requireInput() {
  if (!grants.input)
    throw new Refusal(`input is not allowed. The user can tick "Allow input" in the extension's popup.`);
}
