// How a widget looks and behaves while its kernel cannot be reached.

const DISCONNECTED_NOTICES = {
  ended: "Disconnected: the kernel has stopped or restarted. Nothing typed here is saved. Run the cell again.",
  lost: "Disconnected: the connection to the kernel is lost. This takes no input until it is back.",
  silent: "Disconnected: the kernel does not answer. Your last change may not have arrived.",
};
const INPUT_EVENTS = "click dblclick contextmenu pointerdown pointermove mousedown wheel keydown paste drop".split(" ");

/**
 * Puts a notice on a widget and turns its controls off. Its text can still be scrolled and copied.
 * @param {HTMLElement} widget @param {keyof DISCONNECTED_NOTICES} state
 * @returns {() => void} Undoes it.
 */
export function showDisconnected(widget, state) {
  const notice = document.createElement("div");
  Object.assign(notice, { className: "bl-connection", role: "alert", textContent: DISCONNECTED_NOTICES[state] });
  widget.prepend(notice);
  widget.classList.add("bl-disconnected");

  const listeners = new AbortController();
  const listening = { capture: true, passive: true, signal: listeners.signal };
  for (const type of INPUT_EVENTS) widget.addEventListener(type, (event) => event.stopPropagation(), listening);

  const fields = [...widget.querySelectorAll(":is(input, textarea):read-write")];
  const controls = [...widget.querySelectorAll(":is(button, select, input):enabled:not(:read-write, [readonly])")];
  /** @param {boolean} isOff */
  function turnOff(isOff) {
    for (const field of fields) field.toggleAttribute("readonly", isOff);
    for (const control of controls) control.toggleAttribute("disabled", isOff);
  }
  turnOff(true);

  return () => {
    turnOff(false);
    listeners.abort();
    widget.classList.remove("bl-disconnected");
    notice.remove();
  };
}
