// A formula as one line of text: its TeX where the page has that, and else its MathML written out, as in (a+b)/2.

const MATH_TOKENS = setOf("mi mn mo ms mtext");
const MATH_LAYOUTS = setOf(
  "math mrow mstyle mpadded menclose mphantom mfenced mfrac msqrt mroot msub msup msubsup munder mover munderover " +
    "mmultiscripts mprescripts none mtable mtr mlabeledtr mtd semantics maction texatom",
);
const TEX_IN_LABEL = /\\[a-zA-Z]{2,}|[\w)}]\^[\w{(-]|_\{/;
const FORMULA_CLASS = /(^|[\s_-])(latex|tex|math|formula|equation)($|[\s_-])/i;
const ACCENTS = {
  "^": "\u0302",
  ˆ: "\u0302",
  "~": "\u0303",
  "˜": "\u0303",
  "¯": "\u0304",
  ˉ: "\u0304",
  "―": "\u0304",
  "˙": "\u0307",
  "→": "\u20d7",
};
const ITALIC_LETTERS = /[\u{1d434}-\u{1d467}\u{1d6e2}-\u{1d71b}\u210e]/gu;

/** The formula that an element shows, if that is all it shows. @param {Element} element @returns {string | null} */
function formulaShownBy(element) {
  const tag = tagOf(element);
  if (mathNameOf(element) === "math") return writtenFormula(element);
  const twin = mathBesideDrawing(element);
  if (twin) return writtenFormula(twin);
  const source = element.nextElementSibling;
  if (source instanceof HTMLScriptElement && source.type.startsWith("math/tex") && isDrawingOfSource(element))
    return asTex(source.text);
  if (tag === "svg") {
    const drawn = element.querySelector("[data-mml-node=math]");
    if (drawn) return continuesFormula(element) ? "" : writtenFormula(drawn);
  }
  if (attr(element, "aria-hidden") === "true" && isSetInMathFont(element)) return writtenDrawing(element);
  if (tag === "img" || tag === "svg" || attr(element, "role") === "math") return formulaInLabel(element);
  return null;
}

/** Typesetters draw a formula for the eye, and put its MathML beside that for screen readers. @param {Element} element */
function mathBesideDrawing(element) {
  const children = childrenOf(element).filter((child) => child instanceof Element || child.nodeValue?.trim());
  if (children.length !== 2 || !children.every((child) => child instanceof Element)) return null;
  const drawing = children.find((child) => matchesCss(child, "[aria-hidden=true], svg, img"));
  const other = children.find((child) => child !== drawing);
  if (!drawing || !other) return null;
  const math = tagOf(other) === "math" ? other : queryWithin(other, ":scope > math:only-child")[0];
  return math && textContentOf(other).trim() === textContentOf(math).trim() ? math : null;
}

/** A formula that may wrap is drawn in several pictures, and each has the TeX of the whole. @param {Element} picture */
function continuesFormula(picture) {
  const first = picture.parentElement?.querySelector(":scope > svg [data-mml-node=math][data-latex]");
  return !!first && !picture.contains(first) && !picture.parentElement?.textContent?.trim();
}

/** @param {Element} element */
function isSetInMathFont(element) {
  return /tex_|math/i.test(getComputedStyle(element).fontFamily.split(",")[0]) && !!textContentOf(element).trim();
}

/** Whether a typesetter made it from the script that follows it. @param {Element} element */
function isDrawingOfSource(element) {
  const id = element.nextElementSibling?.id;
  return !!id && [element, ...queryWithin(element, ":scope > [id]")].some((each) => attr(each, "id")?.startsWith(id));
}

/** A picture of a formula has its source as its description. @param {Element} element */
function formulaInLabel(element) {
  const title = queryWithin(element, ":scope > title")[0]?.textContent;
  const label = oneLine(attr(element, "alt") || title || attr(element, "aria-label") || "");
  if (!label) return null;
  if (TEX_IN_LABEL.test(label)) return asTex(label);
  if (attr(element, "role") === "math") return queryWithin(element, "math").length ? null : label;
  const isEquation = /\S\s*[=≈≤≥]\s*\S/.test(label) && !/\p{L}{5}/u.test(label);
  const isNamedFormula = FORMULA_CLASS.test(attr(element, "class") ?? "") && !/\p{L}{3} \p{L}{3}/u.test(label);
  return isEquation || isNamedFormula ? asTex(label) : null;
}

/** @param {string} source */
function asTex(source) {
  const tex = oneLine(source)
    .replace(/^\$+(.*?)\$+$/, "$1")
    .replace(/^\{\\(?:display|text)style (.*)\}$/, "$1");
  return `$${tex.trim()}$`;
}

/** @param {Element} math */
function writtenFormula(math) {
  const annotation = math.querySelector("annotation[encoding*=tex i]")?.textContent;
  const tex = annotation || attr(math, "alttext") || attr(math, "data-latex");
  return tex ? asTex(tex) : writtenMath(math);
}

/** Its name in MathML. A drawing in SVG or in custom elements keeps those names. @param {Element} element */
function mathNameOf(element) {
  return attr(element, "data-mml-node")?.toLowerCase() ?? tagOf(element).replace(/^(mjx-|\w+:)/, "");
}

/** The nearest MathML elements in it, whatever a drawing wraps them in. @param {Element} element @returns {Element[]} */
function mathChildrenOf(element) {
  return [...element.children].flatMap((child) => {
    const name = mathNameOf(child);
    if (MATH_TOKENS.has(name) || MATH_LAYOUTS.has(name)) return [child];
    return name.startsWith("annotation") ? [] : mathChildrenOf(child);
  });
}

/** @param {Element} element @returns {string} */
function writtenMath(element) {
  const name = mathNameOf(element);
  if (MATH_TOKENS.has(name)) return tokenText(element);
  const children = inMathmlOrder(element, mathChildrenOf(element)).filter(Boolean);
  const parts = children.map(writtenMath);
  const [first = "", second = "", third = ""] = parts.map(asOperand);
  switch (name) {
    case "mfrac":
      return /^0(\.0*)?[a-z]*$/.test(attr(element, "linethickness") ?? "") ? parts.join("; ") : `${first}/${second}`;
    case "msup":
      return `${first}^${second}`;
    case "mover":
      return Object.hasOwn(ACCENTS, second) ? withAccent(parts[0], second) : `${first}^${second}`;
    case "msub":
    case "munder":
      return `${first}_${second}`;
    case "msubsup":
    case "munderover":
      return `${first}_${second}^${third}`;
    case "msqrt":
      return `√(${writtenRow(parts)})`;
    case "mroot":
      return `${first}^(1/${second})`;
    case "mmultiscripts":
      return writtenScripts(children, parts);
    case "mfenced":
      return `${attr(element, "open") ?? "("}${parts.join(attr(element, "separators") ?? ",")}${attr(element, "close") ?? ")"}`;
    case "mtable":
      return parts.join("; ");
    case "mtr":
    case "mlabeledtr":
      return parts.join(", ");
    case "mphantom":
      return "";
    default:
      return children.length ? writtenRow(parts) : oneLine(textContentOf(element));
  }
}

/** A drawing has its parts in the order of painting, and its root signs among them. @param {Element} element @param {Element[]} children */
function inMathmlOrder(element, children) {
  const name = mathNameOf(element);
  if (tagOf(element).replace(/^\w+:/, "") === name) return children;
  const isSvg = element instanceof SVGElement;
  if (name === "msubsup" || name === "munderover") {
    const [base, ...limits] = children;
    if (isSvg) return [base, ...limits.sort((a, b) => heightInSvg(a) - heightInSvg(b))];
    return limits.length === 1 ? [...mathChildrenOf(limits[0]), children[0]] : [base, ...limits.reverse()];
  }
  if (name === "mover" && !isSvg) return children.toReversed();
  if (name === "msqrt") return isSvg ? children.slice(0, -1) : children.slice(1);
  if (name === "mroot") return isSvg ? children.slice(0, 2) : [children[2], children[0]];
  return children;
}

/** @param {Element} part */
function heightInSvg(part) {
  return Number(/translate\([^,]*,([^)]*)\)/.exec(attr(part, "transform") ?? "")?.[1] ?? 0);
}

/** A drawing's characters are shapes or styles, which have their code points. @param {Element} token */
function tokenText(token) {
  const glyphs = [...token.querySelectorAll("[data-c], [class*=mjx-c]")].filter(
    (each) => !each.parentElement?.closest("[data-c]"),
  );
  const codes = glyphs.map((each) => attr(each, "data-c") ?? /mjx-c([0-9A-F]+)/.exec(attr(each, "class") ?? "")?.[1]);
  const drawn = codes.map((code) => (code ? String.fromCodePoint(Number.parseInt(code, 16)) : "")).join("");
  return (oneLine(textContentOf(token)) || drawn)
    .replace(ITALIC_LETTERS, (letter) => letter.normalize("NFKC"))
    .replace(/[\u2061-\u2064]/g, "");
}

/** In brackets, unless it is one number, one sign, or in brackets already. @param {string} part */
function asOperand(part) {
  return /^([\d.]*|.|lim|log|ln|sin|cos|tan|max|min|\([^()]*\))$/u.test(part) ? part : `(${part})`;
}

/** @param {string} base @param {string} accent */
function withAccent(base, accent) {
  return asOperand(base) + Reflect.get(ACCENTS, accent);
}

/** @param {string[]} parts */
function writtenRow(parts) {
  const filled = parts.filter(Boolean);
  return filled.map((part, at) => (at > 0 && needsSpace(filled[at - 1], part) ? ` ${part}` : part)).join("");
}

/** A space keeps 2 and 1/2 from reading 21/2, and x^2 and 3 from reading x^23. @param {string} before @param {string} after */
function needsSpace(before, after) {
  if (!/[\p{L}\d)]$/u.test(before) || !/^[\p{L}\d(√]/u.test(after)) return false;
  const areNumbers = /\d$/.test(before) && /^\d/.test(after);
  return areNumbers || /[/^_]|\p{L}{2}$/u.test(before) || /\/|^\p{L}{2}/u.test(after);
}

/** A base, then pairs of a lower and an upper index; those after `mprescripts` stand before it. @param {Element[]} children @param {string[]} parts */
function writtenScripts(children, parts) {
  /** @param {string[]} indices */
  const written = (indices) => indices.map((each, at) => each && `${at % 2 ? "^" : "_"}${asOperand(each)}`).join("");
  const divider = children.findIndex((child) => mathNameOf(child) === "mprescripts");
  if (divider < 0) return asOperand(parts[0] ?? "") + written(parts.slice(1));
  return `${written(parts.slice(divider + 1))} ${asOperand(parts[0])}${written(parts.slice(1, divider))}`;
}

/**
 * A formula that is only drawn, in spans. Its fractions, powers and limits are stacks of shifted lines.
 * @param {Element} element @returns {string}
 */
function writtenDrawing(element) {
  if (getComputedStyle(element).color === "rgba(0, 0, 0, 0)") return "";
  const children = [...element.children];
  if (children.length && children.every(isStackedLine)) return writtenStack(element, children);
  if (!children.length) return textContentOf(element).replaceAll("\u200b", "");
  return writtenRow(children.map(writtenDrawing));
}

/** It starts with an empty strut, and `top` lifts it by the strut's height and its own rise. @param {Element} element */
function isStackedLine(element) {
  const { display, position, top } = getComputedStyle(element);
  return display === "block" && position === "relative" && top.startsWith("-") && element.children.length > 1;
}

/** @param {Element} stack @param {Element[]} lines */
function writtenStack(stack, lines) {
  /** @param {Element} element @param {"top" | "height" | "fontSize" | "borderBottomWidth"} property */
  const pixels = (element, property) => Number.parseFloat(getComputedStyle(element)[property]);
  const written = lines.map((line) => ({
    text: writtenDrawing(line),
    rise: -pixels(line, "top") - pixels(line.children[0], "height"),
    isSmall: pixels(line.children[1], "fontSize") < pixels(stack, "fontSize"),
  }));
  const filled = written.filter(({ text }) => text).sort((a, b) => a.rise - b.rise);
  const [lower, upper] = filled.map(({ text }) => text);
  const hasBar = lines.some((line) => pixels(line.children[1], "borderBottomWidth") > 0);
  if (hasBar && filled.length === 2) return `${asOperand(upper)}/${asOperand(lower)}`;
  const hasRootSign = lines.at(-1)?.querySelector("svg[preserveAspectRatio^=xMinYMin][width='400em']");
  if (hasRootSign && filled.length === 1) return `√(${lower})`;
  if (filled.length === 2 && Object.hasOwn(ACCENTS, upper)) return withAccent(lower, upper);
  const onLine = filled.filter(({ isSmall }) => !isSmall).map(({ text }) => text);
  const scripts = filled
    .filter(({ isSmall }) => isSmall)
    .map(({ text, rise }) => `${rise > 0 ? "^" : "_"}${asOperand(text)}`);
  return (onLine.length > 1 ? `[${onLine.reverse().join("; ")}]` : onLine.join("")) + scripts.join("");
}
