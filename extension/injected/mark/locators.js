// The locators by which a workflow can find an element again. Each is tried here, while the page is as it was.

const LONGEST_LOCATOR = 120;
const ANCHORS_TRIED = 8;

/** @param {number} id */
function locatorsOf(id) {
  const element = elementOf(id);
  if (!element) return null;
  const [, shown, name] = recordOf(element);
  // Whether a plain element counts as clickable depends on what is known of its listeners.
  const role = /^(generic|none|clickable)$/.test(shown) || QUIET_ROLES.has(shown) ? undefined : shown;
  const fits = (/** @type {string | null | undefined} */ text) =>
    text && text.length <= LONGEST_LOCATOR ? text : undefined;
  const wording = (/** @type {string | undefined} */ text) => (text ? { any: [text], fold: true } : undefined);
  /** @param {Partial<Query>} query @returns {(Element | null)[]} */
  const matches = (query) =>
    JSON.parse(findElements({ within: null, role, ...query })).records.map((/** @type {[number]} */ [each]) =>
      elementOf(each),
    );
  const isIt = (/** @type {Element | null} */ each) =>
    each === element || (!role && !!each && (isWithin(each, element) || isWithin(element, each)));
  const isOnly = (/** @type {Partial<Query>} */ query) => {
    const found = matches(query);
    return found.length === 1 && isIt(found[0]);
  };

  const isField = takesText(element) || (role !== "button" && matchesCss(element, "input, select"));
  const listLabel = labelsOfListNamedByChoice(element, name).find(
    (each) => fits(each) && isOnly({ label: wording(each) }),
  );
  const label = listLabel ?? fits(anchorWords(labelTextsOf(element)[0] ?? ""));
  const sentAs = selectorByName(element);
  /** @type {Record<string, any>} */
  const locators = {
    role,
    name: role && !listLabel ? fits(name) : undefined,
    label: label === name ? undefined : label,
    test_id: fits(TEST_IDS.map((each) => attr(element, each)).find(Boolean)),
    text: isField || listLabel || (role && name) ? undefined : fits(oneLine(shownText(element))),
    css: sentAs ?? selectorThroughShadows(element).replace(":not(* *)", "").replaceAll(SHADOW_STEP, " "),
  };
  const queries = {
    name: wording(locators.name),
    label: wording(locators.label),
    testId: locators.test_id,
    text: wording(locators.text),
  };
  const first = Object.entries(queries).find(([, each]) => each);
  const query = first ? Object.fromEntries([first]) : null;
  const twins = query ? matches(query) : [];
  if (twins.length > 1) {
    const beside = textsAround(element, twins).find((text) => isOnly({ ...query, beside: text }));
    if (beside) locators.anchor = { text: beside, position: "beside" };
    else if (twins.some(isIt)) Object.assign(locators, { nth: twins.findIndex(isIt), of: twins.length });
  } else if (role && (isField || !query)) {
    const position = /^(checkbox|radio)$/.test(role) ? "before" : "after";
    const nodes = nodesInOrder(document.documentElement);
    const near =
      position === "after" ? nodes.slice(0, nodes.indexOf(element)).reverse() : nodes.slice(nodes.indexOf(element));
    const text = textsOf(near.slice(0, 50))
      .slice(0, 3)
      .find((each) => isOnly({ [position]: each }));
    const beside =
      text || query || sentAs ? null : textsAround(element, matches({})).find((each) => isOnly({ beside: each }));
    if (text) locators.anchor = { text, position };
    else if (beside) locators.anchor = { text: beside, position: "beside" };
  }
  const column = isField && !query && fits(headingAbove(element, locators.anchor?.text));
  if (column) {
    // The text that happens to come before it is another column's. In a row of a form, a numbered name is its place.
    const named = `${tagOf(element)}[name="${(attr(element, "name") ?? "").replace(/["\\]/g, "\\$&")}"]`;
    const isNamed = document.querySelectorAll(named).length === 1 && matchesCss(element, named);
    Object.assign(locators, { column, css: isNamed ? named : locators.css });
    if (!isInRow(element, locators.anchor?.text) || locators.anchor.position !== "beside") locators.anchor = undefined;
  }
  return JSON.parse(JSON.stringify(locators));
}

/** What may label a drawn list that has no name, or is named by what it shows. @param {Element} element @param {string} name */
function labelsOfListNamedByChoice(element, name) {
  const control = listControlOf(element);
  if (!control) return [];
  const { box, native } = drawnListAt(control);
  const shown = oneLine(textContentOf(box));
  const standsForList = element === control || element === box || /^(button|combobox|textbox)$/.test(roleOf(element));
  if (!standsForList || (name && !shown.includes(name))) return [];
  const nodes = nodesInOrder(document.documentElement);
  const before = nodes.slice(0, nodes.indexOf(box)).reverse().slice(0, 50);
  const tied = [element, control, native].flatMap((each) => (each ? labelTextsOf(each) : []));
  const chosen = native?.selectedOptions[0]?.label;
  const labels = [...tied.map(anchorWords), ...textsOf(before).slice(0, 3)];
  return labels.filter((each) => each && each !== name && each !== chosen);
}

/** @param {Element} element */
const tableRowOf = (element) => lineageOf(element).find((each) => matchesCss(each, "tr, [role=row]"));

/** @param {Element} element @param {string | undefined} text */
function isInRow(element, text) {
  const row = tableRowOf(element);
  return !!row && !!text && textsOf(nodesInOrder(row)).includes(text);
}

/** The heading of a field's column, unless its row is one field with its label. @param {Element} field @param {string | undefined} anchor */
function headingAbove(field, anchor) {
  const row = tableRowOf(field);
  const table = lineageOf(field).find((each) => matchesCss(each, "table, [role=table], [role=grid]"));
  if (!row || !table) return undefined;
  if (queryWithin(row, "input, select, textarea").filter(isShown).length < 2 && isInRow(field, anchor))
    return undefined;
  const { left, right, top } = rectOf(field);
  const middle = (left + right) / 2;
  const headings = queryWithin(table, "thead :is(th, td), tr:not(:has(td)) > th, [role=columnheader]").filter(
    (each) => {
      const box = rectOf(each);
      return box.left <= middle && middle <= box.right && box.top < top && box.width < rectOf(row).width * 0.95;
    },
  );
  return headings.map((each) => anchorWords(shownText(each))).findLast(Boolean);
}

/** The name that a field is sent under outlasts its id. One with a number in it is only a place in a list. @param {Element} element */
function selectorByName(element) {
  const [name, value] = [attr(element, "name") ?? "", attr(element, "value") ?? ""];
  if (!matchesCss(element, "input, select, textarea") || rootOf(element) !== document) return undefined;
  if (!/^[^\d"\\\n]+$/.test(name)) return undefined;
  const own = `${tagOf(element)}[name="${name}"]`;
  const isOption = matchesCss(element, "[type=radio], [type=checkbox]");
  return [own, ...(isOption ? [`${own}[value="${CSS.escape(value)}"]`] : [])].find(
    (css) => document.querySelectorAll(css).length === 1 && matchesCss(element, css),
  );
}

/** @param {Node[]} nodes */
function textsOf(nodes) {
  const texts = nodes.flatMap((each) => (each instanceof Text ? anchorWords(each.data) : []));
  return [...new Set(texts)].filter((each) => each && each.length <= LONGEST_LOCATOR);
}

/** Those of the largest part that holds it and no twin. Words come before figures, which change. @param {Element} element @param {(Element | null)[]} twins */
function textsAround(element, twins) {
  const shared = new Set(
    twins.filter((each) => each && !isWithin(each, element) && !isWithin(element, each)).flatMap(lineageOf),
  );
  const part = lineageOf(element).findLast((each) => !shared.has(each));
  const texts = part ? textsOf(nodesInOrder(part).filter((each) => !isWithin(parentOf(each), element))) : [];
  return texts.sort((a, b) => Number(/\p{L}/u.test(b)) - Number(/\p{L}/u.test(a))).slice(0, ANCHORS_TRIED);
}

/** What the recorder must know of a field before anything is typed into it. @param {number} id */
function secrecyOfField(id) {
  const field = controlMeant(id, takesText);
  if (!field) return null;
  const isOnce = /one-time|cc-/.test(attr(field, "autocomplete") ?? "");
  return { ...secrecyOf(field), isOnce, isLogin: isSecretField(field) && findLoginFields().password === idOf(field) };
}
