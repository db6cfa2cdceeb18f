// Writes a value as the JSON of `Shown` in answer.rs: the data that a caller can read from it.
'use strict';

const { stringify } = JSON;
const { getPrototypeOf, keys, is } = Object;
const { isArray } = Array;
const objectPrototype = Object.prototype;
const EngineDate = Date;

const MOST_VALUES = 120;
const DEEPEST = 8;
const LONGEST_TEXT = 8000;
const CUT = '"cut"';

let room = 0;
/** The objects that hold the one being shown. @type {unknown[]} */
const parents = [];

/** @param {string} source */
const code = (source) => `{"code":${stringify(source)}}`;

/** A leading `_` marks a name as private by custom. @param {string} name */
const isPublic = (name) => name[0] !== '_' || name === '__proto__';

/** @param {unknown} value @returns {string} */
function any(value) {
  if (--room < 0) return CUT;
  switch (typeof value) {
    case 'string':
      if (value.length > LONGEST_TEXT) return CUT;
      return value.isWellFormed() ? `{"text":${stringify(value)}}` : code(stringify(value));
    case 'function':
      return '"function"';
    case 'bigint':
      return code(`${value}n`);
    case 'symbol':
      return code(`Symbol(${stringify(value.description) ?? ''})`);
    case 'object': {
      if (value === null) return '{"code":"null"}';
      if (parents.length >= DEEPEST || parents.includes(value)) return CUT;
      parents.push(value);
      const shown = object(value);
      parents.pop();
      return shown;
    }
    default:
      return `{"code":"${is(value, -0) ? '-0' : value}"}`;
  }
}

/** @param {any} value */
function object(value) {
  if (isArray(value)) return `{"list":${items(value)}}`;
  const prototype = getPrototypeOf(value);
  const isPlain = prototype === objectPrototype || prototype === null;
  if (isPlain && typeof value.next !== 'function') return `{"object":${fields(value, true)}}`;
  if (value instanceof EngineDate) {
    return code(`new Date(${Number.isNaN(value.getTime()) ? 'NaN' : `'${value.toISOString()}'`})`);
  }
  if (value instanceof RegExp) return code(`${value}`.toWellFormed());
  if (value instanceof Error) return `{"error":${stringify(`${value.name}`)}}`;
  if (typeof value.then === 'function') return CUT;
  const name = stringify(`${value.constructor?.name || 'Object'}`);
  if (value instanceof ArrayBuffer) return `{"items":[${name},${items(new Uint8Array(value))}]}`;
  const isCollection = value instanceof Map || value instanceof Set || ArrayBuffer.isView(value);
  if ((isCollection || typeof value.next === 'function') && Symbol.iterator in value) {
    return `{"items":[${name},${items(value)}]}`;
  }
  if (typeof value.toJSON === 'function') return `{"serialised":[${name},${any(value.toJSON())}]}`;
  return `{"instance":[${name},${fields(value, false)}]}`;
}

/** @param {Iterable<unknown>} iterable */
function items(iterable) {
  let shown = '';
  for (const item of iterable) {
    shown += shown ? `,${any(item)}` : any(item);
    if (room < 0) break;
  }
  return `[${shown}]`;
}

/** @param {any} value @param {boolean} isPlain */
function fields(value, isPlain) {
  let shown = '';
  for (const name of keys(value)) {
    if (!isPublic(name) || (!isPlain && name[0] === '$')) continue;
    shown += `${shown && ','}[${stringify(name.toWellFormed())},${any(value[name])}]`;
    if (room < 0) break;
  }
  return `[${shown}]`;
}

/** @param {unknown} value */
module.exports = function show(value) {
  room = MOST_VALUES;
  parents.length = 0;
  return any(value);
};
