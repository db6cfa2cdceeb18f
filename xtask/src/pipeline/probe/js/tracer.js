// Hears from a traced bundle, which code/tracing.rs writes. With any other bundle, no call takes a step.
'use strict';

const { fromCharCode } = String;
const STEPS_TO_LOAD = 2 ** 30;

/** Whether the current call has passed each point. */
let passed = new Uint8Array(0);
/** The same points as a list, each with 32 added so that it is no control character. @type {number[]} */
const points = [];
/** @type {unknown} */
let lastThrown;
let ownSteps = 0;
/** Sets the number of steps that are left, and gives the number that were. @param {number} steps */
let swapSteps = (steps) => {
  const left = ownSteps;
  ownSteps = steps;
  return left;
};

/**
 * The bundle calls this first. It keeps the count of steps in a variable of its own, which is fastest.
 * @param {number} pointCount
 * @param {typeof swapSteps} swap
 */
exports.attach = (pointCount, swap) => {
  passed = new Uint8Array(pointCount);
  swapSteps = swap;
  swap(STEPS_TO_LOAD);
  return {
    $$passed: passed,
    /** @param {number} point */
    $$pass(point) {
      passed[point] = 1;
      points[points.length] = point + 32;
    },
    $$stop() {
      throw new RangeError('out of steps');
    },
    /** @param {unknown[]} values The operands of a comma in a `throw` statement. */
    $$throws(...values) {
      lastThrown = values[values.length - 1];
      return lastThrown;
    },
  };
};

/** @param {number} steps */
exports.begin = (steps) => {
  passed.fill(0);
  points.length = 0;
  swapSteps(steps);
};

exports.stepsLeft = () => swapSteps(0);
exports.trace = () => fromCharCode.apply(null, points);
exports.wasThrown = (/** @type {unknown} */ error) => error === lastThrown;
