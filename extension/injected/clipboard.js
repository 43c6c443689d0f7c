// Runs in a blank tab of our own, where a real paste or copy reaches the clipboard without any permission.

let pastedText = "";

/** Called before the key. With text, a copy writes that. @param {string | null} text */
function prepareClipboardField(text) {
  const field = document.body.appendChild(document.createElement("textarea"));
  field.value = " ";
  field.focus();
  field.select();
  field.addEventListener("paste", (event) => {
    event.preventDefault();
    pastedText = event.clipboardData?.getData("text/plain") ?? "";
  });
  field.addEventListener("copy", (event) => {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text ?? "");
  });
}

/** Called after the key. */
function takePastedText() {
  return pastedText.toWellFormed();
}
