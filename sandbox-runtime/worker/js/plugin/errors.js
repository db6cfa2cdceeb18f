// Ends a call with whatever the plugin threw.
'use strict';

const { fail } = require('../bridge');

/** @param {unknown} value */
const textOf = (value) => (typeof value === 'string' ? value : require('../builtins/util/inspect').inspect(value));

/** @param {unknown} value */
const onlyText = (value) => (typeof value === 'string' ? value : undefined);

/** The stack without the name and message that it starts with. @param {any} error */
function framesOf(error) {
  const stack = `${error.stack ?? ''}`.trimEnd();
  const heading = Error.prototype.toString.call(error);
  if (`${stack}\n`.startsWith(`${heading}\n`)) return stack.slice(heading.length + 1);
  // The message has changed since the stack was read.
  return stack.slice(stack.indexOf('\n    at ') + 1);
}

/** @param {any} error */
module.exports = function report(error) {
  try {
    if (typeof error?.message !== 'string') return fail({ message: textOf(error) });
    const cause = error.cause === undefined ? '' : `\n  caused by: ${textOf(error.cause)}`;
    const stack = framesOf(error) + cause;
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
