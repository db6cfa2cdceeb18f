// Routes time and chance through the worker, which notes each read and keeps their state out of
// the heap image.
'use strict';

const bridge = require('./bridge');

const { construct } = Reflect;
const { noteEffect } = bridge;
const EngineDate = globalThis.Date;

/** @param {unknown[]} args */
function WatchedDate(...args) {
  if (!new.target || args.length === 0) noteEffect();
  return new.target ? construct(EngineDate, args, new.target) : EngineDate();
}

Object.defineProperties(WatchedDate, Object.getOwnPropertyDescriptors(EngineDate));
EngineDate.prototype.constructor = WatchedDate;
Object.assign(WatchedDate, { now: bridge.now });
Object.assign(globalThis, { Date: WatchedDate });
Math.random = bridge.random;

const performance = {
  now: bridge.elapsed,
  get timeOrigin() {
    return Math.round(bridge.now() - bridge.elapsed());
  },
};
Object.defineProperty(globalThis, 'performance', { value: performance, writable: true, configurable: true });
