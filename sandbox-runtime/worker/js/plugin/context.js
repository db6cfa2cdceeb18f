// A plugin's `context`, grown from the granted rows of the protocol's `host_calls.rs`.
'use strict';

const { reportMissing, settings } = require('../bridge');
const { call } = require('./host');

/** @typedef {(...args: any[]) => Promise<unknown>} Method */

/** @param {unknown} key */
const keyOf = (key) => (typeof key === 'string' ? key : (JSON.stringify(key) ?? 'null'));

/** @type {(path: string) => Method} */
const withKey = (path) => async (key) => call(path, [keyOf(key)]);

/**
 * Methods that do more than pass their arguments on.
 * @type {Record<string, (path: string) => Method>}
 */
const adapted = {
  'store.hasItem': withKey,
  'store.getItem': withKey,
  'store.removeItem': withKey,
  'store.setItem': (path) => async (key, value) => call(path, [keyOf(key), String(value)]),
  'network.sendRequestWithoutSideEffects': (path) => async (options) => {
    const { status, statusText, headers, body = '' } = await call(path, [options]);
    const ok = status >= 200 && status < 300;
    return { status, statusText, headers, ok, text: async () => body, json: async () => JSON.parse(body) };
  },
};

/** @type {Record<string, any>} */
const context = {};

for (const path of settings.methods) {
  const names = path.split('.');
  const name = /** @type {string} */ (names.pop());
  let branch = context;
  for (const step of names) branch = branch[step] ??= {};
  branch[name] = adapted[path]?.(path) ?? ((/** @type {unknown[]} */ ...args) => call(path, args));
}

if (context.app) context.app.getInfo = () => ({ version: settings.appVersion, platform: settings.platform });

// These stay undefined, but tell the host which grant a plugin without a manifest is missing.
for (const { path, capability } of settings.withheld) {
  let branch = context;
  for (const name of path.split('.')) {
    if (!Object.hasOwn(branch, name)) Object.defineProperty(branch, name, { get: () => reportMissing(capability) });
    if (!Object.prototype.propertyIsEnumerable.call(branch, name)) break;
    branch = branch[name];
  }
}

/**
 * Every call starts from a restored heap, so this one object is never shared between calls.
 * @param {import('../operations').CallContext} data
 */
module.exports = (data) => {
  context.context = data.variables;
  context.meta = data.meta;
  context.renderPurpose = data.purpose ?? undefined;
  return context;
};
