// Vega-Lite, and so Altair and Streamlit. The drawn items hold the data after any loading, folding and aggregating.

browserlabCharts.adapters.Vega = (() => {
  const { Unreadable, unsupported, text } = browserlabCharts;
  const NOTES = ["text", "rule", "path"];
  const ON_AXES = ["rect", "line", "area", "trail", "symbol"];
  const DISCRETE = ["ordinal", "band", "point"];
  /** Stacking and binning add fields such as `sales_end`. */
  const EDGE = /(_offsetted_rect)?_(start|end|mid)$/;
  /** @type {Record<string, string>} */
  const TIME_UNITS = {
    quarter: "Q%q",
    month: "%b",
    week: "W%U",
    dayofyear: "%j",
    date: "%d",
    day: "%a",
    hours: "%H:00",
    hoursminutes: "%H:%M",
    hoursminutesseconds: "%H:%M:%S",
    minutes: "%M",
    seconds: "%S",
    monthdate: "%b %d",
    dayhours: "%a %H:00",
  };

  /**
   * @typedef {{field: string, scale: any, isNumeric: boolean, isRange?: boolean, isBinned?: boolean, hasBaseline?: boolean, offset?: string}} Position
   * @typedef {ChartSeries & {mark: VegaMark, along: Position, across: Position, rank: number}} DrawnSeries
   */

  /** @param {VegaMark} mark @param {string} field */
  function withoutEdge(mark, field) {
    const own = field.replace(EDGE, "");
    return own in mark.items[0].datum ? own : field;
  }

  /** @param {VegaMark} mark @param {string} letter @returns {Position | null} */
  function positionOf(mark, letter) {
    const { [letter]: start = [], [`${letter}c`]: middle = [], [`${letter}2`]: end } = mark.fields;
    const read = [...start, ...middle, ...(end ?? [])];
    const [field, other] = new Set(read.map((each) => withoutEdge(mark, each)));
    if (!field) return null;
    const scale = mark.scale(letter);
    if (!scale) throw new Unreadable("is not laid out as Vega-Lite lays out a chart");
    const hasOffset = !!mark.scale(`${letter}Offset`);
    const isStacked = read.includes(`${field}_start`);
    return {
      field,
      scale,
      isNumeric: !DISCRETE.includes(scale.type) && !/time|utc/.test(scale.type),
      isRange: !!other && !hasOffset,
      isBinned: read.includes(`${field}_end`) && !isStacked,
      hasBaseline: isStacked || end?.length === 0,
      offset: hasOffset ? other : undefined,
    };
  }

  /** The field behind a channel, if the legend lists its values. @param {VegaMark} mark @param {string} name @param {string[]} channels */
  function legendField(mark, name, channels = [name]) {
    if (!DISCRETE.includes(mark.scale(name)?.type)) return undefined;
    return channels.map((channel) => mark.fields[channel]?.at(-1)).find((field) => field && field !== "_vgsid_");
  }

  /** The categories, then the values. Null for a mark that shows no data, such as a brush. @param {VegaMark} mark @returns {Position[] | null} */
  function positionsOf(mark) {
    if (mark.type === "arc") {
      const [label, angle] = [legendField(mark, "color", ["fill"]), mark.fields.startAngle?.[0]];
      if (!label || !angle) throw unsupported("arc");
      return [
        { field: label, scale: mark.scale("color"), isNumeric: false },
        { field: withoutEdge(mark, angle), scale: null, isNumeric: true },
      ];
    }
    if (!ON_AXES.includes(mark.type)) throw unsupported(mark.type === "shape" ? "map" : mark.type);
    const [x, y] = [positionOf(mark, "x"), positionOf(mark, "y")];
    if (!x || !y) return null;
    const isSideways = x.isNumeric && (!y.isNumeric || y.isBinned || (x.hasBaseline && !y.hasBaseline));
    const [along, across] = isSideways ? [y, x] : [x, y];
    if (!across.isNumeric || across.isBinned) throw unsupported(mark.type === "rect" ? "heat map" : "grid of points");
    if (across.isRange) throw unsupported("range");
    return [along, across];
  }

  /** How to read the x values. A month without its year is a category. @param {any} view @param {Position} along @param {unknown} sample */
  function axisOf(view, { field, scale, isNumeric }, sample) {
    const [, utc, unit] = /^(utc)?([a-z]+)_/.exec(field) ?? [];
    const isUtc = !!utc || scale.type === "utc";
    const same = (/** @type {any} */ value) => value;
    if (sample instanceof Date && Object.hasOwn(TIME_UNITS, unit)) {
      const format = view.locale()[isUtc ? "utcFormat" : "timeFormat"](TIME_UNITS[unit]);
      return {
        axis: /** @type {const} */ ("category"),
        read: (/** @type {any} */ time) => time && format(time),
        isUtc,
      };
    }
    if (sample instanceof Date || /time|utc/.test(scale.type)) {
      const read = (/** @type {any} */ time) => (typeof time === "string" ? Date.parse(time) : time);
      return { axis: /** @type {const} */ ("time"), read, isUtc };
    }
    return { axis: /** @type {ChartSeries["axis"]} */ (isNumeric ? "number" : "category"), read: same, isUtc };
  }

  /** @param {any} view @param {VegaMark} mark @returns {DrawnSeries[]} */
  function seriesOf(view, mark) {
    const [along, across] = positionsOf(mark) ?? [];
    if (!along) return [];
    const colors = mark.scale("color");
    const color = legendField(mark, "color", ["fill", "stroke"]);
    const inLegends = [color, ...["strokeDash", "shape", "opacity"].map((name) => legendField(mark, name))];
    const offset = DISCRETE.includes((mark.scale("xOffset") ?? mark.scale("yOffset"))?.type) && along.offset;
    const keys = [...new Set([...mark.groupedBy, ...inLegends, offset])].filter((key) => key && key !== along.field);
    /** A layer may have one colour of the legend for all its items. @type {any[]} */
    const legend = DISCRETE.includes(colors?.type) ? colors.domain() : [];
    const { fill, stroke } = mark.items[0];
    const constant = color ? [] : legend.filter((value) => [fill, stroke].includes(colors(value))).slice(0, 1);
    const labelsOf = (/** @type {any} */ datum) => [...keys.map((key) => datum[String(key)]), ...constant];
    const data = mark.items.map((item) => item.datum);
    const { axis, read } = axisOf(view, along, data.find((datum) => datum[along.field])?.[along.field]);
    const groups = Map.groupBy(data, (datum) => labelsOf(datum).map(nameOf).join(", "));
    return [...groups].map(([name, own]) => ({
      name,
      axis,
      x: own.map((datum) => read(datum[along.field])),
      y: own.map((datum) => (datum._impute ? null : datum[across.field])), // A stacked area fills its gaps with 0.
      mark,
      along,
      across,
      rank: legend.findIndex((value) => labelsOf(own[0]).includes(value)),
    }));
  }

  /** @param {unknown} label */
  const nameOf = (label) => text(browserlabCharts.category(label) ?? "null").replace("T00:00:00.000", "");

  /** Layers often draw the same data again, as points on a line or for a tooltip. @param {DrawnSeries[]} all */
  function withoutRepeats(all) {
    const pointsOf = (/** @type {DrawnSeries} */ { x, y }) => x.map((each, at) => `${each?.valueOf()} ${y[at]}`);
    /** @type {DrawnSeries[]} */
    const kept = [];
    for (const series of all.toSorted(
      (a, b) => String(b.name).length - String(a.name).length || b.x.length - a.x.length,
    )) {
      const alike = kept.filter(
        (other) =>
          other.mark !== series.mark &&
          other.across.field === series.across.field &&
          (other.name === series.name || !series.name),
      );
      const known = new Set(alike.flatMap(pointsOf));
      if (!known.size || !pointsOf(series).every((point) => known.has(point))) kept.push(series);
    }
    return all.filter((series) => kept.includes(series));
  }

  /** @param {any} view @param {DrawnSeries[]} series @returns {unknown[]} */
  function categoriesOf(view, series) {
    const { along } = series[0];
    if (DISCRETE.includes(along.scale.type)) {
      const domain = along.scale.domain();
      return domain.map(axisOf(view, along, domain[0]).read);
    }
    const times = series.flatMap(({ mark }) => mark.items.map((item) => item.datum[along.field])).sort((a, b) => a - b);
    return [...new Set(times.map(axisOf(view, along, times.at(-1)).read))];
  }

  return /** @type {ChartAdapter} */ ({
    elementOf: (object) => Object.hasOwn(object, "_scenegraph") && isDrawnIn(object) && object.container(),
    read(view) {
      const { marks, title, axisTitle, legendLabels } = browserlabVegaMarks(view);
      const shown = marks.filter((mark) => !NOTES.includes(mark.type) && mark.type !== "group");
      const series = withoutRepeats(shown.flatMap((mark) => seriesOf(view, mark))).sort((a, b) => a.rank - b.rank);
      if (!series.length) {
        const showsData = marks.some((mark) => Object.values(mark.fields).some((read) => read?.length));
        if (showsData) throw new Unreadable("has no bars, lines or points with both an x and a y");
        return { series };
      }
      const { along, across, axis, mark } = series[0];
      if (series.some((each) => each.along.field !== along.field && each.along.scale !== along.scale))
        throw new Unreadable("has several plots with different x axes, which make no one table");
      const hasSeveralMeasures = series.some((each) => each.across.field !== across.field);
      for (const each of hasSeveralMeasures ? series : []) {
        const isAmbiguous = series.some((other) => other.mark !== each.mark && other.rank === each.rank);
        if (!each.name || isAmbiguous) each.name = [each.name, each.across.field].filter(Boolean).join(", ");
      }
      // The title of an axis lists the fields of all its layers.
      const sharesAxisWithRule = marks.some(
        ({ type, fields }) =>
          type === "rule" && fields.y?.some((field) => ![along.field, across.field].includes(field)),
      );
      return {
        series: series.map((each) => ({ ...each, name: legendLabels.get(each.name) ?? each.name })),
        title,
        xTitle: axisTitle(along.scale) || along.field.replace(" -- streamlit-generated", ""),
        yTitle: (!sharesAxisWithRule && axisTitle(across.scale)) || across.field,
        categories: axis === "category" ? categoriesOf(view, series) : [],
        clock: axisOf(view, along, mark.items[0].datum[along.field]).isUtc ? (time) => time : undefined,
        isLoading: !!view._running,
      };
    },
  });

  /** A view that another has replaced still names the container. @param {any} view */
  function isDrawnIn({ _renderer: renderer, _el: container }) {
    return !!container && (renderer?._canvas ?? renderer?._svg)?.parentNode === container;
  }
})();
