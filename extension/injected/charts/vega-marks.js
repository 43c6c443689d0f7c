// What a Vega view has drawn. A view does not keep its Vega-Lite specification, so this asks each mark's encoder.

/**
 * @typedef {object} VegaMark
 * @property {string} type Such as "rect" or "line".
 * @property {any[]} items Each has the `datum` that it draws, after all transforms.
 * @property {Record<string, string[]>} fields Those that each channel reads, such as `y2`.
 * @property {(channel: string) => any} scale The one for "x", "y" or "color", if the mark uses it.
 * @property {string[]} groupedBy The fields that set its facet or its line apart.
 */

const browserlabVegaMarks = (() => {
  /** The operator that sets the channels of a mark's items. @param {any} mark */
  function encoderOf(mark) {
    let operators = [mark.source];
    while (operators.length) {
      const found = operators.find((each) => each._argval?.encoders);
      if (found) return found._argval;
      operators = operators.flatMap((each) => each._targets ?? []);
    }
    return null;
  }

  /** Encodes a stand-in for an item, and notes which fields are read before each channel is set. @param {any} item @param {any} encoder */
  function fieldsOf(item, encoder) {
    /** @type {Record<string, string[]>} */
    const fields = {};
    /** @type {string[]} */
    let read = [];
    const datum = new Proxy(item.datum ?? {}, {
      get(target, field) {
        if (typeof field === "string") read.push(field);
        return target[field];
      },
    });
    const standIn = new Proxy(/** @type {any} */ ({ datum, mark: item.mark }), {
      // A channel is set only if its value differs, and every value differs from NaN.
      get: (target, name) => target[name] ?? Number.NaN,
      set(_, channel) {
        fields[String(channel)] ??= read;
        read = [];
        return true;
      },
    });
    encoder.encoders.enter?.(standIn, encoder);
    encoder.encoders.update?.(standIn, encoder);
    return fields;
  }

  /** A conditional channel, such as the colour of a selection, reads its field for only some items. @param {any} mark */
  function encodingOf(mark) {
    const encoder = encoderOf(mark);
    /** @type {Record<string, string[]>} */
    const fields = {};
    const step = Math.ceil(mark.items.length / 200);
    for (let at = 0; encoder && at < mark.items.length; at += step) {
      for (const [channel, read] of Object.entries(fieldsOf(mark.items[at], encoder)))
        if (read.length >= (fields[channel]?.length ?? 0)) fields[channel] = read;
    }
    // A scale is the parameter "%x", or "%concat_0_x" where there are several.
    const scales = Object.entries(encoder ?? {}).filter(([name]) => name.startsWith("%"));
    return { fields, scales };
  }

  /** @param {any} mark @param {any[]} groups The group items around it, from the nearest. @returns {VegaMark} */
  function described(mark, groups) {
    const { fields, scales } = encodingOf(mark);
    // A stack with round corners is a group, which has the bars' position.
    for (const group of groups.filter((each) => mark.marktype === "rect" && each.mark.role === "scope")) {
      const outer = encodingOf({ ...group.mark, items: [group] });
      for (const letter of ["x", "y"]) {
        const channels = [letter, `${letter}2`, `${letter}c`];
        if (channels.some((channel) => fields[channel]?.length)) continue;
        for (const channel of channels) fields[channel] = outer.fields[channel];
      }
      scales.push(...outer.scales);
    }
    const facets = groups.filter((group) => /(cell|pathgroup)$/.test(group.mark.name ?? ""));
    const keys = facets.reverse().flatMap((group) => Object.keys(group.datum));
    return {
      type: mark.marktype,
      items: mark.items,
      fields,
      scale: (channel) => scales.find(([name]) => name.split(/[%_]/).at(-1) === channel)?.[1],
      groupedBy: keys.filter((field) => field !== "count" && field in mark.items[0].datum),
    };
  }

  /** Every mark below one, with the group items around it. @param {any} mark @param {any[]} groups @returns {Generator<[any, any[]]>} */
  function* walk(mark, groups = []) {
    yield [mark, groups];
    if (mark.marktype !== "group") return;
    for (const group of mark.items) for (const child of group.items ?? []) yield* walk(child, [group, ...groups]);
  }

  /** The marks that show data, and the titles. @param {any} view */
  return (view) => {
    const all = [...walk(view.scenegraph().root)].filter(([mark]) => mark.items.length);
    const ofRole = (/** @type {string} */ role) => all.filter(([mark]) => mark.role === role);
    const isOwn = (/** @type {any[]} */ groups) =>
      groups.every((group) => !/header|footer|column|row/.test(group.mark.role));
    return {
      marks: [...Map.groupBy(ofRole("mark"), ([mark]) => mark.name ?? mark).values()].map((copies) => {
        // Each facet, line or stack has its own copy of a mark.
        const [[mark, groups]] = copies;
        return described({ ...mark, items: copies.flatMap(([copy]) => copy.items) }, groups);
      }),
      title: ofRole("title-text").find(([, groups]) => isOwn(groups))?.[0].items[0].text,
      /** What the legend writes for each value. @type {Map<unknown, unknown>} */
      legendLabels: new Map(ofRole("legend-label").map(([{ items }]) => [items[0].datum.value, items[0].text])),
      /** @param {any} scale */
      axisTitle: (scale) =>
        ofRole("axis-title").find(([, [axis]]) => axis.context.scales[axis.datum.scale]?.value === scale)?.[0].items[0]
          .text,
    };
  };
})();
