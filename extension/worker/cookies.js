// The cookies of a tab's own site, which need a consent of their own. The debugger would give those of every site.

import { grants, siteOf } from "./grants.js";
import { Refusal, requireInput } from "./refusals.js";

/** @typedef {import("./session.js").Session} Session */

/** @param {Session} session */
function consentedHost({ tab }) {
  tab.requireSite();
  const site = siteOf(tab.frames.mainUrl) ?? "";
  if (!grants.logins.includes(site))
    throw new Refusal(
      `the site's login is not shared. The user can tick "Share login" in the extension's popup, where "Allow this site" lists it.`,
    );
  return new URL(site).hostname;
}

/** @param {string} domain @param {string} host */
const isFor = (domain, host) => domain === host || (domain.startsWith(".") && `.${host}`.endsWith(domain));

/** A host's cookies go to all its ports, so those of a site on localhost include Jupyter's login. @param {string} name @param {string} host */
const isJupyterLogin = (name, host) =>
  name.startsWith(`username-${host.replace(/[^a-z\d]/gi, "-")}`) || name.startsWith("jupyterhub-");

/** @param {Session} session */
export async function readCookies(session) {
  consentedHost(session);
  /** @type {{cookies: Record<string, any>[]}} */
  const { cookies } = await session.send("Storage.getCookies");
  const host = consentedHost(session);
  const isOwnPartition = (/** @type {string} */ top = `//${host}`) => isFor(`.${top.split("//")[1]}`, host);
  const own = cookies.filter((each) => isFor(each.domain, host) && isOwnPartition(each.partitionKey?.topLevelSite));
  return { cookies: own.filter((each) => !isJupyterLogin(each.name, host)) };
}

/** @param {Session} session @param {Record<string, any>} params @param {string} method */
export function changeCookies(session, params, method) {
  requireInput();
  const host = consentedHost(session);
  for (const { domain, url } of method === "Network.setCookies" ? params.cookies : [params])
    if (!(domain || url) || (domain && !isFor(domain, host)) || (url && URL.parse(url)?.hostname !== host))
      throw new Refusal("that cookie is another site's.");
  return session.send(method, params);
}
