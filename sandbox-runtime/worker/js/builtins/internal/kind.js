'use strict';

// What inspecting, comparing and cloning all ask of an object.

const { classOf, namedKeys } = require('../../reflection');

/** @type {Record<string, any>} */
const BOXES = { Number, String, Boolean, BigInt, Symbol };

/**
 * The built-in class whose internal state an object has, else 'Object'. Boxed primitives are 'Boxed'.
 * @param {object} value
 * @returns {string}
 */
function kindOf(value) {
  if (typeof value === 'function') return 'Function';
  if (Array.isArray(value)) return 'Array';
  if (value instanceof Error) return 'Error';
  const name = classOf(value);
  if (ArrayBuffer.isView(value) && name !== 'DataView') return 'TypedArray';
  if (Object.hasOwn(BOXES, name)) return 'Boxed';
  return name === 'Proxy' ? 'Object' : name;
}

/** @param {object} boxed @returns {number | string | boolean | bigint | symbol} */
function unbox(boxed) {
  return BOXES[classOf(boxed)].prototype.valueOf.call(boxed);
}

/** @param {object} value @param {PropertyKey} key */
function isEnumerable(value, key) {
  return Object.prototype.propertyIsEnumerable.call(value, key);
}

/** @param {PropertyKey} key */
function isIndex(key) {
  return typeof key === 'string' && String(Number(key) >>> 0) === key;
}

/** @param {object} value @returns {(string | symbol)[]} */
function enumerableKeys(value) {
  return [...Object.keys(value), ...enumerableSymbols(value)];
}

/** @param {object} value */
function enumerableSymbols(value) {
  return Object.getOwnPropertySymbols(value).filter((key) => isEnumerable(value, key));
}

/** @param {Uint8Array} array Any typed array. @returns {(string | symbol)[]} */
function keysBesideElements(array) {
  return [...namedKeys(array), ...enumerableSymbols(array)];
}

module.exports = { enumerableKeys, isEnumerable, isIndex, keysBesideElements, kindOf, unbox };
