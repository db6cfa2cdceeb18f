'use strict';

// The global `crypto`. It loads nothing else until it must, as making a UUID is many plugins' whole work.

const native = require('../../native');

const MAX_RANDOM_BYTES = 65536;

class Crypto {
  /** @param {any} array An array of integers. */
  getRandomValues(array) {
    if (!ArrayBuffer.isView(array) || !/^(Big)?(Int|Uint)/.test(/** @type {any} */ (array)[Symbol.toStringTag])) {
      throw new DOMException('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
    }
    if (array.byteLength > MAX_RANDOM_BYTES) {
      throw new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
    }
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength).set(native.randomBytes(array.byteLength));
    return array;
  }

  randomUUID() {
    return native.randomUuid();
  }

  get subtle() {
    return require('./subtle').subtle;
  }

  get [Symbol.toStringTag]() {
    return 'Crypto';
  }
}

module.exports = { crypto: new Crypto(), MAX_RANDOM_BYTES };
