import Grid from "tui-grid";

const columns = FIELDS.map(({ key, title }) => ({ name: key, header: title, minWidth: 150 }));
const setups = {
  pinned: { columnOptions: { frozenCount: 1 }, rowHeaders: ["rowNum"] },
  paged: { pageOptions: { useClient: true, perPage: 50 } },
  totals: { summary: { height: 40, position: "bottom", columnContent: { order: "Total", quantity: { template: ({ sum }) => String(sum) } } } },
};
new Grid({ el: document.getElementById("grid"), columns, data: orders(), bodyHeight: 360, usageStatistics: false, ...setups[SETUP] });
readyWhenDrawn();
