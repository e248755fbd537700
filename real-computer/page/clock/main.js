// Sets the page's clock, which then runs on. The runner puts CLOCK in front: the local time, and when that was.

const NativeDate = Date;
const nativeNow = Date.now;
const { apply, construct } = Reflect;
// A time with no zone is read in that of the page.
const offset = new NativeDate(CLOCK.local).getTime() - CLOCK.began;
const now = () => nativeNow() + offset;

NativeDate.now = new Proxy(nativeNow, { apply: now });
const ShiftedDate = new Proxy(NativeDate, {
  apply: () => new NativeDate(now()).toString(),
  construct: (native, args, subclass) => construct(native, args.length > 0 ? args : [now()], subclass),
});
NativeDate.prototype.constructor = ShiftedDate;
globalThis.Date = ShiftedDate;

// With no date, these format the present.
const formats = Intl.DateTimeFormat.prototype;
/** @type {<F extends Function>(format: F) => F} */
const withNow = (format) => new Proxy(format, { apply: (native, self, [date = now()]) => apply(native, self, [date]) });
const getFormat = /** @type {() => Function} */ (Reflect.getOwnPropertyDescriptor(formats, "format")?.get);
formats.formatToParts = withNow(formats.formatToParts);
Reflect.defineProperty(formats, "format", {
  get() {
    return withNow(apply(getFormat, this, []));
  },
});

const { Temporal } = /** @type {{ Temporal?: any }} */ (globalThis);
if (Temporal) {
  const instant = () => Temporal.Instant.fromEpochMilliseconds(now());
  const zoned = (zone = Temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  Object.assign(Temporal.Now, {
    instant,
    zonedDateTimeISO: zoned,
    plainDateTimeISO: (/** @type {unknown} */ zone) => zoned(zone).toPlainDateTime(),
    plainDateISO: (/** @type {unknown} */ zone) => zoned(zone).toPlainDate(),
    plainTimeISO: (/** @type {unknown} */ zone) => zoned(zone).toPlainTime(),
  });
}
