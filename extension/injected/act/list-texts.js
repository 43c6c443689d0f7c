// The words and chips that a person reads in a drawn list.

const CROSS = /^[×✕✖⨯]$/;
const REMOVES = /remove|delete|close|clear|dismiss|deselect|times|cancel/i;

/** The texts in an element that a person reads as words. @param {Element} holder @param {Element | null} except @returns {Text[]} */
function readableTexts(holder, except = null) {
  const style = getComputedStyle(holder);
  if (
    style.display === "none" ||
    DRAWS_NO_CHILDREN.has(tagOf(holder)) ||
    matchesCss(holder, "svg, i:is([aria-hidden], [role], [class*=icon])")
  )
    return [];
  const isIconFont = /icon|symbols|awesome/i.test(style.fontFamily.split(",")[0]);
  const isHidden =
    style.visibility !== "visible" || style.fontSize === "0px" || Number.parseFloat(style.textIndent) < -99;
  return childrenOf(holder).flatMap((child) => {
    if (child instanceof Element) return child === except || concealsContent(child) ? [] : readableTexts(child, except);
    return child instanceof Text && !isIconFont && !isHidden && !ICON_CHARACTER.test(child.data.trim()) ? [child] : [];
  });
}

/** @param {Text} text */
const hasWords = (text) => /[^\s\u200b\ufeff]/.test(text.data);

/** The nearest element around a text that is not laid out within a line. @param {Text} text */
function blockAround(text) {
  let block = /** @type {Element} */ (parentOf(text));
  while (/^(inline|contents)$/.test(getComputedStyle(block).display)) block = parentOf(block) ?? document.body;
  return block;
}

/** The words of some texts, by the element that each belongs to. @param {Text[]} texts @param {(text: Text) => Element} ownerOf */
function wordsByOwner(texts, ownerOf) {
  return [...Map.groupBy(texts, ownerOf)]
    .map(([element, own]) => ({ element, texts: own, words: oneLine(tidyName(own.map(({ data }) => data).join(""))) }))
    .filter(({ words }) => words);
}

/** Texts as one line, with a space between blocks unless they touch. @param {Text[]} texts */
function lineOfTexts(texts) {
  let line = "";
  for (const [index, text] of texts.entries()) {
    const previous = texts[index - 1];
    if (previous && blockAround(previous) !== blockAround(text)) {
      const [before, after] = [textRects(previous).at(-1), textRects(text)[0]];
      if (!before || !after || Math.abs(after.left - before.right) > 1 || after.top >= before.bottom) line += " ";
    } else if (previous && text.previousSibling instanceof HTMLBRElement) line += " ";
    line += text.data;
  }
  return oneLine(tidyName(line));
}

/** Whether an icon or button says that it takes something away. @param {Element} icon */
function saysRemove(icon) {
  const parts = [icon, ...drawnWithin(icon, "*")];
  const names = parts.flatMap((each) => [...each.attributes].map(({ name, value }) => `${name} ${value}`));
  return CROSS.test(textContentOf(icon).trim()) || REMOVES.test([...names, textContentOf(icon)].join(" "));
}

/** The chip that a text is on: a small box of its own, or words with a cross. @param {Text} text @param {DrawnList} list */
function chipAround(text, { box, control, wrapper }) {
  const lineage = lineageOf(parentOf(text));
  const end = lineage.findIndex((each) => each === wrapper || isWithin(box, each) || isWithin(control, each));
  const inside = lineage
    .slice(0, Math.max(end, 0))
    .filter((each) => !drawnWithin(each, "input:not([type=hidden])").length);
  const isSmall = (/** @type {Element} */ each) =>
    rectOf(each).width < rectOf(box).width - 8 || rectOf(each).height < rectOf(box).height - 4;
  const outlined = inside.find((each) => isSmall(each) && isOutlined(each));
  const hasCross = (/** @type {Element} */ each) => iconsIn(each).some(saysRemove);
  const crossed = inside.slice(0, 3).find(hasCross);
  const holdsOneLabel = crossed && wordsByOwner(readableTexts(crossed), blockAround).length === 1;
  return outlined ?? (holdsOneLabel ? crossed : null);
}

/** What removes a chip: the icon that says so, or else the one after its words. @param {Element} chip @param {Text[]} texts */
function crossOf(chip, texts) {
  const icons = iconsIn(chip);
  const wordsBegin = textRects(texts[0])[0]?.left ?? Infinity;
  return icons.findLast(saysRemove) ?? icons.findLast((icon) => rectOf(icon).left > wordsBegin) ?? null;
}
