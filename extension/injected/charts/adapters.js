// What the chart libraries' adapters share. These files run in the page's own world, so they declare few names.

/**
 * @typedef {object} ChartSeries
 * @property {unknown} name
 * @property {"category" | "number" | "time"} axis What its x values are. A time is in milliseconds since 1970.
 * @property {any[]} x Along the axis of categories, even where that is upright.
 * @property {any[]} y
 * @property {boolean} [isHidden] It is switched off in the legend.
 *
 * @typedef {object} ChartContent
 * @property {ChartSeries[]} series
 * @property {unknown} [title]
 * @property {unknown} [xTitle]
 * @property {unknown} [yTitle]
 * @property {unknown[]} [categories] In the order of the axis.
 * @property {(time: number) => number} [clock] The time in UTC that reads as the axis shows this one.
 *   Without it, the axis is in the browser's zone.
 * @property {unknown} [sample] Some of the data as the page gave it, which shows how its times are written.
 * @property {boolean} [isLoading]
 *
 * @typedef {object} ChartAdapter
 * @property {(object: any) => unknown} [elementOf] The element that an object draws in, if it is a live chart.
 *   Without this, the element itself is the chart.
 * @property {(chart: any) => ChartContent} read
 */

const browserlabCharts = {
  /** @type {Record<string, ChartAdapter>} */
  adapters: {},
  /** The library's object for each element.
   * @type {WeakMap<object, {chart: WeakRef<object>, adapter: ChartAdapter}>}
   */
  instances: new WeakMap(),
  /** Its message completes "the chart ...". */
  Unreadable: class extends Error {},

  /** @param {unknown} kind @returns {Error} */
  unsupported(kind) {
    return new browserlabCharts.Unreadable(`is of the kind "${kind}", and only bars, lines, points and pies are read`);
  },

  /** @param {number} time */
  localClock: (time) => time - Math.round(new Date(time).getTimezoneOffset() * 60_000),

  /** Whether it holds a time of day that is written with no zone. @param {unknown} sample @returns {boolean} */
  hasLocalTime(sample, depth = 3) {
    if (typeof sample === "string") return /\d[ T]\d\d?:\d\d(:[\d.]+)?$/.test(sample);
    if (!sample || !depth) return false;
    return Object.values(sample).some((part) => browserlabCharts.hasLocalTime(part, depth - 1));
  },

  /** For libraries that take HTML in their labels. @param {unknown} label */
  withoutTags(label) {
    if (typeof label !== "string") return label;
    return label.replace(/<br\s*\/?>/gi, " ").replace(/<\/?(a|b|i|u|em|strong|span|sub|sup|div)(\s[^>]*)?>/gi, "");
  },

  /** A label of several lines is an array. @param {unknown} label @returns {string} */
  text: (label) => (Array.isArray(label) ? label.join(" ") : String(label ?? "")).toWellFormed(),

  /** Null for a gap. @param {unknown} value */
  number(value) {
    if (value === null || (typeof value === "string" && !value.trim())) return null;
    return Number.isFinite(Number(value)) ? Number(value) : null;
  },

  /** @param {unknown} value @returns {string | number | null} */
  category(value) {
    if (value === null || value === undefined) return null;
    if (value instanceof Date) return browserlabCharts.shownTimes([Number(value)])(Number(value));
    const isNumber = typeof value === "number" || typeof value === "bigint";
    return isNumber ? browserlabCharts.number(value) : browserlabCharts.text(value);
  },

  /**
   * How to write a chart's times: as its axis shows them, with no zone.
   * @param {number[]} times
   * @param {(time: number) => number} [clock]
   * @returns {(time: number) => string}
   */
  shownTimes(times, clock) {
    const inUtc = (/** @type {number} */ time) => new Date(time).toISOString();
    // JavaScript reads "2024-03-01" as midnight in UTC, which in America is the day before.
    const areDays = !clock && times.every((time) => time % 86_400_000 === 0);
    if (areDays) return (time) => inUtc(time).slice(0, -1);
    clock ??= browserlabCharts.localClock;
    const repeatsAnHour = new Set(times.map(clock)).size < new Set(times).size;
    return repeatsAnHour ? inUtc : (time) => inUtc(clock(time)).slice(0, -1);
  },

  /** As plain JSON. @param {ChartContent} content @returns {object} */
  packed({ series, title, xTitle, yTitle, categories = [], clock, sample, isLoading = false }) {
    const { text, number, category, shownTimes, hasLocalTime, localClock } = browserlabCharts;
    const times = series.flatMap((each) => (each.axis === "time" ? Array.from(each.x, number) : []));
    const written = shownTimes(
      times.filter((each) => each !== null),
      clock ?? (hasLocalTime(sample) ? localClock : undefined),
    );
    const time = (/** @type {unknown} */ value) => (number(value) === null ? null : written(Number(value)));
    /** @type {Record<string, (value: unknown) => unknown>} */
    const readers = { category, number, time };
    return {
      title: text(title),
      xTitle: text(xTitle),
      yTitle: text(yTitle),
      categories: Array.from(categories, category),
      isLoading,
      series: series.map(({ name, axis, x, y, isHidden = false }) => ({
        name: text(name),
        axis,
        isHidden,
        x: Array.from(x, readers[axis]),
        y: Array.from(x, (_, at) => number(y[at])),
      })),
    };
  },
};
