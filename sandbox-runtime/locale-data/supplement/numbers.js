'use strict';

const { parentOf, readLocale, supplemental } = require('./cldr');

const SYMBOLS = ['decimal', 'group', 'plusSign', 'minusSign', 'percentSign', 'exponential', 'nan', 'approximatelySign'];
const DIGITS = /[#0][#0,.]*/;

function* numbers(locale) {
  const { numbers } = readLocale('numbers', locale, 'numbers');
  const currencies = currenciesOf(locale);
  // ICU writes every currency in the way that belongs to the region's own.
  const local = currencies[currencyOf(new Intl.Locale(locale).region)] ?? {};
  if (local.pattern || local.decimal) yield ['hasLocalCurrencyPattern', true];
  yield ['minimumGrouping', numbers.minimumGroupingDigits];
  yield ['numberRange', numbers[`miscPatterns-numberSystem-${numbers.defaultNumberingSystem}`].range];
  for (const system of new Set(['latn', numbers.defaultNumberingSystem, numbers.otherNumberingSystems.native])) {
    const of = (name) => numbers[`${name}-numberSystem-${system}`];
    const symbols = of('symbols');
    const { currencyDecimal = symbols.decimal, currencyGroup = symbols.group } = symbols;
    yield [
      `symbols/${system}`,
      ...SYMBOLS.map((name) => symbols[name]),
      local.decimal ?? currencyDecimal,
      local.group ?? currencyGroup,
    ];
    yield [`decimal/${system}`, ...numberPattern(of('decimalFormats').standard)];
    yield [`percent/${system}`, ...numberPattern(of('percentFormats').standard)];
    yield [`standard/${system}`, ...numberPattern(local.pattern ?? of('currencyFormats').standard)];
    yield [`accounting/${system}`, ...numberPattern(local.pattern ?? of('currencyFormats').accounting)];
    const compact = of('currencyFormats').short?.standard;
    if (compact) yield [`compact/currency/${system}`, ...compactPatterns(compact)];
  }
  for (const [code, currency] of Object.entries(currencies)) {
    const { pattern, decimal, group, symbol = code } = currency;
    // ICU4X loses a symbol that is the code itself, and then gives the parent locale's.
    yield [`currencySymbol/${code}`, symbol, currency['symbol-alt-narrow'] ?? symbol];
    if (pattern) yield [`currencyPattern/${code}`, ...numberPattern(pattern)];
    if (decimal || group) yield [`currencySeparators/${code}`, decimal ?? '', group ?? ''];
  }
}

/** The sizes of the digit groups, then the text around a positive number and around a negative one. */
function numberPattern(pattern) {
  const groups = pattern.match(DIGITS)[0].split('.')[0].split(',').slice(1).reverse();
  const [positive, negative = `-${positive}`] = pattern.split(';').map((form) => form.replace(DIGITS, '{0}'));
  return [groups[0]?.length ?? 0, (groups[1] ?? groups[0])?.length ?? 0, positive, negative];
}

/** Each field is a magnitude, the power of ten that is divided out, a plural category and a pattern. */
function compactPatterns(patterns) {
  const byMagnitude = new Map();
  for (const [key, pattern] of Object.entries(patterns)) {
    const [, power, plural] = key.match(/^(\d+)-count-(\w+)$/) ?? [];
    const other = patterns[`${power}-count-other`];
    if (!power || other === '0' || (plural !== 'other' && pattern === other)) continue;
    const text = pattern.split(';')[0].replace(/0+/, '{0}').replaceAll("'", '');
    const field = `${power.length - other.match(/0+/)[0].length} ${plural} ${text}`;
    byMagnitude.set(power.length - 1, [...(byMagnitude.get(power.length - 1) ?? []), field]);
  }
  return [...byMagnitude]
    .filter(([magnitude, fields]) => String(fields) !== String(byMagnitude.get(magnitude - 1)))
    .flatMap(([magnitude, fields]) => fields.map((field) => `${magnitude} ${field}`));
}

function currencyOf(region) {
  const history = supplemental('currencyData').region[region]?.flatMap(Object.entries);
  return history?.find(([, use]) => !use._to && !use._tender)?.[0];
}

/** A currency with a pattern of its own keeps the separators of the locale that gave it the pattern. */
function currenciesOf(locale) {
  const { currencies } = readLocale('numbers', locale, 'currencies').numbers;
  const inherited = locale === 'und' ? {} : currenciesOf(parentOf(locale));
  const { decimal, group } = readLocale('numbers', locale, 'numbers').numbers['symbols-numberSystem-latn'];
  const complete = (code, currency) => {
    if (!currency.pattern) return currency;
    const origin = inherited[code]?.pattern === currency.pattern ? inherited[code] : { decimal, group };
    return { decimal: origin.decimal, group: origin.group, ...currency };
  };
  return Object.fromEntries(Object.entries(currencies).map(([code, currency]) => [code, complete(code, currency)]));
}

module.exports = { numbers };
