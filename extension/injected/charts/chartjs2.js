// Chart.js 2, which many dashboard templates still ship. It keeps no parsed data, so its datasets are read.

browserlabCharts.adapters["Chart.js 2"] = (() => {
  const { Unreadable, unsupported } = browserlabCharts;
  const ROUND = ["pie", "doughnut", "polarArea", "radar"];
  const ON_AXES = ["bar", "horizontalBar", "line", "scatter", "bubble"];

  /** The scale of categories, then that of values. @param {any} chart @param {number} index */
  function scalesOf(chart, index) {
    const { type, xAxisID, yAxisID } = chart.getDatasetMeta(index);
    const scales = [chart.scales[xAxisID], chart.scales[yAxisID]];
    return type === "horizontalBar" ? scales.reverse() : scales;
  }

  /** @param {any} chart @param {any} dataset @param {number} index @returns {ChartSeries[]} */
  function seriesOf(chart, dataset, index) {
    const { type } = chart.getDatasetMeta(index);
    if (!ROUND.includes(type) && !ON_AXES.includes(type)) throw unsupported(type);
    /** @type {any[]} */
    const items = Array.from(dataset.data ?? []);
    if (items.some(Array.isArray)) throw unsupported("floating bar");
    const [along, across] = scalesOf(chart, index);
    if (/category|time/.test(across?.type)) throw new Unreadable("has no axis of numbers");
    const [xKey, yKey] = type === "horizontalBar" ? ["y", "x"] : ["x", "y"];
    const labels = along?.options.labels ?? chart.data[`${xKey}Labels`] ?? chart.data.labels ?? [];
    /** @type {ChartSeries} */
    const series = {
      name: dataset.label,
      isHidden: !chart.isDatasetVisible(index),
      axis: !along || along.type === "category" ? "category" : "number",
      x: items.map((item, at) => item?.[xKey] ?? item?.t ?? labels[at]),
      y: items.map((item) => (typeof item === "object" ? item?.[yKey] : item)),
    };
    if (along?.type === "time") {
      const { parser, format } = along.options.time;
      series.axis = "time";
      series.x = series.x.map((x) =>
        typeof parser === "function" ? parser(x) : along._adapter.parse(x, parser || format),
      );
    }
    if (type !== "bubble") return [series];
    return [series, { ...series, name: `${dataset.label ?? ""} size`, y: items.map((item) => item?.r) }];
  }

  return /** @type {ChartAdapter} */ ({
    elementOf: (object) => Object.hasOwn(object, "ctx") && object.controller === object && object.canvas,
    read(chart) {
      /** @type {any[]} */
      const datasets = chart.data.datasets;
      const [along, across] = datasets.length ? scalesOf(chart, 0) : [];
      return {
        series: datasets.flatMap((dataset, index) => seriesOf(chart, dataset, index)),
        title: chart.options.title?.text,
        sample: [chart.data.labels?.[0], datasets[0]?.data?.[0]],
        xTitle: along?.options.scaleLabel.labelString,
        yTitle: across?.options.scaleLabel.labelString,
        categories: chart.data.labels,
      };
    },
  });
})();
