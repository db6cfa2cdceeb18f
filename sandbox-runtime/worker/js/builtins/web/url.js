'use strict';

const native = require('../../native');
const { checkGiven, coded } = require('../internal/errors');
const { defineInterface } = require('../internal/interface');

/** @typedef {import('../../native').UrlParts} Parts */

const SETTABLE = /** @type {const} */ ([
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
]);

const INSPECTED = ['href', 'origin', ...SETTABLE.slice(0, -1), 'searchParams', 'hash'];

/** @param {unknown[]} args An input and an optional base. */
function parse(args) {
  checkGiven(args.length, 'url');
  return native.parseUrl({ input: `${args[0]}`, base: args[1] === undefined ? undefined : `${args[1]}` });
}

/** @param {unknown[]} args */
function parseOrThrow(args) {
  const parts = parse(args);
  if (parts) return parts;
  const base = args[1] === undefined ? {} : { base: `${args[1]}` };
  throw Object.assign(coded(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), { input: `${args[0]}`, ...base });
}

class URL {
  #parts;
  /** @type {import('./url-search-params').Link | undefined} */
  #link;

  /** @param {unknown[]} args */
  constructor(...args) {
    this.#parts = parseOrThrow(args);
  }

  /** @param {unknown[]} args */
  static canParse(...args) {
    return parse(args) !== null;
  }

  /** @param {unknown[]} args */
  static parse(...args) {
    return parse(args) && new URL(...args);
  }

  get href() {
    return this.#current().href;
  }

  set href(value) {
    this.#parts = parseOrThrow([value]);
    this.#link?.load(this.#parts.search);
  }

  get origin() {
    return this.#parts.origin;
  }

  get searchParams() {
    this.#link ??= require('./url-search-params').link(this.#parts.search);
    return this.#link.params;
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }

  /** @param {number} depth @param {object} options @param {Function} inspect */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0) return this;
    const shown = Object.fromEntries(INSPECTED.map((key) => [key, Reflect.get(this, key)]));
    return `${this.constructor.name} ${inspect(shown, options)}`;
  }

  /** Changes to `searchParams` are taken in when next read, so that many appends cost one parse. */
  #current() {
    const query = this.#link?.takeChange();
    if (query !== undefined) this.#parts = native.updateUrl({ href: this.#parts.href, part: 'search', value: query });
    return this.#parts;
  }

  static {
    for (const part of SETTABLE) {
      Object.defineProperty(URL.prototype, part, {
        /** @this {URL} */
        get() {
          return this.#current()[part];
        },
        /** @this {URL} @param {unknown} value */
        set(value) {
          this.#parts = native.updateUrl({ href: this.#current().href, part, value: `${value}` });
          if (part === 'search') this.#link?.load(this.#parts.search);
        },
        configurable: true,
      });
    }
  }
}
defineInterface(URL);

module.exports = {
  URL: /** @type {new (input: unknown, base?: unknown) => URL & Parts} */ (/** @type {unknown} */ (URL)),
};
