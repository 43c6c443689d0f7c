// Chart.js 3 and later. It has parsed every dataset, hidden ones too, whichever way the data was given.

browserlabCharts.adapters["Chart.js"] = (() => {
  const { Unreadable, unsupported } = browserlabCharts;
  const ROUND = ["pie", "doughnut", "polarArea", "radar"];
  const ON_AXES = ["bar", "line", "scatter", "bubble"];

  /** @param {any} chart @param {any} dataset @param {number} index @returns {ChartSeries[]} */
  function seriesOf(chart, dataset, index) {
    const { type, iScale, vScale, controller } = chart.getDatasetMeta(index);
    const inLegend = chart.legend?.legendItems?.find(
      (/** @type {any} */ item) => item.datasetIndex === index && item.index === undefined,
    );
    const common = { name: inLegend?.text ?? dataset.label, isHidden: !chart.isDatasetVisible(index) };
    if (!controller) return [];
    if (!ROUND.includes(type) && !ON_AXES.includes(type)) throw unsupported(type);
    if (dataset._decimated) throw new Unreadable("draws only a sample of its points");
    /** @type {any[]} */
    const points = Array.from(dataset.data ? controller._data : [], (_, at) => controller.getParsed(at));
    if (ROUND.includes(type)) {
      const x = points.map((_, at) => chart.data.labels?.[at]);
      const key = controller._parsing?.key ?? "value";
      const y = points.map((point, at) => (isNull(dataset.data[at], key) ? null : (point?.r ?? point)));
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

  /** A pie makes 0 of null. @param {any} item @param {string} key Such as "sales.total". */
  function isNull(item, key) {
    return item === null || key.split(".").reduce((part, name) => part?.[name], item) === null;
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

  return /** @type {ChartAdapter} */ ({
    elementOf: (object) => Object.hasOwn(object, "ctx") && object._metasets && object.canvas,
    read(chart) {
      /** @type {any[]} */
      const datasets = chart.data.datasets;
      const { iScale, vScale } = datasets.length ? chart.getDatasetMeta(0) : chart;
      return {
        series: datasets.flatMap((dataset, index) => seriesOf(chart, dataset, index)),
        title: chart.options.plugins?.title?.text,
        sample: [chart.data.labels?.[0], datasets[0]?.data?.[0]],
        xTitle: iScale?.options.title?.text,
        yTitle: vScale?.options.title?.text,
        categories: iScale?.type === "category" ? iScale.getLabels() : chart.data.labels,
        clock: clockOf(iScale?._adapter),
      };
    },
  });
})();
