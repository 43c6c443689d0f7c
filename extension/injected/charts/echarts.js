// ECharts. A series' raw data is what it has resolved from the options or a dataset, before zooming and stacking.

browserlabCharts.adapters.ECharts = (() => {
  const { Unreadable, unsupported } = browserlabCharts;
  const ROUND = ["pie", "funnel"];
  const ON_AXES = ["bar", "pictorialBar", "line", "scatter", "effectScatter"];
  /** @type {Record<string, string[]>} */
  const DIMENSIONS = { cartesian2d: ["x", "y"], polar: ["angle", "radius"] };

  /** The axis of categories, then the axis of values. @param {any} series */
  function axesOf(series) {
    const system = series.get("coordinateSystem");
    if (!DIMENSIONS[system]) throw unsupported(`${series.subType} on ${system}`);
    const axes = DIMENSIONS[system].map((dimension) => {
      const owner = system === "polar" ? series.getReferringComponents("polar").models[0] : null;
      const name = `${dimension}Axis`;
      const model = owner ? owner.findAxisModel(name) : series.getReferringComponents(name).models[0];
      return { dimension, model, isNumeric: /^(value|log)$/.test(model.get("type")) };
    });
    if (axes[1].isNumeric) return axes;
    if (axes[0].isNumeric) return axes.reverse();
    throw new Unreadable("has no axis of numbers");
  }

  /** As the page gave them, since ECharts makes text of numbers. @param {any} axis @returns {unknown[]} */
  function categoriesOf(axis) {
    if (axis.get("type") !== "category") return [];
    return Array.from(axis.getCategories(true) ?? axis.getCategories(), (item) => item?.value ?? item);
  }

  /** @param {any} series @returns {Omit<ChartSeries, "name">} */
  function pointsOf(series) {
    const data = series.getRawData();
    const places = Array.from({ length: data.count() }, (_, at) => at);
    const column = (/** @type {string} */ dimension) => places.map((at) => data.get(data.mapDimension(dimension), at));
    if (ROUND.includes(series.subType))
      return { axis: "category", x: places.map((at) => data.getName(at)), y: column("value") };
    if (!ON_AXES.includes(series.subType)) throw unsupported(series.subType);
    const [along, across] = axesOf(series);
    const [x, y] = [column(along.dimension), column(across.dimension)];
    if (along.model.get("type") !== "category") return { axis: along.isNumeric ? "number" : "time", x, y };
    const categories = categoriesOf(along.model);
    // ECharts takes a number for a category's index. One beyond the axis, such as a year, is the category itself.
    return { axis: "category", x: x.map((at) => (at in categories ? categories[at] : at)), y };
  }

  /** @param {any} series @param {any} legend */
  function nameOf({ name, subType }, legend) {
    if (name.includes("\0")) return ""; // ECharts puts that in a name that it makes up.
    const formatter = ROUND.includes(subType) ? null : legend?.get("formatter");
    if (!formatter) return name;
    const label = typeof formatter === "function" ? formatter(name) : formatter.replace("{name}", () => name);
    return String(label ?? name).replace(/\{\w+\|([^}]*)\}/g, "$1"); // Rich text is written {style|words}.
  }

  return /** @type {ChartAdapter} */ ({
    elementOf: (object) => Object.hasOwn(object, "_zr") && object.setOption && !object.isDisposed() && object.getDom(),
    read(chart) {
      const model = chart.getModel();
      /** @type {any[]} */
      const all = model?.getSeries() ?? [];
      const series = all.map((each) => ({
        ...pointsOf(each),
        name: nameOf(each, model.getComponent("legend")),
        isHidden: model.isSeriesFiltered(each),
      }));
      const first = all.find((each) => ON_AXES.includes(each.subType));
      const [along, across] = first ? axesOf(first) : [];
      return {
        series,
        title: model?.getComponent("title")?.get("text"),
        xTitle: along?.model.get("name"),
        yTitle: across?.model.get("name"),
        categories: along && categoriesOf(along.model),
        clock: model?.get("useUTC") ? (time) => time : undefined,
        sample: first?.getRawData().count() && first.getRawData().getRawDataItem(0),
        isLoading: !!chart._loadingFX,
      };
    },
  });
})();
