// The devices' traffic in hex: its filter, its pages and its export.

import { button, chooser, h, tableOf, toolbar } from "./link.js";

const TRAFFIC_COLUMNS = ["#", "Time", "Device", "Way", "Report", "Bytes", "Fields"];
const TRAFFIC_TURNS = ["Newest", "Newer", "Older", "Oldest"];

/** Keeps the choice, and leaves an unchanged list alone, since it may be open. @param {HTMLSelectElement} list @param {string[][]} options */
export function refill(list, options) {
  const [chosen, key] = [list.value, JSON.stringify(options)];
  if (list.dataset.key === key) return;
  list.dataset.key = key;
  list.replaceChildren(...options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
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

/** Such as "101–200 of 250 matches in 2,518 reports". @param {Record<string, any>} page @param {boolean} isFiltered */
function trafficCount({ rows, skipped, matches, total, dropped }, isFiltered) {
  const counted = (/** @type {number} */ count, /** @type {string} */ one, /** @type {string} */ many) =>
    `${count.toLocaleString()} ${count === 1 ? one : many}`;
  const range = `${(skipped + 1).toLocaleString()}–${(skipped + rows.length).toLocaleString()} of `;
  return [
    rows.length < matches ? range : "",
    isFiltered ? `${counted(matches, "match", "matches")} in ` : "",
    counted(total, "report", "reports"),
    dropped ? `. ${counted(dropped, "older report was", "older reports were")} dropped, and not searched.` : "",
  ].join("");
}

/** `poll` asks for what is new, unless the view is paused. @param {import("./link.js").Link} link */
export function trafficView(link) {
  /** The number of the page's newest report, or null to follow the latest. @type {number | null} */
  let newest = null;
  /** @type {Record<string, number | null>} */
  let turns = {};
  const [reports, count] = [h("tbody"), h("span", { class: "bl-faint bl-grow", role: "status" })];
  const filter = () => Object.fromEntries(Object.entries(controls).map(([name, { value }]) => [name, value]));
  const ask = () => link.send("query", { filter: filter(), newest });
  function search() {
    newest = null;
    count.textContent = "Searching…";
    ask();
  }
  const controls = {
    text: h("input", {
      type: "search",
      class: "bl-grow",
      "aria-label": "Filter reports",
      placeholder: "Bytes (02 4b) or fields (x=5)",
      oninput: search,
    }),
    device: chooser("Device", { "": "Any device" }, search),
    direction: chooser("Direction", { "": "Both ways", out: "Out", in: "In" }, search),
    kind: chooser("Kind", { "": "Any kind" }, search),
    report_id: chooser("Report id", { "": "Any id" }, search),
  };
  const turners = TRAFFIC_TURNS.map((name) =>
    button(name, () => {
      newest = turns[name] ?? null;
      ask();
    }),
  );
  const pause = button("Pause", () => pause.setAttribute("aria-pressed", String(pause.ariaPressed !== "true")));
  const clear = button("Clear", () => {
    link.send("clear");
    search();
  });
  const exporter = button("Export CSV", () => link.send("export", { filter: filter() }));
  const scroller = h("div", { class: "bl-scroll" }, tableOf("Traffic", TRAFFIC_COLUMNS, reports));

  link.on("traffic", (page) => {
    const wanted = filter();
    if (Object.keys(wanted).some((name) => wanted[name] !== page.filter[name])) return;
    reports.replaceChildren(...page.rows.map(trafficRow));
    count.textContent = trafficCount(page, Object.values(wanted).some(Boolean));
    turns = page.turns;
    for (const [at, name] of TRAFFIC_TURNS.entries()) turners[at].disabled = !(name in turns);
    exporter.disabled = !page.matches;
    for (const [name, offered] of Object.entries(page.choices)) {
      // A choice stays in its list after its reports have gone, since it still filters.
      const values = [...new Set([...offered.map(String), wanted[name]])].filter(Boolean);
      const list = Reflect.get(controls, name);
      refill(list, [["", list.options[0].text], ...values.map((each) => [each, each])]);
    }
  });
  link.on("exported", (_, [csv]) => {
    const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
    h("a", { href, download: "traffic.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  for (const turner of turners) turner.addEventListener("click", () => scroller.scrollTo({ top: 0 }));
  const elements = [toolbar(...Object.values(controls), pause, clear), toolbar(count, ...turners, exporter), scroller];
  return { elements, poll: () => pause.ariaPressed === "true" || ask() };
}
