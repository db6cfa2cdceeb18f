'use strict';

const { checkType, notOffered } = require('../internal/errors');

/** @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} Hook */

/** @type {Hook[]} */
const HOOKS = ['before', 'after', 'beforeEach', 'afterEach'];

/** A test or a suite, with what was declared inside it. */
class TestNode {
  /** @type {TestNode[]} */
  children = [];
  /** @type {Record<Hook, Function[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {((child: TestNode) => Promise<unknown>) | undefined} Set while a test runs, to start its subtests. */
  start;
  /** @type {{ error: unknown } | undefined} The first thing that went wrong in it. */
  thrown;
  todo = false;
  timeout = Infinity;
  /** Its stack has the line of the declaration, for failures whose own stack has none. */
  site = new Error();

  /**
   * @param {TestNode | undefined} parent @param {boolean} isSuite @param {string} name
   * @param {{ skip?: unknown, todo?: unknown, timeout?: number, plan?: number }} options @param {Function} [body]
   */
  constructor(parent, isSuite, name, options, body) {
    this.parent = parent;
    this.isSuite = isSuite;
    this.name = name;
    this.body = body;
    this.skip = Boolean(options.skip);
    this.todo = Boolean(options.todo || parent?.todo);
    this.timeout = options.timeout ?? parent?.timeout ?? Infinity;
  }

  /** @param {boolean} isSuite @param {any[]} args A name, options and a function, each optional. @param {object} overrides */
  add(isSuite, args, overrides) {
    const body = args.find((arg) => typeof arg === 'function');
    const options = { ...args.find((arg) => typeof arg === 'object'), ...overrides };
    for (const option of ['plan', 'signal']) {
      if (options[option] !== undefined) throw notOffered(`The test option '${option}'`);
    }
    const name = (typeof args[0] === 'string' && args[0]) || body?.name || '<anonymous>';
    const child = new TestNode(this, isSuite, name, options, body);
    if (this.start) return this.start(child);
    this.children.push(child);
    return Promise.resolve();
  }

  /** @param {Hook} kind @param {Function} fn */
  addHook(kind, fn) {
    checkType(fn, 'fn', 'function');
    this.hooks[kind].push(fn);
  }

  /** @returns {TestNode[]} The nodes around this one, outermost first. */
  get ancestors() {
    return this.parent ? [...this.parent.ancestors, this.parent] : [];
  }

  /** @returns {string} */
  get fullName() {
    return [...this.ancestors.slice(1), this].map((node) => node.name).join(' > ');
  }
}

const root = new TestNode(undefined, true, '<file>', {});

/** `current` receives what is declared now. */
const tree = { root, current: root };

module.exports = { HOOKS, TestNode, tree };
