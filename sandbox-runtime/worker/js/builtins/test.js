'use strict';

// `node:test`: declares tests, which `test/runner` runs once their file has loaded.

const { notOffered } = require('./internal/errors');
const { HOOKS, tree } = require('./test/tree');

/** @param {boolean} isSuite */
function declarer(isSuite) {
  /** @param {object} overrides */
  const declare =
    (overrides) =>
    (/** @type {unknown[]} */ ...args) =>
      tree.current.add(isSuite, args, overrides);
  // Node heeds `only` under a flag alone, and otherwise runs everything.
  return Object.assign(declare({}), {
    only: declare({}),
    skip: declare({ skip: true }),
    todo: declare({ todo: true }),
  });
}

const test = declarer(false);
const describe = declarer(true);
const hooks = HOOKS.map((kind) => [kind, (/** @type {Function} */ fn) => tree.current.addHook(kind, fn)]);

Object.assign(test, { test, it: test, describe, suite: describe }, Object.fromEntries(hooks));
for (const name of ['mock', 'run']) {
  Object.defineProperty(test, name, {
    get() {
      throw notOffered(`test.${name}`);
    },
  });
}

module.exports = test;
