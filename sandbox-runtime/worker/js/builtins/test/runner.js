'use strict';

const { setImmediate } = require('../timers');
const { skipToNextTimer } = require('../timers/queue');
const { contextOf } = require('./context');
const { tree } = require('./tree');

/** @typedef {InstanceType<typeof import('./tree').TestNode>} TestNode */
/** @typedef {{ message: string, expected: string | null, actual: string | null, line: number | null }} Failure */

/** Enough frames to reach the suite's file from deep inside a library. */
const STACK_FRAMES = 64;
/** Timers that keep setting more would never let the suite end. */
const MOST_LATE_TIMERS = 10_000;

/**
 * Runs the declared tests one at a time. A suite has a result only when it is skipped, or its own code fails.
 * @param {string} fileName
 * @returns {Promise<{ name: string, skipped: boolean, failure: Failure | null }[]>}
 */
async function run(fileName) {
  require('../../plugin/rejections').makeFatal();
  Error.stackTraceLimit = STACK_FRAMES;
  /** @type {TestNode[]} */
  const finished = [];
  await collect(tree.root);
  await runNode(tree.root, finished);
  await runLateWork();
  return finished.map((node) => ({
    name: node.fullName,
    skipped: (node.skip || node.todo) && !hasFailed(node),
    failure: hasFailed(node) ? failureOf(node, fileName) : null,
  }));
}

/** Lets work that a test did not await run on, so that its failure fails the suite as in Node. */
async function runLateWork() {
  for (let count = 0; count < MOST_LATE_TIMERS; count++) {
    await new Promise((resolve) => setImmediate(resolve));
    if (!skipToNextTimer()) return;
  }
}

/** @param {TestNode} node */
const hasFailed = (node) => node.thrown !== undefined && !node.todo;

/** Runs the bodies of suites, which declare their tests. @param {TestNode} suite */
async function collect(suite) {
  if (suite.skip) return;
  await inside(suite, () => attempt(suite, suite.body ? [suite.body] : []));
  for (const child of suite.children) if (child.isSuite) await collect(child);
}

/** @param {TestNode} node @param {TestNode[]} finished */
async function runNode(node, finished) {
  if (!node.skip) await (node.isSuite ? runSuite(node, finished) : runTest(node, finished));
  if (!node.isSuite || node.skip || node.thrown) finished.push(node);
}

/** @param {TestNode} suite @param {TestNode[]} finished */
async function runSuite(suite, finished) {
  if (!suite.thrown) await attempt(suite, suite.hooks.before);
  if (!suite.thrown) for (const child of suite.children) await runNode(child, finished);
  await attempt(suite, suite.hooks.after);
}

/** @param {TestNode} test @param {TestNode[]} finished */
async function runTest(test, finished) {
  let subtests = Promise.resolve();
  test.start = (child) => {
    subtests = subtests.then(async () => {
      await attempt(test, test.hooks.before.splice(0));
      if (child.isSuite) await collect(child);
      await runNode(child, finished);
      if (hasFailed(child)) test.thrown ??= { error: `Subtest '${child.name}' failed` };
    });
    return subtests;
  };
  const { ancestors } = test;
  await inside(test, async () => {
    await attempt(test, [...ancestors.flatMap((node) => node.hooks.beforeEach), ...(test.body ? [test.body] : [])]);
    await subtests;
  });
  await attempt(
    test,
    ancestors.reverse().flatMap((node) => node.hooks.afterEach),
  );
  await attempt(test, test.hooks.after);
}

/** @param {TestNode} node Receives what `work` declares. @param {() => Promise<void>} work */
async function inside(node, work) {
  const outer = tree.current;
  tree.current = node;
  await work();
  tree.current = outer;
}

/** Calls functions in turn until one fails, which fails the node. @param {TestNode} node @param {Function[]} functions */
async function attempt(node, functions) {
  try {
    for (const fn of functions) await withTimeout(call(fn, contextOf(node)), node.timeout);
  } catch (error) {
    node.thrown ??= { error };
  }
}

/** A function with a second parameter ends by calling it. @param {Function} fn @param {object} context */
function call(fn, context) {
  if (fn.length < 2) return fn.call(context, context);
  return new Promise((resolve, reject) => {
    /** @param {unknown} error */
    const done = (error) => queueMicrotask(() => (error ? reject(error) : resolve(undefined)));
    const returned = fn.call(context, context, done);
    if (returned instanceof Promise) reject(new Error('passed a callback but also returned a Promise'));
  });
}

/** @param {unknown} work @param {number} milliseconds */
function withTimeout(work, milliseconds) {
  if (milliseconds === Infinity) return work;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(`test timed out after ${milliseconds}ms`), milliseconds);
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

/** @param {TestNode} node @param {string} fileName @returns {Failure} */
function failureOf(node, fileName) {
  const { inspect } = require('../util/inspect');
  /** @type {any} */
  const error = node.thrown?.error;
  const line = lineIn(error, fileName) ?? lineIn(node.site, fileName);
  if (error?.code !== 'ERR_ASSERTION') {
    const message = error instanceof Error || typeof error === 'string' ? String(error) : inspect(error);
    return { message, expected: null, actual: null, line };
  }
  /** @param {unknown} value */
  const show = (value) => {
    if (error.expected === undefined && error.actual === undefined) return null;
    return value instanceof Error ? String(value) : inspect(value, { depth: 8, breakLength: Infinity, compact: 8 });
  };
  return { message: error.message.trimEnd(), expected: show(error.expected), actual: show(error.actual), line };
}

/** The line of the innermost frame in a file. @param {any} error @param {string} fileName */
function lineIn(error, fileName) {
  const match = new RegExp(`^ +at (?:.* \\()?${RegExp.escape(fileName)}:(\\d+)`, 'm').exec(String(error?.stack));
  return match ? Number(match[1]) : null;
}

module.exports = { run };
