// Ends a call with whatever the plugin threw.
'use strict';

const { fail } = require('../bridge');

/** @param {unknown} value */
const textOf = (value) => (typeof value === 'string' ? value : require('../builtins/util/inspect').inspect(value));

/** @param {any} error */
module.exports = function report(error) {
  try {
    if (typeof error?.message !== 'string') return fail('', textOf(error));
    const cause = error.cause === undefined ? '' : `\n  caused by: ${textOf(error.cause)}`;
    const stack = `${error.stack ?? ''}`.trimEnd() + cause;
    fail(`${error.name ?? ''}`, error.message, stack, error.code, error.moduleName);
  } catch {
    fail('', 'The plugin threw a value that cannot be turned into text');
  }
};
