'use strict';

// How the crypto functions take and give data.

const { codecs, findCodec } = require('../buffer/codecs');
const { bytesOf } = require('../internal/bytes');
const { invalidType, invalidValue } = require('../internal/errors');

/** @param {unknown} value @param {string} name @param {unknown} [encoding] For a string; UTF-8 when unknown. */
function toBytes(value, name, encoding, classes = 'ArrayBuffer, Buffer, TypedArray, or DataView') {
  const bytes = typeof value === 'string' ? (findCodec(encoding) ?? codecs.utf8).toBytes(value) : bytesOf(value);
  if (!bytes) throw invalidType(name, `of type string or an instance of ${classes}`, value);
  return bytes;
}

/** What an `update` takes, which a bare ArrayBuffer is not. @param {unknown} data @param {unknown} [encoding] */
function updateBytes(data, encoding) {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) {
    throw invalidType('data', 'of type string or an instance of Buffer, TypedArray, or DataView', data);
  }
  if (typeof data === 'string' && data.length % 2 === 1 && findCodec(encoding) === codecs.hex) {
    throw invalidValue('encoding', encoding, `is invalid for data of length ${data.length}`);
  }
  return toBytes(data, 'data', encoding);
}

/** Text in a known encoding, else a Buffer over the same memory. @param {Uint8Array} bytes @param {unknown} [encoding] @returns {any} */
function output(bytes, encoding) {
  return (
    findCodec(encoding)?.toText(bytes) ?? require('../buffer').Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  );
}

module.exports = { output, toBytes, updateBytes };
