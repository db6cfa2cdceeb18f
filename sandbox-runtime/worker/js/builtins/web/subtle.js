'use strict';

// `crypto.subtle`: digests and HMAC.

const native = require('../../native');
const { codecs } = require('../buffer/codecs');
const { BLOCK_BYTES, Digest } = require('../crypto/digest');
const { bytesOf } = require('../internal/bytes');
const { coded, invalidType } = require('../internal/errors');
const { defineInterface } = require('../internal/interface');
const { createKey, materials } = require('./crypto-key');

/** @type {Map<string, import('../../native').HashName>} */
const HASHES = new Map([
  ['SHA-1', 'sha1'],
  ['SHA-256', 'sha256'],
  ['SHA-384', 'sha384'],
  ['SHA-512', 'sha512'],
]);

/** @param {string} feature */
const notSupported = (feature) => new DOMException(`${feature} is not available in the sandbox`, 'NotSupportedError');

class SubtleCrypto {
  /** @param {unknown} algorithm @param {unknown} data */
  async digest(algorithm, data) {
    return new Digest(hashOf(algorithm)).update(sourceBytes(data, 'data')).finish().buffer;
  }

  /** @param {unknown} algorithm @param {unknown} key @param {unknown} data */
  async sign(algorithm, key, data) {
    return hmac('sign', algorithm, key, data).buffer;
  }

  /** @param {unknown} algorithm @param {unknown} key @param {unknown} signature @param {unknown} data */
  async verify(algorithm, key, signature, data) {
    return native.timingSafeEqual({
      left: hmac('verify', algorithm, key, data),
      right: sourceBytes(signature, 'signature'),
    });
  }

  /** @param {any} algorithm @param {boolean} extractable @param {string[]} usages */
  async generateKey(algorithm, extractable, usages) {
    const hash = hmacHash(algorithm);
    const length = algorithm.length === undefined ? BLOCK_BYTES.get(hashOf(hash)) : algorithm.length / 8;
    if (!Number.isInteger(length)) throw new DOMException('Unsupported algorithm.length', 'NotSupportedError');
    return hmacKey(native.randomBytes(Number(length)), algorithm, extractable, usages);
  }

  /** @param {string} format @param {any} data @param {any} algorithm @param {boolean} extractable @param {string[]} usages */
  async importKey(format, data, algorithm, extractable, usages) {
    const hash = hmacHash(algorithm);
    checkFormat(format);
    const bytes = format === 'raw' ? sourceBytes(data, 'keyData').slice() : jwkBytes(data, hash, extractable, usages);
    return hmacKey(bytes, algorithm, extractable, usages);
  }

  /** @param {string} format @param {unknown} key */
  async exportKey(format, key) {
    const { bytes, algorithm, extractable, usages } = materialOf(key);
    if (!extractable) throw new DOMException('key is not extractable', 'InvalidAccessException');
    checkFormat(format);
    if (format === 'raw') return bytes.slice().buffer;
    return {
      key_ops: [...usages],
      ext: true,
      alg: jwkAlgorithm(algorithm.hash.name),
      kty: 'oct',
      k: codecs.base64url.toText(bytes),
    };
  }
}

for (const name of ['decrypt', 'deriveBits', 'deriveKey', 'encrypt', 'unwrapKey', 'wrapKey']) {
  Object.assign(SubtleCrypto.prototype, { [name]: () => Promise.reject(notSupported(`crypto.subtle.${name}`)) });
}
defineInterface(SubtleCrypto);

/** @param {any} algorithm A name, or an object with one. */
const nameOf = (algorithm) => String(algorithm?.name ?? algorithm).toUpperCase();

/** @param {string} hash */
const jwkAlgorithm = (hash) => hash.replace('SHA-', 'HS');

/** @param {unknown} algorithm */
function hashOf(algorithm) {
  const hash = HASHES.get(nameOf(algorithm));
  if (!hash) throw notSupported(`The digest ${nameOf(algorithm)}`);
  return hash;
}

/** @param {unknown} algorithm */
function checkHmac(algorithm) {
  if (nameOf(algorithm) !== 'HMAC') throw notSupported(`The algorithm ${nameOf(algorithm)}`);
}

/** The name of the hash in an HMAC key's parameters. @param {any} algorithm */
function hmacHash(algorithm) {
  checkHmac(algorithm);
  if (algorithm.hash === undefined) throw coded(TypeError, 'ERR_MISSING_OPTION', 'algorithm.hash is required');
  hashOf(algorithm.hash);
  return nameOf(algorithm.hash);
}

/** @param {string} format */
function checkFormat(format) {
  if (format !== 'raw' && format !== 'jwk') throw notSupported(`The key format ${format}`);
}

/** @param {unknown} source @param {string} name */
function sourceBytes(source, name) {
  const bytes = bytesOf(source);
  if (!bytes) throw invalidType(name, 'an instance of ArrayBuffer, Buffer, TypedArray, or DataView', source);
  return bytes;
}

/** @param {any} key */
function materialOf(key) {
  const material = materials.get(key);
  if (!material) throw invalidType('key', 'an instance of CryptoKey', key);
  return material;
}

/** @param {'sign' | 'verify'} usage @param {unknown} algorithm @param {unknown} key @param {unknown} data */
function hmac(usage, algorithm, key, data) {
  checkHmac(algorithm);
  const material = materialOf(key);
  if (!material.usages.includes(usage))
    throw new DOMException(`Unable to use this key to ${usage}`, 'InvalidAccessError');
  return Digest.keyed(hashOf(material.algorithm.hash), material.bytes).update(sourceBytes(data, 'data')).finish();
}

/** @param {Uint8Array} bytes @param {any} parameters @param {boolean} extractable @param {string[]} usages */
function hmacKey(bytes, parameters, extractable, usages) {
  const length = bytes.length * 8;
  if (usages.some((usage) => usage !== 'sign' && usage !== 'verify')) {
    throw new DOMException('Unsupported key usage for an HMAC key', 'SyntaxError');
  }
  if (length === 0) throw new DOMException('Zero-length key is not supported', 'DataError');
  if ((parameters.length ?? length) !== length) throw new DOMException('Invalid key length', 'DataError');
  if (usages.length === 0) throw new DOMException('Usages cannot be empty when importing a secret key.', 'SyntaxError');
  const algorithm = /** @type {const} */ ({ name: 'HMAC', hash: { name: nameOf(parameters.hash) }, length });
  return createKey({ bytes, algorithm, extractable: Boolean(extractable), usages: [...new Set(usages)] });
}

/** @param {any} jwk @param {string} hash @param {boolean} extractable @param {string[]} usages */
function jwkBytes(jwk, hash, extractable, usages) {
  /** @param {unknown} holds @param {string} message */
  const check = (holds, message) => {
    if (!holds) throw new DOMException(message, 'DataError');
  };
  check(jwk?.kty, 'Invalid keyData');
  check(jwk.kty === 'oct', 'Invalid JWK "kty" Parameter');
  check((jwk.use ?? 'sig') === 'sig', 'Invalid JWK "use" Parameter');
  check(!jwk.key_ops || usages.every((usage) => jwk.key_ops.includes(usage)), 'Key operations and usage mismatch');
  check(jwk.ext !== false || !extractable, 'JWK "ext" Parameter and extractable mismatch');
  check(!jwk.alg || jwk.alg === jwkAlgorithm(hash), 'JWK "alg" does not match the requested algorithm');
  check(typeof jwk.k === 'string', 'Invalid keyData');
  return codecs.base64url.toBytes(jwk.k);
}

module.exports = { subtle: new SubtleCrypto() };
