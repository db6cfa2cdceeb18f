'use strict';

const native = require('../../native');
const { resolveNumberFormat } = require('./number-format');
const { Options } = require('./options');
const { defineService, joinParts } = require('./service');

const CALLER = 'Intl.RelativeTimeFormat';
const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'];

class RelativeTimeFormat {
  #numbers;
  #style;
  #numeric;

  /** @param {unknown} locales @param {unknown} values */
  constructor(locales, values) {
    const options = new Options(values, CALLER);
    const shared = {
      localeMatcher: options.raw('localeMatcher'),
      numberingSystem: options.raw('numberingSystem'),
      roundingMode: 'halfEven',
    };
    this.#numbers = resolveNumberFormat(locales, shared, CALLER);
    this.#style = options.choiceOrFirst('style', ['long', 'short', 'narrow']);
    this.#numeric = options.choiceOrFirst('numeric', ['always', 'auto']);
  }

  resolvedOptions() {
    const { resolved, options } = this.#numbers;
    const { numberingSystem } = options;
    return { locale: resolved.locale, style: this.#style, numeric: this.#numeric, numberingSystem };
  }

  /** @param {number} value @param {string} unit */
  format(value, unit) {
    return joinParts(this.#toParts(+value, `${unit}`, 'format'));
  }

  /** @param {number} value @param {string} unit */
  formatToParts(value, unit) {
    return this.#toParts(+value, `${unit}`, 'formatToParts');
  }

  /** @param {number} amount @param {string} name @param {string} method */
  #toParts(amount, name, method) {
    const caller = `${CALLER}.prototype.${method}()`;
    if (!Number.isFinite(amount)) throw new RangeError(`Value need to be finite number for ${caller}`);
    const unit = name.replace(/s$/, '');
    if (!UNITS.includes(unit)) throw new RangeError(`Invalid unit argument for ${caller} '${name}'`);
    // Node takes an amount for a whole one if it is that to two decimal places.
    const rounded = Math.trunc(amount * 100 + (amount < 0 ? -0.5 : 0.5)) / 100;
    const mayBeWord = this.#numeric === 'auto' && Number.isInteger(rounded) && Math.abs(rounded) <= 2;
    const parts = native.formatRelativeTime({
      options: this.#numbers.options,
      style: this.#style,
      unit,
      past: amount < 0 || Object.is(amount, -0),
      number: `${Math.abs(amount)}`,
      offset: mayBeWord ? rounded | 0 : undefined,
    });
    return parts.map((part) => (part.type === 'literal' ? part : { ...part, unit }));
  }
}

module.exports = { RelativeTimeFormat: defineService(RelativeTimeFormat, 'NumberFormat') };
