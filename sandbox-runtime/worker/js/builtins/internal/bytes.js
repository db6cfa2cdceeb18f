'use strict';

/**
 * A view of the bytes of an ArrayBuffer, a typed array or a DataView.
 * @param {unknown} source
 * @returns {Uint8Array | undefined} Undefined for any other value.
 */
function bytesOf(source) {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  return isAnyArrayBuffer(source) ? new Uint8Array(source) : undefined;
}

/** @param {unknown} value @returns {value is ArrayBuffer} */
function isAnyArrayBuffer(value) {
  return value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;
}

/** @param {Uint8Array[]} chunks */
function concatBytes(chunks) {
  const joined = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}

/**
 * How many bytes at the end begin a UTF-8 character that more bytes may finish.
 * @param {Uint8Array} bytes
 */
function unfinishedUtf8(bytes) {
  for (let count = 1; count <= 3 && count <= bytes.length; count++) {
    const byte = bytes[bytes.length - count];
    if (byte >> 6 === 0b10) continue;
    const needed = Math.clz32(~byte << 24);
    return needed > count && needed <= 4 ? count : 0;
  }
  return 0;
}

/**
 * The same for UTF-16: an odd byte, and a leading surrogate before it.
 * @param {Uint8Array} bytes
 */
function unfinishedUtf16(bytes, bigEndian = false) {
  const odd = bytes.length % 2;
  const high = bytes[bytes.length - odd - (bigEndian ? 2 : 1)];
  return (high & 0xfc) === 0xd8 ? odd + 2 : odd;
}

module.exports = { bytesOf, concatBytes, isAnyArrayBuffer, unfinishedUtf8, unfinishedUtf16 };
