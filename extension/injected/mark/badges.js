// A numbered badge on each noted element. The kernel holds the notes, and gives them again to each new document.

/** @typedef {Noted & {number: number, id: number | null, resolved: boolean, box: number[]}} Badge Its box is its last place on the page. */

const badges = {
  /** @type {Map<number, {badge: Badge, drawn: HTMLElement, gone: boolean | null}>} */
  shown: new Map(),
  timer: 0,
};

/** @param {Badge[]} wanted */
function showBadges(wanted) {
  const earlier = badges.shown;
  badges.shown = new Map();
  for (const badge of wanted) {
    badge.id ??= earlier.get(badge.number)?.badge.id ?? null;
    badges.shown.set(badge.number, {
      badge,
      drawn: overlayBox(badge.resolved ? "resolved" : "", `${badge.number}`),
      gone: null,
    });
  }
  for (const { drawn } of earlier.values()) removeFromOverlay(drawn);
  clearInterval(badges.timer);
  if (wanted.length) {
    badges.timer = setInterval(placeBadges, 120);
    addEventListener("scroll", placeBadges, true);
  } else removeEventListener("scroll", placeBadges, true);
  placeBadges();
}

/** @param {Noted & {number: number}} noted */
function findNoted(noted) {
  const element = elementOf(badges.shown.get(noted.number)?.badge.id) ?? notedElement(noted, false);
  return element && idOf(element);
}

function placeBadges() {
  if (badges.shown.size) overlayLayer(); // The page may have replaced what held it.
  for (const entry of badges.shown.values()) {
    const { badge, drawn } = entry;
    const element = elementOf(badge.id) ?? notedElement(badge, true);
    const gone = !element || !isShown(element);
    if (element && !gone) {
      const { x, y, width, height } = boundsOf(element);
      Object.assign(badge, { id: idOf(element), box: [x + scrollX, y + scrollY, width, height] });
    }
    const [left, top, width, height] = badge.box;
    placeBox(drawn, { x: left - scrollX, y: top - scrollY, width, height });
    if (gone !== entry.gone) {
      drawn.classList.toggle("gone", gone);
      entry.gone = gone;
      sendToKernel({ type: "badge", number: badge.number, gone });
    }
  }
}
