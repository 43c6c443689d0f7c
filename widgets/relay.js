// Draws other widgets and passes their messages on: in a marimo cell, or floating over a Voilà page.

import { ConnectionMonitor } from "./connection.js";
import { RemoteModel } from "./remote.js";

/** @typedef {import("./link.js").Model & {get: (name: string) => unknown}} RelayModel */

/** @param {string} script */
async function load(script) {
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  try {
    return (await import(url)).default;
  } finally {
    URL.revokeObjectURL(url);
  }
}

/** One relayed widget. @param {RelayModel} relay @param {string} id @param {{script: string, style: string}} files */
function mount(relay, id, { script, style }) {
  const model = new RemoteModel((message) => relay.send({ id, message }));
  // Its connection is the notebook's, so it is watched as any widget's is.
  Object.assign(model, { isConnected: undefined, widget_manager: relay.widget_manager });
  const el = document.createElement("div");
  el.append(Object.assign(document.createElement("style"), { textContent: style }));
  const rendered = load(script).then((widget) => widget.render({ model, el }));
  async function remove() {
    (await rendered)?.();
    el.remove();
  }
  return { model, el, remove };
}

/** @param {{model: RelayModel, el: HTMLElement}} context */
function render({ model, el }) {
  /** @type {Map<string, ReturnType<typeof mount>>} */
  const mounted = new Map();
  /** @param {Record<string, {script: string, style: string}>} widgets */
  function arrange(widgets) {
    for (const [id, { remove }] of mounted) if (!(id in widgets) && mounted.delete(id)) remove();
    for (const [id, files] of Object.entries(widgets)) {
      if (mounted.has(id)) continue;
      const part = mount(model, id, files);
      mounted.set(id, part);
      el.append(part.el);
    }
  }
  /** @param {any} received @param {DataView<ArrayBuffer>[]} buffers */
  function receive({ widgets, id, message }, buffers) {
    if (widgets) arrange(widgets);
    else mounted.get(id)?.model.receive(message, buffers);
  }
  el.classList.add("bl-relay");
  model.on("msg:custom", receive);
  model.send({ type: "hello" });
  return () => {
    model.off("msg:custom", receive);
    arrange({});
  };
}

/** @param {any} manager Jupyter's widget manager. @param {unknown} id */
async function lacksView(manager, id) {
  if (!manager.kernel || manager.kernel.isDisposed) return false; // The notebook has been closed.
  if (!manager.has_model(id)) return true;
  const { views = {} } = await manager.get_model(id);
  return Object.keys(views).length === 0;
}

/** @param {RelayModel} model */
function floatWhileNoView(model) {
  /** @type {(() => void) | null} */
  let close = null;
  let isOver = false;
  function hide() {
    close?.();
    close = null;
  }
  function stop() {
    isOver = true;
    clearInterval(timer);
    connection.close();
    hide();
  }
  // Nothing is left to answer after a restart, and the kernel cannot close it any more.
  const connection = new ConnectionMonitor(
    model,
    () => {},
    (state) => state === "ended" && stop(),
  );
  const timer = setInterval(async () => {
    const isNeeded = await lacksView(model.widget_manager, model.get("yields_to"));
    if (isNeeded && !isOver) close ??= float(model);
    else hide();
  }, 1000);
  return stop;
}

/** It is called as soon as the front end hears of the widget, whether or not an output shows it. @param {{model: RelayModel}} context */
function initialize({ model }) {
  if (model.get("floats")) return model.get("yields_to") ? floatWhileNoView(model) : float(model);
}

/** @param {RelayModel} model */
function float(model) {
  const el = Object.assign(document.createElement("div"), { className: "bl-floating" });
  document.body.append(el);
  const close = render({ model, el });
  return () => {
    close();
    el.remove();
  };
}

export default { initialize, render };
