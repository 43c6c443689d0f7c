// The pieces of a cell, joined as the eye groups them. A line break stands wherever the layout parts two words or two
// figures, so that no later step can take them for one number.

/**
 * @typedef {Piece & {spaces: string, isAfterEdge: boolean, isAfterBreak: boolean, shift?: "raised" | "lowered"}} Word
 * A piece of text without its outer spaces, and what lies between it and the one before.
 */

const RAISED_CHARACTERS = { plain: "0123456789-−+", shifted: "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺" };
const LOWERED_CHARACTERS = { plain: "0123456789", shifted: "₀₁₂₃₄₅₆₇₈₉" };
// Distances between two pieces of text, as parts of their height.
const TOUCHING = 0.08;
const WORD_SPACE = 0.17;
const THIN_SPACE = 0.25;
const WIDE_SPACE = 0.45;

/** @param {Piece[]} pieces @param {string[]} unseen Text that is there for screen readers. */
function joinPieces(pieces, unseen) {
  const words = wordsOfPieces(pieces);
  if (words.every((word) => word.shift)) for (const word of words) word.shift = undefined;
  let text = "";
  for (const [at, word] of words.entries()) {
    const before = words[at - 1];
    let joint = "\n";
    if (before && !word.isAfterBreak) {
      const followsFigure = /[\d.,\p{Sc}]$/u.test(before.text) && /^[-−\p{Sc}]?\d+$/u.test(word.text);
      if (followsFigure && !before.shift && isRaisedBeside(before, word)) word.shift = "raised";
      joint = jointBetween(before, word);
      const mark = joint || word.shift === "raised" ? centsMark(text, before, word, unseen) : null;
      if (mark !== null) [joint, word.shift] = [mark, undefined];
    }
    if (word.shift === "raised") text += joint + shifted(word.text, RAISED_CHARACTERS);
    else if (word.shift && /[\d/⁄]$/.test(text)) text += joint + shifted(word.text, LOWERED_CHARACTERS);
    else text += joint + word.text;
  }
  return text;
}

/** @param {Piece[]} pieces */
function wordsOfPieces(pieces) {
  /** @type {Word[]} */
  const words = [];
  let between = { spaces: "", isAfterEdge: false, isAfterBreak: false };
  for (const piece of pieces) {
    if (piece.kind === "edge") between.isAfterEdge = true;
    if (piece.kind === "break") between.isAfterBreak = true;
    if (piece.kind !== "text") continue;
    between.spaces += piece.text.slice(0, piece.text.length - piece.text.trimStart().length);
    if (!piece.text.trim()) continue;
    words.push({ ...piece, ...between, text: piece.text.trim(), shift: piece.context.shift?.way });
    between = { spaces: piece.text.slice(piece.text.trimEnd().length), isAfterEdge: false, isAfterBreak: false };
  }
  return words;
}

/** Other raised digits stay raised: 10² is not 102. @param {string} text @param {{plain: string, shifted: string}} characters */
function shifted(text, characters) {
  if (!/\d/.test(text) || /^[.,]/.test(text)) return text;
  return [...text].map((each) => characters.shifted[characters.plain.indexOf(each)] ?? each).join("");
}

/**
 * What joins cents to the figure before them, if the page has the decimal mark somewhere. Null if they are not known to be cents.
 * @param {string} text @param {Word} before @param {Word} word @param {string[]} unseen
 */
function centsMark(text, before, word, unseen) {
  const cents = /^\d\d(?!\d)/.exec(word.text)?.[0];
  if (!cents || gapBetweenPieces(before, word) > WIDE_SPACE) return null;
  if (/\d[.,]$/.test(text)) return word.shift === "raised" ? "" : null;
  const whole = /\d[\d.,'’ \u00a0\u202f]*$/.exec(text)?.[0].replace(/\D/g, "");
  for (const label of whole ? unseen : []) {
    if (label === "." || label === ",") return label;
    const stated = /(\d[\d.,'’ \u00a0\u202f]*)([.,])(\d\d)(?!\d)/.exec(label);
    if (stated && stated[1].replace(/\D/g, "") === whole && stated[3] === cents) return stated[2];
  }
  return null;
}

/** What stands between two words: nothing, spaces, or a line break. @param {Word} first @param {Word} second */
function jointBetween(first, second) {
  const { spaces, isAfterEdge } = second;
  if (first.node && first.node.nextSibling === second.node) return spaces;
  const isPowerOrIndex = first.shift !== second.shift && /\d/.test(second.shift ? second.text : first.text);
  if (/\p{Nd}$/u.test(first.text) && /^\p{Nd}/u.test(second.text) && !isPowerOrIndex)
    return jointOfDigits(first, second);
  const isInFigure = isPowerOrIndex || continuesFigure(first.text, second.text);
  if (isAfterEdge && !isInFigure) return "\n";
  if (spaces && !isAfterEdge) return spaces;
  const gap = gapBetweenPieces(first, second);
  if (gap === Infinity) return isAfterEdge ? "\n" : spaces;
  if (gap > (isAfterEdge ? WORD_SPACE : WIDE_SPACE)) return "\n";
  return gap > WORD_SPACE ? " " : "";
}

/** Whether they meet at a figure's sign, currency or mark. @param {string} first @param {string} second */
function continuesFigure(first, second) {
  if (/^([-−–+(]|.{0,3}\p{Sc})$/u.test(first)) return /^[\d\p{Sc}]/u.test(second);
  if (/\d$/.test(first)) return /^([.,](\d|$)|[%)]$)/.test(second);
  return /(^|\d)[.,]$/.test(first) && /^\d/.test(second);
}

/** Digits are one number only if they look alike and touch, or are a group of three after a thin space. @param {Word} first @param {Word} second */
function jointOfDigits(first, second) {
  const { spaces, isAfterEdge } = second;
  const [left, right] = [edgeRectOf(first, "end"), edgeRectOf(second, "start")];
  if (!left || !right) return "\n";
  const isAlike =
    first.style.fontSize === second.style.fontSize &&
    (first.style.backgroundColor === second.style.backgroundColor || TRANSPARENT.test(second.style.backgroundColor)) &&
    first.context.isStruck === second.context.isStruck &&
    Math.abs(left.bottom - right.bottom) < left.height * TOUCHING;
  if (!isAlike) return "\n";
  const gap = gapBetweenPieces(first, second);
  // A counter that rolls has a box for each digit.
  if (!spaces && gap < TOUCHING) return !isAfterEdge || first.text.length + second.text.length === 2 ? "" : "\n";
  const isSameInk = first.style.color === second.style.color && first.style.fontWeight === second.style.fontWeight;
  const isGroup =
    isSameInk && !isAfterEdge && !/[ \t\n]/.test(spaces) && gap < THIN_SPACE && /^\d{3}(?!\d)/.test(second.text);
  return isGroup ? spaces || " " : "\n";
}

/** The box of a piece's first or last line. Null for what a style draws. @param {Piece} piece @param {"start" | "end"} side */
function edgeRectOf({ node }, side) {
  if (!node) return null;
  pieceRange.setStart(node, node.length - node.data.trimStart().length);
  pieceRange.setEnd(node, node.data.trimEnd().length);
  const rects = pieceRange.getClientRects();
  return rects.item(side === "start" ? 0 : rects.length - 1);
}

// One for all, since the document updates every live range whenever it changes.
const pieceRange = new Range();

/** As a part of their height. Infinite if they are not in one line. @param {Piece} first @param {Piece} second */
function gapBetweenPieces(first, second) {
  const [a, b] = [edgeRectOf(first, "end"), edgeRectOf(second, "start")];
  if (!a || !b) return 0;
  const shared = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  if (shared < Math.min(a.height, b.height) * 0.3) return Infinity;
  return Math.max(b.left - a.right, a.left - b.right) / Math.max(a.height, b.height);
}

/** Whether a piece is smaller than the one before, and close to its upper corner. @param {Piece} first @param {Piece} second */
function isRaisedBeside(first, second) {
  const [a, b] = [edgeRectOf(first, "end"), edgeRectOf(second, "start")];
  if (!a || !b || b.height > a.height * 0.9 || gapBetweenPieces(first, second) > THIN_SPACE) return false;
  return b.top + b.height / 2 < a.top + a.height * 0.42;
}
