// Puts a check before `eval` and each `Function` constructor. An aid to review, not a boundary.
'use strict';

const { checkCodeGeneration } = require('./bridge');

const { construct } = Reflect;
const { defineProperties, defineProperty, getOwnPropertyDescriptors, getPrototypeOf, setPrototypeOf } = Object;
const engineEval = globalThis.eval;

/**
 * @param {Function} example a function of the kind whose constructor is to be replaced
 * @param {object} parent
 */
function guardConstructor(example, parent) {
  const prototype = getPrototypeOf(example);
  const original = prototype.constructor;
  /** @param {unknown[]} args */
  function guarded(...args) {
    checkCodeGeneration();
    return construct(original, args, new.target ?? guarded);
  }
  defineProperties(guarded, getOwnPropertyDescriptors(original));
  defineProperty(prototype, 'constructor', { value: guarded });
  return setPrototypeOf(guarded, parent);
}

const guardedFunction = guardConstructor(() => {}, Function.prototype);
for (const example of [async () => {}, function* () {}, async function* () {}]) {
  guardConstructor(example, guardedFunction);
}

Object.assign(globalThis, {
  Function: guardedFunction,
  /** @param {string} code */
  eval(code) {
    checkCodeGeneration();
    return engineEval(code);
  },
});
