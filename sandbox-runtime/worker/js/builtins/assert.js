'use strict';

const { AssertionError, raise } = require('./assert/error');
const { doesNotReject, doesNotThrow, rejects, throws } = require('./assert/throws');
const { checkGiven, invalidType } = require('./internal/errors');
const { isDeepEqual, isDeepStrictEqual, isLooseEqual } = require('./util/deep-equal');

/** @typedef {import('./assert/error').Message} Message */

/** @param {unknown} value @returns {string} */
const inspect = (value) => require('./util/inspect').inspect(value);

/** @param {[value?: unknown, message?: Message]} args */
function ok(...args) {
  const [actual, message] = args;
  if (actual) return;
  const fallback = args.length === 0 ? 'No value argument passed to `assert.ok()`' : undefined;
  raise({ actual, expected: true, operator: '==', message }, fallback);
}

/** @param {string} operator @param {(a: unknown, b: unknown) => boolean} compare @param {boolean} wanted */
function comparison(operator, compare, wanted) {
  return (/** @type {[actual?: unknown, expected?: unknown, message?: Message]} */ ...args) => {
    checkGiven(args.length, 'actual', 'expected');
    const [actual, expected, message] = args;
    if (compare(actual, expected) !== wanted) raise({ actual, expected, operator, message });
  };
}

/** @param {string} operator @param {boolean} wanted */
function matcher(operator, wanted) {
  return (/** @type {unknown} */ actual, /** @type {unknown} */ expected, /** @type {Message} */ message) => {
    if (!(expected instanceof RegExp)) throw invalidType('regexp', 'an instance of RegExp', expected);
    const details = { actual, expected, operator, message };
    if (typeof actual !== 'string') {
      raise(
        details,
        `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`,
      );
    } else if (expected.test(actual) !== wanted) {
      const verdict = wanted ? 'did not match' : 'was expected to not match';
      raise(details, `The input ${verdict} the regular expression ${expected}. Input:\n\n${inspect(actual)}\n`);
    }
  };
}

/** @param {Message} [message] */
function fail(message) {
  raise({ operator: 'fail', message }, 'Failed');
}

/** @param {any} actual */
function ifError(actual) {
  if (actual === null || actual === undefined) return;
  const shown = typeof actual.message === 'string' ? actual.message || actual.constructor?.name : inspect(actual);
  raise({ actual, expected: null, operator: 'ifError', message: `ifError got unwanted exception: ${shown}` });
}

const members = {
  AssertionError,
  deepEqual: comparison('deepEqual', isDeepEqual, true),
  deepStrictEqual: comparison('deepStrictEqual', isDeepStrictEqual, true),
  doesNotMatch: matcher('doesNotMatch', false),
  doesNotReject,
  doesNotThrow,
  equal: comparison('==', isLooseEqual, true),
  fail,
  ifError,
  match: matcher('match', true),
  notDeepEqual: comparison('notDeepEqual', isDeepEqual, false),
  notDeepStrictEqual: comparison('notDeepStrictEqual', isDeepStrictEqual, false),
  notEqual: comparison('!=', isLooseEqual, false),
  notStrictEqual: comparison('notStrictEqual', Object.is, false),
  ok,
  rejects,
  strictEqual: comparison('strictEqual', Object.is, true),
  throws,
};

const strict = Object.assign(ok.bind(undefined), members, {
  deepEqual: members.deepStrictEqual,
  equal: members.strictEqual,
  notDeepEqual: members.notDeepStrictEqual,
  notEqual: members.notStrictEqual,
});

module.exports = Object.assign(ok, members, { strict: Object.assign(strict, { strict }) });
