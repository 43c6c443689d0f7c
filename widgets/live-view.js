// The live view: a tab's picture among a browser's controls.

import { focusedElement } from "./focus.js";
import { Dock, dockButton } from "./dock.js";
import { Glow } from "./glow.js";
import { icon } from "./icons.js";
import { button, chooser, footerBar, frame, h, inRow, Link, toolbar } from "./link.js";
import { dismissOnNextAction } from "./notices.js";
import { Prompts } from "./prompts.js";
import { LiveScreen } from "./screen.js";
import { downloadShelf, HealthLight, tabStrip, ticker } from "./status.js";
import { Takeover } from "./takeover.js";

/** @param {number[]} values @param {string} unit */
const withUnit = (values, unit) => Object.fromEntries(values.map((value) => [value, `${value}${unit}`]));

/** The row of settings that is folded away at first. @param {Link} link @param {HTMLElement} viewport @param {Glow} glow */
function optionsRow(link, viewport, glow) {
  const restream = () => link.send("stream", { rate: +rate.value, quality: +quality.value, follow: follow.checked });
  const device = chooser("Device", {}, (name) => link.send("emulate", { device: name }));
  const zoom = chooser("Zoom", withUnit([25, 50, 75, 100, 125, 150, 200, 300, 500], "%"), (value) =>
    link.send("emulate", { zoom: +value }),
  );
  const resize = (/** @type {string} */ value) => viewport.classList.toggle("bl-actual", value === "actual");
  const size = chooser("Size", { fit: "Fit", actual: "1:1" }, resize);
  const rate = chooser("Frame rate", withUnit([1, 5, 15, 30, 60], " fps"), restream);
  const quality = chooser("Quality", { 40: "Low quality", 70: "Good quality", 92: "Best quality" }, restream);
  const follow = h("input", { type: "checkbox", onchange: restream });
  const agents = h("input", {
    type: "checkbox",
    checked: true,
    onchange: () => Object.assign(glow, { wanted: agents.checked }),
  });
  link.on("presets", ({ names }) =>
    device.replaceChildren(
      h("option", { value: "" }, "No device"),
      ...names.map((/** @type {string} */ name) => h("option", {}, name)),
    ),
  );
  const switches = [h("label", {}, follow, "Follow the active tab"), h("label", {}, agents, "Show when agents act")];
  const element = h("div", { class: "bl-bar", hidden: true }, device, zoom, size, rate, quality, ...switches);
  /** @param {Record<string, any>} options */
  function update(options) {
    for (const [name, list] of Object.entries({ device, zoom, rate, quality }))
      if (list !== focusedElement()) list.value = options[name];
    if (follow !== focusedElement()) follow.checked = options.follow;
  }
  return { element, update };
}

/** @param {{name: string}} file @param {DataView<ArrayBuffer>[]} buffers */
function saveFile({ name }, buffers) {
  const href = URL.createObjectURL(new Blob(buffers, { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  const screen = new LiveScreen(link);
  const takeover = new Takeover(link, screen, () => hold(false));
  const [prompts, glow, light] = [new Prompts(link, takeover), new Glow(link, screen), new HealthLight(screen)];
  const [tabs, shelf, latest] = [tabStrip(link), downloadShelf(link), ticker()];
  const picture = h("div", { class: "bl-picture" }, screen.canvas, takeover.keys, glow.element, takeover.hint.element);
  const viewport = h("div", { class: "bl-viewport" }, picture);
  const options = optionsRow(link, viewport, glow);
  let annotating = false;
  let isNew = true;

  /** @param {boolean} on */
  function hold(on) {
    if (!on && annotating) link.send("annotate", { on });
    link.send("hold", { on });
    takeover.active = on;
    if (!on) takeover.releaseKeyboard();
    holder.textContent = on ? "Hand back" : "Take over";
    (on ? takeover.keys : holder).focus({ preventScroll: true });
  }
  const holder = button("Take over", () => hold(!takeover.active));
  const annotator = button("Annotate", () => link.send("annotate", { on: !annotating }));
  const usersBrowser = h("div", { class: "bl-users-browser", hidden: true });
  const banner = h("div", { class: "bl-banner", hidden: true });
  const address = h("input", { class: "bl-address", "aria-label": "Address", spellcheck: "false" });
  address.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter") return;
    link.send("go", { url: address.value });
    address.blur();
  });
  const toggleFullScreen = () => (document.fullscreenElement ? document.exitFullscreen() : widget.requestFullscreen());
  const back = button("Back", () => link.send("history", { by: -1 }), icon("back"));
  const forward = button("Forward", () => link.send("history", { by: 1 }), icon("forward"));
  const reload = button("Reload", () => link.send("history", { by: 0 }), icon("reload"));
  const bar = toolbar(
    back,
    forward,
    reload,
    address,
    // In a narrow view these go to a second line together, which leaves the first to the address.
    inRow(
      holder,
      annotator,
      button("Screenshot", () => link.send("screenshot"), icon("camera")),
      dockButton(() => dock.toggle()),
      // A frame, as in VS Code and Colab, may not be allowed the screen.
      Object.assign(button("Full screen", toggleFullScreen, icon("expand")), { hidden: !document.fullscreenEnabled }),
      button("View options", () => options.element.toggleAttribute("hidden"), icon("options")),
    ),
  );
  const footer = footerBar(latest, light.element);
  const main = h("div", { class: "bl-main" }, viewport, takeover.warning, prompts.element);
  const widget = frame("bl-live", tabs, bar, options.element, usersBrowser, banner, link.problem, main, shelf, footer);
  const dock = new Dock(widget);
  // The tab may have been put in annotate mode by code, and then the first press is the person's way of taking it.
  screen.canvas.addEventListener("pointerenter", () => {
    if (annotating && !takeover.active) link.send("hold", { on: true });
  });

  dismissOnNextAction(widget, link.problem);
  link.on("left", () => {
    link.problem.replaceChildren();
    prompts.dismiss();
  });
  link.on("file", saveFile);
  link.on("status", (status) => {
    light.status = { health: status.health, age: status.age ?? 0, receivedAt: performance.now() };
    tabs.update([status.tabs, status.tab]);
    shelf.update(status.downloads);
    latest.update(status.ticker);
    options.update(status.options);
    prompts.showDialog(status.dialog, status.devices);
    if (address !== focusedElement()) address.value = status.url;
    back.disabled = !status.history.back;
    forward.disabled = !status.history.forward;
    reload.disabled = status.health === "closed";
    widget.classList.toggle("bl-tab-closed", status.health === "closed");
    if (!status.held) prompts.dismiss();
    annotating = status.annotating;
    takeover.followHold(widget, status, isNew);
    widget.classList.toggle("bl-held", status.held);
    holder.textContent = status.held ? "Hand back" : "Take over";
    holder.classList.toggle("bl-primary", status.held);
    annotator.setAttribute("aria-pressed", String(annotating));
    let advice = status.held ? "You have the tab. Shift+Esc hands it back." : "";
    if (annotating) advice = "Click an element to pin a note to it.";
    banner.textContent = status.reason ?? advice;
    usersBrowser.hidden = !status.usersBrowser;
    usersBrowser.textContent = `${status.usersBrowser} your browser`;
    banner.hidden = !status.reason;
    holder.title = advice;
    isNew = false;
  });
  el.append(widget);
  dock.resume();
  link.send("hello");
  return () => {
    clearInterval(light.timer);
    takeover.releaseKeyboard();
    dock.close();
    screen.close();
    link.close();
  };
}

export default { render };
