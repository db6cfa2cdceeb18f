'use strict';

// AES over a message that arrives in pieces.

const native = require('../../native');
const { concatBytes } = require('../internal/bytes');
const { coded } = require('../internal/errors');

const BLOCK = 16;
const TAG_LENGTHS = [4, 8, 12, 13, 14, 15, 16];

class Cbc {
  pads = true;
  /** @type {Uint8Array} */
  #pending = new Uint8Array(0);
  #key;
  #iv;

  /** @param {boolean} encrypts @param {Uint8Array} key @param {Uint8Array} iv */
  constructor(encrypts, key, iv) {
    this.encrypts = encrypts;
    this.#key = key;
    this.#iv = iv;
  }

  /** @param {Uint8Array} bytes */
  update(bytes) {
    const all = concatBytes([this.#pending, bytes]);
    // Deciphering holds back a last whole block, which may be the padded one.
    const held = all.length % BLOCK || (this.pads && !this.encrypts ? Math.min(BLOCK, all.length) : 0);
    this.#pending = all.slice(all.length - held);
    return this.#apply(all.subarray(0, all.length - held));
  }

  finish() {
    const pending = this.#pending;
    if (this.pads && this.encrypts) {
      const padded = new Uint8Array(BLOCK).fill(BLOCK - pending.length);
      padded.set(pending);
      return this.#apply(padded);
    }
    if (pending.length !== (this.pads ? BLOCK : 0)) {
      throw coded(
        Error,
        'ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH',
        'error:1C80006B:Provider routines::wrong final block length',
      );
    }
    if (!this.pads) return pending;
    const block = this.#apply(pending);
    const padding = block[BLOCK - 1];
    if (padding === 0 || padding > BLOCK || block.subarray(-padding).some((byte) => byte !== padding)) {
      throw coded(Error, 'ERR_OSSL_BAD_DECRYPT', 'error:1C800064:Provider routines::bad decrypt');
    }
    return block.slice(0, -padding);
  }

  /** @param {Uint8Array} blocks */
  #apply(blocks) {
    const result = native.aesCbc({ key: this.#key, iv: this.#iv, blocks, encrypt: this.encrypts });
    if (blocks.length > 0) this.#iv = (this.encrypts ? result : blocks).slice(-BLOCK);
    return result;
  }
}

class Gcm {
  /** @type {Uint8Array | undefined} Made by enciphering; expected by deciphering. */
  tag;
  /** @type {Uint8Array[]} */
  #associated = [];
  /** @type {Uint8Array[]} */
  #ciphertext = [];
  #length = 0;
  #key;
  #iv;
  #tagLength;

  /** @param {boolean} encrypts @param {Uint8Array} key @param {Uint8Array} iv @param {number} [tagLength] */
  constructor(encrypts, key, iv, tagLength) {
    this.encrypts = encrypts;
    this.#key = key;
    this.#iv = iv;
    this.#tagLength = tagLength;
    if (tagLength !== undefined) this.#checkTagLength(tagLength);
  }

  /** @param {Uint8Array} bytes @returns {boolean} False once the message has begun. */
  associate(bytes) {
    if (this.#length === 0) this.#associated.push(bytes.slice());
    return this.#length === 0;
  }

  /** @param {Uint8Array} tag @returns {boolean} False when no tag is awaited. */
  expect(tag) {
    if (this.encrypts || this.tag) return false;
    this.#checkTagLength(tag.length);
    this.tag = tag.slice();
    return true;
  }

  /** @param {Uint8Array} bytes */
  update(bytes) {
    const result = native.aesGcm({ key: this.#key, iv: this.#iv, bytes, offset: this.#length });
    this.#length += bytes.length;
    this.#ciphertext.push((this.encrypts ? result : bytes).slice());
    return result;
  }

  finish() {
    const tag = native.aesGcmTag({
      key: this.#key,
      iv: this.#iv,
      associated: concatBytes(this.#associated),
      ciphertext: concatBytes(this.#ciphertext),
    });
    if (this.encrypts) this.tag = tag.slice(0, this.#tagLength);
    else if (!this.tag || !native.timingSafeEqual({ left: this.tag, right: tag.subarray(0, this.tag.length) })) {
      throw new Error('Unsupported state or unable to authenticate data');
    }
    return new Uint8Array(0);
  }

  /** @param {number} length */
  #checkTagLength(length) {
    if (!TAG_LENGTHS.includes(length) || length !== (this.#tagLength ?? length)) {
      throw coded(TypeError, 'ERR_CRYPTO_INVALID_AUTH_TAG', `Invalid authentication tag length: ${length}`);
    }
  }
}

module.exports = { Cbc, Gcm };
