// Answers batches of calls to a library. It runs unchanged in the sandbox and in Node. side.rs writes the requests and
// reads the replies.
'use strict';

const circumstances = require('./circumstances');
const members = require('./members');
const show = require('./show');
const tracer = require('./tracer');

/** @type {any} */
const scope = globalThis;
const { setImmediate } = scope;
const { parse, stringify } = JSON;
const objectPrototype = Object.prototype;

const MOST_TIMERS = 50;
/** These errors tell of the place where the call ran, and not of the library. */
const OUT_OF_ROOM = /call stack|stack overflow|out of memory|too much recursion|string too long|Invalid string length/;
const LACKING = /is not defined|Cannot find module|may not generate code/;

/** @param {any} error */
function threw(error) {
  if (OUT_OF_ROOM.test(error?.message)) return '?';
  const mark = LACKING.test(error?.message) ? '?' : '!';
  return `${mark}${stringify(error instanceof Error ? `${error.name}`.toWellFormed() : typeof error)}`;
}

/**
 * Gives a function that answers for the promise, or nothing if the promise never settles.
 * @param {PromiseLike<unknown>} promise
 */
async function settle(promise) {
  /** @type {(() => unknown) | undefined} */
  let outcome;
  promise.then(
    (value) => {
      outcome = () => value;
    },
    (error) => {
      outcome = () => {
        throw error;
      };
    },
  );
  for (let turn = 0; turn < 20 && !outcome; turn++) await undefined;
  for (let turn = 0; turn < MOST_TIMERS && !outcome; turn++) {
    await new Promise(setImmediate);
    if (!outcome && !circumstances.runNextTimer()) break;
  }
  return outcome;
}

/** Removes what a call added to every object, and says whether there was anything. */
function cleanPrototype() {
  let wasPolluted = false;
  for (const name in objectPrototype) wasPolluted = Reflect.deleteProperty(objectPrototype, name);
  return wasPolluted;
}

/**
 * Fixes the clock and randomness, loads the modules, and gives the function that answers a request.
 * @param {{ modules: string[], seed: number }} setup
 * @param {(specifier: string) => unknown} load
 * @param {(code: string) => any} evaluate An indirect `eval`.
 */
module.exports = function start(setup, load, evaluate) {
  circumstances.install(load('node:crypto'));
  circumstances.reset(setup.seed);
  Object.defineProperty(scope, '__probeTrace', { value: tracer.attach });
  const modules = new Map(setup.modules.map((specifier) => [specifier, load(specifier)]));

  return async function answer(/** @type {string} */ request) {
    /** @type {{ calls: [module: string, code: string][], seed: number, steps: number, members: boolean }} */
    const { calls, seed, steps, members: wantsMembers } = parse(request);
    const write = wantsMembers ? members : show;
    let reply = '';
    for (const [module, code] of calls) {
      scope.lib = modules.get(module);
      circumstances.reset(seed);
      tracer.begin(steps);
      let flags = '';
      let result = '?';
      try {
        const value = evaluate(code);
        if (typeof value?.then === 'function') {
          flags += 'a';
          const outcome = await settle(value);
          if (outcome) result = `=${write(outcome())}`;
        } else {
          result = `=${write(value)}`;
        }
      } catch (error) {
        if (tracer.wasThrown(error)) flags += 'd';
        try {
          result = threw(error);
        } catch {
          // What was thrown cannot even be read.
        }
      }
      const left = tracer.stepsLeft();
      if (left < 0) result = '?';
      if (cleanPrototype()) flags += 'p';
      if (circumstances.wasRead()) flags += 'c';
      reply += `${result}\t${flags}\t${steps - left}\t${tracer.trace()}\n`;
    }
    return reply;
  };
};
