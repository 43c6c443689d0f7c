// What we draw over a page: in a closed shadow root and the top layer, where the page's styles do not reach.
// Its words are generated content, so that nothing reads them as the page's text.

const OVERLAY_STYLE = `
  .layer { all: initial; position: fixed; inset: 0; pointer-events: none; font: 600 12px/20px system-ui, sans-serif; }
  .layer > * { position: absolute; box-sizing: border-box; }
  .box { border: 2px solid var(--colour, #d81b60); border-radius: 3px; }
  .box[data-label]::after { content: attr(data-label); position: absolute; left: var(--inset, -10px); top: var(--lift, -12px); min-width: 12px;
    padding: 0 4px; border-radius: 10px; background: var(--colour, #d81b60); color: #fff; text-align: center;
    white-space: nowrap; box-shadow: 0 0 0 1.5px #fff; }
  .gone { --colour: #8a8a8a; border-style: dashed; }
  .resolved { --colour: #2e7d32; }
  .hover { --colour: #1976d2; background: #1976d21a; }
  .highlight { --colour: #e65100; box-shadow: 0 0 0 4px #ff980055; }
  input { width: 280px; padding: 6px 10px; border: 2px solid #d81b60; border-radius: 6px; outline: 0; background: #fff;
    color: #212121; font: 14px system-ui, sans-serif; pointer-events: auto; box-shadow: 0 4px 14px #0004; }`;

/** @type {{host: HTMLElement | null, layer: HTMLElement | null}} */
const overlay = { host: null, layer: null };

function overlayLayer() {
  if (!overlay.host || !overlay.layer) {
    overlay.host = document.createElement("browserlab-overlay");
    overlay.host.style.cssText = "all: initial !important; display: block !important; position: absolute !important";
    overlay.host.setAttribute("aria-hidden", "true");
    const [root, sheet] = [overlay.host.attachShadow({ mode: "closed" }), new CSSStyleSheet()];
    sheet.replaceSync(OVERLAY_STYLE);
    root.adoptedStyleSheets = [sheet];
    overlay.layer = root.appendChild(
      Object.assign(document.createElement("div"), { className: "layer", popover: "manual" }),
    );
  }
  // Outside a modal dialog, the field for a note would be inert.
  const holder = document.querySelector("dialog:modal") ?? document.documentElement;
  if (overlay.host.parentNode !== holder) holder.append(overlay.host);
  const unzoomed = `${1 / (overlay.host.currentCSSZoom || 1)}`;
  if (overlay.layer.style.zoom !== unzoomed) overlay.layer.style.zoom = unzoomed;
  if (!overlay.layer.matches(":popover-open")) overlay.layer.showPopover();
  return overlay.layer;
}

/** @param {string} kind @param {string} [label] */
function overlayBox(kind, label) {
  const box = overlayLayer().appendChild(Object.assign(document.createElement("div"), { className: `box ${kind}` }));
  if (label) box.dataset.label = label;
  return box;
}

/** Writes only what has changed, so that an idle page sees no mutations. @param {HTMLElement} box @param {{x: number, y: number, width: number, height: number}} rect */
function placeBox(box, { x, y, width, height }) {
  const style = `left: ${x - 2}px; top: ${y - 2}px; width: ${width + 4}px; height: ${height + 4}px; --lift: ${y < 14 && y > -2 ? 0 : -12}px; --inset: ${x < 12 && x > -2 ? 0 : -10}px`;
  if (box.dataset.place !== style) box.style.cssText = box.dataset.place = style;
}

/** Leaves the page as it was found, once nothing is drawn. @param {Element | null} part */
function removeFromOverlay(part) {
  part?.remove();
  if (!overlay.layer?.firstChild) overlay.host?.remove();
}

/** @param {{id: number, label: string, seconds: number}} request */
function highlightElement({ id, label, seconds }) {
  const [box, until] = [overlayBox("highlight", label), performance.now() + seconds * 1000];
  (function follow() {
    const element = elementOf(id);
    if (!element || performance.now() > until) return removeFromOverlay(box);
    placeBox(box, boundsOf(element));
    requestAnimationFrame(follow);
  })();
}

/** For a screenshot of the page alone. @param {boolean} isHidden */
function hideOverlay(isHidden) {
  if (overlay.layer) overlay.layer.style.opacity = isHidden ? "0" : "";
}
