'use strict';

// What `showHidden` adds to an object's enumerable properties.

const { keysBesideElements } = require('../../internal/kind');

const MAX_PROTOTYPES = 3;
const VIEW_KEYS = ['BYTES_PER_ELEMENT', 'length', 'byteLength', 'byteOffset', 'buffer'];

/**
 * @param {any} value @param {string} kind @param {import('./shape').Printer} printer
 * @returns {{ keys: (string | symbol)[], extras?: Record<string | symbol, PropertyDescriptor> }}
 */
function allProperties(value, kind, printer) {
  const extras = Object.create(null);
  if (kind === 'TypedArray') {
    for (const key of VIEW_KEYS) extras[key] = { value: value[key] };
    printer.shownAsElements = value.buffer;
    return { keys: [...VIEW_KEYS, ...keysBesideElements(value)], extras };
  }
  const keys = Reflect.ownKeys(value);
  if (isSloppyFunction(value)) {
    keys.splice(keys.indexOf('prototype'), 0, 'arguments', 'caller');
    Object.assign(extras, { arguments: { value: null }, caller: { value: null } });
  }
  return { keys, extras };
}

/** V8 gives these functions an own `arguments` and `caller`. QuickJS lets only them read `caller`. @param {any} value */
function isSloppyFunction(value) {
  try {
    return (
      typeof value === 'function' && !Object.hasOwn(value, 'caller') && value.caller === undefined && 'caller' in value
    );
  } catch {
    return false;
  }
}

/**
 * The properties other than methods that an object has from classes that are not built in.
 * @param {object} value
 * @returns {Map<string | symbol, PropertyDescriptor>}
 */
function inheritedProperties(value) {
  const found = new Map();
  const seen = new Set(['constructor']);
  let owner = Object.getPrototypeOf(value);
  for (let count = 0; count < MAX_PROTOTYPES && owner !== null && !isBuiltIn(owner); count++) {
    for (const key of Reflect.ownKeys(owner)) {
      const property = Object.getOwnPropertyDescriptor(owner, key);
      const isShadowed = seen.has(/** @type {string} */ (key)) || Object.hasOwn(value, key);
      if (!isShadowed && typeof property?.value !== 'function') found.set(key, property);
      seen.add(/** @type {string} */ (key));
    }
    owner = Object.getPrototypeOf(owner);
  }
  return found;
}

/** @param {object} prototype */
function isBuiltIn(prototype) {
  const name = Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value?.name;
  return /^[A-Z]/.test(name) && Object.hasOwn(globalThis, name);
}

module.exports = { allProperties, inheritedProperties };
