import { DataGrid, QuickFilter, QuickFilterControl, Toolbar } from "@mui/x-data-grid";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

const rows = orders();
const columns = FIELDS.map(({ key, title }) => ({ field: key, headerName: title, width: 150 }));
const options = { rows, columns, getRowId: row => row.order, pageSizeOptions: [50, 100] };

function ServerGrid() {
  const [model, setModel] = useState({ page: 0, pageSize: 50 });
  const [loaded, setLoaded] = useState({ model: null, rows: [] });
  useEffect(() => {
    const start = model.page * model.pageSize;
    fromServer({ model, rows: rows.slice(start, start + model.pageSize) }).then(setLoaded);
  }, [model]);
  return (
    <DataGrid
      {...options}
      rows={loaded.rows}
      rowCount={rows.length}
      loading={loaded.model !== model}
      paginationMode="server"
      paginationModel={model}
      onPaginationModelChange={setModel}
    />
  );
}

function SearchToolbar() {
  return (
    <Toolbar>
      <QuickFilter expanded debounceMs={500}>
        <QuickFilterControl placeholder="Search" size="small" />
      </QuickFilter>
    </Toolbar>
  );
}

const sortedByOrder = { sorting: { sortModel: [{ field: "order", sort: "asc" }] } };
const setups = {
  paged: <DataGrid {...options} checkboxSelection initialState={sortedByOrder} />,
  search: <DataGrid {...options} initialState={{ pagination: { paginationModel: { pageSize: 50 } } }} showToolbar slots={{ toolbar: SearchToolbar }} />,
  server: <ServerGrid />,
};
createRoot(document.getElementById("grid")).render(setups[SETUP]);
readyWhenDrawn();
