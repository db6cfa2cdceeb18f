// Calls to the host, as promises.
'use strict';

const { callHost } = require('../bridge');

const { apply } = Reflect;
const { stringify } = JSON;
const { isView } = ArrayBuffer;
const EnginePromise = Promise;

/** @type {Record<number, { resolve(value: unknown): void, reject(error: Error): void, error: Error }>} */
const pending = Object.create(null);

/**
 * @param {string} path
 * @param {unknown[]} args
 * @returns {Promise<any>}
 */
exports.call = (path, args) =>
  new EnginePromise((resolve, reject) => {
    // No array, since a plugin could replace its methods to get at the path.
    /** @type {any} */
    const flat = { __proto__: null, 0: path, length: 1 };
    for (let at = 0; at < args.length; at++) {
      const arg = args[at];
      const isPlain = typeof arg === 'string' || (isView(arg) && arg instanceof Uint8Array);
      flat[flat.length++] = !isPlain;
      flat[flat.length++] = isPlain ? arg : stringify(arg);
    }
    // Made now, so that a refusal's stack shows the line that asked.
    const error = new Error();
    pending[apply(callHost, undefined, flat)] = { resolve, reject, error };
  });

/**
 * @param {number} id
 * @param {boolean} ok
 * @param {any} value
 */
exports.settle = (id, ok, value) => {
  const call = pending[id];
  if (!call) return;
  delete pending[id];
  if (ok) return call.resolve(value instanceof Uint8Array ? toBuffer(value) : value);
  Object.defineProperty(call.error, 'message', { value, writable: true, configurable: true });
  call.reject(call.error);
};

/** @param {Uint8Array} bytes */
function toBuffer(bytes) {
  return require('../builtins/buffer').Buffer.from(bytes.buffer);
}
exports.toBuffer = toBuffer;
