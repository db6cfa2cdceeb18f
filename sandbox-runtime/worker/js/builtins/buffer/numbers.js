'use strict';

// A Buffer's `readUInt16BE`, `writeDoubleLE` and the rest.

const { checkInteger, checkType, coded, outOfRange } = require('../internal/errors');

/** @type {Record<string, Function>} */
const numberMethods = {};

/** @param {Uint8Array} buffer @param {number} offset @param {number} size @returns {any} A DataView of that place. */
function viewAt(buffer, offset, size) {
  checkType(offset, 'offset', 'number');
  const last = buffer.length - size;
  if (Math.floor(offset) !== offset) throw outOfRange('offset', 'an integer', offset);
  if (last < 0) throw coded(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', 'Attempt to access memory outside buffer bounds');
  if (offset < 0 || offset > last) throw outOfRange('offset', `>= 0 and <= ${last}`, offset);
  return new DataView(buffer.buffer, buffer.byteOffset + offset, size);
}

/** @param {number | bigint} value @param {number} size @param {boolean} signed */
function checkFits(value, size, signed) {
  const bits = size * 8 - Number(signed);
  const limit = size === 8 ? 2n ** BigInt(bits) : 2 ** bits;
  const max = typeof limit === 'bigint' ? limit - 1n : limit - 1;
  if (!(value < (signed ? -limit : 0) || value > max)) return;
  const n = size === 8 ? 'n' : '';
  const power = `2${n} ** ${bits}${n}`;
  const range =
    size <= 4 ? `>= ${signed ? -limit : 0} and <= ${max}` : `>= ${signed ? `-(${power})` : `0${n}`} and < ${power}`;
  throw outOfRange('value', range, value);
}

/** @param {string} name @param {Function} read @param {Function} write */
function define(name, read, write) {
  for (const spelling of [name, name.replace('UInt', 'Uint')]) {
    numberMethods[`read${spelling}`] = read;
    numberMethods[`write${spelling}`] = write;
  }
}

/** @param {string} name @param {string} type DataView's name for it. @param {number} size @param {boolean} littleEndian */
function defineFixed(name, type, size, littleEndian) {
  const [get, set] = [`get${type}`, `set${type}`];
  const [isFloat, isBig, signed] = [type.startsWith('Float'), type.startsWith('Big'), type.includes('Int')];
  define(
    name,
    /** @this {Uint8Array} */
    function read(offset = 0) {
      return viewAt(this, offset, size)[get](0, littleEndian);
    },
    /** @this {Uint8Array} @param {any} value */
    function write(value, offset = 0) {
      const number = isBig ? value : +value;
      if (!isFloat) checkFits(number, size, signed);
      viewAt(this, offset, size)[set](0, number, littleEndian);
      return offset + size;
    },
  );
}

/** Integers of one to six bytes. @param {string} name @param {boolean} signed @param {boolean} littleEndian */
function defineSized(name, signed, littleEndian) {
  /** @param {number} size @param {number} rank How significant the byte is, from 0. */
  const position = (size, rank) => (littleEndian ? rank : size - 1 - rank);
  /** @param {number} size */
  const checkSize = (size) => {
    if (Number.isInteger(size) && (size < 1 || size > 6)) throw outOfRange('byteLength', '>= 1 and <= 6', size);
    checkInteger(size, 'byteLength', 1, 6);
  };
  define(
    name,
    /** @this {Uint8Array} @param {number} offset @param {number} size */
    function read(offset, size) {
      checkSize(size);
      const view = viewAt(this, offset, size);
      let value = 0;
      for (let rank = 0; rank < size; rank++) value += view.getUint8(position(size, rank)) * 256 ** rank;
      return signed && value >= 256 ** size / 2 ? value - 256 ** size : value;
    },
    /** @this {Uint8Array} @param {number} value @param {number} offset @param {number} size */
    function write(value, offset, size) {
      checkSize(size);
      checkFits(+value, size, signed);
      const view = viewAt(this, offset, size);
      for (let rank = 0; rank < size; rank++)
        view.setUint8(position(size, rank), Math.floor(Math.trunc(value) / 256 ** rank));
      return offset + size;
    },
  );
}

defineFixed('UInt8', 'Uint8', 1, false);
defineFixed('Int8', 'Int8', 1, false);
for (const order of ['BE', 'LE']) {
  const littleEndian = order === 'LE';
  defineFixed(`UInt16${order}`, 'Uint16', 2, littleEndian);
  defineFixed(`Int16${order}`, 'Int16', 2, littleEndian);
  defineFixed(`UInt32${order}`, 'Uint32', 4, littleEndian);
  defineFixed(`Int32${order}`, 'Int32', 4, littleEndian);
  defineFixed(`BigUInt64${order}`, 'BigUint64', 8, littleEndian);
  defineFixed(`BigInt64${order}`, 'BigInt64', 8, littleEndian);
  defineFixed(`Float${order}`, 'Float32', 4, littleEndian);
  defineFixed(`Double${order}`, 'Float64', 8, littleEndian);
  defineSized(`UInt${order}`, false, littleEndian);
  defineSized(`Int${order}`, true, littleEndian);
}

module.exports = { numberMethods };
