// The lines of text that a page shows, each with how it looks. The kernel compares them from before and after a write.

const MOST_TEXTS = 4000;
const LONGEST_MESSAGE = 300;
const MARKED_WITHIN = 5;
const NOTICES = "[role=alert], [role=status], [role=alertdialog], [aria-live]:not([aria-live=off]), output";
const NOTICE_WORDS = /\b(alert|toast|snackbar|flash|notice|notification|message|messages|messagelist|msg|banner)\b/;
const ERROR_WORDS = /\b(err|error\w*|danger|invalid|fail\w*|negative|destructive|critical)\b/;
const SUCCESS_WORDS = /\b(success|positive)\b/;
const NOT_MESSAGES = "button, [role=button], label, legend, th, nav, [role=menu], [role=tablist], [role=listbox]";

/** The words in an element's class, id and type: "Form_errorText" has "form error text". @param {Element} element */
function markupWords(element) {
  const values = ["class", "id", "data-type", "data-variant", "variant"].map((name) => attr(element, name) ?? "");
  // A class with a colon or a bracket applies only in some state.
  const names = values.flatMap((each) => each.split(/\s+/)).filter((each) => !/[:[]|^no-/.test(each));
  const words = names.join(" ").replace(/([a-z])([A-Z])/g, "$1 $2");
  return words.replace(/[_-]/g, " ").toLowerCase();
}

const colourProbe = { context: /** @type {OffscreenCanvasRenderingContext2D | null} */ (null), hues: new Map() };

/** "red", "green" or "". A canvas reads every notation, such as oklch(). @param {string} colour @returns {string} */
function hueOf(colour) {
  if (colourProbe.hues.has(colour)) return colourProbe.hues.get(colour);
  colourProbe.context ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (colourProbe.context);
  context.clearRect(0, 0, 1, 1);
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
  const redness = red - Math.max(green, blue);
  let hue = "";
  if (alpha > 12 && redness > (red > 235 ? 11 : 45) && Math.abs(green - blue) < redness * 0.6) hue = "red";
  if (alpha > 12 && green - red > 10 && green - blue > 7) hue = "green";
  colourProbe.hues.set(colour, hue);
  return hue;
}

/** An element and those around it that hold little else: the box of a message. @param {Element} element @param {string} text */
function boxesAround(element, text) {
  const isSmall = (/** @type {Element} */ each) =>
    !matchesCss(each, "body, html, form, main") && oneLine(textContentOf(each)).length < text.length + LONGEST_MESSAGE;
  const lineage = lineageOf(element).slice(0, MARKED_WITHIN);
  const end = lineage.findIndex((each) => !isSmall(each));
  return end < 0 ? lineage : lineage.slice(0, end);
}

/** The colours of a notice's icon and of the bar at its side, which may be all that tells its kind. @param {Element[]} boxes */
function accentsOf(boxes) {
  const notice = boxes.find((each) => matchesCss(each, NOTICES));
  if (!notice) return [];
  const icons = queryWithin(notice, "svg, i").filter((each) => isShown(each) && !each.closest("button, a"));
  const { borderLeftColor, borderLeftWidth } = getComputedStyle(notice);
  return [
    ...icons.map((each) => getComputedStyle(each).color),
    getComputedStyle(notice, "::before").backgroundColor,
    borderLeftWidth === "0px" ? "transparent" : borderLeftColor,
  ];
}

/** @param {Element} holder The parent of its longest text. @param {string} text @param {Set<Element>} fieldErrors */
function lookOfLine(holder, text, fieldErrors) {
  const lineage = lineageOf(holder);
  const isIn = (/** @type {string} */ css) => lineage.some((each) => matchesCss(each, css));
  const boxes = boxesAround(holder, text);
  const words = boxes.map(markupWords).join(" ");
  const isNotice = NOTICE_WORDS.test(words) || boxes.some((each) => matchesCss(each, NOTICES));
  if (isIn(NOT_MESSAGES) && !ERROR_WORDS.test(markupWords(holder))) return null;
  if (isIn("button, [role=button]") || (isIn("a[href]") && !isNotice)) return null;
  const backgrounds = boxes.map((each) => getComputedStyle(each).backgroundColor);
  const hues = [getComputedStyle(holder).color, ...backgrounds, ...(isNotice ? accentsOf(boxes) : [])].map(hueOf);
  const isSuccess = SUCCESS_WORDS.test(words) || hues.includes("green");
  const isOfField = boxes.some((each) => fieldErrors.has(each));
  return {
    isNotice,
    isAlert: boxes.some((each) => attr(each, "role") === "alert"),
    isMarkedError: isOfField || (ERROR_WORDS.test(words) && !isSuccess),
    isRed: hues.includes("red") && !isSuccess,
    isSuccess,
    isOfField,
    isInForm: isIn("form"),
    isInList: !isNotice && isIn("td, li, dd, [role=row], [role=listitem]"),
  };
}

/** The shown texts, by the block that they are in. Of a long page, those at its start and its end. @param {Node[]} nodes */
function textsByBlock(nodes) {
  // An icon may be a word that a font draws as a picture.
  const isIcon = (/** @type {Text} */ text) =>
    !!text.parentElement && matchesCss(text.parentElement, "i[aria-hidden=true], [role=img]");
  const texts = nodes.filter((each) => each instanceof Text).filter((each) => !isIcon(each));
  if (texts.length > MOST_TEXTS) texts.splice(MOST_TEXTS / 2, texts.length - MOST_TEXTS);
  const isBlock = (/** @type {Element} */ each) =>
    breaksLine(getComputedStyle(each).display) ||
    matchesCss(each, `${NOTICES}, button, label, span[id], span[class], small, form > *, body > *`);
  return Map.groupBy(texts, (text) => {
    let block = /** @type {Element} */ (parentOf(text));
    while (!isBlock(block) && parentOf(block)) block = /** @type {Element} */ (parentOf(block));
    return block;
  });
}

/** The elements that say what is wrong with a field. @param {Element[]} fields */
function errorsOfFields(fields) {
  const invalid = fields.filter((each) => attr(each, "aria-invalid") === "true");
  const described = invalid.flatMap((field) => {
    const ids = (attr(field, "aria-errormessage") ?? attr(field, "aria-describedby") ?? "").split(/\s+/);
    const elements = ids.flatMap((id) => rootOf(field).getElementById(id) ?? []);
    const marked = elements.filter((each) => ERROR_WORDS.test(markupWords(each)));
    return marked.length ? marked : elements;
  });
  return new Set(described);
}

function pageMessages() {
  const nodes = document.documentElement ? nodesInOrder(document.documentElement) : [];
  const fields = nodes
    .filter((each) => each instanceof Element)
    .filter((each) => matchesCss(each, "input, textarea, select, [aria-invalid]") && isShown(each));
  const fieldErrors = errorsOfFields(fields);
  const lines = [];
  for (const [block, texts] of textsByBlock(nodes)) {
    const text = oneLine(texts.map((each) => each.data).join(""))
      .slice(0, LONGEST_MESSAGE)
      .toWellFormed();
    const longest = texts.reduce((a, b) => (b.length > a.length ? b : a));
    const holder = texts.some((each) => parentOf(each) === block) ? block : parentOf(longest);
    const isVisible = Element.prototype.checkVisibility.call(block, { opacityProperty: true });
    const look = holder && isVisible && /\p{L}/u.test(text) && lookOfLine(holder, text, fieldErrors);
    if (look) lines.push({ id: idOf(block), text, ...look });
  }
  const typed = fields.filter((each) =>
    matchesCss(each, "textarea, input:not([type=submit], [type=button], [type=checkbox], [type=radio])"),
  );
  const values = typed
    .filter((each) => !isSecretField(each))
    .map((each) => /** @type {HTMLInputElement} */ (each).value);
  const password = document.documentElement && elementOf(findLoginFields().password);
  return {
    lines,
    values: values.filter(Boolean).map((each) => oneLine(each.slice(0, LONGEST_MESSAGE))),
    asksForPassword: !!password && !password.closest("header, nav, aside, footer"),
    fieldCount: typed.length,
  };
}
