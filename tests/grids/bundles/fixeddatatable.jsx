import { Column, DataCell, Table } from "fixed-data-table-2";
import { createRoot } from "react-dom/client";

const rows = orders();
const totals = { order: "Total", quantity: TOTAL };
createRoot(document.getElementById("grid")).render(
  <Table width={900} height={400} rowsCount={rows.length} rowHeight={36} headerHeight={36} footerHeight={SETUP === "totals" ? 36 : 0}>
    {FIELDS.map(({ key, title }, i) => (
      <Column
        key={key}
        columnKey={key}
        width={150}
        fixed={SETUP === "pinned" && i === 0}
        fixedRight={SETUP === "pinned" && i === FIELDS.length - 1}
        allowCellsRecycling
        header={<DataCell>{title}</DataCell>}
        cell={({ rowIndex, ...props }) => <DataCell {...props}>{rows[rowIndex][key]}</DataCell>}
        footer={<DataCell>{totals[key]}</DataCell>}
      />
    ))}
  </Table>,
);
readyWhenDrawn();
