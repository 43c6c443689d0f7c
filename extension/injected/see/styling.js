// Asking each element for its style is slow, and the few rules of a plain page may show that there is no need.

const RESTYLING = /[ {]content:|text-transform|visibility|@import/;
const RESTYLED_INLINE = "[style*=text-transform i], [style*=visibility i]";
const assignedSlotOf = domGetter(Element, "assignedSlot");
/** What has been found out during this task. @type {{restyles: boolean | null}} */
const textStyling = { restyles: null };

/** Whether the document's own styles may add to some text, change its case or make it invisible. */
function pageRestylesText() {
  if (textStyling.restyles === null) {
    queueMicrotask(() => Object.assign(textStyling, { restyles: null }));
    /** @param {CSSStyleSheet} sheet */
    const restyles = (sheet) =>
      sheet.href || sheet.cssRules.length > 200 || [...sheet.cssRules].some((rule) => RESTYLING.test(rule.cssText));
    textStyling.restyles =
      [...document.styleSheets, ...document.adoptedStyleSheets].some(restyles) ||
      !!(document.querySelector("[style]") && document.querySelector(RESTYLED_INLINE));
  }
  return textStyling.restyles;
}

/** The same for one element, which a shadow root's styles may reach too. @param {Element} element */
function mayRestyleText(element) {
  return pageRestylesText() || rootOf(element) !== document || !!shadowOf(element) || !!assignedSlotOf(element);
}
