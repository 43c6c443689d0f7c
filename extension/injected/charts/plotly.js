// Plotly keeps its traces on the element, with defaults filled in and base64 arrays decoded.

browserlabCharts.adapters.Plotly = (() => {
  const { Unreadable, unsupported, withoutTags } = browserlabCharts;

  /** @param {any} plot @param {any} trace @param {string} letter */
  const axisOf = (plot, trace, letter) => plot._fullLayout[trace[`${letter}axis`].replace(letter, `${letter}axis`)];

  /** The letters of the axis of categories and of the axis of values. @param {any} plot @param {any} trace */
  function lettersOf(plot, trace) {
    const isNumeric = (/** @type {string} */ letter) => /^(linear|log|-)$/.test(axisOf(plot, trace, letter).type);
    return trace.orientation === "h" || (isNumeric("x") && !isNumeric("y")) ? ["y", "x"] : ["x", "y"];
  }

  /** @param {any} trace @param {string} letter @param {any} axis @returns {any[]} */
  function valuesOf(trace, letter, axis) {
    const given = trace[letter];
    const each = (/** @type {(at: number) => unknown} */ value) =>
      Array.from({ length: trace._length }, (_, at) => value(at));
    if (!given) return each((at) => axis.d2c(trace[`${letter}0`]) + at * trace[`d${letter}`]);
    if (axis.type === "multicategory") return each((at) => [given[0][at], given[1][at]]);
    return each((at) => (axis.type === "category" ? withoutTags(given[at]) : axis.d2c(given[at])));
  }

  /** A pie adds up the values of a label that is repeated. @param {any} trace @returns {Omit<ChartSeries, "name">} */
  function slicesOf({ labels, values, label0, dlabel, _length }) {
    const slices = new Map();
    for (let at = 0; at < _length; at++) {
      const label = labels ? withoutTags(labels[at]) : label0 + at * dlabel;
      const value = values ? browserlabCharts.number(values[at]) : 1;
      const sum = slices.get(label) ?? null;
      slices.set(label, value === null ? sum : sum + value);
    }
    return { axis: "category", x: [...slices.keys()], y: [...slices.values()] };
  }

  /** @param {any} plot @param {any} trace @param {any} axis @returns {Omit<ChartSeries, "name">} */
  function countsOf(plot, trace, axis) {
    if (axis.type !== "category") throw unsupported("histogram");
    /** @type {any[]} */
    const bars = plot.calcdata[trace.index].filter((/** @type {any} */ bar) => bar.p !== undefined);
    return { axis: "category", x: bars.map((bar) => axis._categories[bar.p]), y: bars.map((bar) => bar.s) };
  }

  /** @param {any} plot @param {any} trace @returns {Omit<ChartSeries, "name">} */
  function pointsOf(plot, trace) {
    if (trace.type === "pie") return slicesOf(trace);
    if (!["bar", "scatter", "scattergl", "funnel", "histogram"].includes(trace.type)) throw unsupported(trace.type);
    const [along, across] = lettersOf(plot, trace);
    const [xAxis, yAxis] = [axisOf(plot, trace, along), axisOf(plot, trace, across)];
    if (trace.type === "histogram") return countsOf(plot, trace, xAxis);
    if (/date|category/.test(yAxis.type)) throw new Unreadable("has no axis of numbers");
    if (trace.base?.length) throw unsupported("floating bar");
    const [x, y] = [valuesOf(trace, along, xAxis), valuesOf(trace, across, yAxis)];
    if (xAxis.type === "date") return { axis: "time", x, y };
    if (/category/.test(xAxis.type)) return { axis: "category", x, y };
    // Plotly puts labels such as "007" on an axis of numbers.
    const labels = x.map((_, at) => trace[along]?.[at]);
    const areLabels = trace.mode !== "markers" && labels.every((label) => typeof label === "string");
    return areLabels ? { axis: "category", x: labels, y } : { axis: "number", x, y };
  }

  /** Without the words that Plotly has in place of a missing one. @param {any} plot @param {any} owner */
  function titleOf(plot, owner) {
    const text = owner?.title?.text;
    return Object.values(plot._fullLayout._dfltTitle).includes(text) ? "" : withoutTags(text);
  }

  /** @param {any} plot @param {any} trace */
  function nameOf(plot, trace) {
    const isInLegend = plot._fullLayout.showlegend && trace.type !== "pie";
    return plot.data[trace.index].name === undefined && !isInLegend ? "" : withoutTags(trace.name);
  }

  /** The titles of a trace's subplot, which are notes over its middle or beside it. @param {any} plot @param {any} trace @returns {string[]} */
  function facetOf(plot, trace) {
    const [[left, right], [bottom, top]] = ["x", "y"].map(
      (letter) => trace.domain?.[letter] ?? axisOf(plot, trace, letter).domain,
    );
    const isAt = (/** @type {number} */ place, /** @type {number} */ wanted) => Math.abs(place - wanted) < 0.001;
    /** @type {any[]} */
    const notes = plot._fullLayout.annotations.filter(
      (/** @type {any} */ note) => note.xref === "paper" && note.yref === "paper",
    );
    const above = notes.filter((note) => isAt(note.x, (left + right) / 2) && note.y > top - 0.001);
    const beside = notes.filter((note) => note.textangle === 90 && isAt(note.y, (bottom + top) / 2));
    const nearest = above.sort((a, b) => a.y - b.y).slice(0, 1);
    return [...nearest, ...beside].map((note) => String(withoutTags(note.text)));
  }

  return /** @type {ChartAdapter} */ ({
    read(plot) {
      if (!plot._fullData) throw new Unreadable("is a copy of a drawing, with no data behind it");
      /** @type {any[]} */
      const traces = plot._fullData.filter((/** @type {any} */ trace) => trace.visible);
      const names = traces.map((trace) => nameOf(plot, trace));
      const namesRepeat = new Set(names).size < names.length;
      const series = traces.map((trace, at) => ({
        ...pointsOf(plot, trace),
        name: [...(namesRepeat ? facetOf(plot, trace) : []), names[at]].filter(Boolean).join(", "),
        isHidden: trace.visible === "legendonly",
      }));
      const first = traces.find((trace) => trace.xaxis);
      const [xAxis, yAxis] = first ? lettersOf(plot, first).map((letter) => axisOf(plot, first, letter)) : [];
      return {
        series,
        title: titleOf(plot, plot._fullLayout),
        xTitle: titleOf(plot, xAxis),
        yTitle: titleOf(plot, yAxis),
        categories: xAxis?.type === "category" ? xAxis._categories.map(withoutTags) : [],
        clock: (time) => time, // Plotly has no zones.
      };
    },
  });
})();
