// The protocol says nothing of a click on <a download> until the server has answered. The Navigation API does.

/** @param {Event} event */
function announceDownload(event) {
  if (typeof Reflect.get(event, "downloadRequest") === "string") sendToKernel({ type: "download" });
}

Reflect.get(globalThis, "navigation")?.addEventListener("navigate", announceDownload);
