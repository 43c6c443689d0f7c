import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { createRoot } from "react-dom/client";

const rows = orders();

function OrderTable() {
  const virtualizer = useWindowVirtualizer({ count: rows.length, estimateSize: () => 32, overscan: 5 });
  return (
    <div style={{ height: virtualizer.getTotalSize() + 32 }}>
      <table>
        <thead>
          <tr>
            {FIELDS.map(({ key, title }) => (
              <th key={key}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {virtualizer.getVirtualItems().map(({ index, start, size }, place) => (
            <tr key={index} style={{ transform: `translateY(${start - place * size}px)` }}>
              {FIELDS.map(({ key }) => (
                <td key={key}>{rows[index][key]}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function OrderCards() {
  const virtualizer = useWindowVirtualizer({ count: rows.length, estimateSize: () => 100, overscan: 2 });
  return (
    <div style={{ position: "relative", height: virtualizer.getTotalSize() }}>
      {virtualizer.getVirtualItems().map(({ index, start }) => (
        <article
          key={index}
          className="card"
          data-index={index}
          ref={virtualizer.measureElement}
          style={{ position: "absolute", top: 0, transform: `translateY(${start}px)` }}
        >
          {FIELDS.map(({ key, title }) => (
            <div key={key}>
              {title}: <span className={key}>{rows[index][key]}</span>
            </div>
          ))}
        </article>
      ))}
    </div>
  );
}

createRoot(document.getElementById("grid")).render(SETUP === "cards" ? <OrderCards /> : <OrderTable />);
readyWhenDrawn();
