// The text of a cell or a scraped field, as a person reads it.

/** @param {Element} cell @param {Set<Element>} [leftOut] Parts of it that do not count. */
function cellText(cell, leftOut) {
  const only = firstChildOf(cell);
  const isPlain = only instanceof Text && !only.nextSibling && !shadowOf(cell) && !hasGeneratedContent(cell);
  if (isPlain && !WIDE_SPACE_IN_FIGURES.test(only.data)) return tidyCell(only.data.replace(/\s*\n\s*/g, " "));
  const pieces = piecesOfCell(cell, leftOut);
  const written = withoutOldFigures(withoutFootnoteMarks(withoutDecoration(pieces)));
  if (!written.some(isWritten)) {
    const unwritten = pieces.filter((piece) => piece.kind === "icon" || piece.kind === "hidden");
    return tidyCell([...new Set(unwritten.map((piece) => piece.text.trim()))].join(" "));
  }
  const hidden = pieces.filter((piece) => piece.kind === "hidden" && !isPartOfControl(piece.element));
  const unseen = [...hidden.map((piece) => piece.text.trim()), ...labelsAroundFigure(written, cell)];
  return tidyCell(withStatedSign(joinPieces(withArrows(written.map(asDrawn)), unseen), unseen));
}

/** @param {string} text */
function tidyCell(text) {
  if (/^[!-~]+(?: [!-~]+)*$/.test(text)) return text;
  const plain = text.replace(/[\0\u00ad\u200b\ufeff\ue000-\uf8ff]/g, "").replace(/[ \t\r\f]+/g, " ");
  return plain
    .replace(/\s*\n\s*/g, "\n")
    .trim()
    .toWellFormed();
}

/** @param {Piece} piece */
const isWritten = (piece) => piece.kind === "text" && /\S/.test(piece.text);
/** @param {Piece} piece */
const hasDigits = (piece) => piece.kind === "text" && /\p{Nd}/u.test(piece.text);

/** Punctuation that a style adds counts only as a part of a figure, and not as a bullet or a divider. @param {Piece[]} pieces */
function withoutDecoration(pieces) {
  const [first, last] = [pieces.findIndex(hasDigits), pieces.findLastIndex(hasDigits)];
  const hasOwnText = pieces.some((piece) => isWritten(piece) && !piece.pseudo);
  return pieces.filter((piece, at) => {
    if (piece.kind !== "text" || !piece.pseudo || !hasOwnText) return true;
    if (isColumnLabel(piece)) return false;
    if (/[\p{L}\p{N}]/u.test(piece.text) || (first < at && at < last)) return true;
    if (first < 0) return false;
    const isSign = at < first && /[-−–+]/.test(piece.text) && tagOf(piece.element) !== "li";
    return isSign || /[\p{Sc}%‰°()<>≤≥≈~±\u2190-\u21ff▲▼△▽▴▾⬆⬇]/u.test(piece.text);
  });
}

/** A table that is laid out for a narrow screen repeats each heading before its value. @param {Piece} piece */
function isColumnLabel({ element, pseudo, style, text }) {
  if (pseudo !== "::before" || !/\p{L}/u.test(text)) return false;
  const names = ["data-label", "data-title", "data-th"].map((name) => attr(element, name)?.trim());
  return style.display !== "inline" || text.trim().endsWith(":") || names.includes(text.trim());
}

/** @param {Piece[]} pieces */
function withoutFootnoteMarks(pieces) {
  const marks = new Set();
  let before = null;
  for (const piece of pieces.filter(isWritten)) {
    const { link, shift } = piece.context;
    const mark = textContentOf(shift?.element ?? link ?? piece.element).trim();
    const isRaised = shift?.way === "raised" || (link && before && isRaisedBeside(before, piece));
    // A link around a whole price or a formula is not a note's.
    const leadsToNote = link && textContentOf(link).trim().length <= mark.length && /#/.test(attr(link, "href") ?? "");
    const isMark = isRaised
      ? leadsToNote || /^(\[.*\]|[*†‡§]+)$/s.test(mark)
      : leadsToNote && /^\[.{1,8}\]$/.test(mark);
    const isStatedMark = link && attr(link, "role") === "doc-noteref";
    const isBetweenMarks = isRaised && marks.size > 0 && piece.text.trim() === ",";
    if (isBetweenMarks || (isMark && (isRaised || before)) || isStatedMark) marks.add(piece);
    else before = piece;
  }
  return pieces.filter((piece) => !marks.has(piece));
}

/** Drops a struck-out figure that another replaces, unless a word such as "was" makes it part of a sentence. @param {Piece[]} pieces @returns {Piece[]} */
function withoutOldFigures(pieces) {
  if (!pieces.some((piece) => piece.context.isStruck && hasDigits(piece))) return pieces;
  /** @param {Piece[]} some */
  const textOf = (some) => some.map((piece) => (piece.kind === "text" ? piece.text : "")).join("");
  const current = pieces.filter((piece) => !piece.context.isStruck || piece.kind === "break");
  const old = pieces.filter((piece) => piece.context.isStruck);
  const isInSentence = /\p{Ll}{2}:?\s*$/u.test(textOf(pieces.slice(0, pieces.indexOf(old[0]))));
  // A discount is not the new price.
  const figures = textOf(old).includes("%") ? textOf(current) : textOf(current).replace(/[\d.,]+\s*%/g, "");
  if (isInSentence || !/\p{Nd}/u.test(figures)) return pieces;
  return pieces.map((piece) => (piece.context.isStruck ? { ...piece, kind: "break" } : piece));
}

/** An arrow's character may be turned over by a style. @param {Piece} piece */
function asDrawn(piece) {
  const glyph = piece.text.trim();
  if (piece.kind !== "text" || (glyph !== "▲" && glyph !== "▼")) return piece;
  return { ...piece, text: piece.text.replace(glyph, asTurned(piece, glyph) || glyph) };
}

/** An icon that points up or down may be a figure's only sign, so it is written out. @param {Piece[]} pieces @returns {Piece[]} */
function withArrows(pieces) {
  if (!pieces.some((piece) => piece.kind === "icon")) return pieces;
  const written = pieces.filter(isWritten).map((piece) => piece.text);
  const figure = written.join("");
  if (!/\p{Nd}/u.test(figure) || /\p{L}{4}/u.test(figure) || ARROW_GLYPHS.test(figure)) return pieces;
  return pieces.map((piece) => {
    const arrow = piece.kind === "icon" ? arrowText(piece, figure) : "";
    return arrow ? { ...piece, kind: "text", text: ` ${arrow} `, node: undefined } : piece;
  });
}

/** What the elements around a cell's first figure say to screen readers. @param {Piece[]} pieces @param {Element} cell */
function labelsAroundFigure(pieces, cell) {
  const labels = [];
  for (let each = pieces.find(hasDigits)?.element ?? null; each; each = each === cell ? null : parentOf(each)) {
    const label = attr(each, "aria-label");
    if (label) labels.push(label);
  }
  return labels;
}

/** Where only colour shows a fall, the sign may be there for screen readers. @param {string} text @param {string[]} unseen */
function withStatedSign(text, unseen) {
  const figure = /^[\s\p{Sc}A-Z]*(\d(?:[\d.,'’\u00a0\u202f ]*\d)?)[\s\p{Sc}\p{L}%]*$/u.exec(text)?.[1];
  if (!figure) return text;
  for (const label of unseen) {
    const words = label.split(figure)[0].replace(/\p{Sc}/u, "");
    if (/^\s*([-−]|minus|negative)\s*$/i.test(words) && (label.includes(figure) || !/\d/.test(label)))
      return `-${text.trim()}`;
    const direction = directionInWords(words);
    if (direction && !/\p{L}{4}|^\s*up\b/iu.test(text)) return `${direction} ${text}`;
  }
  return text;
}

/** @param {Element} element */
function languageOf(element) {
  const declared = lineageOf(element).map((each) => attr(each, "lang") ?? attr(each, "xml:lang"));
  return (
    declared.find(Boolean) ??
    document.querySelector("meta[http-equiv=content-language i]")?.getAttribute("content") ??
    null
  );
}
