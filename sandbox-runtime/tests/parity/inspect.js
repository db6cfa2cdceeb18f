'use strict';

// What inspecting, comparing and cloning see of an object's inner state.

const crypto = require('crypto');
const { format, formatWithOptions, inspect, isDeepStrictEqual, types } = require('util');

class Base {
  own = 1;
  get inherited() {
    return 1;
  }
  method() {}
}
Base.prototype.shared = 2;
class Derived extends Base {}

const hmacKey = (text) =>
  crypto.subtle.importKey('raw', Buffer.from(text), { name: 'HMAC', hash: 'SHA-256' }, true, ['sign']);
const named = (array, name) => Object.assign(array, { name });

function rejected(reason) {
  const promise = Promise.reject(reason);
  promise.catch(() => {});
  return promise;
}

const HELD = [{ a: 1 }, { b: 2 }];

function advanced(iterator) {
  iterator.next();
  return iterator;
}

function revoked() {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  return proxy;
}

const SAMPLES = {
  pending: () => new Promise(() => {}),
  fulfilled: () => Promise.resolve({ a: { b: { c: 1 } } }),
  rejected: () => rejected('why'),
  proxy: () => new Proxy({ a: 1 }, { get: (target, key) => (key === 'a' ? 2 : target[key]) }),
  proxiedArray: () => new Proxy([1], {}),
  proxiedMap: () => new Proxy(new Map([[1, 2]]), {}),
  revoked,
  derived: () => new Derived(),
  accessors: () =>
    Object.defineProperties({}, { 'a b': { get: () => 1, enumerable: true }, [Symbol('s')]: { value: 1 } }),
  holes: () => Object.assign(new Array(3), { 1: null }),
  boxes: () => [Object(1), Object('a'), named(Object(true), 1)],
  arrow: () => () => {},
  generator: () => (function* () {})(),
  mapKeys: () =>
    new Map([
      [1, 2],
      [{ a: {} }, 4],
    ]).keys(),
  mapValuesLeft: () =>
    advanced(
      new Map([
        [1, 2],
        [3, 4],
      ]).values(),
    ),
  mapEntries: () =>
    new Map([
      [1, { a: { b: {} } }],
      [2, 2],
      [3, 3],
      [4, 4],
    ]).entries(),
  setValues: () => new Set(['a']).values(),
  setEntries: () => new Set(['a']).entries(),
  finishedIterator: () => advanced(new Set().values()),
  weakSet: () => new WeakSet([HELD[1], HELD[0]]),
  weakMap: () => new WeakMap([[HELD[0], 1]]),
  arrayIterator: () => [].values(),
  typedArray: () => named(new Uint16Array(2), 'n'),
  largeTypedArray: () => named(new Uint8Array(5000), 'n'),
  buffer: () => named(Buffer.of(1), 'n'),
  arrayBuffer: () => new ArrayBuffer(1),
  fakeMap: () => Object.create(Map.prototype),
  controller: () => new AbortController(),
  signal: () => AbortSignal.abort(),
  target: () => new EventTarget(),
  encoder: () => new TextEncoder(),
  decoder: () => new TextDecoder('utf-16le', { fatal: true }),
  url: () => new URL('https://example.com/?a=1'),
  paramNames: () => new URLSearchParams('a=1&b=2').keys(),
  paramPairs: () => new URLSearchParams('a=1&b=2').entries(),
  cryptoKey: () => hmacKey('a'),
};

/** A promise is the sample itself, except for the key's. */
const sample = async (name) => [name === 'cryptoKey' ? await SAMPLES[name]() : SAMPLES[name]()];

module.exports = ({ check, checkCodes, checkEach }) => {
  const names = Object.keys(SAMPLES);
  const options = [
    {},
    { colors: true },
    { showHidden: true },
    { showProxy: true },
    { depth: 0 },
    { depth: 1, getters: true },
  ];
  checkEach(
    'inspect',
    names
      .flatMap((name) => options.map((settings) => [name, settings]))
      // These would show Node's private symbols.
      .filter(([name, { showHidden }]) => !(showHidden && ['decoder', 'url'].includes(name))),
    async (name, settings) => inspect(await sample(name), { maxArrayLength: 3, ...settings }),
  );
  checkEach(
    'types',
    names.filter((name) => name !== 'revoked').map((name) => [name]),
    async (name) => {
      const [value] = await sample(name);
      return Object.keys(types)
        .filter((test) => types[test](value))
        .sort();
    },
  );
  checkEach(
    'structuredClone',
    names.map((name) => [name]),
    async (name) => {
      const value = await sample(name);
      try {
        return inspect(structuredClone(value), { maxArrayLength: 3 });
      } catch (error) {
        return error.name;
      }
    },
  );

  check(
    () => Object.keys(types).sort(),
    () => [inspect.styles, Object.entries(inspect.colors).sort().join(' '), inspect.colors.grey],
    () => inspect([1, 'a', undefined], false, 2, true),
    () => formatWithOptions({ colors: true }, '%s %d %O', 1, 2, 3, 4),
    () => inspect({ [inspect.custom]: (_, { stylize }) => stylize('a', 'special') }, { colors: true }),
    () =>
      [Base, Derived, async function run() {}, function* walk() {}, /a/, new Set([1])].map((value) =>
        format('%o', value),
      ),
    () =>
      inspect(new CustomEvent('a', { cancelable: true }))
        .replace(/timeStamp: .*/, '')
        .replace(/\s+/g, ' ')
        .slice(0, 70),
    () =>
      [
        [1, 1],
        [1, 2],
      ].map((pair) => isDeepStrictEqual(...pair.map((name) => named(new Uint8Array(5000), name)))),
    () =>
      ['a', 'b'].map((text) =>
        isDeepStrictEqual(crypto.createSecretKey(text, 'utf8'), crypto.createSecretKey('a', 'utf8')),
      ),
    async () => [
      isDeepStrictEqual(await hmacKey('a'), await hmacKey('a')),
      isDeepStrictEqual(await hmacKey('a'), await hmacKey('b')),
    ],
    async () => crypto.subtle.sign('HMAC', structuredClone(await hmacKey('a')), Buffer.of(1)),
    () => structuredClone(crypto.createSecretKey('a', 'utf8')).export(),
    () => structuredClone(new DOMException('m', 'AbortError')),
  );
  checkCodes(
    () => structuredClone(new Map().keys()),
    () => structuredClone(new WeakRef(Base)),
  );
};
