'use strict';

// Node's string encodings.

const native = require('../../native');

/**
 * @typedef {object} Codec
 * @property {string} name
 * @property {(text: string) => Uint8Array<ArrayBuffer>} toBytes Always a new, whole ArrayBuffer.
 * @property {(bytes: Uint8Array) => string} toText
 * @property {(text: string) => number} byteLength
 */

/** How many code units go into one call of `String.fromCharCode`. */
const CHUNK_UNITS = 8192;

/** @template {Uint8Array | Uint16Array} T @param {string} text @param {T} units */
function storeUnits(text, units) {
  for (let index = 0; index < text.length; index++) units[index] = text.charCodeAt(index);
  return units;
}

/** @param {string} text */
function latin1Bytes(text) {
  const utf8 = native.encodeUtf8(text);
  return utf8.length === text.length ? utf8 : storeUnits(text, new Uint8Array(text.length));
}

/** Lone surrogates survive, so this cannot go through Rust. @param {Uint8Array} bytes */
function utf16Text(bytes) {
  const units = new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >>> 1);
  const pieces = [];
  for (let start = 0; start < units.length; start += CHUNK_UNITS) {
    pieces.push(Reflect.apply(String.fromCharCode, undefined, units.subarray(start, start + CHUNK_UNITS)));
  }
  return pieces.join('');
}

/**
 * Node reads each character's low byte. It takes either alphabet, skips other bytes and stops at padding.
 * @param {string} text
 */
function base64Bytes(text) {
  const isAscii = native.utf8Length(text) === text.length;
  const [unpadded] = (isAscii ? text : native.decodeLatin1(latin1Bytes(text))).split('=', 1);
  const digits = unpadded
    .replaceAll('-', '+')
    .replaceAll('_', '/')
    .replace(/[^A-Za-z\d+/]+/g, '');
  return Uint8Array.fromBase64(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
}

/** @param {string} text */
function base64Length(text) {
  const padding = text.endsWith('==') ? 2 : Number(text.endsWith('='));
  return ((text.length - padding) * 3) >>> 2;
}

/** Node stops at the first pair that is not hexadecimal. @param {string} text */
function hexBytes(text) {
  const stop = text.search(/[^\da-fA-F]/);
  return Uint8Array.fromHex(text.slice(0, (stop < 0 ? text.length : stop) & ~1));
}

/** @satisfies {Record<string, Codec>} */
const codecs = {
  utf8: {
    name: 'utf8',
    toBytes: (text) => native.encodeUtf8(text),
    toText: (bytes) => native.decodeUtf8(bytes),
    byteLength: (text) => native.utf8Length(text),
  },
  utf16le: {
    name: 'utf16le',
    toBytes: (text) => new Uint8Array(storeUnits(text, new Uint16Array(text.length)).buffer),
    toText: utf16Text,
    byteLength: (text) => text.length * 2,
  },
  latin1: {
    name: 'latin1',
    toBytes: latin1Bytes,
    toText: (bytes) => native.decodeLatin1(bytes),
    byteLength: (text) => text.length,
  },
  ascii: {
    name: 'ascii',
    toBytes: latin1Bytes,
    toText: (bytes) => native.decodeLatin1(new Uint8Array(bytes).map((byte) => byte & 0x7f)),
    byteLength: (text) => text.length,
  },
  base64: { name: 'base64', toBytes: base64Bytes, toText: (bytes) => bytes.toBase64(), byteLength: base64Length },
  base64url: {
    name: 'base64url',
    toBytes: base64Bytes,
    toText: (bytes) => bytes.toBase64({ alphabet: 'base64url', omitPadding: true }),
    byteLength: base64Length,
  },
  hex: { name: 'hex', toBytes: hexBytes, toText: (bytes) => bytes.toHex(), byteLength: (text) => text.length >>> 1 },
};

/** @type {Map<string, Codec>} */
const byName = new Map(Object.entries(codecs));
byName.set('utf-8', codecs.utf8).set('binary', codecs.latin1);
for (const alias of ['utf-16le', 'ucs2', 'ucs-2']) byName.set(alias, codecs.utf16le);

/** @param {unknown} encoding @returns {Codec | undefined} */
function findCodec(encoding) {
  return byName.get(String(encoding).toLowerCase());
}

/** @param {unknown} encoding UTF-8 when undefined. @returns {Codec} */
function codecFor(encoding) {
  const codec = encoding === undefined ? codecs.utf8 : findCodec(encoding);
  if (!codec) throw require('../internal/errors').unknownEncoding(encoding);
  return codec;
}

module.exports = { codecFor, codecs, findCodec };
