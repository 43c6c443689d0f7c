// An element's ARIA role, and the kinds of role that a snapshot treats alike.

/** @param {string} words */
const setOf = (words) => new Set(words.split(/\s+/));

const CONTROL_ROLES = setOf(`button link checkbox radio switch textbox searchbox combobox listbox slider spinbutton
  option tab menuitem menuitemcheckbox menuitemradio treeitem scrollbar clickable`);
/** Roles that get a line with their content indented below it. */
const CONTAINER_ROLES = setOf(`banner navigation main contentinfo complementary search form region dialog alertdialog
  alert status log table grid treegrid group radiogroup tablist tabpanel menu menubar tree toolbar tooltip`);
const OTHER_SHOWN_ROLES = setOf("heading img progressbar meter iframe video audio canvas");
const NAMED_BY_CONTENT = setOf(`button link checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio
  treeitem heading cell gridcell columnheader rowheader row tooltip clickable`);
const QUIET_ROLES = setOf(`application article blockquote caption code definition deletion document emphasis feed figure
  generic insertion list listitem mark marquee math none note paragraph rowgroup separator strong subscript superscript
  term time timer`);
const ARIA_ROLES = new Set([
  ...CONTROL_ROLES,
  ...CONTAINER_ROLES,
  ...OTHER_SHOWN_ROLES,
  ...NAMED_BY_CONTENT,
  ...QUIET_ROLES,
]);
const ROLE_SYNONYMS = new Map([
  ["image", "img"],
  ["presentation", "none"],
  ["directory", "list"],
]);

const ROLE_OF_TAG = new Map(
  Object.entries({
    article: "article",
    aside: "complementary",
    audio: "audio",
    blockquote: "blockquote",
    button: "button",
    canvas: "canvas",
    caption: "caption",
    code: "code",
    dd: "definition",
    details: "group",
    dialog: "dialog",
    dt: "term",
    fieldset: "group",
    figure: "figure",
    form: "form",
    frame: "iframe",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    hr: "separator",
    iframe: "iframe",
    li: "listitem",
    main: "main",
    math: "math",
    menu: "list",
    meter: "meter",
    nav: "navigation",
    ol: "list",
    optgroup: "group",
    option: "option",
    output: "status",
    p: "paragraph",
    progress: "progressbar",
    search: "search",
    summary: "button",
    table: "table",
    tbody: "rowgroup",
    td: "cell",
    textarea: "textbox",
    tfoot: "rowgroup",
    thead: "rowgroup",
    tr: "row",
    ul: "list",
    video: "video",
  }),
);
const ROLE_OF_INPUT = new Map(
  Object.entries({
    button: "button",
    checkbox: "checkbox",
    file: "button",
    hidden: "none",
    image: "button",
    number: "spinbutton",
    radio: "radio",
    range: "slider",
    reset: "button",
    search: "searchbox",
    submit: "button",
  }),
);
const SECTIONING =
  "article, aside, main, nav, section, [role=article], [role=main], [role=region], [role=dialog], dialog";

/** @param {Element} element @returns {string} */
function roleOf(element) {
  const written = attr(element, "role");
  const role = written
    ?.toLowerCase()
    .split(/\s+/)
    .map((word) => ROLE_SYNONYMS.get(word) ?? word)
    .find((word) => ARIA_ROLES.has(word));
  if (!role) return nativeRole(element);
  const native = nativeRole(element);
  // A role cannot take away what the element does.
  return native === "iframe" || (role === "none" && CONTROL_ROLES.has(native)) ? native : role;
}

/** @param {Element} element @returns {string} */
function nativeRole(element) {
  const tag = tagOf(element);
  switch (tag) {
    case "a":
    case "area":
      return (attr(element, "href") ?? attr(element, "xlink:href")) === null ? "generic" : "link";
    case "input": {
      const { type, list } = /** @type {HTMLInputElement} */ (element);
      if (type === "checkbox" && attr(element, "switch") !== null) return "switch";
      return list && /^(text|search|email|tel|url)$/.test(type) ? "combobox" : (ROLE_OF_INPUT.get(type) ?? "textbox");
    }
    case "select": {
      const { multiple, size } = /** @type {HTMLSelectElement} */ (element);
      return multiple || size > 1 ? "listbox" : "combobox";
    }
    case "img":
      return attr(element, "alt") === "" && !isLabelled(element) ? "none" : "img";
    case "svg":
      return "img";
    case "header":
    case "footer":
      if (lineageOf(parentOf(element)).some((each) => matchesCss(each, SECTIONING))) return "generic";
      return tag === "header" ? "banner" : "contentinfo";
    case "section":
      return isLabelled(element) ? "region" : "generic";
    case "th":
      return matchesCss(element, "[scope^=row i], :not(thead, [scope]) > tr:has(> td) > th")
        ? "rowheader"
        : "columnheader";
    default:
      if (attr(element, "contenteditable") !== null && isEditingHost(element)) return "textbox";
      return tag === "body" && document.designMode === "on" ? "textbox" : (ROLE_OF_TAG.get(tag) ?? "generic");
  }
}

/** @param {Element} element */
function isLabelled(element) {
  return !!(attr(element, "aria-label")?.trim() || attr(element, "aria-labelledby"));
}

/** @param {Element} element */
function isEditingHost(element) {
  /** @param {Element | null} each */
  const editable = (each) => each instanceof HTMLElement && each.isContentEditable === true;
  return editable(element) && !editable(parentOf(element));
}
