import { createApp, h } from "vue";
import VxeUIBase, { VxeUI } from "vxe-pc-ui";
import english from "vxe-pc-ui/es/language/en-US";
import VxeUITable, { VxeGrid } from "vxe-table";

VxeUI.setI18n("en-US", english);
VxeUI.setLanguage("en-US");

const columns = FIELDS.map(({ key, title }) => ({ field: key, title, width: 150 }));
if (SETUP === "pinned") {
  columns.at(0).fixed = "left";
  columns.at(-1).fixed = "right";
}

function query({ page: { currentPage, pageSize } }) {
  const all = orders();
  return fromServer({ result: all.slice((currentPage - 1) * pageSize, currentPage * pageSize), page: { total: all.length } });
}

const virtual = { data: orders(), virtualYConfig: { enabled: true, gt: 0 } };
const setups = {
  virtual,
  pinned: { ...virtual, virtualXConfig: { enabled: true, gt: 0 } },
  totals: { ...virtual, showFooter: true, footerData: [{ order: "Total", quantity: TOTAL }] },
  server: { pagerConfig: { pageSize: 50 }, proxyConfig: { ajax: { query } } },
};
const options = { columns, height: 400, showOverflow: true, ...setups[SETUP] };
createApp({ render: () => h(VxeGrid, options) }).use(VxeUIBase).use(VxeUITable).mount("#grid");
readyWhenDrawn();
