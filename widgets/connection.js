// Whether a view's Python half can be reached.

const CHECK_MS = 500;
/** A kernel that has sent nothing for this long is pinged, if there is a reason to ask. */
const QUIET_MS = 2000;
const ANSWER_MS = 8000;
const ENDED_STATUSES = ["restarting", "autorestarting", "terminating", "dead"];

/** @typedef {"connected" | "lost" | "silent" | "ended"} ConnectionState */

/**
 * Jupyter's front ends know their kernel's state, so an unused view sends them nothing and the kernel may be culled.
 * A RemoteModel knows whether its socket is open. Any other front end is pinged all the time.
 */
export class ConnectionMonitor {
  /** @param {import("./link.js").Model} model @param {() => void} ping @param {(state: ConnectionState) => void} onChange */
  constructor(model, ping, onChange) {
    this.model = model;
    this.ping = ping;
    this.onChange = onChange;
    /** @type {ConnectionState} */
    this.state = "connected";
    this.hasEnded = false;
    this.isSilent = false;
    this.heardAt = performance.now();
    /** When the ping that has no answer yet was sent. @type {number | null} */
    this.pingedAt = null;
    /** Whether the view has sent something since it last heard the kernel. */
    this.expectsAnswer = false;
    const manager = model.widget_manager ?? {};
    /** @type {any} JupyterLab's IKernelConnection. */
    this.kernel = "kernel" in manager ? manager.kernel : null;
    this.kernel?.statusChanged?.connect(this.onStatus, this);
    this.kernel?.iopubMessage?.connect(this.onBroadcast, this);
    this.timer = setInterval(() => this.check(), CHECK_MS);
  }

  /** @param {unknown} _ @param {string} status */
  onStatus(_, status) {
    if (ENDED_STATUSES.includes(status)) this.hasEnded = true;
    this.update();
  }

  /** A restart from another window changes no status here. @param {unknown} _ @param {{header: {msg_type: string}}} message */
  onBroadcast(_, { header }) {
    if (header.msg_type === "shutdown_reply") this.hasEnded = true;
  }

  heard() {
    this.heardAt = performance.now();
    this.pingedAt = null;
    this.isSilent = this.expectsAnswer = false;
    this.update();
  }

  check() {
    if (this.kernel?.isDisposed) this.hasEnded = true;
    this.update();
    const isRemote = this.model.isConnected !== undefined;
    if (isRemote || this.state === "ended" || this.state === "lost") {
      this.pingedAt = null;
      return;
    }
    const now = performance.now();
    if (this.pingedAt === null) {
      if ((this.expectsAnswer || !this.kernel) && now - this.heardAt > QUIET_MS) {
        this.pingedAt = now;
        this.ping();
      }
    } else if (this.kernel?.status === "busy") {
      this.pingedAt = now; // A call that holds Python's lock keeps every answer back.
    } else if (now - this.pingedAt > ANSWER_MS) {
      this.pingedAt = null;
      this.isSilent = true;
      this.update();
    }
  }

  /** @returns {ConnectionState} */
  currentState() {
    if (this.hasEnded) return "ended";
    if (this.model.isConnected === false) return "lost";
    if (["connecting", "disconnected"].includes(this.kernel?.connectionStatus)) return "lost";
    return this.isSilent ? "silent" : "connected";
  }

  update() {
    const state = this.currentState();
    if (state === this.state) return;
    this.state = state;
    this.onChange(state);
  }

  close() {
    clearInterval(this.timer);
    this.kernel?.statusChanged?.disconnect(this.onStatus, this);
    this.kernel?.iopubMessage?.disconnect(this.onBroadcast, this);
  }
}
