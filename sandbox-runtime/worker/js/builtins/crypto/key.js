'use strict';

const { output, toBytes } = require('./data');

/** A secret key. The sandbox has no public or private ones. */
class KeyObject {
  #bytes;

  /** @param {unknown} key @param {string} [encoding] */
  constructor(key, encoding) {
    this.#bytes = toBytes(key, 'key', encoding).slice();
  }

  get type() {
    return 'secret';
  }

  get symmetricKeySize() {
    return this.#bytes.length;
  }

  /** @param {{ format?: string }} [options] */
  export(options) {
    return options?.format === 'jwk'
      ? { kty: 'oct', k: output(this.#bytes, 'base64url') }
      : output(this.#bytes.slice());
  }

  get [Symbol.toStringTag]() {
    return 'KeyObject';
  }
}

/** @param {unknown} key @param {string} [encoding] */
function createSecretKey(key, encoding) {
  return new KeyObject(key, encoding);
}

/** @param {unknown} key @param {string} [encoding] */
function keyBytes(key, encoding) {
  const classes = 'ArrayBuffer, Buffer, TypedArray, DataView, KeyObject, or CryptoKey';
  return toBytes(key instanceof KeyObject ? key.export() : key, 'key', encoding, classes);
}

module.exports = { createSecretKey, KeyObject, keyBytes };
