// Runs the user's JavaScript in the page's own world. It loads before the page, and keeps the built-ins that it needs.

const browserlabEvaluate = (() => {
  // biome-ignore lint/security/noGlobalEval: running the user's source is the purpose. The inspector lifts CSP for it.
  const run = globalThis.eval;
  const { parse, stringify } = JSON;
  const { isArray } = Array;
  const { fromEntries } = Object;
  // biome-ignore lint/suspicious/noShadowRestrictedNames: these are the built-ins, kept from before the page's scripts.
  const { Function, Map, Set, Error, SyntaxError, Node, Element, Window, NodeList, HTMLCollection } = globalThis;
  const rawJSON = /** @type {{rawJSON?: (text: string) => unknown}} */ (JSON).rawJSON ?? Number;
  // A promise that nothing refers to is collected, which would be reported as a navigation.
  const awaited = new Set();

  /** @param {string} source */
  function compiles(source) {
    try {
      Function(source);
      return true;
    } catch {
      return false;
    }
  }

  /** Reads the source as a console does: braces are an object, and `await` works. @param {string} source */
  function valueOfSource(source) {
    const expression = `(${source.replace(/;\s*$/, "")}\n)`;
    const needsBrackets = /^(\s|\/\/.*|\/\*[\s\S]*?\*\/)*(\{|(async\s+)?function\b)/.test(source);
    if (needsBrackets && compiles(expression)) return run(expression);
    if (!/\b(await|return)\b/.test(source)) return run(source);
    if (!compiles(source) && compiles(`async () => ${expression}`)) return run(`(async () => ${expression})()`);
    // `throw` comes first, so this only checks whether the source is a valid script.
    try {
      run(`throw 0;${source}`);
    } catch (error) {
      if (error instanceof SyntaxError) return run(`(async () => {${source}\n})()`);
    }
    return run(source);
  }

  /** Whether the source is that function and nothing else. @param {Function} value @param {string} source */
  function isLiteral(value, source) {
    const around = source.replace(Function.prototype.toString.call(value), "");
    return /^(\s|[();]|\/\/.*|\/\*[\s\S]*?\*\/)*$/.test(around);
  }

  /** What JSON would silently turn into {}. @this {any} @param {string} key @param {any} value */
  function plain(key, value) {
    if (isArray(this[key])) return this[key]; // Old libraries give arrays a toJSON that returns text.
    if (typeof value === "bigint") return rawJSON(`${value}`);
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Map) return fromEntries(value);
    if (value instanceof Set || value instanceof NodeList || value instanceof HTMLCollection) return [...value];
    if (ArrayBuffer.isView(value) && Symbol.iterator in value) return [.../** @type {Uint8Array} */ (value)];
    if (value instanceof Error) return { name: value.name, message: value.message };
    if (value instanceof Element) return `<${value.localName}>`;
    if (value instanceof Node) return value.nodeName;
    return value instanceof Window ? "#window" : value;
  }

  /** @param {unknown} error */
  function describe(error) {
    const text = error instanceof Error ? `${error.name}: ${error.message}` : (stringify(error) ?? `${error}`);
    return text.slice(0, 2000).toWellFormed();
  }

  /** @param {unknown} value @param {number | null} limit */
  function packed(value, limit) {
    if (limit === null) return value ? "=true" : packedWhole(value, Infinity);
    return packedWhole(value, limit);
  }

  /** @param {unknown} value @param {number} limit */
  function packedWhole(value, limit) {
    if (typeof value === "string") return value.length > limit ? ">" : `"${value}`;
    if (typeof value === "number") return `=${value}`; // Python reads NaN and Infinity.
    let size = 0;
    try {
      const json = stringify(value, function (key, each) {
        size += typeof each === "string" ? each.length + 2 : 2;
        if (size > limit) throw size;
        return plain.call(this, key, each);
      });
      return json?.length > limit ? ">" : `=${json ?? "null"}`;
    } catch (error) {
      return size > limit ? ">" : `?${describe(error).split("\n")[0]}`;
    }
  }

  /** @param {unknown} promise @param {number | null} limit */
  async function packedLater(promise, limit) {
    awaited.add(promise);
    try {
      return packed(await promise, limit);
    } catch (error) {
      return `!${describe(error)}`;
    } finally {
      awaited.delete(promise);
    }
  }

  /**
   * The verdict is one string, which crosses quickest. Its first character says what the rest is:
   * `"` text, `=` JSON, `!` what was thrown, `?` why the result is not JSON, `>` nothing, as it is too large.
   * With no limit, only the truth of the result is wanted, and any truthy one is given as true.
   * @param {[source: string, limit: number | null, ...args: unknown[]] | string} request Or that as JSON.
   * @param {Node[]} nodes
   */
  return (request, ...nodes) => {
    const [source, limit, ...args] = typeof request === "string" ? parse(request) : request;
    try {
      let value = valueOfSource(source);
      const given = [...nodes, ...args];
      if (typeof value === "function" && (given.length || isLiteral(value, source))) value = value(...given);
      else if (given.length) throw new TypeError("arguments need a function, such as (a, b) => a + b");
      return typeof value?.then === "function" ? packedLater(value, limit) : packed(value, limit);
    } catch (error) {
      return `!${describe(error)}`;
    }
  };
})();
