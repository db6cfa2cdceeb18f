'use strict';

// Each class of Intl on generated options. The locales take turns, so that each class meets at least twelve.

const LOCALES = `en-US de ja ar ru hi fr es-MX zh-TW ko en-GB pt-BR en-IN en-CA en-AU es it nl sv pl tr zh fr-CA de-CH
  pt-PT ar-EG da fi nb cs uk he el hu ro id vi bn`.split(/\s+/);
const ZONES = `UTC America/New_York America/Los_Angeles America/Phoenix America/Sao_Paulo Europe/London Europe/Dublin
  Europe/Berlin Europe/Moscow Europe/Istanbul Africa/Lagos Asia/Jerusalem Asia/Kolkata Asia/Kathmandu Asia/Shanghai
  Asia/Tokyo Australia/Sydney Australia/Lord_Howe Pacific/Auckland Etc/GMT+5`.split(/\s+/);
const CURRENCIES = 'USD EUR GBP JPY INR CAD CHF BRL CNY KRW SEK PLN RUB AUD MXN KWD HUF BTC'.split(' ');
const UNITS = `byte megabyte celsius percent day hour second meter mile kilogram liter kilometer-per-hour
  gigabit-per-second`.split(/\s+/);
const LETTERS = [...'aAbäÄåéEzZñnöçcıIİß12 -_.яЁ中啊あア한कابł😀', '10', 'ch', 'ae', '\ud800'];
const WIDTHS = ['long', 'short', 'narrow'];
const DIGITS = ['numeric', '2-digit'];
const STYLES = ['full', 'long', 'medium', 'short'];

/** Each option is `[percent, ...values]`, and is there that often. */
const options = (r, table) =>
  Object.fromEntries(
    Object.entries(table).flatMap(([name, [percent, ...values]]) =>
      r.below(100) < percent ? [[name, r.pick(...values)]] : [],
    ),
  );

// Later years would show the differences between versions of the time zone database.
const time = (r) =>
  Date.UTC(1970 + r.below(55), r.below(12), r.below(28), r.pick(0, 12, r.below(24)), r.below(60), 7, 89);
const number = (r) =>
  r.below(4) > 0
    ? Number(`${r.pick('', '', '-')}${r.below(1e6)}e${r.below(13) - 6}`)
    : r.pick(0, -0, 1, 2, 5, 21, 1.5, 1e6, 999999, 999.9999, Number.NaN, Number.POSITIVE_INFINITY);

const clock = { timeZone: [100, ...ZONES], hour12: [20, true, false], hourCycle: [10, 'h11', 'h12', 'h23', 'h24'] };
const styles = (r) => options(r, { dateStyle: [70, ...STYLES], timeStyle: [70, ...STYLES], ...clock });
function components(r) {
  const [date, time] = [r.pick(0, 70, 95), r.pick(0, 0, 95)];
  return options(r, {
    weekday: [date / 2, ...WIDTHS],
    era: [3, ...WIDTHS],
    year: [date, ...DIGITS],
    month: [date, ...DIGITS, ...WIDTHS],
    day: [date, ...DIGITS],
    dayPeriod: [time / 20, ...WIDTHS],
    hour: [time, ...DIGITS],
    minute: [time, ...DIGITS],
    second: [time / 2, ...DIGITS],
    fractionalSecondDigits: [time / 20, 1, 2, 3],
    timeZoneName: [25, 'short', 'long', 'short', 'long', 'shortOffset', 'longOffset', 'shortGeneric', 'longGeneric'],
    ...clock,
  });
}

const digits = {
  minimumIntegerDigits: [5, 2, 5],
  minimumFractionDigits: [15, 0, 1, 2],
  maximumFractionDigits: [20, 0, 1, 2, 4],
  minimumSignificantDigits: [5, 1, 3],
  maximumSignificantDigits: [10, 1, 3, 5],
};
const numberOptions = (r) =>
  options(r, {
    ...r.pick(
      { style: [40, 'percent'] },
      {
        style: [100, 'currency'],
        currency: [100, ...CURRENCIES],
        currencyDisplay: [40, 'code', 'name', 'narrowSymbol'],
        currencySign: [20, 'accounting'],
      },
      { style: [100, 'unit'], unit: [100, ...UNITS], unitDisplay: [70, ...WIDTHS] },
    ),
    ...digits,
    notation: [25, 'compact', 'compact', 'compact', 'scientific', 'engineering'],
    compactDisplay: [20, 'long'],
    signDisplay: [15, 'always', 'never', 'exceptZero', 'negative'],
    useGrouping: [10, true, false, 'min2'],
    roundingMode: [10, 'ceil', 'floor', 'expand', 'trunc', 'halfCeil', 'halfFloor', 'halfTrunc', 'halfEven'],
    roundingPriority: [4, 'morePrecision', 'lessPrecision'],
    roundingIncrement: [3, 5, 10, 25],
    trailingZeroDisplay: [5, 'stripIfInteger'],
  });

const tag = (r) =>
  r.pick('', '', '-Hant', '-latn') +
  r.pick('', '-us', '-TW', '-419', '-DD') +
  r.pick('', '', '-1996', '-u-ca-gregory', '-u-nu-thai-hc-h12', '-u-kn-true-kf-upper', '-x-private');

const inParts = (parts) => parts.map((part) => Object.values(part).join(':')).join('|');
const inOrder = (formatter) => Object.entries(formatter.resolvedOptions()).join(' ');

module.exports = ({ checkEach, generate }) => {
  // The recorded answers stay few, and the comparison with Node itself gets many.
  const rounds = generate(() => {}).length;
  const count = Math.min(rounds ** 2 / 48, 1200);
  const compare = (name, make, work) => {
    const inputs = Array.from({ length: Math.ceil(count / rounds) }, () => generate(make)).flat();
    const cases = inputs.slice(0, count).map((input, index) => [LOCALES[index % LOCALES.length], ...input]);
    checkEach(name, cases, work);
  };
  const dateOptions = (r) => r.pick(components, components, styles)(r);
  const { Collator, DateTimeFormat, ListFormat, Locale, NumberFormat, PluralRules, RelativeTimeFormat } = Intl;

  compare(
    'DateTimeFormat',
    (r) => [time(r), dateOptions(r)],
    (locale, date, options) => inParts(new DateTimeFormat(locale, options).formatToParts(date)),
  );
  compare(
    'Date',
    (r) => [r.pick('', 'Date', 'Time'), time(r), dateOptions(r)],
    (locale, kind, date, options) => new Date(date)[`toLocale${kind}String`](locale, options),
  );
  compare(
    'DateTimeFormat options',
    (r) => [dateOptions(r)],
    (locale, options) => inOrder(new DateTimeFormat(locale, options)),
  );
  compare(
    'DateTimeFormat range',
    (r) => [time(r), r.pick(1e3, 6e4, 4e6, 3e7, 2e8, 4e9, 3e10), dateOptions(r)],
    (locale, start, length, options) =>
      inParts(new DateTimeFormat(locale, options).formatRangeToParts(start, start + length)),
  );
  compare(
    'NumberFormat',
    (r) => [number(r), numberOptions(r)],
    (locale, value, options) => inParts(new NumberFormat(locale, options).formatToParts(value)),
  );
  compare(
    'Number',
    (r) => [number(r), numberOptions(r)],
    (locale, value, options) => value.toLocaleString(locale, options),
  );
  compare(
    'NumberFormat options',
    (r) => [numberOptions(r)],
    (locale, options) => inOrder(new NumberFormat(locale, options)),
  );
  compare(
    'NumberFormat range',
    (r) => [number(r), number(r), numberOptions(r)],
    (locale, start, end, options) => new NumberFormat(locale, options).formatRange(start, end),
  );
  compare(
    'Collator',
    (r) => [
      Array.from({ length: 6 }, () => r.text(3, LETTERS)),
      options(r, {
        sensitivity: [50, 'base', 'accent', 'case'],
        numeric: [30, true],
        caseFirst: [20, 'upper', 'lower', 'false'],
        ignorePunctuation: [15, true, false],
        usage: [5, 'search'],
      }),
    ],
    (locale, words, options) => {
      const collator = new Collator(locale, options);
      const signs = words.map((word) => word.localeCompare(words[0], locale, options));
      return `${words.toSorted(collator.compare)} ${signs} ${Object.values(collator.resolvedOptions())}`;
    },
  );
  compare(
    'PluralRules',
    (r) => [r.pick(number(r), r.below(130)), r.below(5), options(r, { type: [40, 'ordinal'], ...digits })],
    (locale, value, start, options) => {
      const rules = new PluralRules(locale, options);
      const range = options.type ?? rules.selectRange(start, start + 2);
      return `${rules.select(value)} ${range} ${Object.values(rules.resolvedOptions())}`;
    },
  );
  compare(
    'RelativeTimeFormat',
    (r) => [
      r.pick(number(r), r.below(7) - 3, r.below(60) - 30),
      r.pick('second', 'minutes', 'hour', 'day', 'days', 'week', 'month', 'quarter', 'year'),
      options(r, { style: [60, ...WIDTHS], numeric: [50, 'auto'] }),
    ],
    (locale, value, unit, options) => inParts(new RelativeTimeFormat(locale, options).formatToParts(value, unit)),
  );
  compare(
    'ListFormat',
    (r) => [
      r.list(5, () => r.pick('a', 'Iris', 'hielo', 'ocho', '11', 'אב', '')),
      options(r, { style: [60, ...WIDTHS], type: [60, 'disjunction', 'unit'] }),
    ],
    (locale, items, options) => inParts(new ListFormat(locale, options).formatToParts(items)),
  );
  compare(
    'Locale',
    (r) => [tag(r), options(r, { region: [15, 'gb'], hourCycle: [15, 'h23'], numeric: [15, true, false] })],
    (language, rest, options) => {
      const locale = new Locale(language.split('-')[0] + rest, options);
      const { script, region, hourCycle, numeric, weekInfo, textInfo } = locale;
      const chosen = [NumberFormat, Collator, PluralRules].map((Class) => new Class(locale).resolvedOptions().locale);
      const tags = [locale, locale.maximize(), locale.minimize(), ...chosen];
      return `${tags} ${[script, region, hourCycle, numeric, ...Object.values(weekInfo), textInfo.direction]}`;
    },
  );
};
