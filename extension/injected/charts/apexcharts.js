// ApexCharts. Its options are read, because in what it has parsed a stacked chart's gaps are zeros.

browserlabCharts.adapters.ApexCharts = (() => {
  const { Unreadable, unsupported, localClock } = browserlabCharts;
  const ROUND = ["pie", "donut", "polarArea", "radialBar"];
  const ON_AXES = ["line", "area", "bar", "column", "scatter", "bubble", "radar", "funnel", "pyramid"];

  /** Hiding a series moves its data here. @param {any} state @param {number} index */
  function hiddenAt({ globals }, index) {
    return [...globals.collapsedSeries, ...globals.ancillaryCollapsedSeries].find((each) => each.index === index);
  }

  /** A line chart moves its categories out of the options. @param {any} state @returns {any[]} */
  function labelsOf({ config, globals }) {
    const moved = config.xaxis.convertedCatToNumeric ? globals.categoryLabels : [];
    return [moved, config.xaxis.categories, config.labels].find((each) => each?.length) ?? [];
  }

  /** A time that is written with no zone stays as it is written. @param {any} value @param {boolean} showsUtc */
  function timeOf(value, showsUtc) {
    if (typeof value !== "string") return value;
    const isReadAsLocal = !/^\d{4}(-\d\d){0,2}$|(Z|GMT|UTC|:\d\d(\.\d+)? ?[+-]\d\d:?\d\d)$|GMT[+-]/.test(value);
    return showsUtc && isReadAsLocal ? localClock(Date.parse(value)) : Date.parse(value);
  }

  /** @param {any} item A value, a pair or an object. @param {unknown} label */
  function pointOf(item, label) {
    if (Array.isArray(item)) return { x: item[0], y: item[1], z: item[2] };
    return typeof item === "object" && item !== null ? item : { x: label, y: item };
  }

  /** @param {any} state @param {any} series @param {number} index @returns {ChartSeries[]} */
  function seriesOf(state, series, index) {
    const { chart, xaxis } = state.config;
    const type = series.type ?? chart.type;
    if (!ON_AXES.includes(type)) throw unsupported(type);
    const [hidden, labels] = [hiddenAt(state, index), labelsOf(state)];
    /** @type {any[]} */
    const items = series.data?.length ? series.data : (hidden?.data ?? []);
    const points = Array.from(items, (item, at) => pointOf(item, labels.length ? labels[at] : at + 1));
    if (points.some((point) => Array.isArray(point.y))) throw unsupported("range");
    const given = points.map((point) => point.x);
    const isNumeric = xaxis.type === "numeric" && !xaxis.convertedCatToNumeric;
    const areNumbers = given.every((x) => typeof x === "number") && (isNumeric || !labels.length);
    /** @type {ChartSeries} */
    const own = {
      name: series.name ?? state.globals.seriesNames[index],
      isHidden: !!hidden,
      axis: areNumbers ? "number" : "category",
      x: given,
      y: points.map((point) => point.y),
    };
    if (xaxis.type === "datetime" || given.some((x) => x instanceof Date)) {
      own.axis = "time";
      own.x = given.map((x) => timeOf(x, xaxis.labels.datetimeUTC));
    }
    return type === "bubble" ? [own, { ...own, name: `${own.name} size`, y: points.map((point) => point.z) }] : [own];
  }

  /** @param {any} state @returns {ChartSeries} */
  function slicesOf(state) {
    const { config, globals } = state;
    /** @type {any[]} */
    const drawn = globals.series;
    const y = drawn.map((value, at) => hiddenAt(state, at)?.data ?? (config.series[at] === null ? null : value));
    return { name: config.series[0]?.name, axis: "category", x: globals.seriesNames.slice(0, y.length), y };
  }

  return /** @type {ChartAdapter} */ ({
    elementOf: (object) =>
      Object.hasOwn(object, "w") && object.updateSeries && (object.w.dom ?? object.w.globals.dom).elWrap,
    read({ w: state }) {
      const { config } = state;
      const type = config.chart.requestedType ?? config.chart.type;
      if (!ROUND.includes(type) && !ON_AXES.includes(type)) throw unsupported(type);
      if (state.globals.dataReducerRawSeries) throw new Unreadable("draws only a sample of its points");
      const title = config.title.text;
      if (ROUND.includes(type)) return { series: [slicesOf(state)], title };
      const titles = [config.xaxis.title.text, config.yaxis[0]?.title.text];
      const [xTitle, yTitle] = state.globals.isBarHorizontal ? titles.reverse() : titles;
      /** @type {any[]} */
      const series = config.series;
      return {
        series: series.flatMap((each, index) => seriesOf(state, each, index)),
        title,
        xTitle,
        yTitle,
        categories: labelsOf(state),
        sample: [labelsOf(state)[0], series[0]?.data?.[0]],
        clock: config.xaxis.labels.datetimeUTC ? (time) => time : undefined,
      };
    },
  });
})();
