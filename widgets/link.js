// A view's line to its Python half, and a way to build elements in which text is only ever text.

/**
 * @typedef {object} Model The part of anywidget's model that is used.
 * @property {(event: string, listener: (message: any, buffers: DataView<ArrayBuffer>[]) => void) => void} on
 * @property {(event: string, listener: (message: any, buffers: DataView<ArrayBuffer>[]) => void) => void} off
 * @property {(message: object) => void} send
 */

export class Link {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.view = Math.random().toString(36).slice(2);
    this.serial = 0;
    /** @type {Map<string, (message: any, buffers: DataView<ArrayBuffer>[]) => void>} */
    this.handlers = new Map();
    /** @param {any} message @param {DataView<ArrayBuffer>[]} buffers */
    this.dispatch = (message, buffers) => {
      if ((message.to ?? this.view) === this.view) this.handlers.get(message.type)?.(message, buffers);
    };
    model.on("msg:custom", this.dispatch);
  }

  /** @param {string} type @param {(message: any, buffers: DataView<ArrayBuffer>[]) => void} handler */
  on(type, handler) {
    this.handlers.set(type, handler);
  }

  /** The kernel may see a message twice, and drops the second by its number. @param {string} type @param {object} [content] */
  send(type, content = {}) {
    try {
      this.model.send({ ...content, type, view: this.view, serial: ++this.serial });
    } catch {
      // The kernel has gone, which the view learns from its silence.
    }
  }

  close() {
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
