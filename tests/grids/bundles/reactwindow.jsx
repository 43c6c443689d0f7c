import { createRoot } from "react-dom/client";
import { List } from "react-window";

function Order({ index, style, rows }) {
  return (
    <div className="line" style={style}>
      {FIELDS.map(({ key }) => (
        <div key={key} className={key}>
          {rows[index][key]}
        </div>
      ))}
    </div>
  );
}

const rows = orders();
createRoot(document.getElementById("grid")).render(
  <>
    <div className="heading">
      {FIELDS.map(({ key, title }) => (
        <div key={key}>{title}</div>
      ))}
    </div>
    <List rowComponent={Order} rowCount={rows.length} rowHeight={30} rowProps={{ rows }} style={{ height: 370 }} />
  </>,
);
readyWhenDrawn();
