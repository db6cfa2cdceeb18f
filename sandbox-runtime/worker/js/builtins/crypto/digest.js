'use strict';

// Running hashes and HMACs on bytes, for Node's API and the web's.

const native = require('../../native');

/** @typedef {import('../../native').HashName} HashName */

/** @type {Map<string, number>} */
const BLOCK_BYTES = new Map([
  ['md5', 64],
  ['sha1', 64],
  ['sha224', 64],
  ['sha256', 64],
  ['sha384', 128],
  ['sha512', 128],
  ['sha512-224', 128],
  ['sha512-256', 128],
]);

const NEW_STATE = new Uint8Array(0);

/** Takes OpenSSL's spellings too: SHA-256, RSA-SHA256, sha256WithRSAEncryption. @param {string} spelling */
function findHash(spelling) {
  const name = spelling
    .toLowerCase()
    .replace(/^rsa-|withrsaencryption$/, '')
    .replace(/^sha2?-/, 'sha')
    .replace('/', '-');
  return BLOCK_BYTES.has(name) ? /** @type {HashName} */ (name) : undefined;
}

/** A hash part way through. Updating gives a new one, so a copy costs nothing. */
class Digest {
  /** @param {HashName} name @param {Uint8Array} state @param {Digest} [outer] An HMAC's second hash. */
  constructor(name, state = NEW_STATE, outer = undefined) {
    this.name = name;
    this.state = state;
    this.outer = outer;
  }

  /** HMAC, as RFC 2104 defines it. @param {HashName} name @param {Uint8Array} key */
  static keyed(name, key) {
    const block = new Uint8Array(BLOCK_BYTES.get(name) ?? 0);
    block.set(key.length > block.length ? new Digest(name).update(key).finish() : key);
    /** @param {number} pad */
    const padded = (pad) => new Digest(name).update(block.map((byte) => byte ^ pad));
    return new Digest(name, padded(0x36).state, padded(0x5c));
  }

  /** @param {Uint8Array} bytes @returns {Digest} */
  update(bytes) {
    return new Digest(this.name, native.hashUpdate({ name: this.name, state: this.state, bytes }), this.outer);
  }

  /** @returns {Uint8Array<ArrayBuffer>} */
  finish() {
    const digest = native.hashDigest({ name: this.name, state: this.state });
    return this.outer ? this.outer.update(digest).finish() : digest;
  }
}

module.exports = { BLOCK_BYTES, Digest, findHash };
