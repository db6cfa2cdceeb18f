'use strict';

const bridge = require('../../bridge');
const { format } = require('../util/format');

/** @typedef {import('../../bridge').Level} Level */

let indent = '';
/** @type {Map<string, number>} */
const counts = new Map();
/** @type {Map<string, number>} When each timer began. */
const timers = new Map();

/** @param {Level} level @param {unknown[]} values */
function write(level, ...values) {
  const text = format(...values);
  bridge.log({ level, text: indent ? indent + text.replaceAll('\n', `\n${indent}`) : text });
}

/** @param {Level} level */
const writer =
  (level) =>
  (/** @type {unknown[]} */ ...values) =>
    write(level, ...values);

/** @param {unknown[]} heading */
function group(...heading) {
  if (heading.length > 0) write('log', ...heading);
  indent += '  ';
}

/** @param {string} method @param {string} label @param {unknown[]} values */
function writeElapsed(method, label, values) {
  const start = timers.get(label);
  if (start === undefined) write('warn', `Warning: No such label '${label}' for console.${method}()`);
  else write('log', '%s: %dms', label, (performance.now() - start).toFixed(3), ...values);
}

const console = {
  log: writer('log'),
  info: writer('info'),
  warn: writer('warn'),
  error: writer('error'),
  debug: writer('debug'),
  dirxml: writer('log'),
  group,
  groupCollapsed: group,
  groupEnd() {
    indent = indent.slice(2);
  },
  /** As in Node when the output is not a terminal, this does nothing. */
  clear() {},
  /** @param {unknown} value @param {object} [options] */
  dir(value, options) {
    write('log', require('../util/inspect').inspect(value, { customInspect: false, ...options }));
  },
  /** @param {unknown} data @param {string[]} [columns] */
  table(data, columns) {
    write(
      'log',
      typeof data === 'object' && data !== null ? require('./console-table').drawTable(data, columns) : data,
    );
  },
  /** @param {unknown[]} values */
  trace(...values) {
    const callers = String(new Error().stack).split('\n').slice(2);
    write('error', [values.length > 0 ? `Trace: ${format(...values)}` : 'Trace', ...callers].join('\n'));
  },
  /** @param {unknown} condition @param {unknown[]} values */
  assert(condition, ...values) {
    if (!condition)
      write('warn', values.length > 0 ? `Assertion failed: ${values[0]}` : 'Assertion failed', ...values.slice(1));
  },
  count(label = 'default') {
    const count = (counts.get(`${label}`) ?? 0) + 1;
    counts.set(`${label}`, count);
    write('log', `${label}: ${count}`);
  },
  countReset(label = 'default') {
    if (!counts.delete(`${label}`)) write('warn', `Warning: Count for '${label}' does not exist`);
  },
  time(label = 'default') {
    if (timers.has(`${label}`)) write('warn', `Warning: Label '${label}' already exists for console.time()`);
    else timers.set(`${label}`, performance.now());
  },
  /** @param {unknown[]} values */
  timeLog(label = 'default', ...values) {
    writeElapsed('timeLog', `${label}`, values);
  },
  timeEnd(label = 'default') {
    writeElapsed('timeEnd', `${label}`, []);
    timers.delete(`${label}`);
  },
};
Object.defineProperty(console, Symbol.toStringTag, { value: 'console', configurable: true });

module.exports = { console };
