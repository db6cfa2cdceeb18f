'use strict';

/** @param {unknown} value @param {object} options @returns {string} */
const inspect = (value, options) => require('./inspect').inspect(value, options);

/** @param {unknown[]} values */
function format(...values) {
  return formatWithOptions({}, ...values);
}

/** @param {object} options For `inspect`. @param {unknown[]} values */
function formatWithOptions(options, ...values) {
  const parts = [];
  const [template] = values;
  let next = 0;
  if (typeof template === 'string' && values.length > 1) {
    next = 1;
    const filled = template.replace(/%[sdifjoOc%]/g, (placeholder) => {
      if (placeholder === '%%') return '%';
      return next < values.length ? convert(placeholder[1], values[next++], options) : placeholder;
    });
    parts.push(filled);
  }
  for (const value of values.slice(next)) parts.push(typeof value === 'string' ? value : inspect(value, options));
  return parts.join(' ');
}

/** @param {string} letter @param {any} value @param {object} options */
function convert(letter, value, options) {
  const isBigInt = typeof value === 'bigint';
  /** @param {unknown} number */
  const plain = (number) => inspect(number, { ...options, colors: false });
  /** @param {(value: any) => number} parse */
  const numeric = (parse) => (typeof value === 'symbol' ? 'NaN' : plain(parse(value)));
  switch (letter) {
    case 's':
      if (typeof value === 'number' || isBigInt) return plain(value);
      return hasNoTextOfItsOwn(value)
        ? inspect(value, { ...options, depth: 0, colors: false, compact: 3 })
        : String(value);
    case 'd':
      return isBigInt ? plain(value) : numeric(Number);
    case 'i':
      return isBigInt ? plain(value) : numeric(Number.parseInt);
    case 'f':
      return numeric(Number.parseFloat);
    case 'j':
      return toJson(value);
    case 'o':
      return inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 });
    case 'O':
      return inspect(value, options);
    default:
      return '';
  }
}

/** Whether an object would be turned into text by the language's own `toString`. @param {any} value */
function hasNoTextOfItsOwn(value) {
  if (typeof value !== 'object' || value === null) return false;
  if (typeof value.toString !== 'function') return true;
  if (!(value instanceof Date) && typeof value[Symbol.toPrimitive] === 'function') return false;
  const classes = [Object, Array, Date, RegExp, Error, Uint8Array, Number, String, Boolean, BigInt, Symbol];
  return classes.some((Class) => Class.prototype.toString === value.toString);
}

/** @param {unknown} value */
function toJson(value) {
  try {
    return String(JSON.stringify(value));
  } catch (error) {
    if (error instanceof TypeError && error.message.includes('circular')) return '[Circular]';
    throw error;
  }
}

module.exports = { format, formatWithOptions };
