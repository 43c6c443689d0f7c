// The side panel's Workflows tab: the notebook's widget, on the chosen kernel or else the first that answers.

import { h } from "./widgets/link.js";
import { RemoteModel } from "./widgets/remote.js";
import workflows from "./widgets/workflow-panel.js";

const NO_KERNEL = "No kernel is listening. Run browserlab serve, or lab.extension.serve() in a notebook.";

export class WorkflowsTab {
  /** @param {(message: object) => void} post To one kernel if the message names it, and else to all. */
  constructor(post) {
    this.post = post;
    this.element = h("div", { class: "workflows" }, h("p", {}, NO_KERNEL));
    /** @type {{kernel: number, el: HTMLElement, model: RemoteModel, close: () => void} | null} */
    this.shown = null;
  }

  /** @param {number[]} ports Those of the kernels that it may show. @param {number} [chosen] */
  follow(ports, chosen) {
    if (this.shown && !ports.includes(this.shown.kernel)) {
      this.shown.close();
      this.shown = null;
      this.element.replaceChildren(h("p", {}, NO_KERNEL));
    }
    this.post({ kind: "watch", kernel: chosen ?? this.shown?.kernel });
  }

  /** @param {Record<string, any>} event */
  receive({ kind, kernel, message, anew }) {
    if (kind === "watching" && !this.shown) {
      const el = h("div");
      const model = new RemoteModel((sent) => this.post({ kind: "workflows", kernel, message: sent }));
      this.element.replaceChildren(el);
      this.shown = { kernel, el, model, close: workflows.render({ model, el }) };
    } else if (this.shown && this.shown.kernel === kernel) {
      if (kind === "workflows") this.shown.model.receive(message);
      if (kind === "watching" && anew) this.shown.el.dispatchEvent(new CustomEvent("bl-refresh"));
    }
  }

  /** @param {string} name */
  run(name) {
    this.shown?.el.dispatchEvent(new CustomEvent("bl-run", { detail: name }));
  }
}
