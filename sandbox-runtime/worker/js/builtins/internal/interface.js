'use strict';

/**
 * Gives a class the shape of a web interface: enumerable members, and its name as its tag.
 * @param {{ name: string, prototype: object }} Class
 */
function defineInterface({ name, prototype }) {
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
}

/**
 * Adds a property that is made on its first use, so that its module need not load before then.
 * @param {object} target @param {string} key @param {() => unknown} make
 */
function defineLazy(target, key, make) {
  /** @type {unknown} */
  let value;
  Object.defineProperty(target, key, {
    get: () => (value ??= make()),
    set(replacement) {
      value = replacement;
    },
    enumerable: true,
    configurable: true,
  });
}

module.exports = { defineInterface, defineLazy };
