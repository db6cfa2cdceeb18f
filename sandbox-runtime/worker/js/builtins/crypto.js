'use strict';

// Each group of functions loads on the first use of one of them.

const native = require('../native');
const { defineLazy } = require('./internal/interface');

/** @param {() => Record<string, any>} load @param {string[]} names */
function offer(load, names) {
  for (const name of names) defineLazy(module.exports, name, () => load()[name]);
}

offer(
  () => require('./crypto/hash'),
  ['createHash', 'createHmac', 'getHashes', 'hash', 'Hash', 'Hmac', 'pbkdf2', 'pbkdf2Sync', 'timingSafeEqual'],
);
offer(() => require('./crypto/cipher'), ['createCipheriv', 'createDecipheriv', 'getCiphers']);
offer(() => require('./crypto/key'), ['createSecretKey', 'KeyObject']);
offer(() => require('./crypto/random'), ['randomBytes', 'randomFill', 'randomFillSync', 'randomInt']);
offer(() => require('./web/subtle'), ['subtle']);

const { crypto } = require('./web/crypto');

Object.assign(module.exports, {
  // As in Node, replacing a method of the global `crypto` changes the first of these, and not the second.
  getRandomValues: (/** @type {unknown} */ array) => crypto.getRandomValues(array),
  randomUUID: () => native.randomUuid(),
  webcrypto: crypto,
});
