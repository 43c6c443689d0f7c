import "@glideapps/glide-data-grid/dist/index.css";
import { DataEditor, GridCellKind } from "@glideapps/glide-data-grid";
import { createRoot } from "react-dom/client";

const rows = orders();
const columns = FIELDS.map(({ key, title }) => ({ id: key, title, width: 150 }));

function getCellContent([column, row]) {
  const text = String(rows[row][columns[column].id]);
  return { kind: GridCellKind.Text, data: text, displayData: text, allowOverlay: false };
}

// The cells are painted, so the text to wait for is in the canvas's fallback content.
function readyWhenPainted() {
  if (document.querySelector("canvas")?.textContent.includes("Item 3")) window.ready = true;
  else setTimeout(readyWhenPainted, 50);
}

const setups = { pinned: { freezeColumns: 1, rowMarkers: "number" } };
createRoot(document.getElementById("grid")).render(
  <DataEditor columns={columns} rows={rows.length} getCellContent={getCellContent} width={900} height={400} {...setups[SETUP]} />,
);
readyWhenPainted();
