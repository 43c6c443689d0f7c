import DataGrid from "react-data-grid";
import { createRoot } from "react-dom/client";

const columns = FIELDS.map(({ key, title }, i) => ({
  key,
  name: title,
  width: 150,
  frozen: SETUP === "pinned" && i === 0,
  renderSummaryCell: ({ row }) => row[key],
}));
const setups = {
  totals: { bottomSummaryRows: [{ order: "Total", quantity: TOTAL }] },
  grouped: { columns: [...columns.slice(0, 3), { name: "Amounts", children: columns.slice(3) }] },
};
createRoot(document.getElementById("grid")).render(<DataGrid columns={columns} rows={orders()} style={{ height: 400 }} {...setups[SETUP]} />);
readyWhenDrawn();
