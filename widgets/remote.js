// Stands in for a notebook's widget model, where a widget is shown on a page of its own.

export class RemoteModel {
  /** @param {(message: object) => void} send */
  constructor(send) {
    this.send = send;
    /** Its owner sets it to false while the kernel cannot be reached, and the widget then says so. */
    this.isConnected = true;
    /** @type {Set<(message: any, buffers: DataView<ArrayBuffer>[]) => void>} */
    this.listeners = new Set();
  }

  /** @param {string} _ @param {(message: any, buffers: DataView<ArrayBuffer>[]) => void} listener */
  on(_, listener) {
    this.listeners.add(listener);
  }

  /** @param {string} _ @param {(message: any, buffers: DataView<ArrayBuffer>[]) => void} listener */
  off(_, listener) {
    this.listeners.delete(listener);
  }

  /** @param {object} message @param {DataView<ArrayBuffer>[]} [buffers] */
  receive(message, buffers = []) {
    for (const listener of this.listeners) listener(message, buffers);
  }
}
