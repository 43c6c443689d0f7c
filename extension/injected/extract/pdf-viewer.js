// Runs in Chromium's PDF viewer. It asks for the file as the Download button does, so no request is made again.

/**
 * A block of the file in base64, and the file's size. Null while it is loading.
 * @param {{offset: number, size: number}} block For the first block both are 0, and the viewer chooses the size.
 */
async function browserlabPdfBlock({ offset, size }) {
  const viewer = /** @type {any} */ (document.querySelector("pdf-viewer"));
  const hasFile = ["success", "failed"].includes(viewer?.loadState_) || viewer?.showPasswordDialog_;
  if (!hasFile) return null;
  if (!viewer.currentController?.getSaveDataBlock) return { isUnsupported: true };
  const { dataToSave, totalFileSize } = await viewer.currentController.getSaveDataBlock("ORIGINAL", offset, size);
  return { data: /** @type {any} */ (new Uint8Array(dataToSave)).toBase64(), total: totalFileSize };
}
