// The stored logins. A password goes to the kernel and never comes back.

import { button, confirmingButton, frame, h, Link, primaryButton, toolbar } from "./link.js";

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const link = new Link(model);
  const [name, origin, username, password] = ["Name", "Site", "Username", "Password"].map((label) =>
    h("input", { class: "bl-grow", "aria-label": label, placeholder: label, autocomplete: "off", spellcheck: "false" }),
  );
  Object.assign(password, { type: "password", autocomplete: "new-password" });
  const persist = h("input", { type: "checkbox", checked: true });
  const save = primaryButton("Save", () => {
    link.problem.replaceChildren();
    const values = { name: name.value, origin: origin.value, username: username.value, password: password.value };
    link.send("save", { ...values, persist: persist.checked });
  });
  password.addEventListener("keydown", ({ key }) => key === "Enter" && save.click());
  const table = h("table", { "aria-label": "Stored logins" });

  /** @param {Record<string, string>} secret */
  function row(secret) {
    const edit = () => {
      [name.value, origin.value, username.value] = [secret.name, secret.origin, secret.username];
      [persist.checked, password.placeholder] = [secret.kept === "keyring", "Unchanged"];
      password.focus();
    };
    const sendDelete = () => link.send("delete", { name: secret.name });
    const remove = confirmingButton(`Delete ${secret.name}`, sendDelete, "Delete");
    const actions = h("td", {}, button(`Change ${secret.name}`, edit, "Change"), " ", remove);
    return h("tr", {}, ...Object.values(secret).map((each) => h("td", {}, each)), actions);
  }
  link.on("secrets", ({ rows }) => {
    const head = h("tr", {}, ...["Name", "Site", "Username", "Kept in", ""].map((each) => h("th", {}, each)));
    table.replaceChildren(...(rows.length ? [head, ...rows.map(row)] : []));
  });
  link.on("saved", () => {
    for (const field of [name, origin, username, password]) field.value = "";
    password.placeholder = "Password";
  });
  const form = toolbar(name, origin, username, password, h("label", {}, persist, "Keep in the keyring"), save);
  el.append(frame("bl-secrets", h("div", { class: "bl-scroll" }, table), link.problem, form));
  link.send("hello");
  return () => link.close();
}

export default { render };
