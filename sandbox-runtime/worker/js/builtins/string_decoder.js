'use strict';

const { codecFor } = require('./buffer/codecs');
const { bytesOf, concatBytes, unfinishedUtf8, unfinishedUtf16 } = require('./internal/bytes');
const { invalidType } = require('./internal/errors');

const PENDING = Symbol('pending');

/** @type {Record<string, ((bytes: Uint8Array) => number) | undefined>} How many last bytes must wait for more. */
const UNFINISHED = {
  utf8: unfinishedUtf8,
  utf16le: unfinishedUtf16,
  base64: (bytes) => bytes.length % 3,
  base64url: (bytes) => bytes.length % 3,
};

/** @typedef {{ encoding: string, [PENDING]: Uint8Array, write(chunk: unknown): string, end(chunk?: unknown): string }} Decoder */

/** Not a class, because libraries inherit from it with `StringDecoder.call(this)`. @this {Decoder} @param {string} [encoding] */
function StringDecoder(encoding) {
  this.encoding = codecFor(encoding || undefined).name;
  this[PENDING] = new Uint8Array(0);
}

Object.assign(StringDecoder.prototype, {
  /** @this {Decoder} @param {unknown} chunk */
  write(chunk) {
    if (typeof chunk === 'string') return chunk;
    const added = ArrayBuffer.isView(chunk) && bytesOf(chunk);
    if (!added) throw invalidType('buf', 'an instance of Buffer, TypedArray, or DataView', chunk);
    const bytes = concatBytes([this[PENDING], added]);
    const end = bytes.length - (UNFINISHED[this.encoding]?.(bytes) ?? 0);
    this[PENDING] = bytes.slice(end);
    return codecFor(this.encoding).toText(bytes.subarray(0, end));
  },

  /** @this {Decoder} @param {unknown} [chunk] */
  end(chunk) {
    const text = (chunk === undefined ? '' : this.write(chunk)) + codecFor(this.encoding).toText(this[PENDING]);
    this[PENDING] = new Uint8Array(0);
    return text;
  },
});

module.exports = {
  StringDecoder: /** @type {new (encoding?: string) => Decoder} */ (/** @type {unknown} */ (StringDecoder)),
};
