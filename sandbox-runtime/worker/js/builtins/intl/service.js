'use strict';

// What Intl's classes have in common.

const native = require('../../native');
const { canonicalizeList } = require('./locales');
const { Options } = require('./options');

const { getOwnPropertyNames, getPrototypeOf } = Object;

const MAX_REMEMBERED = 8;

/**
 * Gives a class its tag and `supportedLocalesOf`.
 * @template {Function} T
 * @param {T} Class @param {import('./locales').Service} service
 */
function defineService(Class, service) {
  const name = `Intl.${Class.name}`;
  /** @param {unknown} locales @param {unknown} options */
  const supportedLocalesOf = (locales, options = undefined) => {
    const tags = canonicalizeList(locales);
    new Options(options, `${name}.supportedLocalesOf`).choice('localeMatcher', ['lookup', 'best fit']);
    return tags.filter((tag) => native.findLocale({ tag, service }));
  };
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: name, configurable: true });
  return Object.defineProperties(Class, {
    length: { value: 0 },
    supportedLocalesOf: { value: supportedLocalesOf, writable: true, configurable: true },
  });
}

/** The three oldest classes can be called without `new`. @param {Function} Class */
function callable(Class) {
  /** @param {unknown[]} args */
  function Constructor(...args) {
    return Reflect.construct(Class, args, new.target ?? Constructor);
  }
  Class.prototype.constructor = Constructor;
  return Object.defineProperties(Constructor, {
    name: { value: Class.name },
    prototype: { value: Class.prototype, writable: false },
  });
}

/** @param {{ value: string }[]} parts */
function joinParts(parts) {
  let text = '';
  for (const { value } of parts) text += value;
  return text;
}

/**
 * Spares a method such as `toLocaleString` resolving the same arguments again in a loop.
 * @template T
 * @param {(locales: unknown, options: unknown) => T} resolve
 * @returns {(locales: unknown, options: unknown) => T}
 */
function remember(resolve) {
  /** @type {{ words: unknown[], resolved: T }[]} */
  const recent = [];
  return (locales, options) => {
    const words = listArguments(locales, options);
    if (!words) return resolve(locales, options);
    for (let index = 0; index < recent.length; index++) {
      const known = recent[index].words;
      let same = 0;
      while (same < words.length && known[same] === words[same]) same++;
      if (same === words.length && same === known.length) return recent[index].resolved;
    }
    const resolved = resolve(locales, options);
    // An object could mean something else the next time.
    const isLasting = words.every((word) => Object(word) !== word);
    if (isLasting && recent.unshift({ words, resolved }) > MAX_REMEMBERED) recent.pop();
    return resolved;
  };
}

/** The arguments as one list, unless the options may be inherited. @param {unknown} locales @param {any} options */
function listArguments(locales, options) {
  const words = Array.isArray(locales) ? [locales.length, ...locales] : [null, locales];
  if (options === undefined) return words;
  if (options === null || getPrototypeOf(options) !== Object.prototype) return undefined;
  const names = getOwnPropertyNames(options);
  for (let index = 0; index < names.length; index++) words.push(names[index], options[names[index]]);
  return words;
}

module.exports = { callable, defineService, joinParts, remember };
