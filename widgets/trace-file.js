// A trace in a saved file, which holds its data and its pictures.

import { h } from "./link.js";
import { TraceViewer } from "./trace-viewer.js";

const savedTrace = JSON.parse(document.getElementById("trace")?.textContent ?? "");
const savedViewer = new TraceViewer(
  savedTrace,
  async (index) => `data:image/jpeg;base64,${savedTrace.pictures[index]}`,
);
document.title = savedTrace.title;
document.body.append(h("main", { class: "bl-widget bl-trace bl-trace-file" }, savedViewer.element));
savedViewer.begin();
