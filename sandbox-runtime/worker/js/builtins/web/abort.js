'use strict';

const { checkInteger, illegalConstructor } = require('../internal/errors');
const { defineInterface } = require('../internal/interface');
const { Event, EventTarget } = require('./event-target');

const INTERNAL = Symbol('internal');

/** @type {(signal: AbortSignal, reason: unknown) => void} */
let abort;

class AbortSignal extends EventTarget {
  /** @type {unknown} Never undefined once aborted. */
  #reason;
  /** @type {Function | null} */
  #onabort = null;
  #callOnabort = (/** @type {unknown} */ event) => this.#onabort?.(event);

  /** @param {symbol} [key] */
  constructor(key) {
    if (key !== INTERNAL) throw illegalConstructor();
    super();
  }

  /** @param {unknown} [reason] */
  static abort(reason) {
    const signal = new AbortSignal(INTERNAL);
    abort(signal, reason);
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    checkInteger(delay, 'delay', 0, 2 ** 32 - 1);
    const signal = new AbortSignal(INTERNAL);
    const expire = () => abort(signal, new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    require('../timers').setTimeout(expire, delay).unref();
    return signal;
  }

  /** @param {AbortSignal[]} sources */
  static any(sources) {
    const signal = new AbortSignal(INTERNAL);
    for (const source of sources) {
      if (source.aborted) abort(signal, source.reason);
      else source.addEventListener('abort', () => abort(signal, source.reason), { signal });
    }
    return signal;
  }

  get aborted() {
    return this.#reason !== undefined;
  }

  get reason() {
    return this.#reason;
  }

  get onabort() {
    return this.#onabort;
  }

  set onabort(handler) {
    this.#onabort = typeof handler === 'function' ? handler : null;
    this.addEventListener('abort', this.#callOnabort);
  }

  throwIfAborted() {
    if (this.aborted) throw this.#reason;
  }

  static {
    abort = (signal, reason = new DOMException('This operation was aborted', 'AbortError')) => {
      if (signal.aborted) return;
      signal.#reason = reason;
      signal.dispatchEvent(new Event('abort'));
    };
  }
}

class AbortController {
  #signal = new AbortSignal(INTERNAL);

  get signal() {
    return this.#signal;
  }

  /** @param {unknown} [reason] */
  abort(reason) {
    abort(this.#signal, reason);
  }
}

defineInterface(AbortSignal, ['aborted']);
defineInterface(AbortController, ['signal'], '% {}');

module.exports = { AbortController, AbortSignal };
