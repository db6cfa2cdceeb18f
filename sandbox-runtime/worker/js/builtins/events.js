'use strict';

const { checkType, coded, invalidType, outOfRange } = require('./internal/errors');
const { defineLazy } = require('./internal/interface');

/** @typedef {string | symbol} Name */
/** @typedef {Function & { listener?: Function }} Listener A `once` wrapper names the function it wraps. */

/**
 * @typedef {object} Emitter
 * @property {Record<Name, Listener[] | undefined>} [_events]
 * @property {number} [_maxListeners]
 * @property {boolean} [_captures]
 * @property {(name: Name, ...args: unknown[]) => boolean} emit
 * @property {() => Name[]} eventNames
 * @property {(name: Name) => number} listenerCount
 * @property {(name: Name) => Function[]} listeners
 * @property {(name: Name, listener: Listener) => unknown} on
 * @property {(name: Name, listener: Listener) => unknown} prependListener
 * @property {(name: Name, listener: Listener) => unknown} removeListener
 */

const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');

/**
 * Not a class, because libraries inherit from it with `EventEmitter.call(this)`, or never call it.
 * @this {Emitter} @param {{ captureRejections?: boolean }} [options]
 */
function EventEmitter(options) {
  if (!Object.hasOwn(this, '_events')) this._events = Object.create(null);
  if (options?.captureRejections ?? statics.captureRejections) this._captures = true;
}

/** @param {Emitter} emitter @param {Name} name */
const stored = (emitter, name) => emitter._events?.[name] ?? [];

/** @param {Listener} listener */
const unwrap = (listener) => listener.listener ?? listener;

/** @param {Emitter} emitter @param {Name} name @param {Listener} listener @param {'push' | 'unshift'} where */
function add(emitter, name, listener, where) {
  checkType(listener, 'listener', 'function');
  if (emitter._events?.newListener) emitter.emit('newListener', name, unwrap(listener));
  const events = emitter._events ?? Object.create(null);
  emitter._events = events;
  events[name] ??= [];
  const count = events[name][where](listener);
  const limit = emitter._maxListeners ?? statics.defaultMaxListeners;
  if (limit > 0 && count > limit)
    require('./internal/warnings').warnOfListeners(events[name], limit, { emitter, type: name, count });
  return emitter;
}

/** @param {Emitter} emitter @param {Name} name @param {Function} listener */
function onlyOnce(emitter, name, listener) {
  checkType(listener, 'listener', 'function');
  let hasFired = false;
  /** @param {unknown[]} args */
  function wrapper(...args) {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, args);
  }
  return Object.assign(wrapper, { listener });
}

/** @param {unknown} error */
function unhandled(error) {
  if (error instanceof Error) return error;
  const shown = require('./util/inspect').inspect(error);
  return Object.assign(coded(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`), { context: error });
}

/** Reports an async listener's rejection. @param {any} emitter @param {unknown} error @param {Name} name @param {unknown[]} args */
function reportRejection(emitter, error, name, args) {
  if (emitter[captureRejectionSymbol]) emitter[captureRejectionSymbol](error, name, ...args);
  else emitter.emit('error', error);
}

/** @param {number} count */
function checkLimit(count) {
  checkType(count, 'setMaxListeners', 'number');
  if (!(count >= 0)) throw outOfRange('setMaxListeners', '>= 0', count);
}

/** The module of event targets, once `target` is known to be one. @param {unknown} target */
function targets(target, name = 'emitter') {
  const web = require('./web/event-target');
  if (target instanceof web.EventTarget) return web;
  throw invalidType(name, 'an instance of EventEmitter or EventTarget', target);
}

const methods = {
  /** @this {Emitter} @param {Name} name @param {unknown[]} args @returns {boolean} */
  emit(name, ...args) {
    if (name === 'error' && this._events?.[errorMonitor]) this.emit(errorMonitor, ...args);
    const listeners = [...stored(this, name)];
    if (name === 'error' && listeners.length === 0) throw unhandled(args[0]);
    for (const listener of listeners) {
      const result = listener.apply(this, args);
      if (this._captures && name !== 'error')
        result?.then?.(undefined, (/** @type {unknown} */ error) => reportRejection(this, error, name, args));
    }
    return listeners.length > 0;
  },

  /** @this {Emitter} @param {Name} name @param {Listener} listener @returns {object} */
  addListener(name, listener) {
    return add(this, name, listener, 'push');
  },

  /** @this {Emitter} @param {Name} name @param {Listener} listener @returns {object} */
  prependListener(name, listener) {
    return add(this, name, listener, 'unshift');
  },

  /** @this {Emitter} @param {Name} name @param {Listener} listener @returns {object} */
  once(name, listener) {
    this.on(name, onlyOnce(this, name, listener));
    return this;
  },

  /** @this {Emitter} @param {Name} name @param {Listener} listener @returns {object} */
  prependOnceListener(name, listener) {
    this.prependListener(name, onlyOnce(this, name, listener));
    return this;
  },

  /** @this {Emitter} @param {Name} name @param {Listener} listener @returns {object} */
  removeListener(name, listener) {
    checkType(listener, 'listener', 'function');
    const listeners = stored(this, name);
    const index = listeners.findLastIndex((each) => each === listener || each.listener === listener);
    if (index < 0) return this;
    const [removed] = listeners.splice(index, 1);
    if (listeners.length === 0) delete this._events?.[name];
    if (this._events?.removeListener) this.emit('removeListener', name, unwrap(removed));
    return this;
  },

  /** @this {Emitter} @param {Name[]} named None for all. @returns {object} */
  removeAllListeners(...named) {
    const names =
      named.length > 0
        ? [named[0]]
        : [...this.eventNames().filter((name) => name !== 'removeListener'), 'removeListener'];
    for (const name of names) {
      if (this._events?.removeListener)
        for (const listener of stored(this, name).toReversed()) this.removeListener(name, listener);
      else delete this._events?.[name];
    }
    return this;
  },

  /** @this {Emitter} @param {Name} name @returns {Function[]} */
  listeners(name) {
    return stored(this, name).map(unwrap);
  },

  /** @this {Emitter} @param {Name} name @returns {Function[]} */
  rawListeners(name) {
    return [...stored(this, name)];
  },

  /** @this {Emitter} @param {Name} name @param {Function} [listener] @returns {number} */
  listenerCount(name, listener) {
    return stored(this, name).filter((each) => !listener || each === listener || each.listener === listener).length;
  },

  /** @this {Emitter} @returns {Name[]} */
  eventNames() {
    return Reflect.ownKeys(this._events ?? {});
  },

  /** @this {Emitter} @param {number} count @returns {object} */
  setMaxListeners(count) {
    checkLimit(count);
    this._maxListeners = count;
    return this;
  },

  /** @this {Emitter} @returns {number} */
  getMaxListeners() {
    return this._maxListeners ?? statics.defaultMaxListeners;
  },
};
Object.assign(EventEmitter.prototype, methods, { on: methods.addListener, off: methods.removeListener });

const statics = Object.assign(EventEmitter, {
  captureRejectionSymbol,
  captureRejections: false,
  defaultMaxListeners: 10,
  EventEmitter,
  errorMonitor,
  /** @param {any} emitter @param {Name} name @returns {unknown[]} */
  getEventListeners: (emitter, name) =>
    emitter?.listeners?.(name) ?? targets(emitter).listenersOf(emitter, String(name)),
  /** @param {any} emitter @returns {number} */
  getMaxListeners: (emitter) =>
    emitter?.getMaxListeners?.() ?? targets(emitter).maxListeners.get(emitter) ?? statics.defaultMaxListeners,
  /** @param {number} [count] @param {any[]} emitters None sets the default. */
  setMaxListeners(count = statics.defaultMaxListeners, ...emitters) {
    checkLimit(count);
    if (emitters.length === 0) statics.defaultMaxListeners = count;
    for (const emitter of emitters) {
      if (emitter?.setMaxListeners) emitter.setMaxListeners(count);
      else targets(emitter, 'eventTargets').maxListeners.set(emitter, count);
    }
  },
  /** @param {Emitter} emitter @param {Name} name */
  listenerCount: (emitter, name) =>
    typeof emitter.listenerCount === 'function'
      ? emitter.listenerCount(name)
      : methods.listenerCount.call(emitter, name),
});
defineLazy(statics, 'on', () => require('./events/await').on);
defineLazy(statics, 'once', () => require('./events/await').once);

module.exports = statics;
