// A column's name: the words of its heading, without the controls that sort and filter it.

const TEXT_FIELDS =
  "select, textarea, input:not([type=checkbox], [type=radio], [type=button]), [role=combobox], [role=searchbox]";

/** @param {Element} heading */
function headingText(heading) {
  const only = firstChildOf(heading);
  if (only instanceof Text && !only.nextSibling) return cellText(heading);
  const inside = descendantsOf(heading);
  const fields = [...inside.filter((each) => matchesCss(each, TEXT_FIELDS)), ...nestedHeadingsOf(heading)];
  const boxes = inside.filter((each) => matchesCss(each, "input[type=checkbox], [role=checkbox]") && !holdsText(each));
  const name = cellText(heading, new Set([...fields, ...boxes, ...inside.filter(isHeadingControl)]));
  const hasField = fields.some(isShown) || boxes.length > 0;
  return name || hasField ? name : cellText(heading, new Set(fields));
}

/** The headings of a group's columns, where they are inside the group's heading. @param {Element} heading */
function nestedHeadingsOf(heading) {
  const nested = attr(heading, "role") === "columnheader" ? queryWithin(heading, "[role=columnheader]") : [];
  return nested.length > 1 ? nested : [];
}

/** @param {Element} element */
function descendantsOf(element) {
  const found = [element];
  for (const each of found) found.push(...childElementsOf(each));
  return found.slice(1);
}

/** An icon, the number of a sort key, or a button that says nothing but what it does. @param {Element} element */
function isHeadingControl(element) {
  const text = textContentOf(element).trim();
  const isButton = matchesCss(element, "button, a, [role=button]");
  const purpose = `${attr(element, "title") ?? ""} ${attr(element, "aria-label") ?? ""}`;
  const isIconFont = /icon|symbols/i.test(getComputedStyle(element).fontFamily.split(",")[0]);
  if (isIconFont) return true;
  if (/\p{L}/u.test(text)) return isButton && /^(sort|filter|menu|clear|reset)$/i.test(text);
  const sorts = /sort|filter|menu/i.test(purpose) || attr(element, "aria-hidden") === "true";
  return sorts ? text.length < 3 : isButton && !text;
}

/** A heading's name, after the titles of the groups that it is nested in. @param {Element} heading */
function nameUnderGroups(heading) {
  const groups = lineageOf(heading).filter((each) => attr(each, "role") === "columngroup");
  const titles = groups.map((each) => attr(each, "aria-title") ?? attr(each, "aria-label")).reverse();
  return [...titles, headingText(heading)].filter(Boolean).join(" ");
}
