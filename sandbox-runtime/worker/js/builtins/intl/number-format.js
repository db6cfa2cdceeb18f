'use strict';

const native = require('../../native');
const { notOffered } = require('../internal/errors');
const { LocaleChoice, canonicalizeList } = require('./locales');
const { Options } = require('./options');
const { readRounding, splitRounding, toDecimal } = require('./rounding');
const { callable, defineService, joinParts, remember } = require('./service');

class NumberFormat {
  #resolved;
  #options;
  /** @type {((value: unknown) => string) | undefined} */
  #format;

  /** @param {unknown} locales @param {unknown} options */
  constructor(locales, options) {
    ({ resolved: this.#resolved, options: this.#options } = resolve(locales, options, 'Intl.NumberFormat'));
  }

  resolvedOptions() {
    return { ...this.#resolved };
  }

  /** @param {unknown} value */
  formatToParts(value) {
    return toParts(this.#options, value);
  }

  get format() {
    this.#format ??= (value) => joinParts(toParts(this.#options, value));
    return this.#format;
  }

  /** @param {unknown} from @param {unknown} to */
  formatRange(from, to) {
    if (from === undefined || to === undefined) {
      throw new TypeError(`Invalid ${from === undefined ? 'start' : 'end'} : undefined`);
    }
    const [start, end] = [toDecimal(from), toDecimal(to)];
    if (start === 'NaN' || end === 'NaN') throw new RangeError(`Invalid ${start === 'NaN' ? 'start' : 'end'} : NaN`);
    return joinParts(native.formatNumberRange({ options: this.#options, start, end }));
  }

  formatRangeToParts() {
    throw notOffered('Intl.NumberFormat.prototype.formatRangeToParts');
  }
}

/** @param {native.NumberOptions} options @param {unknown} value */
function toParts(options, value) {
  return native.formatNumber({ options, number: toDecimal(value) });
}

/**
 * The answer of `resolvedOptions`, and the same for the natives.
 * @param {unknown} locales @param {unknown} values @param {string} caller
 * @returns {{ resolved: { locale: string }, options: native.NumberOptions }}
 */
function resolve(locales, values, caller) {
  const tags = canonicalizeList(locales);
  const options = new Options(values, caller);
  const locale = new LocaleChoice(tags, options, 'NumberFormat');
  const defaults = native.localeDefaults(locale.baseName);
  const numberingSystem = locale.keyword('nu', options.keyword('numberingSystem')) ?? defaults.numberingSystem;
  const style = options.choiceOrFirst('style', ['decimal', 'percent', 'currency', 'unit']);
  const measure = readMeasure(options, style);
  const notation = options.choiceOrFirst('notation', ['standard', 'scientific', 'engineering', 'compact']);
  const isCompact = notation === 'compact';
  const fewest = measure.currency ? native.currencyDigits(measure.currency) : 0;
  const most = style === 'currency' || style === 'percent' ? fewest : 3;
  const rounding = readRounding(options, { fewest, most, isCompact });
  const compactDisplay = options.choiceOrFirst('compactDisplay', ['short', 'long']);
  const useGrouping = readGrouping(options) ?? (isCompact ? 'min2' : 'auto');
  const signDisplay = options.choiceOrFirst('signDisplay', ['auto', 'never', 'always', 'exceptZero', 'negative']);
  const [digits, roundingRules] = splitRounding(rounding);
  const resolved = {
    locale: locale.tag,
    numberingSystem,
    style,
    ...measure,
    ...digits,
    useGrouping,
    notation,
    ...(isCompact && { compactDisplay }),
    signDisplay,
    ...roundingRules,
    // Node 20 forgets these two options beside those.
    ...(signDisplay === 'never' && measure.currency && { currencySign: 'standard' }),
    ...(rounding.trailingZeroDisplay !== 'auto' && { roundingPriority: 'auto' }),
  };
  return {
    resolved,
    options: {
      locale: locale.baseName,
      numberingSystem,
      style,
      measure: measure.currency ?? measure.unit ?? '',
      display: measure.currencyDisplay ?? measure.unitDisplay ?? 'short',
      accounting: measure.currencySign === 'accounting' && signDisplay !== 'never',
      notation: isCompact ? (compactDisplay === 'long' ? 'compactLong' : 'compactShort') : notation,
      grouping: useGrouping || 'never',
      signDisplay,
      rounding,
    },
  };
}

/**
 * Checks the options of currencies and of units, and gives those of the style.
 * @param {InstanceType<typeof Options>} options @param {string} style
 */
function readMeasure(options, style) {
  const currency = options.text('currency');
  if (currency === undefined && style === 'currency') {
    throw new TypeError('Currency code is required with currency style.');
  }
  if (currency !== undefined && !/^[a-z]{3}$/i.test(currency)) {
    throw new RangeError(`Invalid currency code : ${currency}`);
  }
  const currencyDisplay = options.choiceOrFirst('currencyDisplay', ['symbol', 'code', 'narrowSymbol', 'name']);
  const currencySign = options.choiceOrFirst('currencySign', ['standard', 'accounting']);
  const unit = options.text('unit');
  if (unit === undefined ? style === 'unit' : !require('./units').isUnit(unit)) {
    throw new (unit === undefined ? TypeError : RangeError)(
      `Invalid unit argument for ${options.caller}() '${unit ?? ''}'`,
    );
  }
  const unitDisplay = options.choiceOrFirst('unitDisplay', ['short', 'narrow', 'long']);
  if (style === 'currency') return { currency: currency?.toUpperCase(), currencyDisplay, currencySign };
  return style === 'unit' ? { unit, unitDisplay } : {};
}

/** @param {InstanceType<typeof Options>} options */
function readGrouping(options) {
  const value = options.raw('useGrouping');
  if (value === undefined || value === 'true' || value === 'false') return undefined;
  if (value === true) return 'always';
  return value ? options.choice('useGrouping', ['min2', 'auto', 'always']) : false;
}

/** Makes `toLocaleString` for a type of number. @param {string} type */
function localeStringOf(type) {
  const find = remember((locales, options) => resolve(locales, options, `${type}.prototype.toLocaleString`));
  /** @param {number | bigint} value @param {unknown} locales @param {unknown} options */
  return (value, locales, options) => joinParts(toParts(find(locales, options).options, value));
}

module.exports = {
  NumberFormat: defineService(callable(NumberFormat), 'NumberFormat'),
  bigIntToLocaleString: localeStringOf('BigInt'),
  numberToLocaleString: localeStringOf('Number'),
  resolveNumberFormat: resolve,
};
