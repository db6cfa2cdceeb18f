'use strict';

// `inspect.colors` and `inspect.styles`.

const HUES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];

/** @type {Record<string, [on: number, off: number]>} Each with its pair of ANSI codes. */
const colors = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
  framed: [51, 54],
  overlined: [53, 55],
});

/** @param {string} name @param {number} code */
function addHue(name, code) {
  colors[name] = [code, 39];
  colors[`bg${name[0].toUpperCase()}${name.slice(1)}`] = [code + 10, 49];
}

for (const [index, hue] of HUES.entries()) {
  addHue(hue, 30 + index);
  addHue(index === 0 ? 'gray' : `${hue}Bright`, 90 + index);
}
Object.defineProperty(colors, 'grey', { value: colors.gray, writable: true, configurable: true });

/** @type {Record<string, string>} */
const styles = Object.assign(Object.create(null), {
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
  regexp: 'red',
  module: 'underline',
});

/** @param {string} text @param {string} color */
function paint(text, color) {
  const codes = colors[color];
  return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
}

/** @param {string} text @param {string} style */
const stylize = (text, style) => paint(text, styles[style]);

/** @param {string} text */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code begins with an escape
const withoutColors = (text) => text.replace(/\x1b\[\d\d?m/g, '');

module.exports = { colors, paint, styles, stylize, withoutColors };
