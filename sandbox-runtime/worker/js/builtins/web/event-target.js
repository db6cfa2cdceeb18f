'use strict';

const { checkGiven, checkObject, coded, invalidType } = require('../internal/errors');
const { defineInterface } = require('../internal/interface');

/** @typedef {{ bubbles?: boolean, cancelable?: boolean, composed?: boolean, detail?: unknown }} EventOptions */
/** @typedef {{ callback: any, capture: boolean, once: boolean }} Listener */

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

/** @type {(event: Event) => { target: EventTarget | null, isDispatching: boolean, isStopped: boolean }} */
let stateOf;

class Event {
  #type;
  #options;
  #timeStamp = performance.now();
  #isPrevented = false;
  #cancelsBubble = false;
  /** @type {ReturnType<typeof stateOf>} */
  #state = { target: null, isDispatching: false, isStopped: false };

  /** @param {[type?: unknown, options?: EventOptions]} args */
  constructor(...args) {
    checkGiven(args.length, 'type');
    const options = args[1] ?? {};
    checkObject(options, 'options');
    this.#type = `${args[0]}`;
    this.#options = {
      bubbles: Boolean(options.bubbles),
      cancelable: Boolean(options.cancelable),
      composed: Boolean(options.composed),
    };
  }

  get type() {
    return this.#type;
  }
  get bubbles() {
    return this.#options.bubbles;
  }
  get cancelable() {
    return this.#options.cancelable;
  }
  get composed() {
    return this.#options.composed;
  }
  get timeStamp() {
    return this.#timeStamp;
  }
  get isTrusted() {
    return false;
  }
  get target() {
    return this.#state.target;
  }
  get currentTarget() {
    return this.#state.isDispatching ? this.#state.target : null;
  }
  get eventPhase() {
    return this.#state.isDispatching ? PHASES.AT_TARGET : PHASES.NONE;
  }
  get defaultPrevented() {
    return this.#isPrevented;
  }
  get cancelBubble() {
    return this.#cancelsBubble;
  }

  composedPath() {
    return this.#state.isDispatching ? [this.#state.target] : [];
  }

  preventDefault() {
    this.#isPrevented = this.cancelable;
  }

  stopPropagation() {
    this.#cancelsBubble = true;
  }

  stopImmediatePropagation() {
    this.#state.isStopped = true;
  }

  static {
    stateOf = (event) => event.#state;
  }
}
Object.assign(Event, PHASES);

class CustomEvent extends Event {
  #detail;

  /** @param {[type?: unknown, options?: EventOptions]} args */
  constructor(...args) {
    super(...args);
    this.#detail = args[1]?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }
}

/** @param {any} options */
const captures = (options) => Boolean(typeof options === 'boolean' ? options : options?.capture);

/** @type {(target: EventTarget, type: string) => unknown[]} */
let listenersOf;

/** @type {WeakMap<object, number>} What `events.setMaxListeners` has set. */
const maxListeners = new WeakMap();

/** Nothing is no listener, and any other primitive is refused. @param {unknown} callback */
function isListener(callback) {
  if (callback === null || callback === undefined) return false;
  if (Object(callback) !== callback) throw invalidType('listener', 'an instance of EventListener', callback);
  return true;
}

class EventTarget {
  /** @type {Map<string, Set<Listener>>} */
  #listeners = new Map();

  /** @param {[type?: unknown, callback?: unknown, options?: any]} args */
  addEventListener(...args) {
    checkGiven(args.length, 'type', 'listener');
    const [type, callback, options] = args;
    if (!isListener(callback)) return;
    if (options?.signal?.aborted || this.#find(type, callback, options)) return;
    const listeners = this.#listeners.get(`${type}`) ?? new Set();
    const listener = { callback, capture: captures(options), once: Boolean(options?.once) };
    this.#listeners.set(`${type}`, listeners.add(listener));
    // `events` need not load for the first listener, which no limit forbids.
    const limit = listeners.size > 1 ? require('../events').getMaxListeners(this) : 0;
    if (limit > 0 && listeners.size > limit) {
      const details = { target: this, type: `${type}`, count: listeners.size };
      require('../internal/warnings').warnOfListeners(listeners, limit, details);
    }
    options?.signal?.addEventListener('abort', () => listeners.delete(listener), { once: true });
  }

  /** @param {[type?: unknown, callback?: unknown, options?: any]} args */
  removeEventListener(...args) {
    checkGiven(args.length, 'type', 'listener');
    const listener = isListener(args[1]) && this.#find(...args);
    if (listener) this.#listeners.get(`${args[0]}`)?.delete(listener);
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    if (!(event instanceof Event)) throw invalidType('event', 'an instance of Event', event);
    const state = stateOf(event);
    if (state.isDispatching)
      throw coded(Error, 'ERR_EVENT_RECURSION', `The event "${event.type}" is already being dispatched`);
    Object.assign(state, { target: this, isDispatching: true });
    const listeners = this.#listeners.get(event.type) ?? new Set();
    for (const listener of [...listeners]) {
      if (state.isStopped) break;
      if (!listeners.has(listener)) continue;
      if (listener.once) listeners.delete(listener);
      notify(listener.callback, this, event);
    }
    state.isDispatching = false;
    return !event.defaultPrevented;
  }

  /** @param {unknown} [type] @param {unknown} [callback] @param {unknown} [options] */
  #find(type, callback, options) {
    return this.#listeners
      .get(`${type}`)
      ?.values()
      .find((each) => each.callback === callback && each.capture === captures(options));
  }

  static {
    listenersOf = (target, type) => Array.from(target.#listeners.get(type) ?? [], ({ callback }) => callback);
  }
}

/** A listener's error is uncaught, but the other listeners still run. @param {any} callback @param {EventTarget} target @param {Event} event */
function notify(callback, target, event) {
  try {
    if (typeof callback === 'function') callback.call(target, event);
    else callback.handleEvent?.(event);
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}

defineInterface(Event, ['type', 'defaultPrevented', 'cancelable', 'timeStamp'], '%');
defineInterface(CustomEvent);
defineInterface(EventTarget, [], '%');

module.exports = { CustomEvent, Event, EventTarget, listenersOf, maxListeners };
