// Finds the object behind a chart's element, and has its library's adapter read it.

/** A bundled library has no global name, so its charts are picked from all objects. @param {null} _ @param {object[]} objects */
function browserlabFindCharts(_, objects) {
  const adapters = Object.values(browserlabCharts.adapters);
  for (const object of objects) {
    try {
      for (const adapter of adapters) {
        const element = adapter.elementOf?.(object);
        if (element instanceof Element)
          browserlabCharts.instances.set(element, { chart: new WeakRef(object), adapter });
      }
    } catch {
      // Another site's window throws at any question, and so may a getter.
    }
  }
}

/**
 * @param {{library: string | null, most: number} | string} request Or that as JSON. `most` limits the points.
 * @param {Element} [element]
 */
function browserlabReadChart(request, element) {
  const { library: marked, most } = typeof request === "string" ? JSON.parse(request) : request;
  const library = element && "$chartjs" in element ? "Chart.js" : marked;
  if (!element || !library) return { library: null };
  const known = browserlabCharts.instances.get(element);
  const { elementOf, read } = known?.adapter ?? browserlabCharts.adapters[library];
  const chart = elementOf ? known?.chart.deref() : element;
  if (!chart || (elementOf && elementOf(chart) !== element)) return { library, lacksInstance: true };
  try {
    const content = read(chart);
    if (content.series.reduce((count, series) => count + series.x.length, 0) > most)
      return { library, isTooLarge: true };
    return { library, content: browserlabCharts.packed(content) };
  } catch (error) {
    if (error instanceof browserlabCharts.Unreadable) return { library, problem: error.message };
    return { library, problem: `keeps its data in a way that browserlab does not know (${error})` };
  }
}
