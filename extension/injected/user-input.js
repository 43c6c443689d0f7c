// Notices a person's input. It loads before the page, so that its listeners come first.

const userInput = {
  sentAt: -Infinity,
  /** Set while annotating, when it decides what the page gets. @type {((event: Event) => void) | null} */
  interceptor: null,
};

/** The kernel knows which keys it sent itself. @param {Event} event */
function announceTyping(event) {
  if (event.isTrusted && event.timeStamp - userInput.sentAt > 300) {
    userInput.sentAt = event.timeStamp;
    sendToKernel({ type: "typing" });
  }
}

/** @param {Event} event */
function offerToInterceptor(event) {
  userInput.interceptor?.(event);
}

function listenForUserInput() {
  addEventListener("keydown", announceTyping, true);
  const types = "pointerdown pointerup mousedown mouseup click dblclick auxclick keydown keyup keypress";
  for (const type of `${types} focus blur focusin focusout`.split(" "))
    addEventListener(type, offerToInterceptor, true);
}

listenForUserInput();
