import { HotkeysProvider } from "@blueprintjs/core";
import { Cell, Column, Table2 } from "@blueprintjs/table";
import { createRoot } from "react-dom/client";

const rows = orders();
createRoot(document.getElementById("grid")).render(
  <HotkeysProvider>
    <Table2 numRows={rows.length} numFrozenColumns={SETUP === "pinned" ? 1 : 0}>
      {FIELDS.map(({ key, title }) => (
        <Column key={key} name={title} cellRenderer={index => <Cell>{rows[index][key]}</Cell>} />
      ))}
    </Table2>
  </HotkeysProvider>,
);
readyWhenDrawn();
