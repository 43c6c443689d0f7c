// Finds elements by selector, or by what a snapshot shows of them.

/**
 * @typedef {{any: string[], fold: boolean}} Wording
 * @typedef {object} Query
 * @property {number | null} within
 * @property {string} [role] @property {string} [css] @property {string} [testId]
 * @property {string} [after] @property {string} [before] @property {string} [beside]
 * @property {Wording} [name] @property {Wording} [text] @property {Wording} [label]
 */

// How well an element can be seen. Only the matches of the best rank count.
const SEEN = 0;
const ARIA_HIDDEN = 1; // It is drawn, but aria-hidden.
const UNSEEN = 2;
const MAX_MATCHED_TEXT = 2000;
const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];

/** @param {Wording} wording @returns {(text: string) => boolean} */
function matcherOf({ any, fold }) {
  const wanted = new Set(fold ? any.map(foldWords) : any);
  return (text) => wanted.has(fold ? foldWords(text) : text);
}

/** @typedef {{element: Element, rank: number, role: string, text: string | null}} Candidate */

/**
 * @typedef {object} OpenCandidate One whose children are being visited.
 * @property {Candidate} candidate @property {CSSStyleDeclaration} style @property {Visibility | null} visibility
 * @property {number} bestRank The best rank that its children can have.
 * @property {boolean} isBehindModal Whether it is behind a modal dialog.
 * @property {boolean} hidesText Whether it is hidden while its parent is not.
 * @property {Node[]} children @property {Set<Node>} laidOut @property {number} next
 */

/** Every element below a scope, in the order of the page. @param {number | null} within */
function candidatesIn(within) {
  const root = within === null ? document.documentElement : elementOf(within);
  const modal = topModal();
  /** @type {Candidate[]} */
  const found = [];
  /** In place of the call stack, which a deep document overflows. @type {OpenCandidate[]} */
  const open = [];
  /** @param {Element} element @param {Visibility | null} outer @param {number} outerRank @param {Element | null} parent @param {boolean} behind */
  function enter(element, outer, outerRank, parent, behind) {
    if (NEVER_DRAWN.has(tagOf(element))) return;
    const style = getComputedStyle(element);
    const visibility = outer && visibilityOf(element, style, element === modal ? { ...outer, inert: false } : outer);
    const isBehindModal = behind && element !== modal;
    const drawn = !!visibility && !visibility.folded && style.visibility === "visible";
    const bestRank = attr(element, "aria-hidden") === "true" ? ARIA_HIDDEN : outerRank;
    const usable =
      (drawn || !!standInLabel(element) || (!!visibility && !!editorBoxOf(element))) &&
      !visibility?.inert &&
      !isBehindModal;
    const role = shownRole(element, style, parent);
    const text = element instanceof HTMLInputElement && role === "button" && !element.files ? element.value : "";
    const candidate = { element, rank: usable ? bestRank : UNSEEN, role, text };
    if (element !== root || within === null) found.push(candidate);
    const [children, laidOut] = [childrenOf(element), new Set(drawnChildren(element, style))];
    open.push({
      candidate,
      style,
      visibility,
      bestRank,
      isBehindModal,
      hidesText: !!outer && !visibility,
      children,
      laidOut,
      next: 0,
    });
  }
  if (root) enter(root, visibilityAbove(root), SEEN, parentOf(root), !!modal && !isWithin(root, modal));
  while (open.length) {
    const top = open[open.length - 1];
    const { element, role } = top.candidate;
    const child = top.children[top.next++];
    if (child instanceof Element) {
      const isList = element instanceof HTMLSelectElement && role === "listbox";
      enter(child, top.laidOut.has(child) || isList ? top.visibility : null, top.bestRank, element, top.isBehindModal);
    } else if (child instanceof Text) addText(top, child, child.data);
    else if (!child) {
      open.pop();
      if (open.length) addText(open[open.length - 1], element, textForParent(top));
    }
  }
  return found;
}

/** Null stands for a text that is too long to match. @param {OpenCandidate} parent @param {Node} child @param {string | null} text */
function addText({ candidate, visibility, laidOut }, child, text) {
  if (candidate.text === null || text === null) candidate.text = null;
  else if (!visibility || laidOut.has(child))
    candidate.text = candidate.text.length + text.length > MAX_MATCHED_TEXT * 10 ? null : candidate.text + text;
}

/** @param {OpenCandidate} child */
function textForParent({ candidate: { element, text }, style, hidesText }) {
  if (hidesText) return "";
  return text !== null && (breaksLine(style.display) || tagOf(element) === "br") ? ` ${text} ` : text;
}

/** @param {Candidate} candidate @param {"name" | "text" | "label"} kind @param {boolean} anyRole @returns {string[]} */
function wordsOf({ element, role, text }, kind, anyRole) {
  if (kind === "text")
    return text !== null && /\S/.test(text) ? [oneLine(text)].filter((each) => each.length <= MAX_MATCHED_TEXT) : [];
  if (kind === "label") return labelTextsOf(element).flatMap(labelVariants);
  const inSnapshot = CONTROL_ROLES.has(role) || CONTAINER_ROLES.has(role) || OTHER_SHOWN_ROLES.has(role);
  return anyRole || inSnapshot || isLabelled(element) ? [nameOf(element, role)] : [];
}

/** The candidates that fit a query, its words apart. @param {Query} query */
function narrowed({ within, role, css, testId }) {
  const selected = css === undefined ? null : new Set(deepQuery(document, css, true));
  const wanted = role && (ROLE_SYNONYMS.get(role) ?? role);
  return candidatesIn(within).filter(
    (each) =>
      (!wanted || each.role === wanted || (each.role === "clickable" && roleOf(each.element) === wanted)) &&
      (!selected || selected.has(each.element)) &&
      (testId === undefined || TEST_IDS.some((name) => attr(each.element, name) === testId)),
  );
}

/** @param {Query} query */
function findElements(query) {
  if (query.css !== undefined && !isSelector(query.css)) return '{"malformed": true}';
  let found = narrowed(query);
  for (const kind of /** @type {const} */ (["text", "label", "name"])) {
    const wording = query[kind];
    const matches = wording && matcherOf(wording);
    if (matches)
      found = found.filter((each) => wordsOf(each, kind, !!(query.role ?? query.css ?? query.testId)).some(matches));
    if (kind === "label" && wording && found.every(({ rank }) => rank === UNSEEN))
      found = labelledOtherwise(query, wording, found);
  }
  const rank = found.reduce((best, each) => Math.min(best, each.rank), UNSEEN);
  found = found.filter((each) => each.rank === rank);
  if (query.text) found = innermost(found);
  for (const position of /** @type {const} */ (["after", "before", "beside"]))
    if (query[position] !== undefined) found = anchored(found, query, position);
  const byWordsAlone = !query.role && !query.css && !query.text && query.testId === undefined;
  const controls = found.filter((each) => CONTROL_ROLES.has(each.role));
  // "Sign in" means the button, not also the heading over it; a label means its field, not also the form.
  const chosen = byWordsAlone && controls.length ? withoutListParts(asWholeDate(controls, found)) : found;
  return JSON.stringify({
    rank: found.length ? rank : UNSEEN,
    control: byWordsAlone && controls.length > 0,
    records: chosen.map((each) => recordOf(each.element)),
  });
}

/** Each part of a date may carry the label of their group. The group is meant. @param {Candidate[]} controls @param {Candidate[]} found */
function asWholeDate(controls, found) {
  if (!controls.some(({ role }) => role === "spinbutton")) return controls;
  /** @param {Candidate} group */
  const holdsAll = (group) =>
    controls.every(({ element, role }) => /^(spin)?button$/.test(role) && isWithin(element, group.element));
  const group = found.findLast((each) => attr(each.element, "role") === "group" && holdsAll(each));
  const parts = controls.filter(({ role }) => role === "spinbutton");
  return group && parts.length > 1 ? [group] : controls;
}

/**
 * The controls that a label means, when no element in view has it.
 * @param {Candidate[]} hidden The elements that have it. @param {Candidate[]} all @param {(text: string) => boolean} matches
 */
function indirectlyLabelled(hidden, all, matches) {
  let elements = hidden.map(({ element }) => seenPartOfList(element)).filter(Boolean);
  if (!elements.length) {
    const says = (/** @type {Candidate} */ { text, rank }) =>
      rank < UNSEEN && !!text && text.length < 200 && labelVariants(oneLine(text)).some(matches);
    elements = innermost(all.filter(says)).map(({ element }) => fieldBesideLabel(element));
  }
  return new Set(elements);
}

/** What a label means that no element in view has. Such a match ranks below one in another frame that has it. @param {Query} query @param {Wording} label @param {Candidate[]} hidden */
function labelledOtherwise(query, label, hidden) {
  const meant = indirectlyLabelled(hidden, candidatesIn(query.within), matcherOf(label));
  const found = meant.size ? narrowed(query).filter(({ element, rank }) => meant.has(element) && rank < UNSEEN) : [];
  return found.length ? found.map((each) => ({ ...each, rank: ARIA_HIDDEN })) : hidden;
}

/** Text belongs to the smallest element that holds it all, or to the control that it labels. @param {Candidate[]} found */
function innermost(found) {
  const outer = new Set(found.flatMap((each) => lineageOf(parentOf(each.element))));
  const byElement = new Map(found.map((each) => [each.element, each]));
  const leaves = found.filter((each) => !outer.has(each.element));
  const promoted = leaves.map((leaf) => {
    const around = lineageOf(leaf.element).map((each) => byElement.get(each));
    return (
      around.find(
        (each) => each && CONTROL_ROLES.has(each.role) && oneLine(each.text ?? "") === oneLine(leaf.text ?? ""),
      ) ?? leaf
    );
  });
  return [...new Set(promoted)];
}

/** Each different name, text or label, with a role that has it. @param {Query & {kind: "name" | "text" | "label", seenOnly: boolean}} query */
function listWords(query) {
  const pool = query.css === undefined || isSelector(query.css) ? narrowed(query) : [];
  /** @type {Map<string, string>} */
  const roles = new Map();
  for (const each of pool.filter(({ rank }) => rank < UNSEEN || !query.seenOnly)) {
    for (const words of wordsOf(each, query.kind, !!(query.role ?? query.css ?? query.testId))) {
      if (!CONTROL_ROLES.has(roles.get(words) ?? "")) roles.set(words, each.role);
    }
  }
  return JSON.stringify([...roles]);
}

/** A selector's matches, hidden ones too. @param {string} css */
function selectElements(css) {
  return JSON.stringify(isSelector(css) ? { records: deepQuery(document, css).map(recordOf) } : { malformed: true });
}
