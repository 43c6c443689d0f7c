// A row of tabs, of which one page shows at a time.

import { h } from "./widgets/link.js";

/** @param {Record<string, HTMLElement>} pages By their tabs' names. The first shows. */
export function panelTabs(pages) {
  const names = Object.keys(pages);
  const tabs = names.map((name) => {
    Object.assign(pages[name], { id: name, role: "tabpanel", ariaLabel: name });
    return h("button", { type: "button", role: "tab", "aria-controls": name, onclick: () => select(name) }, name);
  });

  /** @param {string} chosen */
  function select(chosen, focus = false) {
    for (const [at, name] of names.entries()) {
      pages[name].hidden = name !== chosen;
      Object.assign(tabs[at], { ariaSelected: String(name === chosen), tabIndex: name === chosen ? 0 : -1 });
    }
    if (focus) tabs[names.indexOf(chosen)].focus();
  }
  /** @param {KeyboardEvent} event */
  function onkeydown({ key }) {
    const step = Reflect.get({ ArrowRight: 1, ArrowLeft: names.length - 1 }, key);
    if (step) select(names[(tabs.findIndex((each) => each.tabIndex === 0) + step) % names.length], true);
  }
  select(names[0]);
  return { element: h("div", { role: "tablist", onkeydown }, ...tabs), select };
}
