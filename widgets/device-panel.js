// Devices: the list, pages' requests for one, the traffic, and a box to send a report.

import { deviceChooser } from "./device-chooser.js";
import { refill, trafficView } from "./device-traffic.js";
import { button, chooser, footerBar, frame, h, inRow, Link, pollWhileInSight, tableOf } from "./link.js";

/** @param {Record<string, any>} device @param {Link} link */
function deviceRow({ id, name, ids, usage, virtual, connected, origins }, link) {
  const revoke = (/** @type {string} */ origin) =>
    button(`Revoke ${name} from ${origin}`, () => link.send("revoke", { id, origin }), "Revoke");
  const grants = origins.map((/** @type {string} */ origin) => inRow(origin, revoke(origin)));
  const verb = connected ? "Unplug" : "Plug in";
  const actions = inRow(
    button(`Attach ${name} to the active tab`, () => link.send("attach", { id }), "Attach"),
    virtual ? button(`${verb} ${name}`, () => link.send("plug", { id, on: !connected }), verb) : "",
  );
  const cells = [
    [h("span", { class: "bl-health", "data-colour": connected ? "good" : "" }, name)],
    [h("code", {}, ids)],
    [h("code", {}, usage)],
    [virtual ? "virtual" : id],
    grants.length ? grants : [h("span", { class: "bl-faint" }, "nobody")],
    [actions],
  ];
  return h("tr", {}, ...cells.map((each) => h("td", {}, ...each)));
}

/** @param {Link} link */
function sendBox(link) {
  /** @type {Record<string, any>[]} */
  let devices = [];
  const offerReports = () => {
    const { reports = {}, virtual } = devices.find(({ id }) => id === target.value) ?? {};
    const kinds = [
      ["output", "output", "Output"],
      ["feature", "feature", "Feature"],
      ["read_feature", "feature", "Read feature"],
    ];
    if (virtual) kinds.push(["input", "input", "Inject input"]);
    const options = kinds.flatMap(([kind, own, label]) =>
      (reports[own] ?? []).map((/** @type {number} */ id) => [`${kind} ${id}`, `${label} ${id}`]),
    );
    refill(report, options);
  };
  const [target, report] = [chooser("Device to send to", {}, offerReports), chooser("Report", {}, () => {})];
  const data = h("input", {
    class: "bl-grow",
    "aria-label": "Bytes in hex",
    placeholder: "Bytes in hex, such as 01 ff",
    spellcheck: "false",
  });
  const send = button("Send", () => {
    const [kind, id] = report.value.split(" ");
    link.send("send", { id: target.value, kind, reportId: +id, data: data.value });
  });
  data.addEventListener("keydown", ({ key }) => key === "Enter" && send.click());
  const element = footerBar(target, report, data, send);
  /** @param {Record<string, any>[]} every */
  const update = (every) => {
    devices = every.filter(({ connected }) => connected);
    const options = devices.map(({ id, name }) => [id, name]);
    refill(target, options);
    offerReports();
    element.hidden = !devices.length;
  };
  return { element, update };
}

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  const [list, requests, sender, traffic] = [h("tbody"), h("div"), sendBox(link), trafficView(link)];
  const note = h("p", { class: "bl-faint bl-note" });

  link.on("devices", ({ devices, choosers, note: words }) => {
    list.replaceChildren(...devices.map((/** @type {object} */ each) => deviceRow(each, link)));
    note.textContent =
      words || (devices.length ? "" : "No device is plugged in. lab.devices.add(device) adds a virtual one.");
    sender.update(devices);
    if (requests.dataset.key === JSON.stringify(choosers)) return;
    requests.dataset.key = JSON.stringify(choosers);
    const card = (/** @type {any} */ each) =>
      h("div", { class: "bl-request", role: "dialog", "aria-label": "Choose a device" }, ...deviceChooser(each, link));
    requests.replaceChildren(...choosers.map(card));
  });

  const widget = frame(
    "bl-devices",
    requests,
    h("div", { class: "bl-scroll" }, tableOf("Devices", ["Device", "Ids", "Usage", "Where", "Granted to", ""], list)),
    note,
    ...traffic.elements,
    link.problem,
    sender.element,
  );
  const stopPolling = pollWhileInSight(widget, 300, traffic.poll);
  el.append(widget);
  link.send("hello");
  traffic.poll();
  return () => {
    stopPolling();
    link.send("leave");
    link.close();
  };
}

export default { render };
