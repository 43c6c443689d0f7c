// What a screencast does not show, drawn over it: a dialog, a select's list, and the choosers of files and devices.

import { containsFocus, focusedElement } from "./focus.js";
import { deviceChooser } from "./device-chooser.js";
import { button, h, inRow } from "./link.js";

const PIECE_BYTES = 1 << 19;
const LIST_ROWS = 10;

/**
 * @typedef {object} OfferedOption
 * @property {number} index
 * @property {string} label
 * @property {boolean} selected
 * @property {boolean} disabled
 * @property {{index: number, label: string} | null} group
 */

/** The children of a list. @param {OfferedOption[]} options */
function groupedOptions(options) {
  const children = [];
  /** @type {Map<number, HTMLElement>} */
  const groups = new Map();
  for (const { index, label, selected, disabled, group } of options) {
    // Chromium draws an option that is both selected and disabled, such as a placeholder, too faint to read.
    const option = h("option", { value: index, title: label, selected: selected && !disabled, disabled }, label);
    if (!group) {
      children.push(option);
      continue;
    }
    const parent = groups.get(group.index) ?? h("optgroup", { label: group.label });
    if (!groups.has(group.index)) children.push(parent);
    groups.set(group.index, parent);
    parent.append(option);
  }
  return children;
}

export class Prompts {
  /** @param {import("./link.js").Link} link @param {import("./takeover.js").Takeover} takeover */
  constructor(link, takeover) {
    this.link = link;
    this.takeover = takeover;
    this.element = h("div", { class: "bl-prompt", role: "dialog", tabindex: -1, hidden: true });
    this.shownDialog = "null";
    this.element.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.dismiss();
    });
    takeover.screen.canvas.addEventListener("mousedown", () => this.dismiss());
    link.on("list", (list) => takeover.active && this.showList(list));
    link.on("chooser", ({ multiple, limit }) => takeover.active && this.showChooser(multiple, limit));
  }

  /** @param {string} name @param {...(Node | string)} children */
  open(name, ...children) {
    this.element.setAttribute("aria-label", name);
    this.element.replaceChildren(...children);
    this.element.hidden = false;
  }

  cancelRow() {
    const cancel = button("Cancel", () => this.close());
    return inRow(cancel);
  }

  /** Closes a list or a file chooser. A dialog stays, since the page waits for its answer. */
  dismiss() {
    if (this.shownDialog === "null") this.close();
  }

  close() {
    if (containsFocus(this.element) && this.takeover.active) this.takeover.keys.focus({ preventScroll: true });
    this.element.hidden = true;
  }

  /** @param {{kind: string, message: string, default: string} | null} dialog @param {import("./device-chooser.js").DeviceChooser | null} devices */
  showDialog(dialog, devices) {
    if (JSON.stringify(dialog ?? devices) === this.shownDialog) return;
    this.shownDialog = JSON.stringify(dialog ?? devices);
    if (!dialog) return devices ? this.open("Choose a device", ...deviceChooser(devices, this.link)) : this.close();
    const field = h("input", { "aria-label": "Answer", value: dialog.default, hidden: dialog.kind !== "prompt" });
    /** @param {boolean} accept */
    const answer = (accept) => () => {
      this.link.send("dialog", { accept, text: field.value });
      this.shownDialog = "null";
      this.close();
    };
    const buttons = inRow(button("Cancel", answer(false)), button("OK", answer(true)));
    this.open("The page asks", h("small", {}, "The page asks"), h("p", {}, dialog.message), field, buttons);
    // The page takes no keys until it has its answer.
    if (focusedElement() === this.takeover.keys) (field.hidden ? this.element : field).focus({ preventScroll: true });
  }

  /** @param {{name: string, options: OfferedOption[]}} list */
  showList({ name, options }) {
    const list = h("select", { size: 2, "aria-label": name || "Options" });
    for (const child of groupedOptions(options)) list.append(child);
    list.size = Math.max(2, Math.min(list.querySelectorAll("option, optgroup").length, LIST_ROWS));
    const choose = () => {
      if (list.selectedOptions[0]?.matches(":enabled")) this.takeover.send("choice", { index: Number(list.value) });
      this.close();
    };
    list.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLOptionElement && !target.disabled) choose();
    });
    list.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // Or it would be typed into the field that takes the page's keys.
      choose();
    });
    this.open("Choose an option", list, this.cancelRow());
    list.focus({ preventScroll: true });
  }

  /** @param {boolean} multiple @param {number} limit in bytes */
  showChooser(multiple, limit) {
    const problem = h("div", { class: "bl-problem", role: "alert" });
    const field = h("input", { type: "file", multiple, "aria-label": "Files for the page" });
    field.addEventListener("change", async () => {
      const files = [...(field.files ?? [])];
      if (files.reduce((sum, file) => sum + file.size, 0) > limit)
        return problem.replaceChildren(`That passes the limit of ${limit >> 20} MiB. Use tab.upload.`);
      for (const file of files) {
        for (let at = 0; at === 0 || at < file.size; at += PIECE_BYTES) {
          const bytes = new Uint8Array(await file.slice(at, at + PIECE_BYTES).arrayBuffer());
          this.takeover.send("file", {
            name: file.name,
            data: btoa(Array.from(bytes, (each) => String.fromCharCode(each)).join("")),
          });
        }
      }
      this.takeover.send("files");
      this.close();
    });
    this.open("Choose files", h("p", {}, "The page asks for a file."), field, problem, this.cancelRow());
    field.focus({ preventScroll: true });
  }
}
