// Pairing, and the switches. The service worker enforces them, and examines a site before it is allowed.

import { currentTab } from "./current-tab.js";
import { button, frame, h } from "./widgets/link.js";
import {
  changeGrants,
  controlSites,
  grants,
  grantsLoaded,
  onGrantsChanged,
  revokeSite,
  siteOf,
} from "./worker/grants.js";

const state = h("b", { role: "status", class: "bl-grow" });
const problem = h("div", { class: "bl-problem", role: "alert" });
const code = h("input", {
  class: "bl-grow",
  "aria-label": "Pairing code",
  placeholder: "Pairing code",
  autocomplete: "off",
});
const port = h("input", { type: "number", min: 1, max: 65535, "aria-label": "Forwarded port", placeholder: "Port" });
const connect = button("Connect", async () => {
  problem.textContent = await chrome.runtime.sendMessage({
    code: code.value,
    forwarded: Number(port.value) || undefined,
  });
  if (!problem.textContent) code.value = port.value = "";
});
connect.classList.add("bl-primary");
code.addEventListener("keydown", ({ key }) => key === "Enter" && connect.click());
const resume = button("Resume", () => changeGrants({ paused: false }));
const unpair = button("Unpair", () => changeGrants({ pairings: [] }));
const [granted, framed] = [h("ul", { "aria-label": "Allowed sites" }), h("ul", { "aria-label": "Sites in frames" })];
const leftOut = h("small", { class: "warning" });

/** @param {(string | undefined)[]} urls */
const sitesOf = (urls) => [...new Set(urls.map(siteOf).filter((each) => each !== null))];
/** @param {(string | undefined)[]} urls */
const allow = (urls) => chrome.runtime.sendMessage({ allow: sitesOf(urls) });
/** @param {string[]} sites @param {string} site */
const without = (sites, site) => sites.filter((each) => each !== site);

const allowThis = button("Allow this site", async () => allow([(await currentTab())?.url]));
const allowOpen = button("Allow all open tabs", async () =>
  allow((await chrome.tabs.query({})).map((each) => each.url)),
);
const revokeAll = button("Revoke all", () => changeGrants({ sites: [], logins: [], everywhere: false }));

/** @param {"input" | "everywhere" | "mayOpen" | "mayClose"} name @param {string} label @param {string} [warning] */
function toggle(name, label, warning = "") {
  const box = h("input", { type: "checkbox", onchange: () => changeGrants({ [name]: box.checked }) });
  const show = () => Object.assign(box, { checked: grants[name] });
  onGrantsChanged.add(show);
  show();
  return h("div", {}, h("label", {}, box, label), warning && h("small", { class: "warning" }, warning));
}

/** @param {string} site */
function grantRow(site) {
  const onchange = () => changeGrants({ logins: [...without(grants.logins, site), ...(box.checked ? [site] : [])] });
  const box = h("input", {
    type: "checkbox",
    "aria-label": `Share login of ${site}`,
    checked: grants.logins.includes(site),
    onchange,
  });
  const share = h("label", { title: "Lets its cookies go to the lab's browser" }, box, "Share login");
  return h(
    "li",
    { class: "bl-row" },
    h("span", { class: "bl-grow" }, site),
    share,
    button(`Revoke ${site}`, () => revokeSite(site), "Revoke"),
  );
}

/** @param {string} site */
const frameRow = (site) =>
  h(
    "li",
    { class: "bl-row" },
    h("span", { class: "bl-grow" }, `In a frame: ${site}`),
    button(`Allow ${site}`, () => allow([site]), "Allow"),
  );

async function draw() {
  /** @type {{ports?: number[], problem?: string}} */
  const { ports = [], problem: trouble } = await chrome.storage.session.get();
  const waiting = grants.pairings.length ? "Paired, and waiting for a kernel" : "Not paired";
  const kernels = `Connected to ${ports.length > 1 ? `${ports.length} kernels` : "a kernel"}`;
  if (grants.paused) state.textContent = "Paused: you cancelled the bar";
  else if (ports.length) state.textContent = kernels;
  else state.textContent = trouble || waiting;
  [resume.hidden, unpair.hidden] = [!grants.paused, !grants.pairings.length];
  revokeAll.hidden = !grants.sites.length && !grants.everywhere;
  granted.replaceChildren(...grants.sites.map(grantRow));
  leftOut.textContent = controlSites.size
    ? `Never allowed, since a kernel is controlled there: ${[...controlSites].join(", ")}`
    : "";
  const tab = await currentTab();
  allowThis.disabled = !siteOf(tab?.url);
  allowThis.title = siteOf(tab?.url) ?? "";
  const isListed = tab?.id && !grants.everywhere && grants.sites.includes(allowThis.title);
  const frames = (isListed && (await chrome.webNavigation.getAllFrames({ tabId: Number(tab.id) }))) || [];
  framed.replaceChildren(
    ...sitesOf(frames.map((each) => each.url))
      .filter((each) => !grants.sites.includes(each) && !controlSites.has(each))
      .map(frameRow),
  );
}

const [own] = await Promise.all([chrome.windows.getCurrent(), grantsLoaded]);
const row = (/** @type {Node[]} */ ...children) => h("div", { class: "bl-row" }, ...children);
const tunnel = h(
  "details",
  {},
  h("summary", {}, "The kernel is behind SSH or in Docker"),
  h("label", {}, "Its port here is", port),
);
document.body.append(
  frame(
    "bl-popup",
    h("section", {}, row(state, resume, unpair), row(code, connect), tunnel, problem),
    h(
      "section",
      {},
      h("h2", {}, "Sites that may be read"),
      row(allowThis, allowOpen, revokeAll),
      granted,
      framed,
      leftOut,
    ),
    h(
      "section",
      {},
      toggle("input", "Allow input", "It can then click, type and run scripts as you, on those sites."),
      toggle("everywhere", "Allow all sites", "That takes in your mail and your bank."),
      toggle("mayOpen", "May open tabs"),
      toggle("mayClose", "May close the tabs that it opened"),
    ),
    h(
      "section",
      {},
      button("Open the side panel", () => chrome.sidePanel.open({ windowId: Number(own.id) })),
      button("Let go of all tabs", () => chrome.runtime.sendMessage({ letGo: true })),
    ),
  ),
);
onGrantsChanged.add(draw);
chrome.storage.session.onChanged.addListener(draw);
draw();
