// Shows that an agent or a workflow is acting: a glowing edge, a label, its target and its pointer.

import { h, place } from "./link.js";

const GLOW_MS = 2500;

export class Glow {
  /** @param {import("./link.js").Link} link @param {import("./screen.js").LiveScreen} screen */
  constructor(link, screen) {
    const [label, target, pointer] = ["label", "target", "pointer"].map((part) =>
      h("span", { class: `bl-glow-${part}` }),
    );
    this.element = h("div", { class: "bl-glow", hidden: true }, target, pointer, label);
    this.wanted = true;
    let timer = 0;
    link.on("driven", (message) => {
      label.textContent = `${message.actor === "agent" ? "Agent" : "Workflow"}: ${message.action.replaceAll("_", " ")} ${message.target ?? ""}`;
      const [x, y, width, height] = message.box ?? [...message.pointer, 0, 0];
      target.hidden = !message.box;
      place(target, [x, y, width, height], screen.page);
      place(pointer, [x + width / 2, y + height / 2, 0, 0], screen.page);
      this.element.hidden = !this.wanted;
      clearTimeout(timer);
      timer = setTimeout(() => this.element.toggleAttribute("hidden", true), GLOW_MS);
    });
  }
}
