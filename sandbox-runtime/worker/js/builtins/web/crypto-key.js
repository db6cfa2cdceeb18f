'use strict';

const { illegalConstructor } = require('../internal/errors');
const { defineInterface } = require('../internal/interface');

/** @typedef {{ name: 'HMAC', hash: { name: string }, length: number }} KeyAlgorithm */
/** @typedef {{ bytes: Uint8Array, algorithm: KeyAlgorithm, extractable: boolean, usages: string[] }} Material */

/** @type {WeakMap<object, Material>} */
const materials = new WeakMap();

class CryptoKey {
  constructor() {
    throw illegalConstructor();
  }

  get type() {
    return 'secret';
  }

  get extractable() {
    return materials.get(this)?.extractable;
  }

  get algorithm() {
    return materials.get(this)?.algorithm;
  }

  get usages() {
    return materials.get(this)?.usages;
  }
}
defineInterface(CryptoKey, ['type', 'extractable', 'algorithm', 'usages'], '% {}');

/** @param {Material} material @returns {CryptoKey} */
function createKey(material) {
  const key = Object.create(CryptoKey.prototype);
  materials.set(key, material);
  return key;
}

module.exports = { CryptoKey, createKey, materials };
