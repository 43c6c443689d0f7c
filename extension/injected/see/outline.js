// The walk that makes a snapshot: one item for each control, heading, landmark, row and run of text.

/**
 * @typedef {[depth: number, kind: "text" | "row", text: string, holder?: number]} TextItem
 * @typedef {[depth: number, kind: "", record: ElementRecord]} ElementItem
 * @typedef {{within: number | null, viewport: boolean, holders: boolean, modal?: boolean}} OutlineRequest
 * @typedef {{visibility: Visibility, depth: number, quiet: boolean, block: Element, seen: boolean, inCell: boolean}} Place
 */

/**
 * @typedef {object} OpenElement One whose children are being visited.
 * @property {Element} element @property {CSSStyleDeclaration} style @property {Place} place
 * @property {Node[]} children @property {number} next
 * @property {(() => void) | null} finish What is left to do after its children.
 * @property {Place | null} block Its own place, if a run of text ends with it.
 */

const MAX_SHOWN_NAME = 200;
const VISIBLY = { visibilityProperty: true };
const USUAL_LEAVES = setOf("a button input label h1 h2 h3 h4 h5 h6");

/** Whether its attributes change what it is, or whether it counts. @param {Element} element */
const isQualified = (element) =>
  hasAttributes(element) && matchesCss(element, "[role], [inert], [aria-hidden], [aria-disabled]");

class Outliner {
  /** @param {OutlineRequest} request */
  constructor(request) {
    this.request = request;
    /** @type {(TextItem | ElementItem)[]} */
    this.items = [];
    /** @type {{element: Element, record: ElementRecord, index: number}[]} */
    this.controls = [];
    /** In place of the call stack, which a deep document overflows. @type {OpenElement[]} */
    this.open = [];
    this.text = "";
    this.beyond = 0;
    this.focus = deepActiveElement();
    this.isScreenCovered = isScreenCovered();
    this.metModal = false;
    this.screenHeight = innerHeight;
    this.pastScreen = false;
    /** Found out when it is first needed. @type {boolean | undefined} */
    this.mayHaveHiddenInput = undefined;
  }

  /** The hidden input of the code editor that draws in a box, if one does. @param {Element} box */
  editorDrawnIn(box) {
    this.mayHaveHiddenInput ??= document.querySelector("textarea, [role=textbox]") !== null;
    return this.mayHaveHiddenInput || rootOf(box) !== document ? hiddenInputOf(box) : null;
  }

  /** Visit the children of the open elements, until only `level` of them are left open. @param {number} level */
  walk(level) {
    const { open } = this;
    while (open.length > level) {
      const top = open[open.length - 1];
      if (top.next === top.children.length) {
        open.pop();
        top.finish?.();
        if (top.block) this.flush(top.block);
        continue;
      }
      const { place } = top;
      const child = top.children[top.next++];
      if (child instanceof Text) {
        if (place.seen && !place.quiet && this.reads(child, top.style, place.visibility)) this.text += child.data;
      } else if (child instanceof Element) this.visit(child, place, top.element);
    }
  }

  /** Its children are left to `walk`. @param {Element} element @param {Place} outer @param {Element | null} parent */
  visit(element, outer, parent) {
    const tag = tagOf(element);
    if (NEVER_DRAWN.has(tag)) return;
    if (this.pastScreen && USUAL_LEAVES.has(tag) && this.addLeafBelowScreen(element, tag, outer)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    const visibility = visibilityOf(element, style, outer.visibility, display);
    if (!visibility || visibility.inert || attr(element, "aria-hidden") === "true") return;
    const stated = attr(element, "role");
    const isCell = display === "table-cell" || (stated !== null && /cell$|header$/.test(stated));
    const isBlock = !isCell && !outer.inCell && (breaksLine(display) || tag === "br");
    const seen = style.visibility === "visible" && !visibility.folded;
    const { depth, quiet } = outer;
    const inCell = outer.inCell || tag === "td" || tag === "th";
    const place = { visibility, depth, quiet, block: isBlock || isCell ? element : outer.block, seen, inCell };
    const role = seen ? shownRole(element, style, parent) : "none";
    if (isBlock) this.flush(outer);
    else if (this.text && (display !== "inline" || tag === "br")) this.text += isCell && this.text.trim() ? " | " : " ";
    if (tag === "dialog" && matchesCss(element, ":modal")) this.metModal = true;

    const level = this.open.length;
    // Only a box that clips can be a code editor's, so no other element is asked.
    const editorInput = seen && visibility.window !== outer.visibility.window ? this.editorDrawnIn(element) : null;
    if (editorInput) this.leaf(editorInput, "textbox", style, place, element);
    else if (CONTROL_ROLES.has(role) || OTHER_SHOWN_ROLES.has(role)) this.leaf(element, role, style, place);
    else if (role === "row") this.row(element, style, place);
    else if (CONTAINER_ROLES.has(role)) this.container(element, role, style, place);
    else if (tag === "label" && element instanceof HTMLLabelElement) this.label(element, style, place);
    else this.children(element, style, place);
    if (isBlock && this.open.length > level) this.open[level].block = place;
    else if (isBlock) this.flush(place);
  }

  /**
   * A fast path for most of a long page: a plainly named control or heading below the screen, or a label around
   * its field. Nothing can be seen to cover, clip or fade it, so those styles are not asked for. False for all else.
   * @param {Element} holder @param {string} tag @param {Place} place
   */
  addLeafBelowScreen(holder, tag, place) {
    const { folded, fixed, disabled } = place.visibility;
    if (this.isScreenCovered || folded || fixed || disabled || isQualified(holder)) return false;
    const element = tag === "label" ? /** @type {HTMLLabelElement} */ (holder).firstElementChild : holder;
    if (!element || (element !== holder && (tagOf(element) !== "input" || isQualified(element)))) return false;
    if (element !== holder && labelsOf(element)[0] !== holder) return false;
    const role = nativeRole(element);
    const isControl = CONTROL_ROLES.has(role);
    if (!(isControl || (role === "heading" && !place.quiet))) return false;
    const name = element.checkVisibility(VISIBLY) ? plainName(element, role) : null;
    if (name === null || name.length > MAX_SHOWN_NAME) return false;
    const { x, y, width, height } = element.getBoundingClientRect();
    if (!(y > this.screenHeight && x >= 0 && width && height)) return false;
    if (this.request.viewport) {
      if (isControl) this.beyond++;
      return true;
    }
    const record = this.add(element, role, name, { x, y, width, height }, place);
    if (isControl) this.control(element, record, false);
    return true;
  }

  /** @param {Element} element @param {ElementRecord} record @param {boolean} disabledAbove */
  control(element, record, disabledAbove) {
    if (disabledAbove || (record[RECORD.role] !== "link" && matchesCss(element, ":disabled")))
      record[RECORD.states] = `${record[RECORD.states]} disabled`.trim();
    this.controls.push({ element, record, index: this.items.length - 1 });
  }

  /** Have `walk` visit its children next. @param {Element} element @param {CSSStyleDeclaration} style @param {Place} place @param {(() => void) | null} finish */
  children(element, style, place, finish = null) {
    if (this.takesWholeText(element, style, place)) finish?.();
    else
      this.open.push({ element, style, place, children: drawnChildren(element, style), next: 0, finish, block: null });
  }

  /** An element of text alone is read without touching its nodes. @param {Element} element @param {CSSStyleDeclaration} style @param {Place} place */
  takesWholeText(element, style, place) {
    const tag = tagOf(element);
    if (element.childElementCount || shadowOf(element) || tag === "slot" || tag === "details") return false;
    if (place.quiet || !place.seen || DRAWS_NO_CHILDREN.has(tag)) return true;
    const text = textContentOf(element);
    if (!text) return true;
    if (place.visibility.faded || this.request.viewport || style.fontSize === "0px") return false;
    if (style.contentVisibility !== "hidden") this.text += text;
    return true;
  }

  /** @param {Text} text @param {CSSStyleDeclaration} style @param {Visibility} visibility */
  reads(text, style, visibility) {
    if (!/\S/.test(text.data)) return true;
    if (style.fontSize === "0px") return false;
    if (!visibility.faded && !this.request.viewport) return true;
    // Off the screen, what is transparent is as a rule waiting to be faded in by a scroll.
    const onScreen = textRects(text).some((rect) => showsIn(rect, visibility.window));
    return this.request.viewport ? onScreen && !visibility.faded : !onScreen && !visibility.fixed;
  }

  /** End the run of text. @param {Place} place */
  flush(place) {
    let { text } = this;
    this.text = "";
    if (!text || text === " ") return;
    if (!PLAIN_WORDS.test(text))
      text = oneLine(text.replace(/[\ue000-\uf8ff\u200b]/g, "")).replace(/^(\| ?)+|( ?\|)+$/g, "");
    if (text)
      this.items.push(
        this.request.holders ? [place.depth, "text", text, idOf(place.block)] : [place.depth, "text", text],
      );
  }

  /** @param {Element} element @param {string} role @param {string} name @param {{x: number, y: number, width: number, height: number}} rect @param {Place} place */
  add(element, role, name, rect, place) {
    const states = statesOf(element, role, this.focus).join(" "); // It also notes whether a field is masked.
    /** @type {ElementRecord} */
    const record = [
      idOf(element),
      role,
      name,
      role === "textbox" && element instanceof HTMLInputElement && !element.value && !maskedFields.has(element)
        ? ""
        : currentValue(element, role),
      states,
      [rect.x, rect.y, rect.width, rect.height],
      tagOf(element),
      detailsOf(element, role, name),
    ];
    this.flush(place);
    this.items.push([place.depth, "", record]);
    return record;
  }

  /** A control, heading, image or frame. @param {Element} element @param {string} role @param {CSSStyleDeclaration} style @param {Place} place */
  leaf(element, role, style, place, drawn = element) {
    const { visibility } = place;
    const isControl = CONTROL_ROLES.has(role);
    const rect = boundsOf(drawn);
    const onScreen = showsIn(rect, visibility.window);
    this.pastScreen = rect.y > this.screenHeight;
    const own = drawn === element && !(place.quiet && !isControl) ? plainName(element, role) : null;
    const name = own ?? (place.quiet && !isControl && role !== "iframe" ? "" : nameOf(element, role));
    const faded = visibility.faded && (onScreen || visibility.fixed);
    const unseen = !(rect.width && rect.height) || (faded && (!isControl || style.pointerEvents === "none"));
    const saysNothing = !name && (role === "img" || role === "heading");
    const isOmitted = (unseen && !standInLabel(element)) || saysNothing || (this.request.viewport && !onScreen);
    if (isOmitted) {
      if (isControl && !unseen) this.beyond++;
    } else {
      const record = this.add(element, role, name, rect, place);
      if (isControl) this.control(element, record, visibility.disabled);
      const pressable = isControl || role === "iframe";
      if (pressable && (onScreen ? isCovered(element, visibility.window) : this.isScreenCovered && !visibility.fixed))
        record[RECORD.states] = `${record[RECORD.states]} covered`.trim();
    }
    if (own !== null && own.length <= MAX_SHOWN_NAME) return;
    if (element instanceof HTMLImageElement && element.useMap) this.imageMap(element, place);
    if (firstChildOf(element) === null && !shadowOf(element)) return;
    // Its text is already in its name or value, unless that is cut or comes from elsewhere.
    const ownText =
      name.length > MAX_SHOWN_NAME || (isLabelled(element) && !name.includes(oneLine(textContentOf(element))));
    const quiet =
      place.quiet ||
      role === "img" ||
      /box$|^spinbutton$/.test(role) ||
      (role === "button" && name.length <= MAX_SHOWN_NAME) ||
      !ownText;
    const inner = { ...place, quiet, depth: isOmitted ? place.depth : place.depth + 1 };
    this.children(element, style, inner, () => this.flush(inner));
  }

  /** @param {HTMLImageElement} image @param {Place} place */
  imageMap(image, place) {
    for (const area of rootOf(image).querySelectorAll(`map[name="${CSS.escape(image.useMap.slice(1))}"] area[href]`)) {
      this.add(area, "link", nameOf(area, "link"), rectOf(image), place);
    }
  }

  /** A label's words are its control's name. @param {HTMLLabelElement} label @param {CSSStyleDeclaration} style @param {Place} place */
  label(label, style, place) {
    const { control } = label;
    if (label.htmlFor && (!control || isReplacedTextarea(control)) && editorLabelledBy(label))
      return this.children(label, style, { ...place, quiet: true });
    if (!control) return this.children(label, style, place);
    const shown = isShown(control);
    const lost = !shown || (isStyledByLabel(control) && isFarOffPage(control, getComputedStyle(control)));
    const standsIn = lost && standInLabel(control) === label;
    if (standsIn && place.seen) {
      const level = this.open.length;
      this.leaf(control, roleOf(control), style, place, label);
      this.walk(level);
    }
    // The words of a list that is hidden from readers are all that names the one that is drawn for it.
    const isAriaHidden = control instanceof HTMLSelectElement && attr(control, "aria-hidden") === "true";
    const named = (standsIn || shown) && !isAriaHidden && !isLabelled(control);
    this.children(label, style, { ...place, quiet: place.quiet || named });
  }

  /** A row of text alone takes one line. @param {Element} element @param {CSSStyleDeclaration} style @param {Place} place */
  row(element, style, place) {
    this.flush(place);
    const start = this.items.push([place.depth, "row", ""]);
    const inner = { ...place, depth: place.depth + 1, block: element };
    this.children(element, style, inner, () => {
      this.flush(inner);
      const only = this.items.length === start + 1 ? this.items[start] : null;
      if (only?.[1] === "text") this.items.splice(start - 1, 2, [place.depth, "row", only[2], only[3]]);
      else if (this.items.length === start) this.items.pop();
    });
  }

  /** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style @param {Place} place */
  container(element, role, style, place) {
    const name = nameOf(element, role);
    if (role === "group" && !name) return this.children(element, style, place);
    this.add(element, role, name, boundsOf(element), place);
    const start = this.items.length;
    const inner = { ...place, depth: place.depth + 1 };
    this.children(element, style, inner, () => {
      this.flush(inner);
      if (this.items.length === start) this.items.pop();
      else if (this.items[start][2] === name) this.items[start][2] = ""; // A legend or caption, which is the name.
    });
  }
}

/** @param {OutlineRequest} request @returns {string} */
function outlinePage(request) {
  // A modal in a shadow root is slow to search for, so the walk starts over if it meets one.
  const modal = request.modal || document.querySelector("dialog:modal") ? topModal() : null;
  const root = request.within === null ? (modal ?? document.documentElement) : elementOf(request.within);
  if (!root)
    return request.within === null ? JSON.stringify({ ...packOutline([]), beyond: 0, signs: {}, brief: true }) : "null";
  const outliner = new Outliner(request);
  const above = visibilityAbove(root);
  if (above) {
    const visibility = matchesCss(root, ":modal") ? { ...above, inert: false } : above;
    const place = {
      visibility,
      depth: 0,
      quiet: false,
      block: root,
      seen: true,
      inCell: matchesCss(root, "td *, th *"),
    };
    outliner.visit(root, place, parentOf(root));
    outliner.walk(0);
    if (outliner.metModal && request.within === null && !modal && !request.modal)
      return outlinePage({ ...request, modal: true });
    outliner.flush(place);
    addContexts(outliner.controls, outliner.items);
  }
  const brief = document.documentElement.scrollHeight <= innerHeight && request.within === null;
  const packed = packOutline(outliner.items);
  return JSON.stringify({ ...packed, beyond: outliner.beyond, brief, signs: challengeSigns(), title: pageTitle() });
}
