'use strict';

const assert = require('assert');
const strict = require('assert/strict');

const thrower = (error) => () => {
  throw error;
};
const typeError = thrower(Object.assign(new TypeError('bad'), { code: 'X' }));

/** Few choices, so that two values are often equal or nearly so. */
function anyValue(r, depth) {
  const child = () => anyValue(r, depth - 1);
  if (depth === 0) return r.pick(0, -0, '0', 1, Number.NaN, null, undefined);
  return [
    () => r.list(1, child),
    () => ({ a: child() }),
    () => new Set([child(), child()]),
    () => new Map([[child(), 1]]),
  ][(depth + r.kind) % 4]();
}

function passes(assertion, ...args) {
  try {
    assertion(...args);
    return true;
  } catch (error) {
    return error.operator;
  }
}

function cycle() {
  const loop = {};
  return Object.assign(loop, { loop });
}

module.exports = ({ check, checkCodes, checkEach, generate }) => {
  const verdicts = (a, b) =>
    ['deepEqual', 'deepStrictEqual', 'notDeepStrictEqual'].map((name) => passes(assert[name], a, b));
  const pair = (r, kind = r.below(4), depth = r.below(3)) => [
    anyValue({ ...r, kind }, depth),
    anyValue({ ...r, kind }, depth),
  ];
  checkEach('deep', generate(pair), verdicts);
  checkEach(
    'deep',
    [
      [cycle(), cycle()],
      [[1], { 0: 1 }],
      [new Array(1), [undefined]],
      [{}, Object.create(null)],
      [{ a: undefined }, { b: undefined }],
      [new Date(1), new Date(2)],
      [/a/g, /a/i],
      [Object(1), Object(2)],
      [new Error('a'), new Error('a')],
      [new Error('a'), new TypeError('a')],
      [Buffer.of(1), Uint8Array.of(1)],
      [Float64Array.of(0), Float64Array.of(-0)],
      [new ArrayBuffer(1), new ArrayBuffer(2)],
      [{ [Symbol.for('a')]: 1 }, {}],
      [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }])],
      [new Set([[1], [1]]), new Set([[1], [2]])],
      [new Map([[{}, 1]]), new Map([[{}, 2]])],
      [new URL('x:a'), new URL('x:b')],
    ],
    verdicts,
  );

  check(
    () => [
      assert(1),
      assert.equal(1, '1'),
      assert.match('a', /a/),
      assert.ifError(null),
      strict.strict === strict,
      assert.strict === strict,
    ],
    () => assert(0, 'mine'),
    () => assert.ok(),
    () => assert.equal(1, 2),
    () => assert.equal(1),
    () => assert.notEqual(1, '1'),
    () => strict.equal(1, '1'),
    () => strict.equal(1, 2, new RangeError('mine')),
    () => strict.notEqual(1, 1),
    () => strict.deepEqual({ a: 1, b: [2] }, { a: 1, b: [3] }),
    () => strict.notDeepEqual([1], [1]),
    () => assert.deepEqual([1], [2]),
    () => assert.match('a', /b/),
    () => assert.match(1, /b/),
    () => assert.doesNotMatch('a', /a/),
    () => assert.fail(),
    () => assert.ifError(new Error('e')),
    () =>
      [TypeError, /bad/, { code: 'X', message: /b/ }, () => true].map((expected) => assert.throws(typeError, expected)),
    () => assert.throws(() => {}, TypeError, 'mine'),
    () => assert.throws(typeError, RangeError),
    () => assert.throws(typeError, /good/),
    () => assert.throws(typeError, () => 'yes'),
    () => assert.throws(typeError, 'bad'),
    () => assert.throws(typeError, {}),
    () => assert.throws(1),
    () => assert.doesNotThrow(typeError),
    () => assert.doesNotThrow(typeError, RangeError),
    () => assert.rejects(async () => typeError(), { name: 'TypeError' }),
    () => assert.rejects(Promise.resolve()),
    () => assert.rejects(typeError),
    () => assert.rejects(1),
    () => assert.doesNotReject(async () => typeError()),
    () => ({ ...new assert.AssertionError({ actual: 1, expected: 2, operator: 'strictEqual' }) }),
  );
  checkCodes(
    () => assert(false),
    () => strict.equal({}, {}),
    () => assert.throws(typeError, { code: 'Y' }),
    () => assert.throws(typeError, { absent: undefined }),
    () => assert.throws(thrower(null), { a: 1 }),
    () => assert.rejects(() => 1),
  );
};
