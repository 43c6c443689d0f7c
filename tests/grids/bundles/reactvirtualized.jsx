import { createRoot } from "react-dom/client";
import { Column, MultiGrid, Table } from "react-virtualized";

const rows = orders();

function renderCell({ columnIndex, rowIndex, key, style }) {
  const field = FIELDS[columnIndex];
  return (
    <div key={key} style={style}>
      {rowIndex === 0 ? <b>{field.title}</b> : rows[rowIndex - 1][field.key]}
    </div>
  );
}

const size = { width: 900, height: 400, rowHeight: 30 };
const setups = {
  table: (
    <Table {...size} headerHeight={30} rowCount={rows.length} rowGetter={({ index }) => rows[index]} sortBy="order" sortDirection="ASC">
      {FIELDS.map(({ key, title }) => (
        <Column key={key} dataKey={key} label={title} width={150} />
      ))}
    </Table>
  ),
  multigrid: (
    <MultiGrid
      {...size}
      cellRenderer={renderCell}
      columnCount={FIELDS.length}
      columnWidth={150}
      rowCount={rows.length + 1}
      fixedColumnCount={1}
      fixedRowCount={1}
    />
  ),
};
createRoot(document.getElementById("grid")).render(setups[SETUP]);
readyWhenDrawn();
