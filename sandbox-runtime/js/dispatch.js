// The operations that `src/worker/mod.rs` runs.
'use strict';

const bridge = require('./bridge');
const { compile, load, seal } = require('./modules');
const report = require('./plugin/errors');
const rejections = require('./plugin/rejections');
const entries = require('./plugin/entries');
const { settle } = require('./plugin/host');

const { apply } = Reflect;
const { finish, settings } = bridge;

/** @type {Record<string, any>} */
const operations = {
  __proto__: null,
  compile,
  load,
  seal,
  main: () => load(settings.main),
  reply: settle,
  rejection: rejections.track,
  logRejections: rejections.log,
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
