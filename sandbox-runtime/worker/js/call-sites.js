// The objects that `Error.prepareStackTrace` gets, with the methods that libraries call in V8.
'use strict';

const errors = /** @type {any} */ (Error);
errors.prepareStackTrace = (/** @type {unknown} */ _, /** @type {object[]} */ sites) => sites[0];
const prototype = Object.getPrototypeOf(new Error().stack);
errors.prepareStackTrace = undefined;

/** @type {ThisType<any> & Record<string, Function>} */
const methods = {
  // As for strict code in V8, neither is handed out: some on the stack are the runtime's own.
  getFunction() {},
  getThis() {},
  // The engine records none of these, and V8 answers so when it does not know.
  getTypeName: () => null,
  getMethodName: () => null,
  getEvalOrigin() {},
  // The engine's traces end at an `await`.
  isAsync: () => false,
  isEval() {
    return this.getFileName() === '<input>';
  },
  getScriptNameOrSourceURL() {
    return this.getFileName();
  },
  toString() {
    const place = this.isNative()
      ? 'native'
      : `${this.getFileName()}:${this.getLineNumber()}:${this.getColumnNumber()}`;
    return this.getFunctionName() ? `${this.getFunctionName()} (${place})` : place;
  },
};
for (const name of Object.keys(methods)) {
  Object.defineProperty(prototype, name, { value: methods[name], writable: true, configurable: true });
}
