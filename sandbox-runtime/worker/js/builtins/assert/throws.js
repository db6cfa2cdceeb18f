'use strict';

// The assertions about what a function throws or a promise rejects with.

const { checkType, coded, describe, invalidType, invalidValue } = require('../internal/errors');
const { isDeepStrictEqual } = require('../util/deep-equal');
const { raise } = require('./error');

/** @typedef {import('./error').Message} Message */
/** @typedef {{ error: any } | undefined} Outcome Undefined when nothing was thrown. */

/** @param {unknown} value @returns {string} */
const inspect = (value) => require('../util/inspect').inspect(value);

/** @param {Function} fn @param {unknown} [expected] @param {Message} [message] */
function throws(fn, expected, message) {
  expectError('throws', outcomeOf(fn), expected, message);
}

/** @param {unknown} work @param {unknown} [expected] @param {Message} [message] */
async function rejects(work, expected, message) {
  expectError('rejects', await settledOutcomeOf(work), expected, message);
}

/** @param {Function} fn @param {unknown} [expected] @param {Message} [message] */
function doesNotThrow(fn, expected, message) {
  expectNoError('doesNotThrow', outcomeOf(fn), expected, message);
}

/** @param {unknown} work @param {unknown} [expected] @param {Message} [message] */
async function doesNotReject(work, expected, message) {
  expectNoError('doesNotReject', await settledOutcomeOf(work), expected, message);
}

/** @param {Function} fn @returns {Outcome} */
function outcomeOf(fn) {
  checkType(fn, 'fn', 'function');
  try {
    fn();
    return undefined;
  } catch (error) {
    return { error };
  }
}

/** @param {any} work A promise, or a function that returns one. @returns {Promise<Outcome>} */
function settledOutcomeOf(work) {
  const promise = typeof work === 'function' ? work() : work;
  if (typeof promise?.then !== 'function') {
    if (promise === work) throw invalidType('promiseFn', 'of type function or an instance of Promise', work);
    const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${describe(promise)}.`;
    throw coded(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
  }
  return Promise.resolve(promise).then(
    () => undefined,
    (error) => ({ error }),
  );
}

/** @param {string} operator @param {Outcome} outcome @param {any} expected @param {Message} message */
function expectError(operator, outcome, expected, message) {
  const isMessage = typeof expected === 'string' && message === undefined;
  if (isMessage && outcome && (outcome.error?.message ?? outcome.error) === expected) {
    const subject = outcome.error === expected ? 'error' : 'error message';
    const reason = `The "error/message" argument is ambiguous. The ${subject} "${expected}" is identical to the message.`;
    throw coded(TypeError, 'ERR_AMBIGUOUS_ARGUMENT', reason);
  }
  if (isMessage) [expected, message] = [undefined, expected];
  if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw invalidType('error', 'of type function or an instance of Error, RegExp, or Object', expected);
  }
  if (!outcome) {
    const name = expected?.name ? ` (${expected.name})` : '';
    const missing = `Missing expected ${operator === 'throws' ? 'exception' : 'rejection'}${name}`;
    return raise({ expected, operator, message: missing + (message ? `: ${message}` : '.') });
  }
  const mismatch = expected && findMismatch(outcome.error, expected);
  if (mismatch) raise({ actual: outcome.error, expected, operator, message }, mismatch);
}

/** @param {string} operator @param {Outcome} outcome @param {any} expected @param {Message} message */
function expectNoError(operator, outcome, expected, message) {
  if (!outcome) return;
  if (typeof expected === 'string') [expected, message] = [undefined, expected];
  if (expected && findMismatch(outcome.error, expected)) throw outcome.error;
  const unwanted = `Got unwanted ${operator === 'doesNotThrow' ? 'exception' : 'rejection'}${message ? `: ${message}` : '.'}`;
  raise({
    actual: outcome.error,
    expected,
    operator,
    message: `${unwanted}\nActual message: "${outcome.error?.message}"`,
  });
}

/**
 * @param {any} error
 * @param {any} expected A pattern, a class, a validating function or an object of properties.
 * @returns {string | undefined} How the error differs, if it does.
 */
function findMismatch(error, expected) {
  if (expected instanceof RegExp) {
    if (expected.test(String(error))) return undefined;
    return `The input did not match the regular expression ${expected}. Input:\n\n${inspect(String(error))}\n`;
  }
  if (typeof expected !== 'function') return findPropertyMismatch(error, expected);
  if (expected.prototype !== undefined && error instanceof expected) return undefined;
  if (expected === Error || expected.prototype instanceof Error) {
    const received =
      error instanceof Error
        ? `"${error.constructor.name}"\n\nError message:\n\n${error.message}`
        : `"${inspect(error)}"`;
    return `The error is expected to be an instance of "${expected.name}". Received ${received}`;
  }
  const verdict = expected.call({}, error);
  if (verdict === true) return undefined;
  const name = expected.name ? `"${expected.name}" ` : '';
  const caught = error instanceof Error ? `\n\nCaught error:\n\n${error}` : '';
  return `The ${name}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`;
}

/** @param {any} error @param {any} expected */
function findPropertyMismatch(error, expected) {
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])];
  if (keys.length === 0) throw invalidValue('error', expected, 'may not be an empty object');
  if (Object(error) !== error) return require('./message').explain(error, expected, 'deepStrictEqual');
  const differing = keys.filter((key) => {
    if (typeof error[key] === 'string' && expected[key] instanceof RegExp) return !expected[key].test(error[key]);
    return !(key in error && isDeepStrictEqual(error[key], expected[key]));
  });
  if (differing.length === 0) return undefined;
  /** @param {any} source */
  const pick = (source) =>
    Object.fromEntries(differing.filter((key) => key in source).map((key) => [key, source[key]]));
  return require('./message').explain(pick(error), pick(expected), 'deepStrictEqual');
}

module.exports = { doesNotReject, doesNotThrow, rejects, throws };
