'use strict';

// The digit options, which NumberFormat and PluralRules share.

const { outOfRange } = require('./options');

/** @typedef {InstanceType<typeof import('./options').Options>} Options */

const INCREMENTS = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];
const MODES = 'halfExpand ceil floor expand trunc halfCeil halfFloor halfTrunc halfEven'.split(' ');

/**
 * @param {Options} options
 * @param {{ fewest: number, most: number, isCompact?: boolean }} defaults For the fraction digits.
 * @returns {import('../../native').Rounding} With its properties in the order of `resolvedOptions`.
 */
function readRounding(options, { fewest, most, isCompact }) {
  const roundingIncrement = options.integer('roundingIncrement', 1, 5000) ?? 1;
  if (!INCREMENTS.includes(roundingIncrement)) throw outOfRange('roundingIncrement');
  const minimumIntegerDigits = options.integer('minimumIntegerDigits', 1, 21) ?? 1;
  const isGiven = (/** @type {string} */ kind) =>
    options.raw(`minimum${kind}Digits`) !== undefined || options.raw(`maximum${kind}Digits`) !== undefined;
  let roundingPriority = options.choiceOrFirst('roundingPriority', ['auto', 'morePrecision', 'lessPrecision']);

  let digits;
  if (roundingPriority !== 'auto') {
    digits = { ...significantDigits(options), ...fractionDigits(options, fewest, most) };
  } else if (isGiven('Significant')) {
    digits = significantDigits(options);
  } else if (isGiven('Fraction') || !isCompact) {
    digits = fractionDigits(options, fewest, roundingIncrement === 1 ? most : fewest);
  } else {
    roundingPriority = 'morePrecision';
    digits = {
      minimumSignificantDigits: 1,
      maximumSignificantDigits: 2,
      minimumFractionDigits: 0,
      maximumFractionDigits: 0,
    };
  }
  if (roundingIncrement !== 1) {
    if ('minimumSignificantDigits' in digits) throw new TypeError('RoundingType is not fractionDigits');
    if (digits.minimumFractionDigits !== digits.maximumFractionDigits) {
      throw new RangeError('maximumFractionDigits not equal to minimumFractionDigits');
    }
  }
  return {
    minimumIntegerDigits,
    ...digits,
    roundingMode: options.choiceOrFirst('roundingMode', MODES),
    roundingIncrement,
    trailingZeroDisplay: options.choiceOrFirst('trailingZeroDisplay', ['auto', 'stripIfInteger']),
    roundingPriority,
  };
}

/** @param {Options} options */
function significantDigits(options) {
  const minimumSignificantDigits = options.integer('minimumSignificantDigits', 1, 21) ?? 1;
  const maximumSignificantDigits = options.integer('maximumSignificantDigits', minimumSignificantDigits, 21) ?? 21;
  return { minimumSignificantDigits, maximumSignificantDigits };
}

/** @param {Options} options @param {number} fewest @param {number} most */
function fractionDigits(options, fewest, most) {
  const minimum = options.integer('minimumFractionDigits', 0, 20);
  const maximumFractionDigits = options.integer('maximumFractionDigits', 0, 20) ?? Math.max(most, minimum ?? 0);
  const minimumFractionDigits = minimum ?? Math.min(fewest, maximumFractionDigits);
  if (minimumFractionDigits > maximumFractionDigits) throw outOfRange('maximumFractionDigits');
  return { minimumFractionDigits, maximumFractionDigits };
}

/** The options that count digits, and the others. @param {import('../../native').Rounding} rounding */
function splitRounding({ roundingMode, roundingIncrement, trailingZeroDisplay, roundingPriority, ...digits }) {
  return [digits, { roundingMode, roundingIncrement, trailingZeroDisplay, roundingPriority }];
}

/** A number, a BigInt or a numeric string as decimal text, with all of its digits. @param {any} value */
function toDecimal(value) {
  if (typeof value === 'bigint' || value instanceof BigInt) return `${value}`;
  const number = +value;
  if (typeof value === 'string' && number !== 0 && Number.isFinite(number)) {
    const [, sign, integer, fraction, exponent] = value.trim().match(/^([+-]?)(\d*)\.?(\d*)(e[+-]?\d+)?$/i) ?? [];
    if (sign !== undefined)
      return `${sign === '-' ? sign : ''}0${integer}.${fraction}0${exponent?.toLowerCase() ?? ''}`;
  }
  return Object.is(number, -0) ? '-0' : `${number}`;
}

module.exports = { readRounding, splitRounding, toDecimal };
