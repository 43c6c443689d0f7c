// The links of a page, with what tells whether following one does more than show a page.

const METHOD_ATTRIBUTES = ["data-method", "data-turbo-method", "data-ajax-method", "formmethod", "method"];
const SENDS_OR_CONFIRMS =
  "[hx-post], [hx-put], [hx-patch], [hx-delete], [hx-confirm], [data-hx-post], [data-hx-delete], " +
  "[data-confirm], [data-turbo-confirm], [onclick*='confirm(']";

/** @param {Element} element @returns {Element[]} */
function linksWithin(element) {
  const links = queryWithin(element, "a[*|href], area[href]");
  for (const each of queryWithin(element, "*")) {
    for (const child of shadowOf(each)?.children ?? []) {
      if (matchesCss(child, "a[href]")) links.push(child);
      for (const link of linksWithin(child)) links.push(link);
    }
  }
  return links;
}

/** What a link says. One that is only an icon is named by its classes. @param {Element} link */
function labelsOfLink(link) {
  const parts = [link, ...queryWithin(link, "*").slice(0, 10)];
  const slotted = parts.flatMap((part) => (part instanceof HTMLSlotElement ? part.assignedNodes() : []));
  const text = oneLine([link, ...slotted].map((node) => node.textContent).join(" "));
  const attributes = /\p{L}/u.test(text) ? ["aria-label", "title"] : ["aria-label", "title", "alt", "class"];
  const named = parts.flatMap((part) => attributes.map((name) => attr(part, name) ?? ""));
  return [text, ...named].filter(Boolean).map((label) => oneLine(label.slice(0, 200)));
}

/** An app that has its routes in the fragment names a heading as "#/guide?id=install". @param {string} url */
function withoutHeadingOfRoute(url) {
  const [, page, id] = url.match(/^(.*#!?\/[^?]*)\?id=([^&]+)$/) ?? [];
  const isHere = page === location.href.replace(/\?id=[^&#]*$/, "") || page === `${location.href}#/`;
  const named = isHere ? document.getElementById(new URLSearchParams(`id=${id}`).get("id") ?? "") : null;
  return named && matchesCss(named, "h1, h2, h3, h4, h5, h6") ? page : url;
}

/** @param {Element} link */
function describeLink(link) {
  const href = attr(link, "href") ?? attr(link, "xlink:href") ?? "";
  const methods = METHOD_ATTRIBUTES.map((name) => attr(link, name) ?? "");
  return {
    url: withoutHeadingOfRoute(URL.parse(href, document.baseURI)?.href ?? ""),
    labels: labelsOfLink(link),
    isDownload: attr(link, "download") !== null,
    sends: methods.some((method) => /^(post|put|patch|delete)$/i.test(method)) || matchesCss(link, SENDS_OR_CONFIRMS),
  };
}

/** Where a `<meta http-equiv="refresh">` is about to lead. */
function refreshTarget() {
  const content = document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content") ?? "";
  const [, seconds, address] = content.match(/^\s*([\d.]+)\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i) ?? [];
  return address ? { url: URL.parse(address, document.baseURI)?.href ?? "", seconds: Number(seconds) } : null;
}

function canonicalAddress() {
  const href = document.querySelector("link[rel~=canonical i][href]")?.getAttribute("href");
  return href ? (URL.parse(href, document.baseURI)?.href ?? "") : "";
}

/** Whether the page asks for an existing password, as a form to sign up or to change one does not. */
function asksToSignIn() {
  const passwords = [...document.querySelectorAll("input[type=password]")].filter(isShown);
  return passwords.length === 1 && attr(passwords[0], "autocomplete") !== "new-password" && isSignInPage();
}

/** Hidden links count too, since menus fold. `links` is null if there are too many. @param {number} most */
function pageLinks(most) {
  const links = document.documentElement ? linksWithin(document.documentElement) : [];
  return {
    type: document.contentType,
    links: links.length > most ? null : links.map(describeLink).filter((link) => /^https?:/.test(link.url)),
    refresh: refreshTarget(),
    canonical: canonicalAddress(),
    text: document.body ? shownText(document.body) : "",
    asksToSignIn: asksToSignIn(),
  };
}
