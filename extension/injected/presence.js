// Notices a person's input. It loads before the page, so that its listeners come first.

const presence = {
  toldAt: -Infinity,
  /** Set while annotating, when it decides what the page gets. @type {((event: Event) => void) | null} */
  interceptor: null,
};

/** The kernel knows which keys it sent itself. @param {Event} event */
function announceTyping(event) {
  if (event.isTrusted && event.timeStamp - presence.toldAt > 300) {
    presence.toldAt = event.timeStamp;
    tellKernel({ type: "typing" });
  }
}

/** @param {Event} event */
function offerToInterceptor(event) {
  presence.interceptor?.(event);
}

function listenForPresence() {
  addEventListener("keydown", announceTyping, true);
  const types = "pointerdown pointerup mousedown mouseup click dblclick auxclick keydown keyup keypress";
  for (const type of `${types} focus blur focusin focusout`.split(" "))
    addEventListener(type, offerToInterceptor, true);
}

listenForPresence();
