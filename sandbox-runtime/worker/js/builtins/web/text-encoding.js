'use strict';

const native = require('../../native');
const { bytesOf, concatBytes, unfinishedUtf8, unfinishedUtf16 } = require('../internal/bytes');
const { checkType, coded, invalidType, notOffered } = require('../internal/errors');
const { defineInterface } = require('../internal/interface');

class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  encode(input = '') {
    return native.encodeUtf8(`${input}`);
  }

  /** @param {number} depth @param {object} options @param {Function} inspect */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? '[TextEncoder]' : inspect({ encoding: this.encoding }, options);
  }

  /** @param {string} text @param {Uint8Array} destination */
  encodeInto(text, destination) {
    checkType(text, 'src', 'string');
    if (!(destination instanceof Uint8Array)) throw invalidType('dest', 'an instance of Uint8Array', destination);
    // One unit more than can fit, so that the cut splits no surrogate pair that would be written.
    const fitting = native.encodeUtf8(text.slice(0, destination.length + 1)).subarray(0, destination.length);
    const whole = fitting.subarray(0, fitting.length - unfinishedUtf8(fitting));
    destination.set(whole);
    return { read: native.decodeUtf8(whole).length, written: whole.length };
  }
}

class TextDecoder {
  #encoding;
  #fatal;
  #ignoreBom;
  /** @type {Uint8Array} The start of a character that the next chunk may finish. */
  #pending = new Uint8Array(0);
  #atStart = true;

  /** @param {{ fatal?: boolean, ignoreBOM?: boolean } | null} [options] */
  constructor(label = 'utf-8', options = {}) {
    const encoding = native.findEncoding(`${label}`);
    if (!encoding) throw coded(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`);
    this.#encoding = encoding;
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBom = Boolean(options?.ignoreBOM);
  }

  get encoding() {
    return this.#encoding.name;
  }

  get fatal() {
    return this.#fatal;
  }

  get ignoreBOM() {
    return this.#ignoreBom;
  }

  /** @param {unknown} [input] @param {{ stream?: boolean } | null} [options] */
  decode(input = new Uint8Array(0), options = {}) {
    const chunk = bytesOf(input);
    if (!chunk) throw invalidType('input', 'an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView', input);
    const bytes = this.#pending.length > 0 ? concatBytes([this.#pending, chunk]) : chunk;
    const end = bytes.length - (options?.stream ? this.#unfinished(bytes) : 0);
    const text = native.decodeText({ encoding: this.encoding, bytes: bytes.subarray(0, end), fatal: this.#fatal });
    this.#pending = bytes.slice(end);
    if (text === null) {
      throw coded(
        TypeError,
        'ERR_ENCODING_INVALID_ENCODED_DATA',
        `The encoded data was not valid for encoding ${this.encoding}`,
      );
    }
    const dropsBom = this.#atStart && !this.#ignoreBom && text.startsWith('\ufeff') && this.encoding.startsWith('utf-');
    this.#atStart = !options?.stream || (this.#atStart && text === '');
    return dropsBom ? text.slice(1) : text;
  }

  /** @param {number} depth @param {object} _options Node passes none on. @param {Function} inspect */
  [Symbol.for('nodejs.util.inspect.custom')](depth, _options, inspect) {
    const { encoding, fatal, ignoreBOM } = this;
    return depth < 0 ? '[TextDecoder]' : `TextDecoder ${inspect({ encoding, fatal, ignoreBOM })}`;
  }

  /** @param {Uint8Array} bytes */
  #unfinished(bytes) {
    const { name, singleByte } = this.#encoding;
    if (singleByte) return 0;
    if (name === 'utf-8') return unfinishedUtf8(bytes);
    if (name.startsWith('utf-16')) return unfinishedUtf16(bytes, name === 'utf-16be');
    throw notOffered(`Decoding ${name} as a stream`);
  }
}

defineInterface(TextEncoder);
defineInterface(TextDecoder);

module.exports = { TextDecoder, TextEncoder };
