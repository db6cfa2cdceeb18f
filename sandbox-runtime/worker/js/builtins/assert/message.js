'use strict';

const { inspect } = require('../util/inspect');

const CONTEXT_LINES = 3;
const MAX_INLINE_WIDTH = 12;

/** A value in full, one property a line, so that two can be compared by line. @param {unknown} value */
function expand(value) {
  return inspect(value, {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: null,
    sorted: true,
    getters: true,
  });
}

/** The message of a failed assertion. @param {unknown} actual @param {unknown} expected @param {string} [operator] */
function explain(actual, expected, operator) {
  const [left, right] = [expand(actual), expand(expected)];
  const isReference = Object(actual) === actual;
  /** @param {string} heading */
  const withActual = (heading) => {
    if (left.includes('\n')) return `${heading}\n\n${left}\n`;
    return heading + (left.length > 5 ? '\n\n' : ' ') + left;
  };
  switch (operator) {
    case 'strictEqual':
      if (isReference && typeof actual === typeof expected && expected !== null) {
        return difference('Expected "actual" to be reference-equal to "expected":', left, right);
      }
      return difference('Expected values to be strictly equal:', left, right, isInline(actual, expected));
    case 'deepStrictEqual':
      return difference('Expected values to be strictly deep-equal:', left, right, isInline(actual, expected));
    case 'notStrictEqual':
      return withActual(
        isReference
          ? 'Expected "actual" not to be reference-equal to "expected":'
          : 'Expected "actual" to be strictly unequal to:',
      );
    case 'notDeepStrictEqual':
      return withActual('Expected "actual" not to be strictly deep-equal to:');
    case 'deepEqual':
      return `Expected values to be loosely deep-equal:\n\n${left}\n\nshould loosely deep-equal\n\n${right}`;
    case 'notDeepEqual':
      if (left === right) return `Expected "actual" not to be loosely deep-equal to:\n\n${left}`;
      return `Expected values not to be loosely deep-equal:\n\n${left}\n\nshould not loosely deep-equal\n\n${right}`;
    default:
      return `${left} ${operator} ${right}`;
  }
}

/** @param {unknown} actual @param {unknown} expected */
function isInline(actual, expected) {
  const isShort = expand(actual).length + expand(expected).length <= MAX_INLINE_WIDTH;
  return isShort && Object(actual) !== actual && Object(expected) !== expected && (actual !== 0 || expected !== 0);
}

/** Marks the lines between the first and the last that differ. @param {string} heading @param {string} left @param {string} right */
function difference(heading, left, right, inline = false) {
  if (inline) return `${heading}\n\n${left} !== ${right}\n`;
  if (left === right) return `Values have same structure but are not reference-equal:\n\n${left}\n`;
  const [added, removed] = [left.split('\n'), right.split('\n')];
  const shorter = Math.min(added.length, removed.length);
  let before = 0;
  while (before < shorter && added[before] === removed[before]) before++;
  let after = 0;
  while (before + after < shorter && added.at(-1 - after) === removed.at(-1 - after)) after++;
  /** @param {string} mark @param {string[]} lines */
  const marked = (mark, lines) => lines.map((line) => `${mark} ${line}`);
  const lines = [
    ...(before > CONTEXT_LINES ? ['...'] : []),
    ...marked(' ', added.slice(0, before).slice(-CONTEXT_LINES)),
    ...marked('+', added.slice(before, added.length - after)),
    ...marked('-', removed.slice(before, removed.length - after)),
    ...marked(' ', added.slice(added.length - after).slice(0, CONTEXT_LINES)),
    ...(after > CONTEXT_LINES ? ['...'] : []),
  ];
  return `${heading}\n+ actual - expected\n\n${lines.join('\n')}`;
}

module.exports = { explain };
