'use strict';

const { checkObject, headingWithCode } = require('../internal/errors');

/** @typedef {string | Error | undefined} Message */
/** @typedef {{ actual?: unknown, expected?: unknown, operator?: string, message?: Message }} Details */

class AssertionError extends Error {
  /** @param {Details} options */
  constructor(options) {
    checkObject(options, 'options');
    const { actual, expected, operator, message } = options;
    super(String(message ?? require('./message').explain(actual, expected, operator)));
    Object.defineProperty(this, 'name', { value: 'AssertionError', writable: true, configurable: true });
    this.generatedMessage = !message;
    this.code = 'ERR_ASSERTION';
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
  }
}
AssertionError.prototype.toString = headingWithCode;

/**
 * Fails an assertion, with the caller's own error or message if there is one.
 * @param {Details} details
 * @param {string} [fallback] A message in place of the one that the operator would give.
 * @returns {never}
 */
function raise(details, fallback) {
  if (details.message instanceof Error) throw details.message;
  const error = new AssertionError({ ...details, message: details.message ?? fallback });
  error.generatedMessage = !details.message;
  throw error;
}

module.exports = { AssertionError, raise };
