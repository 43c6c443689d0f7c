// Keeps a widget beside the notebook. A widget cannot reach JupyterLab's own panels, so it narrows the application.

import { icon } from "./icons.js";
import { button, h, toolbar } from "./link.js";

const DOCK_WIDTH = "min(45vw, 900px)";

/** Running a cell again closes its view and makes another. Each widget has its own copy of this module. */
let closedWhileDocked = false;

/**
 * What is narrowed: the application of JupyterLab, Notebook or Voilà. There is none in marimo, which
 * styles a widget only inside its shadow root, or in VS Code and Colab, where outputs are in frames.
 */
const application = () => document.querySelector("#main.jp-LabShell, body[data-notebook] #main");

/** @param {() => void} toggle */
export function dockButton(toggle) {
  return Object.assign(button("Dock beside the notebook", toggle, icon("dock")), { hidden: !application() });
}

/** @param {string} width An empty one gives the room back. */
function makeRoom(width) {
  const element = application();
  if (!(element instanceof HTMLElement)) return;
  if (getComputedStyle(element).position === "absolute") element.style.right = width;
  else element.style.marginRight = width;
}

export class Dock {
  /** @param {HTMLElement} widget */
  constructor(widget) {
    this.widget = widget;
    const bringBack = button("Bring back", () => this.toggle());
    this.stub = h("div", { class: "bl-widget" }, toolbar("Docked beside the notebook.", bringBack));
  }

  get isDocked() {
    return this.widget.classList.contains("bl-docked");
  }

  resume() {
    if (closedWhileDocked) this.toggle();
    closedWhileDocked = false;
  }

  close() {
    if (!this.isDocked) return;
    closedWhileDocked = true;
    this.toggle();
  }

  toggle() {
    const docking = !this.isDocked;
    if (docking) {
      for (const other of document.querySelectorAll(".bl-docked")) other.dispatchEvent(new Event("undock"));
      this.widget.addEventListener("undock", () => this.isDocked && this.toggle(), { once: true });
      this.widget.replaceWith(this.stub);
      document.body.append(this.widget);
    } else this.stub.replaceWith(this.widget);
    this.widget.classList.toggle("bl-docked", docking);
    this.widget.style.width = docking ? DOCK_WIDTH : "";
    makeRoom(docking ? DOCK_WIDTH : "");
    dispatchEvent(new Event("resize"));
  }
}
