// A view's connection to its Python half, and helpers that build elements without ever parsing text as HTML.

import { ConnectionMonitor } from "./connection.js";
import { showDisconnected } from "./disconnected.js";
import { guardPresses } from "./press-guard.js";
import { replaceStills } from "./still.js";

/**
 * @typedef {object} Model The part of anywidget's model that is used.
 * @property {(event: string, listener: (message: any, buffers: DataView<ArrayBuffer>[]) => void) => void} on
 * @property {(event: string, listener: (message: any, buffers: DataView<ArrayBuffer>[]) => void) => void} off
 * @property {(message: object) => void} send
 * @property {object} [widget_manager] In Jupyter's front ends it has the kernel.
 * @property {boolean} [isConnected] Only a RemoteModel has it.
 */

/** The link of the view that is being rendered, which `frame` gives its element to. @type {Link | null} */
let renderingLink = null;

export class Link {
  /** @param {Model} model */
  constructor(model) {
    /** Where the kernel's errors appear. A click dismisses one. */
    this.problem = h("div", { class: "bl-problem", role: "alert", onclick: () => this.problem.replaceChildren() });
    this.model = model;
    this.view = Math.random().toString(36).slice(2);
    this.serial = 0;
    /** @type {Map<string, (message: any, buffers: DataView<ArrayBuffer>[]) => void>} */
    this.handlers = new Map();
    /** The view's frames, each with what undoes its disconnected state. @type {Map<HTMLElement, (() => void) | null>} */
    this.frames = new Map();
    this.connection = new ConnectionMonitor(
      model,
      () => this.send("ping"),
      (state) => {
        for (const element of this.frames.keys()) this.showConnectionOn(element);
        if (state === "connected") this.send("hello");
      },
    );
    renderingLink = this;
    queueMicrotask(() => {
      renderingLink = null;
    });
    /** @param {any} message @param {DataView<ArrayBuffer>[]} buffers */
    this.dispatch = (message, buffers) => {
      if (this.connection.state === "ended") return; // A kernel's last messages would bring up new controls.
      this.connection.heard();
      if ((message.to ?? this.view) === this.view) this.handlers.get(message.type)?.(message, buffers);
    };
    model.on("msg:custom", this.dispatch);
    this.on("still", (still) => replaceStills(model.widget_manager, still));
    this.on("problem", ({ text }) => this.problem.replaceChildren(text));
  }

  get isConnected() {
    return this.connection.state === "connected";
  }

  /** Keeps a frame in step with the connection. Only one that is made after `render` needs the call. @param {HTMLElement} element */
  showConnectionOn(element) {
    const { state } = this.connection;
    this.frames.get(element)?.();
    this.frames.set(element, state === "connected" ? null : showDisconnected(element, state));
  }

  /** @param {string} type @param {(message: any, buffers: DataView<ArrayBuffer>[]) => void} handler */
  on(type, handler) {
    this.handlers.set(type, handler);
  }

  /** The kernel may see a message twice, and drops the second by its number. @param {string} type @param {object} [content] */
  send(type, content = {}) {
    if (this.connection.state === "ended") return;
    this.connection.expectsAnswer = true;
    try {
      this.model.send({ ...content, type, view: this.view, serial: ++this.serial });
    } catch {
      // The kernel has gone, which the view learns from its silence.
    }
  }

  close() {
    this.connection.close();
    this.model.off("msg:custom", this.dispatch);
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, any>} attributes Those that begin with "on" are listeners.
 * @param {...(Node | string)} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children);
  return element;
}

/** A button that shows `face`, and is called `name`. @param {string} name @param {() => void} action @param {string | Node} [face] */
export function button(name, action, face = name) {
  const label = face === name ? undefined : name;
  return h("button", { type: "button", "aria-label": label, title: label, onclick: action }, face);
}

/** Without a clipboard, as on a plain http:// address, it selects the text. @param {HTMLElement} element */
export function copyButton(element) {
  const copy = () => navigator.clipboard?.writeText(element.textContent) ?? getSelection()?.selectAllChildren(element);
  return button("Copy", copy);
}

/** The button that a form's Enter key stands for. @param {Parameters<typeof button>} given */
export const primaryButton = (...given) => Object.assign(button(...given), { className: "bl-primary" });

/** @param {...(Node | string)} children */
export const toolbar = (...children) => h("div", { class: "bl-bar" }, ...children);

/** @param {...(Node | string)} children */
export const footerBar = (...children) => h("div", { class: "bl-bar bl-footer" }, ...children);

/** @param {...(Node | string)} children */
export const inRow = (...children) => h("div", { class: "bl-row" }, ...children);

/** Calls `poll` while the widget is in sight, and returns a function that stops it. @param {HTMLElement} widget @param {number} ms @param {() => void} poll */
export function pollWhileInSight(widget, ms, poll) {
  let inSight = false;
  const observer = new IntersectionObserver((entries) => {
    inSight = entries[entries.length - 1].isIntersecting;
    if (inSight) poll();
  });
  observer.observe(widget);
  const timer = setInterval(() => inSight && !document.hidden && poll(), ms);
  return () => {
    clearInterval(timer);
    observer.disconnect();
  };
}

/** A button that asks "Really …" before it acts. @param {string} name @param {() => void} action @param {string} [face] */
export function confirmingButton(name, action, face = name) {
  const question = `Really ${face.toLowerCase()}`;
  const press = () => {
    const isConfirmed = element.textContent === question;
    element.textContent = isConfirmed ? face : question;
    if (isConfirmed) action();
  };
  const element = button(name, press, face);
  element.addEventListener("blur", () => element.replaceChildren(face));
  return element;
}

/** @param {string} name @param {Record<string, string>} options Labels by value. @param {(value: string) => void} action */
export function chooser(name, options, action) {
  const list = h("select", { "aria-label": name, title: name, onchange: () => action(list.value) });
  list.append(...Object.entries(options).map(([value, label]) => h("option", { value }, label)));
  return list;
}

/** A table with a row of headings. @param {string} name @param {string[]} columns @param {...Node} body */
export function tableOf(name, columns, ...body) {
  const head = h("thead", {}, h("tr", {}, ...columns.map((each) => h("th", {}, each))));
  return h("table", { "aria-label": name }, head, ...body);
}

/**
 * A widget's outermost element. Keys in it are not the notebook's shortcuts, and its text is not mathematics.
 * Made in `render` after the view's Link, it shows when that is disconnected, and then takes no input.
 * @param {string} kind @param {...Node} children
 */
export function frame(kind, ...children) {
  guardPresses();
  const onkeydown = (/** @type {Event} */ event) => event.stopPropagation();
  const element = h(
    "div",
    { class: `bl-widget ${kind} tex2jax_ignore mathjax_ignore`, "data-lm-suppress-shortcuts": "true", onkeydown },
    ...children,
  );
  renderingLink?.showConnectionOn(element);
  return element;
}

/** Places an element over a picture of some size, at any scale. @param {HTMLElement} element @param {number[]} box @param {{width: number, height: number}} size */
export function place(element, [x, y, width, height], size) {
  const percent = (/** @type {number} */ part, /** @type {number} */ whole) => `${(100 * part) / whole}%`;
  Object.assign(element.style, {
    left: percent(x, size.width),
    top: percent(y, size.height),
    width: percent(width, size.width),
    height: percent(height, size.height),
  });
}
