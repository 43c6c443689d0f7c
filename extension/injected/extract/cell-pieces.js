// What a cell is made of, in order: text, icons, hidden text and the edges of boxes.

/**
 * @typedef {object} PieceContext What an element's ancestors in the cell do to its text.
 * @property {boolean} isStruck
 * @property {Element} [link]
 * @property {{way: "raised" | "lowered", element: Element}} [shift]
 */

/**
 * @typedef {object} Piece
 * @property {"text" | "icon" | "hidden" | "edge" | "break"} kind "hidden" is text for screen readers, or a sort key.
 * @property {string} text An icon's is its label.
 * @property {Element} element @property {CSSStyleDeclaration} style @property {PieceContext} context
 * @property {Text} [node] @property {string} [pseudo] "::before" or "::after", if a style draws it.
 */

const TEXTLESS_TAGS = /^(script|style|noscript|template|iframe|datalist|title|desc)$/;
const PSEUDO_ELEMENTS = ["::before", "::after"];
const ICON_GLYPHS = /[\ue000-\uf8ff]/g;
const TRANSPARENT = /^rgba\(.*, 0\)$|\/ 0\)$/;
/** White space that parts two figures if the style preserves it, and is one space if not. */
const WIDE_SPACE_IN_FIGURES = /\d(?:\s{2,}|[\t\n])\d/;

/** @param {Element} cell @param {Set<Element>} [leftOut] */
function piecesOfCell(cell, leftOut) {
  /** @param {Element} element @param {PieceContext} outer @returns {Piece[]} */
  function piecesOf(element, outer) {
    if (leftOut?.has(element) || TEXTLESS_TAGS.test(tagOf(element))) return [];
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none") return [];
    const context = element === cell ? outer : contextInside(element, style, outer);
    /** @param {Piece["kind"]} kind @returns {Piece} */
    const piece = (kind, text = "") => ({ kind, text, element, style, context });
    if (tagOf(element) === "br") return [piece("break")];
    const isVisible = style.visibility === "visible";
    const held = isVisible ? shownByControl(element) : null;
    if (held !== null && /^(progress|meter)$/.test(tagOf(element))) return [piece("icon", held)];
    if (held !== null) return [piece("break"), piece("text", held), piece("break")];

    const pieces = isVisible ? generatedPieces(element, "::before", context) : [];
    for (const child of drawnChildren(element, style)) {
      if (child instanceof Element) pieces.push(...piecesOf(child, context));
      else if (child instanceof Text && isVisible) pieces.push(...piecesOfText(child, piece("text")));
    }
    if (isVisible) pieces.push(...generatedPieces(element, "::after", context));

    const texts = pieces.filter((each) => each.kind === "text").map((each) => each.text);
    if (!texts.join("").trim()) {
      const icon = isVisible && style.opacity !== "0" ? iconOf(piece("icon"), pieces) : null;
      if (icon) return [icon, ...pieces.filter((each) => each.kind !== "icon")];
    } else if (element !== cell && isVisuallyHidden(element, style) && !isFadingIn(element)) {
      // A transparent minus only lines figures up.
      return style.opacity === "0" && /^[-−]$/.test(texts.join("")) ? [] : [piece("hidden", texts.join(""))];
    }
    if (tagOf(element) === "button") return [piece("break"), ...pieces, piece("break")];
    return /^(inline|contents)$/.test(display) ? pieces : [piece("edge"), ...pieces, piece("edge")];
  }
  return piecesOf(cell, { isStruck: false });
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {PieceContext} outer @returns {PieceContext} */
function contextInside(element, style, outer) {
  const [tag, { verticalAlign }] = [tagOf(element), style];
  const context = { ...outer };
  if (/^(del|s|strike)$/.test(tag) || style.textDecorationLine.includes("line-through")) context.isStruck = true;
  if (tag === "a") context.link = element;
  if (tag === "sup" || verticalAlign === "super") context.shift = { way: "raised", element };
  if (tag === "sub" || verticalAlign === "sub") context.shift = { way: "lowered", element };
  return context;
}

/** @param {Text} node @param {Piece} piece A blank one of its element. @returns {Piece[]} */
function piecesOfText(node, piece) {
  const { element, style } = piece;
  const shown = node.data.replace(/[\u00ad\u200b\ufeff]/g, "");
  const isCollapsed = style.whiteSpaceCollapse === "collapse";
  if (!shown.trim()) return [{ ...piece, text: isCollapsed ? shown.replace(/[\n\r]/g, " ") : shown }];
  if (!isPainted(element, style)) return [];
  if (isLigature(shown, style)) return [{ ...piece, kind: "icon", text: shown }];
  const spaced = isCollapsed ? shown.replace(/[\n\r]/g, " ") : shown.replace(/(?<=\d)( {2,}|\t+)(?=\d)/g, "\n");
  const text = spaced.replace(ICON_GLYPHS, "");
  return text === spaced
    ? [{ ...piece, text, node }]
    : [
        { ...piece, kind: "icon" },
        { ...piece, text, node },
      ];
}

/** Transparent letters may still show by an outline, a shadow, or a background that is cut to their shape. @param {Element} element @param {CSSStyleDeclaration} style */
function isPainted(element, style) {
  if (style.fontSize === "0px") return false;
  if (!TRANSPARENT.test(style.webkitTextFillColor) || element instanceof SVGElement) return true;
  if (style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px") return true;
  return lineageOf(element).some((each) => getComputedStyle(each).backgroundClip.includes("text"));
}

/** Whether an icon font draws a name, such as "arrow_downward", as one picture. @param {string} text @param {CSSStyleDeclaration} style */
function isLigature(text, style) {
  return /^\s*[a-z][a-z\d_]+\s*$/.test(text) && /\b(icons?|symbols)\b/i.test(style.fontFamily.split(",")[0]);
}

/** @param {Element} element */
function hasGeneratedContent(element) {
  return PSEUDO_ELEMENTS.some((pseudo) => getComputedStyle(element, pseudo).content !== "none");
}

/** @param {Element} element @param {string} pseudo @param {PieceContext} context @returns {Piece[]} */
function generatedPieces(element, pseudo, context) {
  const style = getComputedStyle(element, pseudo);
  if (style.content === "none" || style.display === "none") return [];
  if (style.visibility !== "visible" || style.opacity === "0") return [];
  // Before other text, a counter is a list's marker.
  const isCounted = style.content.includes("counter(") && !textContentOf(element).trim();
  const generated = isCounted ? textWithCounters(element, pseudo, style.content) : generatedText(element, pseudo);
  const text = generated.replace(ICON_GLYPHS, "");
  const piece = { text, element, style, context, pseudo };
  if (!text.trim() || isLigature(text, style)) return [{ ...piece, kind: "icon" }];
  if (!isPainted(element, style)) return [];
  // A sign or a mark in a box of its own still belongs to its figure.
  return [{ ...piece, kind: "text", text: /^\s*[-−–+().,]\s*$/.test(text) ? text.trim() : text }];
}

/** An element without text as one icon. Null if it has no label and only wraps others. @param {Piece} icon @param {Piece[]} inside */
function iconOf(icon, inside) {
  const { element } = icon;
  const isSvg = tagOf(element) === "svg";
  const title = isSvg ? queryWithin(element, "title")[0]?.textContent : attr(element, "title");
  const label = (attr(element, "alt") || attr(element, "aria-label") || title || "").trim();
  if (label) return { ...icon, text: label };
  if (element instanceof SVGElement) return isSvg ? icon : null;
  return inside.some((piece) => piece.kind === "icon" || piece.kind === "hidden") ? null : icon;
}

/** What a form control shows. Null for anything else. @param {Element} element */
function shownByControl(element) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type))
    return element.checked ? "☑" : "☐";
  if (element instanceof HTMLInputElement && /^(submit|button|reset)$/.test(element.type)) return element.value;
  if (/^(input|select|textarea|progress|meter)$/.test(tagOf(element)))
    return currentValue(element, roleOf(element)) ?? "";
  const checked = attr(element, "aria-checked");
  if (checked === null || textContentOf(element).trim()) return null;
  return checked === "true" ? "☑" : "☐";
}

/** Text for screen readers, and sort keys. @param {Element} element @param {CSSStyleDeclaration} style */
function isVisuallyHidden(element, style) {
  if (style.opacity === "0") return true;
  if (style.position !== "absolute" && (style.overflow === "visible" || style.display === "inline")) return false;
  const { width, height, right } = rectOf(element);
  const clipped = style.overflow !== "visible" && (width <= 1 || height <= 1);
  return clipped || /^rect\([01]px, [01]px/.test(style.clip) || (right < 0 && Number.parseFloat(style.left) < FAR_AWAY);
}
