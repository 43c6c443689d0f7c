// The walk that makes a snapshot: one item for each control, heading, landmark, row and run of text.

/**
 * @typedef {[depth: number, kind: "text" | "row", text: string, holder?: number]} TextItem
 * @typedef {[depth: number, kind: "", record: ElementRecord]} ElementItem
 * @typedef {{within: number | null, viewport: boolean, holders: boolean}} OutlineRequest
 * @typedef {{sight: Sight, depth: number, quiet: boolean, block: Element, seen: boolean}} Place
 */

const MAX_SHOWN_NAME = 200;

class Outliner {
  /** @param {OutlineRequest} request */
  constructor(request) {
    this.request = request;
    /** @type {(TextItem | ElementItem)[]} */
    this.items = [];
    /** @type {{element: Element, record: ElementRecord, index: number}[]} */
    this.controls = [];
    this.text = "";
    this.beyond = 0;
    this.focus = deepActiveElement();
    this.veiled = isVeiled();
  }

  /** @param {Element} element @param {Place} outer @param {Element | null} parent */
  visit(element, outer, parent) {
    const style = getComputedStyle(element);
    const sight = sightOf(element, style, outer.sight);
    if (!sight || sight.inert || attr(element, "aria-hidden") === "true") return;
    const { display } = style;
    const isCell = display === "table-cell" || /cell$|header$/.test(attr(element, "role") ?? "");
    const isBlock = !isCell && (breaksLine(display) || tagOf(element) === "br") && !matchesCss(element, "td *, th *");
    const seen = style.visibility === "visible" && !sight.folded;
    const place = { ...outer, sight, seen, block: isBlock || isCell ? element : outer.block };
    const role = seen ? shownRole(element, style, parent) : "none";
    if (isBlock) this.flush(outer);
    else if (display !== "inline" || tagOf(element) === "br") this.text += isCell && this.text.trim() ? " | " : " ";

    if (CONTROL_ROLES.has(role) || OTHER_SHOWN_ROLES.has(role)) this.leaf(element, role, style, place);
    else if (role === "row") this.row(element, style, place);
    else if (CONTAINER_ROLES.has(role)) this.container(element, role, style, place);
    else if (element instanceof HTMLLabelElement && element.control) this.label(element, element.control, style, place);
    else this.children(element, style, place);
    if (isBlock) this.flush(place);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {Place} place */
  children(element, style, place) {
    for (const child of drawnChildren(element, style)) {
      if (child instanceof Element) this.visit(child, place, element);
      else if (child instanceof Text && place.seen && !place.quiet && this.reads(child, style, place.sight))
        this.text += child.data;
    }
  }

  /** @param {Text} text @param {CSSStyleDeclaration} style @param {Sight} sight */
  reads(text, style, sight) {
    if (!/\S/.test(text.data)) return true;
    if (style.fontSize === "0px") return false;
    if (!sight.faded && !this.request.viewport) return true;
    // Off the screen, what is transparent is as a rule waiting to be faded in by a scroll.
    const onScreen = textRects(text).some((rect) => showsIn(rect, sight.window));
    return this.request.viewport ? onScreen && !sight.faded : !onScreen && !sight.fixed;
  }

  /** End the run of text. @param {Place} place */
  flush(place) {
    if (!this.text) return;
    const text = oneLine(this.text.replace(/[\ue000-\uf8ff\u200b]/g, "")).replace(/^(\| ?)+|( ?\|)+$/g, "");
    this.text = "";
    if (text)
      this.items.push(
        this.request.holders ? [place.depth, "text", text, idOf(place.block)] : [place.depth, "text", text],
      );
  }

  /** @param {Element} element @param {string} role @param {string} name @param {DOMRect} rect @param {Place} place @param {string[]} states */
  add(element, role, name, rect, place, states = []) {
    const all = [...statesOf(element, role, this.focus), ...states].join(" ");
    /** @type {ElementRecord} */
    const record = [
      idOf(element),
      role,
      name,
      currentValue(element, role),
      all,
      boxOf(rect),
      tagOf(element),
      detailsOf(element, role, name),
    ];
    this.flush(place);
    this.items.push([place.depth, "", record]);
    return record;
  }

  /** A control, heading, image or frame. @param {Element} element @param {string} role @param {CSSStyleDeclaration} style @param {Place} place */
  leaf(element, role, style, place, drawn = element) {
    const { sight } = place;
    const isControl = CONTROL_ROLES.has(role);
    const rect = boundsOf(drawn);
    const onScreen = showsIn(rect, sight.window);
    const name = place.quiet && !isControl && role !== "iframe" ? "" : nameOf(element, role);
    const faded = sight.faded && (onScreen || sight.fixed);
    const unseen = !(rect.width && rect.height) || (faded && (!isControl || style.pointerEvents === "none"));
    const idle = !name && /^(img|heading)$/.test(role);
    const left = (unseen && !standInLabel(element)) || idle || (this.request.viewport && !onScreen);
    if (left) {
      this.beyond += Number(isControl && !unseen);
    } else {
      const states = isControl && (sight.disabled || matchesCss(element, ":disabled")) ? ["disabled"] : [];
      const pressable = isControl || role === "iframe";
      if (pressable && (onScreen ? isCovered(element, sight.window) : this.veiled && !sight.fixed))
        states.push("covered");
      const record = this.add(element, role, name, rect, place, states);
      if (isControl) this.controls.push({ element, record, index: this.items.length - 1 });
    }
    if (element instanceof HTMLImageElement && element.useMap) this.imageMap(element, place);
    if (firstChildOf(element) === null && !shadowOf(element)) return;
    // Its text is already in its name or value, unless that is cut or comes from elsewhere.
    const ownText =
      name.length > MAX_SHOWN_NAME || (isLabelled(element) && !name.includes(oneLine(textContentOf(element))));
    const quiet =
      place.quiet ||
      role === "img" ||
      /box$/.test(role) ||
      (role === "button" && name.length <= MAX_SHOWN_NAME) ||
      !ownText;
    const inner = { ...place, quiet, depth: place.depth + Number(!left) };
    this.children(element, style, inner);
    this.flush(inner);
  }

  /** @param {HTMLImageElement} image @param {Place} place */
  imageMap(image, place) {
    for (const area of rootOf(image).querySelectorAll(`map[name="${CSS.escape(image.useMap.slice(1))}"] area[href]`)) {
      this.add(area, "link", nameOf(area, "link"), rectOf(image), place);
    }
  }

  /** A label's words are its control's name. @param {HTMLLabelElement} label @param {Element} control @param {CSSStyleDeclaration} style @param {Place} place */
  label(label, control, style, place) {
    const own = getComputedStyle(control);
    const standsIn = standInLabel(control) === label && !(isShown(control) && sightOf(control, own, place.sight));
    if (standsIn && place.seen) this.leaf(control, roleOf(control), style, place, label);
    const named = (standsIn || isShown(control)) && !isLabelled(control);
    this.children(label, style, { ...place, quiet: place.quiet || named });
  }

  /** A row of text alone takes one line. @param {Element} element @param {CSSStyleDeclaration} style @param {Place} place */
  row(element, style, place) {
    this.flush(place);
    const start = this.items.push([place.depth, "row", ""]);
    const inner = { ...place, depth: place.depth + 1, block: element };
    this.children(element, style, inner);
    this.flush(inner);
    const only = this.items.length === start + 1 ? this.items[start] : null;
    if (only?.[1] === "text") this.items.splice(start - 1, 2, [place.depth, "row", only[2], only[3]]);
    else if (this.items.length === start) this.items.pop();
  }

  /** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style @param {Place} place */
  container(element, role, style, place) {
    const name = nameOf(element, role);
    if (role === "group" && !name) return this.children(element, style, place);
    this.add(element, role, name, boundsOf(element), place);
    const start = this.items.length;
    const inner = { ...place, depth: place.depth + 1 };
    this.children(element, style, inner);
    this.flush(inner);
    if (this.items.length === start) this.items.pop();
    else if (this.items[start][2] === name) this.items[start][2] = ""; // A legend or caption, which is the name.
  }
}

/** @param {OutlineRequest} request */
function outlinePage(request) {
  const root = request.within === null ? (topModal() ?? document.documentElement) : elementOf(request.within);
  if (!root) return request.within === null ? '{"items": [], "beyond": 0, "signs": {}, "brief": true}' : "null";
  const outliner = new Outliner(request);
  const above = sightAbove(root);
  if (above) {
    const sight = matchesCss(root, ":modal") ? { ...above, inert: false } : above;
    const place = { sight, depth: 0, quiet: false, block: root, seen: true };
    outliner.visit(root, place, parentOf(root));
    outliner.flush(place);
    addContexts(outliner.controls, outliner.items);
  }
  const brief = document.documentElement.scrollHeight <= innerHeight && request.within === null;
  const { items, beyond } = outliner;
  return JSON.stringify({ items, beyond, brief, signs: challengeSigns(), title: pageTitle() });
}
