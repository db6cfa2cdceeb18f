'use strict';

const native = require('../../native');
const { bytesOf } = require('../internal/bytes');
const { checkType, invalidType, outOfRange } = require('../internal/errors');
const { MAX_RANDOM_BYTES } = require('../web/crypto');

const MAX_SIZE = 2 ** 31 - 1;
/** `randomInt` draws six bytes. */
const DRAW_RANGE = 2 ** 48;

/** @param {number} value @param {string} name @param {number} max @param {number} [unit] Bytes in an element. */
function byteCount(value, name, max, unit = 1) {
  checkType(value, name, 'number');
  if (!(value >= 0 && value * unit <= max)) throw outOfRange(name, `>= 0 && <= ${max}`, value * unit);
  return Math.trunc(value * unit);
}

/** Gives the result to the callback later, or returns it when there is none. @template T @param {T} result @param {any} callback */
function deliver(result, callback) {
  if (callback === undefined) return result;
  checkType(callback, 'callback', 'function');
  setTimeout(() => callback(null, result), 0);
  return undefined;
}

/** @param {any} target @param {number} [size] In elements, as the offset is. */
function randomFillSync(target, offset = 0, size = undefined) {
  const bytes = bytesOf(target);
  if (!bytes) throw invalidType('buf', 'an instance of ArrayBuffer or ArrayBufferView', target);
  const start = byteCount(offset, 'offset', bytes.length, target.BYTES_PER_ELEMENT);
  const end = size === undefined ? bytes.length : start + byteCount(size, 'size', MAX_SIZE, target.BYTES_PER_ELEMENT);
  if (end > bytes.length) throw outOfRange('size + offset', `<= ${bytes.length}`, end);
  for (let at = start; at < end; at += MAX_RANDOM_BYTES)
    bytes.set(native.randomBytes(Math.min(end - at, MAX_RANDOM_BYTES)), at);
  return target;
}

/** @param {unknown} target @param {any[]} rest An optional offset and size, then the callback. */
function randomFill(target, ...rest) {
  const callback = rest.pop();
  checkType(callback, 'callback', 'function');
  deliver(randomFillSync(target, rest[0], rest[1]), callback);
}

/** @param {number} size @param {Function} [callback] */
function randomBytes(size, callback) {
  return deliver(randomFillSync(require('../buffer').Buffer.alloc(byteCount(size, 'size', MAX_SIZE))), callback);
}

/** @param {any[]} args An optional minimum, the bound, and an optional callback. */
function randomInt(...args) {
  const hasMin = args[1] !== undefined && typeof args[1] !== 'function';
  const [min, max, callback] = hasMin ? args : [0, ...args];
  if (!Number.isSafeInteger(min)) throw invalidType('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) throw invalidType('max', 'a safe integer', max);
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= DRAW_RANGE) throw outOfRange(hasMin ? 'max - min' : 'max', `<= ${DRAW_RANGE - 1}`, range);
  for (;;) {
    const drawn = native.randomBytes(6).reduce((sum, byte) => sum * 256 + byte, 0);
    // A draw past the last whole multiple of the range would favour small results.
    if (drawn < DRAW_RANGE - (DRAW_RANGE % range)) return deliver(min + (drawn % range), callback);
  }
}

module.exports = { randomBytes, randomFill, randomFillSync, randomInt };
