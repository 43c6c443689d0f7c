import "@vaadin/grid";
import "@vaadin/grid/vaadin-grid-filter-column.js";

const grid = document.querySelector("vaadin-grid");
const columns = FIELDS.map(({ key, title }) => {
  const tag = SETUP === "filter" && key === "city" ? "vaadin-grid-filter-column" : "vaadin-grid-column";
  return Object.assign(document.createElement(tag), { path: key, header: title, width: "150px" });
});
if (SETUP === "pinned") {
  columns.at(0).frozen = true;
  columns.at(-1).frozenToEnd = true;
  grid.columnRendering = "lazy";
}
grid.append(...columns);

const all = orders();
if (SETUP === "server") {
  grid.dataProvider = async ({ page, pageSize }, callback) => {
    callback(await fromServer(all.slice(page * pageSize, (page + 1) * pageSize)), all.length);
  };
} else {
  grid.items = all;
}
readyWhenDrawn();
