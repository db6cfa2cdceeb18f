// Ends a call with whatever the plugin threw.
'use strict';

const { fail } = require('../bridge');

/** @param {unknown} value */
const textOf = (value) => (typeof value === 'string' ? value : require('../builtins/util/inspect').inspect(value));

/** @param {unknown} value */
const onlyText = (value) => (typeof value === 'string' ? value : undefined);

/** @param {any} error */
module.exports = function report(error) {
  try {
    if (typeof error?.message !== 'string') return fail({ message: textOf(error) });
    const cause = error.cause === undefined ? '' : `\n  caused by: ${textOf(error.cause)}`;
    const stack = `${error.stack ?? ''}`.trimEnd() + cause;
    fail({
      name: `${error.name ?? ''}`,
      message: error.message,
      stack,
      code: onlyText(error.code),
      moduleName: onlyText(error.moduleName),
    });
  } catch {
    fail({ message: 'The plugin threw a value that cannot be turned into text' });
  }
};
