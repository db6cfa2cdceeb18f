'use strict';

const native = require('../../native');
const { codecs } = require('../buffer/codecs');
const { checkGiven } = require('../internal/errors');

/** @param {unknown[]} args */
function btoa(...args) {
  checkGiven(args.length, 'input');
  const text = `${args[0]}`;
  if (/[^\0-\xff]/.test(text)) throw new DOMException('Invalid character', 'InvalidCharacterError');
  return codecs.latin1.toBytes(text).toBase64();
}

/** @param {unknown[]} args */
function atob(...args) {
  checkGiven(args.length, 'input');
  const text = `${args[0]}`;
  try {
    return native.decodeLatin1(Uint8Array.fromBase64(text));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const isAlphabet = /^[A-Za-z\d+/]*$/.test(text.replace(/[\t\n\f\r ]/g, ''));
    const message = isAlphabet ? 'The string to be decoded is not correctly encoded.' : 'Invalid character';
    throw new DOMException(message, 'InvalidCharacterError');
  }
}

module.exports = { atob, btoa };
