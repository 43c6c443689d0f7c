// Highcharts. A series' columns hold all its data, while its points are only those in view, and may be grouped.

browserlabCharts.adapters.Highcharts = (() => {
  const { unsupported, withoutTags } = browserlabCharts;
  const ROUND = ["pie", "funnel", "pyramid"];
  const ON_AXES = ["line", "spline", "area", "areaspline", "column", "bar", "lollipop", "scatter", "bubble"];

  /** Before version 12, each column is a property. @param {any} series @param {string} name @returns {any[]} */
  const columnOf = (series, name) => Array.from(series.getColumn?.(name) ?? series[`${name}Data`] ?? []);

  /** @param {any} series @returns {Pick<ChartSeries, "axis" | "x">} */
  function placesOf(series) {
    const { xAxis } = series;
    const x = columnOf(series, "x");
    if (xAxis.categories)
      return { axis: "category", x: x.map((at) => withoutTags(xAxis.categories[at] ?? xAxis.names[at] ?? at)) };
    if (xAxis.dateTime) return { axis: "time", x };
    const names = x.map((_, at) => withoutTags(series.data[at]?.name));
    const areNamedOnly = x.every((value, at) => value === at && names[at] !== undefined);
    return areNamedOnly ? { axis: "category", x: names } : { axis: "number", x };
  }

  /** @param {any} series @returns {ChartSeries[]} */
  function seriesOf(series) {
    const inLegend = (series.legendItem?.label ?? series.legendItem)?.textStr;
    const common = { name: withoutTags(inLegend || series.name), isHidden: !series.visible };
    if (ROUND.includes(series.type)) {
      /** @type {any[]} */
      const slices = series.data;
      const [x, y] = [slices.map((slice) => withoutTags(slice.name)), slices.map((slice) => slice.y)];
      return [{ ...common, axis: "category", x, y }];
    }
    if (!ON_AXES.includes(series.type)) throw unsupported(series.type);
    if (series.yAxis.categories || series.yAxis.dateTime)
      throw new browserlabCharts.Unreadable("has no axis of numbers");
    const points = { ...common, ...placesOf(series), y: columnOf(series, "y") };
    if (series.type !== "bubble") return [points];
    return [points, { ...points, name: `${common.name} size`, y: columnOf(series, "z") }];
  }

  /** One that the page gave, since the defaults are "Chart title" and "Values". @param {any} owner */
  const titleOf = (owner) => withoutTags(owner?.userOptions.title?.text);

  return /** @type {ChartAdapter} */ ({
    elementOf: (object) => Object.hasOwn(object, "renderTo") && Array.isArray(object.series) && object.container,
    read(chart) {
      /** The navigator under a stock chart has series of its own, and flags are notes. @type {any[]} */
      const shown = chart.series.filter((/** @type {any} */ each) => !each.options.isInternal && each.type !== "flags");
      const { xAxis, yAxis } = shown[0] ?? {};
      return {
        series: shown.flatMap(seriesOf),
        title: titleOf(chart),
        xTitle: titleOf(xAxis),
        yTitle: titleOf(yAxis),
        categories: xAxis?.categories?.length ? xAxis.categories.map(withoutTags) : [],
        clock: (time) => time - chart.time.getTimezoneOffset(time),
        isLoading: !!chart.loadingShown,
      };
    },
  });
})();
