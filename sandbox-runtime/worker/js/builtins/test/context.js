'use strict';

const { notOffered } = require('../internal/errors');
const { HOOKS } = require('./tree');

/**
 * The `t` that a test, a suite or a hook is given.
 * @param {InstanceType<typeof import('./tree').TestNode>} node
 */
function contextOf(node) {
  return {
    name: node.name,
    get fullName() {
      return node.fullName;
    },
    test: (/** @type {unknown[]} */ ...args) => node.add(false, args, {}),
    ...Object.fromEntries(HOOKS.map((kind) => [kind, (/** @type {Function} */ fn) => node.addHook(kind, fn)])),
    skip() {
      node.skip = true;
    },
    todo() {
      node.todo = true;
    },
    diagnostic: (/** @type {string} */ message) => console.info(message),
    get assert() {
      return require('../assert');
    },
    get mock() {
      throw notOffered('t.mock');
    },
    get signal() {
      throw notOffered('t.signal');
    },
    plan() {
      throw notOffered('t.plan');
    },
  };
}

module.exports = { contextOf };
