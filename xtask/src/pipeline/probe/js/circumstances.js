// Replaces the clock, randomness and timers with ones that a number decides, and silences the console.
'use strict';

/** @type {any} */
const scope = globalThis;
const EngineDate = Date;

const FIRST_TIME = Date.UTC(2020, 2, 5, 10, 20, 30, 400);
/** About 410 days, so that each seed has another year, month, weekday and time of day. */
const TIME_PER_SEED = 35_456_789_123;
/** A timer that is set for later than this never fires. */
const LONGEST_WAIT = 1000;

let randomState = 0;
let startTime = 0;
let elapsed = 0;
/** Under every other seed the clock moves with each read, as a real one may. */
let tick = 0;
let wasRead = false;
/** @type {{ due: number, run: () => void }[]} */
let timers = [];

/** @param {number} seed */
function reset(seed) {
  randomState = Math.imul(seed + 1, 0x9e3779b1);
  startTime = FIRST_TIME + seed * TIME_PER_SEED;
  elapsed = 0;
  tick = seed % 2;
  wasRead = false;
  if (timers.length > 0) timers = [];
}

function now() {
  wasRead = true;
  elapsed += tick;
  return startTime + elapsed;
}

/** Marsaglia's xorshift, with its output scrambled so that near seeds give far numbers. */
function random() {
  wasRead = true;
  randomState ^= randomState << 13;
  randomState ^= randomState >>> 17;
  randomState ^= randomState << 5;
  return (Math.imul(randomState, 0x2545f491) >>> 0) / 2 ** 32;
}

/** @template {ArrayBufferView} T @param {T} view */
function fill(view) {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  for (let at = 0; at < bytes.length; at++) bytes[at] = random() * 256;
  return view;
}

function fixClock() {
  /** @param {unknown[]} args */
  function FixedDate(...args) {
    if (!new.target) return new EngineDate(now()).toString();
    return Reflect.construct(EngineDate, args.length > 0 ? args : [now()], new.target);
  }
  Object.defineProperties(FixedDate, Object.getOwnPropertyDescriptors(EngineDate));
  EngineDate.prototype.constructor = FixedDate;
  scope.Date = Object.assign(FixedDate, { now });
  const sinceStart = () => now() - FIRST_TIME;
  scope.performance.now = sinceStart;
  scope.process.uptime = () => sinceStart() / 1e3;
  scope.process.hrtime = () => [Math.floor(sinceStart() / 1e3), (sinceStart() % 1e3) * 1e6];
  scope.process.hrtime.bigint = () => BigInt(sinceStart()) * 1_000_000n;
}

/** @param {any} crypto The built-in module. */
function fixRandomness(crypto) {
  Math.random = random;
  const randomUUID = () =>
    'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(random() * 16).toString(16));
  const { randomBytes, randomFillSync, randomInt } = crypto;
  const getRandomValues = scope.crypto.getRandomValues.bind(scope.crypto);
  // The real functions run first, so that they still refuse what they would.
  Object.assign(scope.crypto, {
    randomUUID,
    getRandomValues: (/** @type {any} */ view) => fill(getRandomValues(view)),
  });
  Object.assign(crypto, {
    randomUUID,
    /** @param {number} size @param {Function} [callback] */
    randomBytes(size, callback) {
      const bytes = fill(randomBytes(size));
      return callback ? void scope.setImmediate(callback, null, bytes) : bytes;
    },
    /** @param {any} view @param {number} [size] */
    randomFillSync(view, offset = 0, size = undefined) {
      randomFillSync(view, offset, size);
      fill(view.subarray?.(offset, size === undefined ? size : offset + size) ?? new Uint8Array(view));
      return view;
    },
    /** @param {number} first @param {number} [second] */
    randomInt(first, second) {
      const [least, bound] = second === undefined ? [0, first] : [first, second];
      randomInt(least, bound);
      return least + Math.floor(random() * (bound - least));
    },
  });
}

function fixTimers() {
  /** @param {Function} callback @param {unknown} delay @param {unknown[]} args */
  function schedule(callback, delay, ...args) {
    const timer = { due: elapsed + (Number(delay) || 0), run: () => callback(...args), ref: self, unref: self };
    function self() {
      return timer;
    }
    timers.push(timer);
    return timer;
  }
  scope.setTimeout = schedule;
  scope.setInterval = schedule;
  scope.setImmediate = (/** @type {Function} */ callback, /** @type {unknown[]} */ ...args) =>
    schedule(callback, 0, ...args);
  for (const name of ['clearTimeout', 'clearInterval', 'clearImmediate']) {
    scope[name] = (/** @type {unknown} */ cleared) => {
      timers = timers.filter((timer) => timer !== cleared);
    };
  }
}

/** Moves the clock to the next timer and runs it. Says whether there was one. */
function runNextTimer() {
  const next = timers.sort((first, second) => first.due - second.due).shift();
  if (!next || next.due > LONGEST_WAIT) return false;
  elapsed = Math.max(elapsed, next.due);
  next.run();
  return true;
}

/** @param {unknown} crypto The built-in module. */
function install(crypto) {
  fixClock();
  fixRandomness(crypto);
  fixTimers();
  for (const name of Object.keys(scope.console)) {
    if (typeof scope.console[name] === 'function') scope.console[name] = () => {};
  }
  scope.process.emitWarning = () => {};
}

module.exports = { install, reset, runNextTimer, wasRead: () => wasRead };
