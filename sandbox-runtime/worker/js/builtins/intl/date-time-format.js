'use strict';

const { now } = require('../../bridge');
const native = require('../../native');
const { resolveDateFormat } = require('./date-options');
const { callable, defineService, joinParts, remember } = require('./service');

const DATE = ['year', 'month', 'day'];
const TIME = ['hour', 'minute', 'second'];

class DateTimeFormat {
  #resolved;
  /** @type {((date: unknown) => string) | undefined} */
  #format;

  /** @param {unknown} locales @param {unknown} options */
  constructor(locales, options) {
    this.#resolved = resolveDateFormat(locales, options, { caller: 'Intl.DateTimeFormat', defaults: DATE });
  }

  resolvedOptions() {
    return this.#resolved.resolvedOptions();
  }

  /** @param {unknown} date */
  formatToParts(date) {
    return native.formatDate({ format: this.#resolved.format, time: toTime(date) });
  }

  get format() {
    this.#format ??= (date) => toText(this.#resolved.format, toTime(date));
    return this.#format;
  }

  /** @param {unknown} start @param {unknown} end */
  formatRange(start, end) {
    const parts = this.#range(start, end);
    return parts ? joinParts(parts) : toText(this.#resolved.format, toTime(start));
  }

  /** @param {unknown} start @param {unknown} end */
  formatRangeToParts(start, end) {
    return this.#range(start, end) ?? this.formatToParts(start).map((part) => ({ ...part, source: 'shared' }));
  }

  /** @param {unknown} start @param {unknown} end */
  #range(start, end) {
    if (start === undefined || end === undefined) {
      throw new TypeError(`Invalid ${start === undefined ? 'start' : 'end'}Date : undefined`);
    }
    return native.formatDateRange({ format: this.#resolved.format, start: toTime(start), end: toTime(end) });
  }
}

/** @param {any} date */
function toTime(date = now()) {
  const time = +date;
  if (!(Math.abs(time) <= 8.64e15)) throw new RangeError('Invalid time value');
  return Math.trunc(time);
}

/**
 * Node 20 makes the narrow space before AM and PM an ordinary one, but not in parts or ranges.
 * @param {native.DateFormat} format @param {number} time
 */
function toText(format, time) {
  return joinParts(native.formatDate({ format, time })).replaceAll('\u202f', ' ');
}

/** @param {string} method @param {string[]} defaults @param {'date' | 'time'} [only] */
function dateMethod(method, defaults, only) {
  const purpose = { caller: `Date.prototype.${method}`, only, defaults };
  const find = remember((locales, options) => resolveDateFormat(locales, options, purpose).format);
  /** @param {number} time @param {unknown} locales @param {unknown} options */
  return (time, locales, options) => (Number.isNaN(time) ? 'Invalid Date' : toText(find(locales, options), time));
}

module.exports = {
  DateTimeFormat: defineService(callable(DateTimeFormat), 'NumberFormat'),
  toLocaleDateString: dateMethod('toLocaleDateString', DATE, 'date'),
  toLocaleString: dateMethod('toLocaleString', [...DATE, ...TIME]),
  toLocaleTimeString: dateMethod('toLocaleTimeString', TIME, 'time'),
};
