// What a resident plugin gets besides a call's `context`: `config` and `events`.
'use strict';

const { emit } = require('../bridge');
const timers = require('../builtins/timers/queue');

/** @typedef {(payload: unknown) => unknown} Listener */

/** @type {Map<string, { listener: Listener, once: boolean }[]>} */
const listeners = new Map();

/** @type {object} */
let activeContext;

/**
 * A listener or timer that throws must not end the plugin.
 * @param {unknown} error
 */
function logUncaught(error) {
  console.error('Uncaught', error);
}

/** @type {(name: string, listener: Listener) => void} */
function off(name, listener) {
  const rest = listeners.get(name)?.filter((entry) => entry.listener !== listener);
  if (rest?.length) listeners.set(name, rest);
  else listeners.delete(name);
}

/** @type {(once: boolean) => (name: string, listener: Listener) => () => void} */
const subscribe = (once) => (name, listener) => {
  if (typeof listener !== 'function') throw new TypeError('The listener must be a function');
  listeners.set(name, [...(listeners.get(name) ?? []), { listener, once }]);
  return () => off(name, listener);
};

/**
 * @param {any} value
 * @returns {unknown}
 */
function deepFreeze(value) {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}

/** @type {(plugin: any, context: object, config: unknown) => unknown} */
exports.activate = (plugin, context, config) => {
  const events = {
    on: subscribe(false),
    once: subscribe(true),
    off,
    /** @type {(name: string, payload: unknown) => void} */
    emit: (name, payload) => emit({ name, json: JSON.stringify(payload) ?? 'null' }),
  };
  timers.catchErrorsWith(logUncaught);
  activeContext = Object.defineProperties(context, {
    config: { value: deepFreeze(config), enumerable: true },
    events: { value: Object.freeze(events), enumerable: true },
  });
  return plugin?.activate?.(activeContext);
};

/** @param {any} plugin */
exports.deactivate = (plugin) => plugin?.deactivate?.(activeContext);

/**
 * Starts each listener and waits for none, so that one may await a later event.
 * @type {(name: string, payload: unknown) => void}
 */
exports.deliver = (name, payload) => {
  for (const { listener, once } of listeners.get(name) ?? []) {
    if (once) off(name, listener);
    (async () => listener(payload))().catch(logUncaught);
  }
};
