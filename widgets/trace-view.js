// A trace in a cell. The kernel sends each picture when it is first needed.

import { frame, h, Link } from "./link.js";
import { TraceViewer } from "./trace-viewer.js";

/** @param {{model: import("./link.js").Model, el: HTMLElement}} context */
function render({ model, el }) {
  const [link, holder] = [new Link(model), h("div")];
  /** @type {Map<number, PromiseWithResolvers<string>>} */
  const pictures = new Map();

  /** @param {number} index */
  function pictureUrl(index) {
    const picture = pictures.get(index) ?? Promise.withResolvers();
    if (!pictures.has(index)) link.send("picture", { index });
    pictures.set(index, picture);
    return picture.promise;
  }

  link.on("picture", ({ index }, [jpeg]) =>
    pictures.get(index)?.resolve(URL.createObjectURL(new Blob([jpeg], { type: "image/jpeg" }))),
  );
  link.on("trace", ({ trace }) => {
    const viewer = new TraceViewer(trace, pictureUrl);
    holder.replaceChildren(viewer.element);
    viewer.begin();
  });
  el.append(frame("bl-trace", holder, link.problem));
  link.send("hello");
  return () => {
    link.close();
    for (const { promise } of pictures.values()) promise.then(URL.revokeObjectURL);
  };
}

export default { render };
