// Lists what can be called on a value, as the JSON of `Members` in answer.rs.
'use strict';

const { getOwnPropertyDescriptor, getOwnPropertyNames, getPrototypeOf } = Object;

const MOST_MEMBERS = 1500;
const UNLISTED = /^(?:_|\$.|\d|(?:constructor|prototype|caller|arguments)$)/;
/** Their methods are the engine's, and not the library's. @type {Set<unknown>} */
const BUILT_IN = new Set([
  ...[Object, Function, Array, Date, RegExp, Error, Map, Set, Promise, String, Number].flatMap((it) => [
    it,
    it.prototype,
  ]),
  ...[WeakMap, WeakSet, ArrayBuffer].map((it) => it.prototype),
  getPrototypeOf(getPrototypeOf([].values())),
]);

/** @param {any} value */
function kindOf(value) {
  if (typeof value !== 'function') return Object(value) === value ? 'object' : 'data';
  const hasMethods = value.prototype && getOwnPropertyNames(value.prototype).length > 1;
  return hasMethods || /^class\b/.test(Function.prototype.toString.call(value)) ? 'class' : 'function';
}

/** @param {string} name @param {any} value */
const describe = (name, value) => ({
  name,
  kind: kindOf(value),
  arity: typeof value === 'function' ? Number(value.length) >>> 0 : 0,
});

/** @param {any} value */
module.exports = function members(value) {
  const found = new Map();
  let holder = Object(value) === value && !ArrayBuffer.isView(value) ? value : null;
  for (; holder && !BUILT_IN.has(holder); holder = getPrototypeOf(holder)) {
    for (const name of getOwnPropertyNames(holder).slice(0, MOST_MEMBERS)) {
      if (found.has(name) || UNLISTED.test(name) || !name.isWellFormed()) continue;
      const property = getOwnPropertyDescriptor(holder, name);
      if ((name === 'name' || name === 'length') && !property?.enumerable && !property?.get) continue;
      try {
        const held = value[name];
        // The methods of a prototype are for its instances.
        if (held && held.constructor?.prototype === held) continue;
        const member = describe(name, held);
        // The answer that holds a plain field has shown it already.
        found.set(name, member.kind === 'data' && holder !== value ? { ...member, kind: 'getter' } : member);
      } catch {
        // A getter that throws leads nowhere.
      }
    }
  }
  return JSON.stringify({ itself: describe('', value), members: [...found.values()] });
};
