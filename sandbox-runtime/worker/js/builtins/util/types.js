'use strict';

// `util.types`: what a value is, whatever its prototype claims.

/** @typedef {(value: any) => boolean} Test */

/** @param {object} prototype @param {PropertyKey} key @returns {Function} */
function member(prototype, key) {
  const descriptor = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(prototype, key));
  return descriptor.get ?? descriptor.value;
}

/**
 * Tests with a method or getter that throws on a receiver of another kind.
 * @param {{ prototype: object }} Class @param {string} key @returns {Test}
 */
function branded(Class, key) {
  const probe = member(Class.prototype, key);
  return (value) => {
    if (typeof value !== 'object' || value === null || value === Class.prototype) return false;
    try {
      Reflect.apply(probe, value, []);
      return true;
    } catch {
      return false;
    }
  };
}

/** @param {...string} tags @returns {Test} */
function tagged(...tags) {
  return (value) => tags.includes(Object.prototype.toString.call(value).slice(8, -1));
}

const typedArrayName = member(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag);

/** @type {Record<string, Test>} */
const types = {
  isAnyArrayBuffer: (value) => types.isArrayBuffer(value) || types.isSharedArrayBuffer(value),
  isArgumentsObject: tagged('Arguments'),
  isArrayBuffer: branded(ArrayBuffer, 'byteLength'),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: tagged('AsyncFunction', 'AsyncGeneratorFunction'),
  isBigIntObject: branded(BigInt, 'valueOf'),
  isBooleanObject: branded(Boolean, 'valueOf'),
  isBoxedPrimitive: (value) =>
    ['Number', 'String', 'Boolean', 'BigInt', 'Symbol'].some((kind) => types[`is${kind}Object`](value)),
  isCryptoKey: tagged('CryptoKey'),
  isDataView: branded(DataView, 'buffer'),
  isDate: branded(Date, 'getTime'),
  isGeneratorFunction: tagged('GeneratorFunction', 'AsyncGeneratorFunction'),
  isGeneratorObject: tagged('Generator', 'AsyncGenerator'),
  isKeyObject: tagged('KeyObject'),
  isMap: branded(Map, 'size'),
  isMapIterator: tagged('Map Iterator'),
  isNativeError: Error.isError,
  isNumberObject: branded(Number, 'valueOf'),
  isPromise: (value) => value instanceof Promise,
  isRegExp: branded(RegExp, 'source'),
  isSet: branded(Set, 'size'),
  isSetIterator: tagged('Set Iterator'),
  isSharedArrayBuffer: branded(SharedArrayBuffer, 'byteLength'),
  isStringObject: branded(String, 'valueOf'),
  isSymbolObject: branded(Symbol, 'valueOf'),
  isTypedArray: (value) => typedArrayName.call(value) !== undefined,
  isWeakMap: branded(WeakMap, 'has'),
  isWeakSet: branded(WeakSet, 'has'),
};

for (const element of [
  'Int8',
  'Uint8',
  'Uint8Clamped',
  'Int16',
  'Uint16',
  'Int32',
  'Uint32',
  'Float32',
  'Float64',
  'BigInt64',
  'BigUint64',
]) {
  types[`is${element}Array`] = (value) => typedArrayName.call(value) === `${element}Array`;
}

module.exports = types;
