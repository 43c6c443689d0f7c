// Chart.js 3 and later. It has parsed every dataset, hidden ones too, whichever way the data was given.

browserlabCharts.adapters["Chart.js"] = (() => {
  const { Unreadable, unsupported } = browserlabCharts;
  const ROUND = ["pie", "doughnut", "polarArea", "radar"];
  const ON_AXES = ["bar", "line", "scatter", "bubble"];

  /** @param {any} chart @param {any} dataset @param {number} index @returns {ChartSeries[]} */
  function seriesOf(chart, dataset, index) {
    const { type, iScale, vScale, controller } = chart.getDatasetMeta(index);
    const common = { name: dataset.label, isHidden: !chart.isDatasetVisible(index) };
    if (!controller) return [];
    if (!ROUND.includes(type) && !ON_AXES.includes(type)) throw unsupported(type);
    if (dataset._decimated) throw new Unreadable("draws only a sample of its points");
    /** @type {any[]} */
    const points = Array.from(dataset.data ? controller._data : [], (_, at) => controller.getParsed(at));
    if (ROUND.includes(type)) {
      const x = points.map((_, at) => chart.data.labels?.[at]);
      // A pie makes 0 of null.
      const y = points.map((point, at) => (dataset.data[at] === null ? null : (point?.r ?? point)));
      return [{ ...common, axis: "category", x, y }];
    }
    if (type === "bar" && points.some((point) => point?._custom)) throw unsupported("floating bar");
    const isSideways = vScale.type === "category" && iScale.type !== "category";
    const [along, across] = isSideways ? [vScale, iScale] : [iScale, vScale];
    if (axisOf(across) !== "number") throw new Unreadable("has no axis of numbers");
    const axis = axisOf(along);
    const labels = along.getLabels();
    const x = points.map((point) => (axis === "category" ? labels[point?.[along.axis]] : point?.[along.axis]));
    const series = { ...common, axis, x, y: points.map((point) => point?.[across.axis]) };
    if (type !== "bubble") return [series];
    return [series, { ...series, name: `${dataset.label ?? ""} size`, y: points.map((point) => point?._custom) }];
  }

  /** @param {any} scale @returns {ChartSeries["axis"]} */
  function axisOf(scale) {
    if (scale.type === "category") return "category";
    return scale._adapter ? "time" : "number";
  }

  /** @param {any} adapter The page's date library, which may have a zone of its own. */
  function clockOf(adapter) {
    if (!adapter?.options?.zone) return undefined;
    return (/** @type {number} */ time) => Date.parse(adapter.format(time, "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'"));
  }

  return {
    elementOf: (object) => Object.hasOwn(object, "ctx") && object.getDatasetMeta && object.canvas,
    read(chart) {
      if (!chart._metasets) throw new Unreadable("is drawn by a version before 3, which is not read");
      /** @type {any[]} */
      const datasets = chart.data.datasets;
      const { iScale, vScale } = datasets.length ? chart.getDatasetMeta(0) : chart;
      return {
        series: datasets.flatMap((dataset, index) => seriesOf(chart, dataset, index)),
        title: chart.options.plugins?.title?.text,
        xTitle: iScale?.options.title?.text,
        yTitle: vScale?.options.title?.text,
        categories: iScale?.type === "category" ? iScale.getLabels() : chart.data.labels,
        clock: clockOf(iScale?._adapter),
      };
    },
  };
})();
