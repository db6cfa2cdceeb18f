// The operations that `src/worker/mod.rs` runs.
'use strict';

const bridge = require('./bridge');
const { compile, load, seal } = require('./modules');
const entries = require('./plugin/entries');
const { settle } = require('./plugin/host');

const { apply } = Reflect;
const { fail, finish, settings } = bridge;

/** @type {Record<string, any>} */
const operations = {
  __proto__: null,
  compile,
  load,
  seal,
  main: () => load(settings.main),
  reply: settle,
  uncaught: (/** @type {unknown} */ error) => require('./builtins/timers/queue').uncaught(error),
  timer: () => require('./builtins/timers/queue').runNext(),
  /**
   * @param {string} entry
   * @param {unknown[]} args
   */
  async enter(entry, ...args) {
    try {
      finish(/** @type {any} */ (await apply(entries[entry], load(settings.main), args)));
    } catch (error) {
      report(error);
    }
  },
};

/** @param {any} error */
function report(error) {
  try {
    if (typeof error?.message === 'string') {
      fail(`${error.name ?? ''}`, error.message, error.stack, error.code, error.moduleName);
    } else {
      fail('', String(error));
    }
  } catch {
    fail('', 'The plugin threw a value that cannot be turned into text');
  }
}

/**
 * @param {string} operation
 * @param {unknown[]} args
 */
module.exports = function dispatch(operation, ...args) {
  try {
    apply(operations[operation], undefined, args);
  } catch (error) {
    report(error);
  }
};
