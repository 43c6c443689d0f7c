// Frames of sites that are not allowed, inside a page that is: where they are, and screenshots with them masked.

/** @typedef {import("./tab.js").Tab} Tab */
/** @typedef {import("./frames.js").Frame} Frame */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */

const EVERYTHING = { left: -1e6, top: -1e6, right: 1e6, bottom: 1e6 };

/** A frame's element, placed in the viewport of the process that holds it. Null if it is not drawn. @param {Tab} tab @param {Frame} frame */
async function ownerOf(tab, frame) {
  const parent = tab.frames.all.get(frame.parent ?? "");
  const owner = await parent?.session.trySend("DOM.getFrameOwner", { frameId: frame.id });
  const reply = owner && (await parent?.session.trySend("DOM.getBoxModel", { backendNodeId: owner.backendNodeId }));
  if (!parent || !reply) return null;
  /** @type {{content: number[], border: number[], width: number}} */
  const { content, border, width } = reply.model;
  const [xs, ys] = [0, 1].map((axis) => content.filter((_, at) => at % 2 === axis));
  const edges = { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
  return {
    parent,
    node: owner.backendNodeId,
    edges,
    isPlain: Math.abs(border[2] - border[0] - width) < 1 && border[1] === border[3],
  };
}

/** Each hidden frame's element, with its edges in the tab's viewport. @param {Tab} tab */
export async function hiddenOwners(tab) {
  const placed = tab.frames.hidden().map(async (frame) => {
    const owner = await ownerOf(tab, frame);
    for (let session = owner?.parent.session; owner && session !== tab.session; ) {
      const around = tab.frames.all.get(session?.frameId ?? "");
      const outer = around && (await ownerOf(tab, around));
      if (!outer) return null;
      // In a turned or scaled frame, all of that frame is covered.
      owner.edges = outer.isPlain ? moved(owner.edges, outer.edges.left, outer.edges.top) : outer.edges;
      session = outer.parent.session;
    }
    return owner;
  });
  return (await Promise.all(placed)).filter((each) => each !== null);
}

/** @param {Edges} edges @param {number} x @param {number} y */
const moved = ({ left, top, right, bottom }, x, y) => ({
  left: left + x,
  top: top + y,
  right: right + x,
  bottom: bottom + y,
});

/** All that lies between two places. @param {Edges} one @param {Edges} other */
const spanning = (one, other) => ({
  left: Math.min(one.left, other.left),
  top: Math.min(one.top, other.top),
  right: Math.max(one.right, other.right),
  bottom: Math.max(one.bottom, other.bottom),
});

/** A frame and those around it, from the outside in, without the page. @param {Tab} tab @param {Frame} frame @returns {Frame[]} */
function framesDownTo(tab, frame) {
  const parent = tab.frames.all.get(frame.parent ?? "");
  return parent ? [...framesDownTo(tab, parent), frame] : [];
}

/** Tracks a frame's element until the returned function is called. @param {Tab} tab @param {Frame} frame */
async function trackFrame(tab, frame) {
  const [parent, key] = [tab.frames.all.get(frame.parent ?? ""), crypto.randomUUID()];
  const owner = await parent?.session.trySend("DOM.getFrameOwner", { frameId: frame.id });
  if (!parent || !owner) return async () => []; // It has gone, and is in no later picture.
  const { scripts } = parent.session;
  await scripts.run(parent.id, "startFrameTracking", key, [owner.backendNodeId]).catch(() => {});
  return /** @returns {Promise<number[][] | null>} */ () =>
    scripts.run(parent.id, "endFrameTracking", key).catch(() => null);
}

/**
 * A frame can be back where it was by the time a picture is ready. If it or a frame around it has moved at all, the
 * outermost is covered wherever it has been.
 * @param {Tab} tab @param {Frame} frame
 * @returns {Promise<(view?: {left: number, top: number}) => Promise<Edges[]>>} With a view, the page's scrolling is undone.
 */
async function watchMoves(tab, frame) {
  const ends = await Promise.all(framesDownTo(tab, frame).map((each) => trackFrame(tab, each)));
  return async (view) => {
    const frameTracks = await Promise.all(ends.map((end) => end()));
    if (frameTracks.every((places) => places && places.length < 2)) return [];
    const drawn = frameTracks[0]?.filter(([left, , right]) => left < right);
    const boxes = drawn?.map(([left, top, right, bottom, x, y]) =>
      moved({ left, top, right, bottom }, view ? x - view.left : 0, view ? y - view.top : 0),
    );
    return boxes?.length === 0 ? [] : [boxes?.reduce(spanning) ?? EVERYTHING];
  };
}

/**
 * Takes a picture, and paints over the hidden frames in it.
 * @param {Tab} tab @param {() => Promise<string>} take Gives a picture in base64. @param {string} type
 * @param {{x: number, y: number, width: number}} [clip] The part of the page that it shows, if not the viewport.
 */
export async function withFramesMasked(tab, take, type, clip) {
  const hidden = async () => (tab.isAllowed ? hiddenOwners(tab) : [{ node: 0, edges: EVERYTHING }]);
  const watches = await Promise.all(tab.frames.hidden().map((frame) => watchMoves(tab, frame)));
  const before = await hidden();
  const data = await take();
  const seen = [...before, ...(await hidden())];
  if (!seen.length && !watches.length) return data;
  const view = tab.isAllowed
    ? await tab.session.scripts.run(tab.frames.mainId, "describeScreen", null)
    : { width: 1, left: 0, top: 0 };
  const covers = seen.map(({ node, edges }) =>
    seen.reduce((cover, each) => (each.node === node ? spanning(cover, each.edges) : cover), edges),
  );
  covers.push(...(await Promise.all(watches.map((end) => end(clip && view)))).flat());
  if (!covers.length) return data;
  const image = await createImageBitmap(await (await fetch(`data:${type};base64,${data}`)).blob());
  const canvas = new OffscreenCanvas(image.width, image.height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  if (tab.isAllowed) context.drawImage(image, 0, 0);
  const scale = image.width / (clip ?? view).width;
  context.scale(scale, scale);
  if (clip) context.translate(view.left - clip.x, view.top - clip.y);
  context.fillStyle = "#9e9e9e";
  for (const { left, top, right, bottom } of covers)
    context.fillRect(left - 1, top - 1, right - left + 2, bottom - top + 2);
  const [reader, blob] = [new FileReader(), await canvas.convertToBlob({ type, quality: 0.7 })];
  await new Promise((onload) => Object.assign(reader, { onload }).readAsDataURL(blob));
  return String(reader.result).split(",")[1];
}
