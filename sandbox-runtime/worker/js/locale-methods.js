// The methods of the language's own classes that depend on a locale. QuickJS's ignore it.
// Each loads its part of Intl when it is first called.
'use strict';

const bridge = require('./bridge');

const { apply } = Reflect;
const { getTime } = Date.prototype;
const numberValue = Number.prototype.valueOf;
const bigIntValue = BigInt.prototype.valueOf;

/** @param {string} name @param {string} method */
function load(name, method) {
  if (bridge.settings.hasIntl) return require(`./builtins/intl/${name}`);
  throw require('./builtins/internal/errors').notOffered(`Without the cargo feature "intl", ${method}`);
}

/** @param {unknown} target @param {string} method */
function checkTarget(target, method) {
  if (target === undefined || target === null) throw new TypeError(`${method} called on null or undefined`);
  return target;
}

/** @param {object} prototype @param {Record<string, Function>} methods */
function replaceMethods(prototype, methods) {
  // The properties exist, so they stay hidden from enumeration.
  Object.assign(prototype, methods);
}

/** @typedef {(target: unknown, locales: unknown, options: unknown) => string} Formatter */

/** @param {string} name @param {string} file @param {string} member @param {(target: unknown) => unknown} toValue */
function method(name, file, member, toValue) {
  /** @type {Formatter | undefined} */
  let format;
  return {
    [name](locales = undefined, options = undefined) {
      const value = toValue(this);
      format ??= /** @type {Formatter} */ (load(file, name)[member]);
      return format(value, locales, options);
    },
  };
}

for (const name of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString']) {
  replaceMethods(
    Date.prototype,
    method(name, 'date-time-format', name, (date) => apply(getTime, date, [])),
  );
}
for (const name of ['toLocaleLowerCase', 'toLocaleUpperCase']) {
  const toText = (/** @type {unknown} */ text) => `${checkTarget(text, `String.prototype.${name}`)}`;
  replaceMethods(String.prototype, method(name, 'case', name, toText));
}
replaceMethods(
  Number.prototype,
  method('toLocaleString', 'number-format', 'numberToLocaleString', (number) => apply(numberValue, number, [])),
);
replaceMethods(
  BigInt.prototype,
  method('toLocaleString', 'number-format', 'bigIntToLocaleString', (number) => apply(bigIntValue, number, [])),
);

/** @type {typeof import('./builtins/intl/collator').findComparer | undefined} */
let findComparer;
replaceMethods(String.prototype, {
  /** @param {unknown} other */
  localeCompare(other, locales = undefined, options = undefined) {
    const text = typeof this === 'string' ? this : checkTarget(this, 'String.prototype.localeCompare');
    findComparer ??= load('collator', 'localeCompare').findComparer;
    return findComparer?.(locales, options)(text, other);
  },
});

// QuickJS's own methods do not pass the arguments on to the items.
for (const prototype of [Array.prototype, Object.getPrototypeOf(Int8Array.prototype)]) {
  replaceMethods(prototype, {
    toLocaleString(locales = undefined, options = undefined) {
      const items = /** @type {any} */ (checkTarget(this, 'Array.prototype.toLocaleString'));
      let text = '';
      for (let index = 0, { length } = items; index < length; index++) {
        const item = items[index];
        if (index > 0) text += ',';
        if (item !== undefined && item !== null) text += `${item.toLocaleString(locales, options)}`;
      }
      return text;
    },
  });
}
