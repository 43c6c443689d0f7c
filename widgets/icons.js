// Line icons on a 24 by 24 grid, in the colour of the text.

const ICON_PATHS = {
  back: "M19 12H5m6-6-6 6 6 6",
  forward: "M5 12h14m-6-6 6 6-6 6",
  reload: "M19 12a7 7 0 1 1-2.2-5.1M18 3v4.5h-4.5",
  add: "M12 5v14M5 12h14",
  close: "M7 7l10 10M17 7 7 17",
  camera: "M4 8h4l1.5-2.5h5L16 8h4v11H4zM12 10.2a3 3 0 1 0 .01 0",
  dock: "M4 5h16v14H4zM14 5v14",
  expand: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  options: "M4 7h16M4 17h16M9 4v6M15 14v6",
};

/** @param {keyof typeof ICON_PATHS} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICON_PATHS[name]);
  svg.append(path);
  return svg;
}
