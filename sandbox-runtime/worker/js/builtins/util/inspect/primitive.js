'use strict';

/** @typedef {import('./shape').Printer} Printer */

/** @type {Record<string, string>} */
const SHORT_ESCAPES = { '\b': '\\b', '\t': '\\t', '\n': '\\n', '\f': '\\f', '\r': '\\r', '\\': '\\\\', "'": "\\'" };

/** @param {any} value @param {Printer} printer @returns {string} */
function showPrimitive(value, printer) {
  if (typeof value === 'string') return showString(value, printer);
  return printer.stylize(spell(value, printer.options), value === null ? 'null' : typeof value);
}

/** @param {any} value No string. @param {import('../inspect').Options} options */
function spell(value, options) {
  if (typeof value !== 'number' && typeof value !== 'bigint') return String(value);
  let digits = Object.is(value, -0) ? '-0' : String(value);
  if (options.numericSeparator && !digits.includes('e')) {
    const [whole, fraction] = digits.split('.');
    digits = whole.replace(/\B(?=(\d{3})+$)/g, '_') + (fraction ? `.${fraction.replace(/\d{3}\B/g, '$&_')}` : '');
  }
  return typeof value === 'bigint' ? `${digits}n` : digits;
}

/** @param {string} text @param {Printer} printer */
function showString(text, { options, indent, stylize }) {
  const { maxStringLength, compact, breakLength } = options;
  const kept = text.slice(0, maxStringLength ?? Infinity);
  const trailer = kept.length < text.length ? more(text.length - kept.length, 'character') : '';
  const isLong = compact !== true && kept.length > 16 && kept.length > breakLength - indent - 4;
  const lines = isLong ? kept.split(/(?<=\n)/) : [kept];
  return lines.map((line) => stylize(quote(line), 'string')).join(` +\n${' '.repeat(indent + 2)}`) + trailer;
}

/** In the first kind of quotes that the text does not hold. @param {string} text */
function quote(text) {
  let mark = "'";
  if (text.includes("'")) {
    if (!text.includes('"')) mark = '"';
    else if (!text.includes('`') && !text.includes('${')) mark = '`';
  }
  const escaped = text.replace(/[\p{Cc}\p{Cs}\\']/gu, (character) => {
    if (character === "'" && mark !== "'") return character;
    const code = character.charCodeAt(0);
    const hex = code.toString(16);
    return SHORT_ESCAPES[character] ?? (code > 0xff ? `\\u${hex}` : `\\x${hex.toUpperCase().padStart(2, '0')}`);
  });
  return mark + escaped + mark;
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} count @param {string} noun */
function more(count, noun) {
  return `... ${counted(count, `more ${noun}`)}`;
}

/** The first bytes in hexadecimal. @param {Uint8Array} bytes @param {number} limit */
function showBytes(bytes, limit) {
  const shown = bytes.subarray(0, limit).toHex().replace(/..\B/g, '$& ');
  return bytes.length > limit ? `${shown} ${more(bytes.length - limit, 'byte')}` : shown;
}

module.exports = { counted, more, quote, showBytes, showPrimitive };
