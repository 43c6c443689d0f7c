// Finds a login form's fields, and fills them.

const USER_HINT = /user|login|e-?mail|account|identifier|benutzer|账号|用户/i;

/** The fields of the page's login, of which a login in two steps shows one. */
function findLoginFields() {
  const usable = (/** @type {Element} */ each) =>
    each instanceof HTMLInputElement && isShown(each) && !each.disabled && rectOf(each).width > 4;
  const inputs = /** @type {HTMLInputElement[]} */ (findWithin(document.documentElement, usable));
  const says = (/** @type {HTMLInputElement} */ input, /** @type {string} */ word) => input.autocomplete.includes(word);
  const secret = inputs.filter((each) => isSecretField(each) && !/one-time|cc-|new-password/.test(each.autocomplete));
  // A form that asks for it twice is for signing up.
  const password =
    secret.find((each) => says(each, "current-password")) ??
    secret.find((each) => !each.form || secret.filter((other) => other.form === each.form).length === 1);
  const before = password ? inputs.slice(0, inputs.indexOf(password)) : inputs;
  const texts = before.filter((each) => /^(text|email|tel)$/.test(each.type) && !each.readOnly && !isSecretField(each));
  const near = texts.filter((each) => !password || each.form === password.form);
  const hinted = (/** @type {HTMLInputElement} */ each) =>
    each.type === "email" || secrecyOf(each).hints.some((hint) => USER_HINT.test(hint ?? ""));
  const username =
    near.find((each) => says(each, "username")) ?? near.findLast(hinted) ?? (password?.form ? near.at(-1) : null);
  return { username: username ? idOf(username) : null, password: password ? idOf(password) : null };
}

/**
 * The check and the entry are one task: keys sent from outside could land in a frame or a page that came between.
 * @param {{id: number, origin: string, text: string, secret: boolean}} request
 */
function fillLoginField({ id, origin, text, secret }) {
  const field = elementOf(id);
  if (self.origin !== origin) return { problem: "origin" };
  if (!(field instanceof HTMLInputElement)) return { problem: "gone" };
  if (secret) maskedFields.add(field);
  field.focus();
  field.select();
  if (deepActiveElement() !== field) return { problem: "unfocusable" };
  document.execCommand("insertText", false, text);
  return { taken: secret ? field.value === text : field.value !== "" || text === "" };
}
