// Devices: the list, pages' requests for one, the latest traffic in hex, and a box to send a report.

import { deviceChooser } from "./device-chooser.js";
import { button, chooser, footerBar, frame, h, inRow, Link, pollWhileInSight, tableOf, toolbar } from "./link.js";

const TRAFFIC_COLUMNS = ["#", "Time", "Device", "Way", "Report", "Bytes", "Fields"];

/** Keeps the choice, and leaves an unchanged list alone, since it may be open. @param {HTMLSelectElement} list @param {string[][]} options */
function refill(list, options) {
  const [chosen, key] = [list.value, JSON.stringify(options)];
  if (list.dataset.key === key) return;
  list.dataset.key = key;
  list.replaceChildren(...options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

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

/** @param {Record<string, any>} report */
function trafficRow({ seq, time, direction, device, kind, id, bytes, more, changed, fields }) {
  const hex = bytes.flatMap((/** @type {number} */ byte, /** @type {number} */ at) => {
    const attributes = { class: byte ? "" : "bl-faint", title: `Byte ${at}: ${byte}` };
    return [h(changed.includes(at) ? "mark" : "span", attributes, byte.toString(16).padStart(2, "0")), " "];
  });
  const clock = { hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3, hour12: false };
  const cells = [seq, new Date(time * 1000).toLocaleTimeString([], /** @type {object} */ (clock)), device];
  return h(
    "tr",
    { "data-direction": direction },
    ...cells.map((each) => h("td", {}, `${each}`)),
    h("td", { class: "bl-way" }, `${direction === "out" ? "→ out" : "← in"}`),
    h("td", {}, `${kind} ${id ?? ""}`),
    h("td", { class: "bl-hex" }, h("code", {}, ...hex, more ? `+${more}` : "")),
    h("td", { title: fields }, fields),
  );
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
  let isPaused = false;
  const ask = () => link.send("query", { device: source.value, direction: direction.value, text: text.value });
  const source = chooser("Device", { "": "Any device" }, ask);
  const direction = chooser("Direction", { "": "Both ways", out: "Out", in: "In" }, ask);
  const text = h("input", {
    type: "search",
    class: "bl-grow",
    "aria-label": "Filter reports",
    placeholder: "Filter by bytes or fields",
    oninput: ask,
  });
  const pause = button("Pause", () => {
    isPaused = !isPaused;
    pause.setAttribute("aria-pressed", String(isPaused));
  });
  const clear = button("Clear", () => {
    link.send("clear");
    ask();
  });
  const [list, reports, requests, sender] = [h("tbody"), h("tbody"), h("div"), sendBox(link)];
  const [count, note] = [h("span", { class: "bl-faint", role: "status" }), h("p", { class: "bl-faint bl-note" })];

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
  link.on("traffic", ({ rows, names, total, dropped }) => {
    reports.replaceChildren(...rows.map(trafficRow));
    refill(source, [["", "Any device"], ...names.map((/** @type {string} */ name) => [name, name])]);
    count.textContent = `${rows.length} of ${total.toLocaleString()}${dropped ? `, ${dropped.toLocaleString()} dropped` : ""}`;
  });

  const widget = frame(
    "bl-devices",
    requests,
    h("div", { class: "bl-scroll" }, tableOf("Devices", ["Device", "Ids", "Usage", "Where", "Granted to", ""], list)),
    note,
    toolbar(text, source, direction, count, pause, clear),
    h("div", { class: "bl-scroll" }, tableOf("Traffic", TRAFFIC_COLUMNS, reports)),
    link.problem,
    sender.element,
  );
  const stopPolling = pollWhileInSight(widget, 300, () => isPaused || ask());
  el.append(widget);
  link.send("hello");
  ask();
  return () => {
    stopPolling();
    link.close();
  };
}

export default { render };
