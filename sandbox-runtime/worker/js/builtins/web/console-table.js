'use strict';

const { inspect } = require('../util/inspect');
const { displayWidth } = require('../util/inspect/layout');

/** @param {any} value */
function cell(value) {
  const isLarge = typeof value === 'object' && value !== null && !Array.isArray(value) && Object.keys(value).length > 2;
  return inspect(value, { depth: isLarge ? -1 : 0, maxArrayLength: 3, breakLength: Infinity });
}

/** The text of `console.table`. @param {object} data @param {string[]} [columns] */
function drawTable(data, columns) {
  const rows = tabulate(data, columns);
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, displayWidth(row[column])), 0));
  const [heading, ...body] = rows.map((row) => {
    const padded = row.map((text, column) => text + ' '.repeat(widths[column] - displayWidth(text)));
    return `│ ${padded.join(' │ ')} │`;
  });
  /** @param {string} joints */
  const rule = ([left, middle, right]) => left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  return [rule('┌┬┐'), heading, rule('├┼┤'), ...body, rule('└┴┘')].join('\n');
}

/** @param {object} data @param {string[]} [columns] @returns {string[][]} The headings, then each row. */
function tabulate(data, columns) {
  if (data instanceof Map) {
    return [['(iteration index)', 'Key', 'Values'], ...[...data].map((entry, index) => [index, ...entry].map(cell))];
  }
  if (data instanceof Set) {
    return [['(iteration index)', 'Values'], ...[...data].map((value, index) => [index, value].map(cell))];
  }
  const entries = Object.entries(data);
  /** @param {unknown} value */
  const isRecord = (value) => Object(value) === value;
  const records = entries.map(([, value]) => value).filter(isRecord);
  const keys = columns ?? Object.keys(Object.fromEntries(records.flatMap(Object.keys).map((key) => [key, true])));
  const hasValues = !columns && records.length < entries.length;
  const rows = entries.map(([index, value]) => [
    index,
    ...keys.map((key) => (isRecord(value) && Object.hasOwn(value, key) ? cell(value[key]) : '')),
    ...(hasValues ? [isRecord(value) ? '' : cell(value)] : []),
  ]);
  return [['(index)', ...keys, ...(hasValues ? ['Values'] : [])], ...rows];
}

module.exports = { drawTable };
