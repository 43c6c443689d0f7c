// Sets the page's clock ahead or back. It keeps running, and timers and performance.now() are left as they are.

/** A later call in the same document or worker only changes the offset. @param {number} offset In milliseconds. */
function shiftClock(offset) {
  const KEY = Symbol.for("browserlab.clock");
  const scope = /** @type {any} */ (globalThis);
  if (scope.ServiceWorkerGlobalScope) return; // It serves other tabs too, and outlives this one.
  if (scope[KEY]) scope[KEY].offset = offset;
  if (scope[KEY] || !offset) return;
  const clock = { offset };
  Object.defineProperty(scope, KEY, { value: clock });

  const { apply, construct } = Reflect;
  const RealDate = Date;
  const realNow = Date.now;
  const now = () => realNow() + clock.offset;

  /** @typedef {(original: Function, self: any, args: any[]) => unknown} Call */
  /** @param {any} owner @param {string} name @param {Call} call */
  function wrap(owner, name, call) {
    owner[name] = new Proxy(owner[name], { apply: call });
  }

  /** @param {object} owner @param {string} name @param {Call} call */
  function wrapGetter(owner, name, call) {
    const property = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(owner, name));
    wrap(property, "get", call);
    Object.defineProperty(owner, name, property);
  }

  wrap(RealDate, "now", now);
  scope.Date = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, args, newTarget) => construct(target, args.length ? args : [now()], newTarget),
  });
  RealDate.prototype.constructor = scope.Date;

  /** @type {Call} */
  const formatNowByDefault = (original, self, [date = now()]) => apply(original, self, [date]);
  wrap(Intl.DateTimeFormat.prototype, "formatToParts", formatNowByDefault);
  wrapGetter(
    Intl.DateTimeFormat.prototype,
    "format",
    (original, self) => new Proxy(apply(original, self, []), { apply: formatNowByDefault }),
  );
  wrapGetter(Performance.prototype, "timeOrigin", (original, self) => apply(original, self, []) + clock.offset);

  const { Temporal } = scope;
  if (!Temporal) return;
  const instant = () => Temporal.Instant.fromEpochMilliseconds(now());
  /** @param {any[]} args */
  const zoned = ([zone = Temporal.Now.timeZoneId()]) => instant().toZonedDateTimeISO(zone);
  wrap(Temporal.Now, "instant", instant);
  wrap(Temporal.Now, "zonedDateTimeISO", (_original, _self, args) => zoned(args));
  wrap(Temporal.Now, "plainDateTimeISO", (_original, _self, args) => zoned(args).toPlainDateTime());
  wrap(Temporal.Now, "plainDateISO", (_original, _self, args) => zoned(args).toPlainDate());
  wrap(Temporal.Now, "plainTimeISO", (_original, _self, args) => zoned(args).toPlainTime());
}
