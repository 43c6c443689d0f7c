// The values of CSS counters, such as row numbers. The browser tells scripts only their names.

/** @typedef {Map<Element, Record<string, number>>} CounterValues By element, then by pseudo-element. */

/** What has been counted during this task, by the counter's name. @type {Map<string, CounterValues>} */
const countedValues = new Map();

/** A pseudo-element's content with its decimal counters filled in. @param {Element} element @param {string} pseudo @param {string} content */
function textWithCounters(element, pseudo, content) {
  let text = "";
  for (const [, string, name, format] of content.matchAll(/"([^"]*)"|counter\(([\w-]+)(?:, ([\w-]+))?\)/g)) {
    if (!name) text += string;
    else if (format && format !== "decimal-leading-zero") return "";
    else text += String(valuesOfCounter(name).get(element)?.[pseudo] ?? "").padStart(format ? 2 : 0, "0");
  }
  return text;
}

/** @param {string} name */
function valuesOfCounter(name) {
  const known = countedValues.get(name);
  if (known) return known;
  /** @type {CounterValues} */
  const values = new Map();
  countedValues.set(name, values);
  queueMicrotask(() => countedValues.clear());

  /** @param {Element} element @param {string} pseudo @param {{value: number} | null} outer The counter in scope. */
  function count(element, pseudo, outer) {
    const style = getComputedStyle(element, pseudo);
    if (style.display === "none" || (pseudo && style.content === "none")) return outer;
    const [reset, step, set] = [style.counterReset, style.counterIncrement, style.counterSet].map((list) => {
      const words = list.split(" ");
      return words.includes(name) ? Number(words[words.indexOf(name) + 1]) : null;
    });
    let counter = reset === null ? outer : { value: reset };
    if (step !== null || set !== null) {
      counter ??= { value: 0 };
      counter.value = set ?? counter.value + (step ?? 0);
    }
    if (pseudo) {
      values.set(element, { ...values.get(element), [pseudo]: counter?.value ?? 0 });
      return counter;
    }
    // A counter that a child makes reaches its later siblings, unless their parent has one of that name.
    let inner = count(element, "::before", counter);
    for (const child of childrenOf(element)) {
      if (child instanceof Element) inner = count(child, "", counter ?? inner);
    }
    count(element, "::after", counter ?? inner);
    return counter;
  }
  count(document.documentElement, "", null);
  return values;
}
