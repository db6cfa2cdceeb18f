'use strict';

const native = require('../../native');
const { notOffered } = require('../internal/errors');
const { LocaleChoice, canonicalizeList } = require('./locales');
const { Options } = require('./options');
const { readRounding, splitRounding, toDecimal } = require('./rounding');
const { defineService } = require('./service');

class PluralRules {
  #rules;
  #rounding;

  /** @param {unknown} locales @param {unknown} values */
  constructor(locales, values) {
    const tags = canonicalizeList(locales);
    const options = new Options(values, 'Intl.PluralRules');
    const locale = new LocaleChoice(tags, options, 'PluralRules').baseName;
    this.#rules = { locale, ordinal: options.choice('type', ['cardinal', 'ordinal']) === 'ordinal' };
    // Node 20 counts digits for plurals, but always rounds in one way.
    const rules = { roundingMode: 'halfExpand', roundingIncrement: 1, trailingZeroDisplay: 'auto' };
    this.#rounding = { ...readRounding(options, { fewest: 0, most: 3 }), ...rules };
  }

  resolvedOptions() {
    return {
      locale: this.#rules.locale,
      type: this.#rules.ordinal ? 'ordinal' : 'cardinal',
      ...splitRounding(this.#rounding)[0],
      pluralCategories: [...native.pluralCategories(this.#rules).slice(0, -1).sort(), 'other'],
    };
  }

  /** @param {number} value */
  select(value) {
    return native.selectPlural({ rules: this.#rules, rounding: this.#rounding, number: toDecimal(+value) });
  }

  /** @param {number} start @param {number} end */
  selectRange(start, end) {
    for (const [name, value] of Object.entries({ startRange: start, endRange: end })) {
      if (value === undefined) throw new TypeError(`Invalid ${name} : undefined`);
      if (Number.isNaN(+value)) throw new RangeError(`Invalid ${name} : ${value}`);
    }
    if (this.#rules.ordinal) throw notOffered('selectRange for ordinals');
    const range = { number: toDecimal(+start), end: toDecimal(+end) };
    return native.selectPlural({ rules: this.#rules, rounding: this.#rounding, ...range });
  }
}

module.exports = { PluralRules: defineService(PluralRules, 'PluralRules') };
