import { createRoot } from "react-dom/client";
import { Cell, Column, ColumnGroup, HeaderCell, Table } from "rsuite-table";

const pins = SETUP === "pinned" ? { order: "left", dec: "right" } : {};
const columns = FIELDS.map(({ key, title }) => (
  <Column key={key} width={150} fixed={pins[key]}>
    <HeaderCell>{title}</HeaderCell>
    <Cell dataKey={key} />
  </Column>
));
const options = { data: orders(), height: 400, virtualized: true };
const grouped = (
  <Table {...options} headerHeight={80}>
    {columns.slice(0, 3)}
    <ColumnGroup header="Amounts">{columns.slice(3)}</ColumnGroup>
  </Table>
);
createRoot(document.getElementById("grid")).render(SETUP === "grouped" ? grouped : <Table {...options}>{columns}</Table>);
readyWhenDrawn();
