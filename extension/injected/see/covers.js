// Whether what lies over an element is in its way, or is a part of it.

const TEXT_OR_LIST_FIELD = `input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=reset],
  [type=image], [type=file], [type=range]), textarea, select, [contenteditable], [role=combobox], [role=textbox]`;
const NEVER_PART_OF_FIELD = `dialog, [popover], [aria-busy=true], [role=dialog], [role=alertdialog], [role=alert],
  [role=status], [role=progressbar], [role=tooltip], [role=listbox], [role=menu], a[href]`;
/** In pixels. A wrapper of this height is still a part of its field. */
const FIELD_WRAPPER_HEIGHT = 80;

/**
 * Whether what lies over a field is part of it: its label, or the text, placeholder or chips that are drawn for it.
 * A press there is how a person enters the field.
 * @param {Element} field @param {Element} cover
 */
function isOwnCover(field, cover) {
  if (!matchesCss(field, TEXT_OR_LIST_FIELD)) return false;
  if (referencedBy(field, "aria-labelledby").some((label) => isWithin(cover, label))) return true;
  const wrapper = lineageOf(field).find((each) => isWithin(cover, each));
  if (!wrapper || wrapper === cover || matchesCss(wrapper, "html, body")) return false;
  const layers = lineageOf(cover).filter((each) => !isWithin(field, each));
  const positions = layers.map((each) => getComputedStyle(each).position);
  if (positions.includes("fixed") || layers.some((each) => matchesCss(each, NEVER_PART_OF_FIELD))) return false;
  const fields = queryWithin(wrapper, TEXT_OR_LIST_FIELD).filter(isShown);
  if (fields.some((each) => !isWithin(each, field) && !isWithin(field, each))) return false;
  // A backdrop shows no text. Chips may fill many lines, but they take up room, which a layer over the field does not.
  const showsText = /\S/.test(textContentOf(layers[layers.length - 1]));
  const isLayer = positions.some((each) => each === "absolute" || each === "sticky");
  return showsText && (wrapsTightly(wrapper, field) || !isLayer);
}

/** Whether what covers a field is only its own decoration, such as a drawn placeholder. @param {Element} field @param {Element | null} cover */
function isFieldDecoration(field, cover) {
  if (!cover || getComputedStyle(cover).position === "fixed") return false;
  const wrapper = lineageOf(field).find((each) => isWithin(cover, each));
  return !!wrapper && wrapper !== document.body && wrapsTightly(wrapper, field);
}

/** @param {Element} wrapper @param {Element} field */
function wrapsTightly(wrapper, field) {
  return rectOf(wrapper).height < Math.max(FIELD_WRAPPER_HEIGHT, rectOf(field).height * 1.5);
}

/** Whether an ancestor that takes a hit may be doing so with a layer of its own. @param {Element} element */
function hasGeneratedLayer(element) {
  return ["::before", "::after"].some((part) => /fixed|absolute/.test(getComputedStyle(element, part).position));
}
