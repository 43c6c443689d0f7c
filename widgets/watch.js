// The watch page: the live view and the questions, without a notebook.

import { h } from "./link.js";
import liveView from "./live-view.js";
import question from "./question-card.js";
import { RemoteModel } from "./remote.js";

const KINDS = { LiveView: liveView, QuestionCard: question };
const [notice, main] = [h("p", { role: "status" }, "Connecting"), h("main", { id: "main" })];
/** @type {Map<string, {model: RemoteModel, remove: () => void}>} */
const shown = new Map();
const RECONNECT_MS = 2000;
let socket = connect();

function connect() {
  const opened = Object.assign(new WebSocket(new URL("socket", location.href)), { binaryType: "arraybuffer" });
  opened.addEventListener("message", receive);
  opened.addEventListener("close", () => {
    notice.replaceChildren("The server has stopped.");
    for (const { model } of shown.values()) model.isConnected = false;
    setTimeout(() => {
      socket = connect();
    }, RECONNECT_MS);
  });
  return opened;
}

/** @param {Record<string, keyof KINDS>} widgets */
function arrange(widgets) {
  for (const [id, { remove }] of shown) if (!(id in widgets) && shown.delete(id)) remove();
  for (const [id, kind] of Object.entries(widgets).filter(([each]) => !shown.has(each))) {
    const [model, el] = [new RemoteModel((message) => socket.send(JSON.stringify({ id, message }))), h("div")];
    main.prepend(el);
    el.style.order = kind === "LiveView" ? "1" : "0";
    const close = KINDS[kind].render({ model, el });
    const remove = () => {
      close();
      el.remove();
    };
    shown.set(id, { model, remove });
  }
  for (const { model } of shown.values()) model.isConnected = true;
  notice.textContent = shown.size ? "" : "No page is open, and nothing is being asked.";
  document.title = Object.values(widgets).includes("QuestionCard") ? "● browserlab asks" : "browserlab";
}

/** A line of JSON, then a picture's or a file's bytes. @param {MessageEvent} event */
function receive({ data }) {
  const end = new Uint8Array(data).indexOf(10);
  const { widgets, id, message } = JSON.parse(new TextDecoder().decode(data.slice(0, end)));
  if (widgets) arrange(widgets);
  else shown.get(id)?.model.receive(message, [new DataView(data, end + 1)]);
}

document.body.append(notice, main);
