'use strict';

// What inspecting, comparing and cloning all ask of an object.

/** @type {Record<string, any>} */
const BOXES = { Number, String, Boolean, BigInt, Symbol };
const BRANDED = ['Map', 'Set', 'Date', 'RegExp', 'ArrayBuffer', 'SharedArrayBuffer', 'WeakMap', 'WeakSet', 'Promise'];

/**
 * The built-in class whose internal state an object has, else 'Object'. Boxed primitives are 'Boxed'.
 * @param {object} value
 * @returns {string}
 */
function kindOf(value) {
  if (typeof value === 'function') return 'Function';
  if (Array.isArray(value)) return 'Array';
  if (ArrayBuffer.isView(value)) return value instanceof DataView ? 'DataView' : 'TypedArray';
  if (value instanceof Error || Error.isError(value)) return 'Error';
  // Each brand test that fails costs an exception, so the tag picks the only one worth trying.
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (BRANDED.includes(tag) && require('../util/types')[`is${tag}`](value)) return tag;
  if (Object.hasOwn(BOXES, tag) && require('../util/types')[`is${tag}Object`](value)) return 'Boxed';
  return 'Object';
}

/** @param {object} boxed @returns {number | string | boolean | bigint | symbol} */
function unbox(boxed) {
  return BOXES[Object.prototype.toString.call(boxed).slice(8, -1)].prototype.valueOf.call(boxed);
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
  return [...Object.keys(value), ...Object.getOwnPropertySymbols(value).filter((key) => isEnumerable(value, key))];
}

// Listing a typed array's keys makes a string of each index, so a large one's other keys are not sought.
const MAX_LISTED_ELEMENTS = 4096;

/** @param {Uint8Array} array Any typed array. */
function keysBesideElements(array) {
  return array.length > MAX_LISTED_ELEMENTS ? [] : enumerableKeys(array).slice(array.length);
}

module.exports = { enumerableKeys, isEnumerable, isIndex, keysBesideElements, kindOf, unbox };
