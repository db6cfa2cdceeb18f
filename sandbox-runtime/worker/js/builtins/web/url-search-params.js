'use strict';

const native = require('../../native');
const { checkGiven, checkType, coded } = require('../internal/errors');
const { defineInterface } = require('../internal/interface');

/** @typedef {[name: string, value: string]} Pair */

/**
 * A URL's hold on its `searchParams`.
 * @typedef {object} Link
 * @property {URLSearchParams} params
 * @property {(search: string) => void} load
 * @property {() => string | undefined} takeChange The new query, if it changed since the last call.
 */

/** @param {unknown} value */
const text = (value) => `${value}`.toWellFormed();

/** @param {string} part */
const decode = (part) => native.decodeUtf8(native.percentDecode(part.replaceAll('+', ' ')));

/** @param {string} part */
function encode(part) {
  return encodeURIComponent(part).replace(/%20|[!'()~]/g, (match) =>
    match === '%20' ? '+' : `%${match.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

/** @param {any} init A query, pairs or a record. @returns {Pair[]} */
function pairsOf(init) {
  if (Object(init) !== init) {
    return text(init)
      .replace(/^\?/, '')
      .split('&')
      .filter(Boolean)
      .map((pair) => {
        const [name] = pair.split('=', 1);
        return [decode(name), decode(pair.slice(name.length + 1))];
      });
  }
  return Array.from(init[Symbol.iterator] ? init : Object.entries(init), (/** @type {any} */ entry) => {
    const pair = Object(entry) === entry && entry[Symbol.iterator] ? [...entry] : [];
    if (pair.length !== 2)
      throw coded(TypeError, 'ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
    return [text(pair[0]), text(pair[1])];
  });
}

/** Tests a pair for a name, and for a value if one was given. @param {unknown[]} args */
function matching(args) {
  checkGiven(args.length, 'name');
  const [name, value] = [text(args[0]), args[1] === undefined ? undefined : text(args[1])];
  return (/** @type {Pair} */ pair) => pair[0] === name && (value === undefined || pair[1] === value);
}

/** Sees changes made while it runs. */
class PairIterator {
  #pairs;
  #pick;
  #index = 0;

  /** @param {() => Pair[]} pairs @param {(pair: Pair) => any} pick */
  constructor(pairs, pick) {
    this.#pairs = pairs;
    this.#pick = pick;
  }

  next() {
    const pair = this.#pairs()[this.#index];
    if (!pair) return { value: undefined, done: true };
    this.#index++;
    return { value: this.#pick(pair), done: false };
  }

  [Symbol.iterator]() {
    return this;
  }

  get [Symbol.toStringTag]() {
    return 'URLSearchParams Iterator';
  }

  /** @param {number | null} depth @param {object} options @param {Function} inspect */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth !== null && depth < 0) return '[Object]';
    const left = this.#pairs().slice(this.#index).map(this.#pick);
    const inner = { ...options, depth: depth === null ? null : depth - 1 };
    const items = left.map((item) => inspect(item, inner));
    const body = inspect(left, inner).includes('\n') ? `\n  ${items.join(',\n  ')}` : ` ${items.join(', ')}`;
    return `URLSearchParams Iterator {${body} }`;
  }
}
Object.setPrototypeOf(PairIterator.prototype, Iterator.prototype);

/** @type {(search: string) => Link} */
let link;

class URLSearchParams {
  #pairs;
  #hasChanged = false;

  /** @param {unknown} [init] */
  constructor(init) {
    this.#pairs = pairsOf(init ?? '');
  }

  get size() {
    return this.#pairs.length;
  }

  /** @param {unknown[]} args */
  append(...args) {
    checkGiven(args.length, 'name', 'value');
    this.#pairs.push([text(args[0]), text(args[1])]);
    this.#hasChanged = true;
  }

  /** @param {unknown[]} args */
  delete(...args) {
    const matches = matching(args);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#hasChanged = true;
  }

  /** @param {unknown[]} args */
  get(...args) {
    return this.#pairs.find(matching(args.slice(0, 1)))?.[1] ?? null;
  }

  /** @param {unknown[]} args */
  getAll(...args) {
    return this.#pairs.filter(matching(args.slice(0, 1))).map(([, value]) => value);
  }

  /** @param {unknown[]} args */
  has(...args) {
    return this.#pairs.some(matching(args));
  }

  /** @param {unknown[]} args */
  set(...args) {
    checkGiven(args.length, 'name', 'value');
    const [name, value] = args.slice(0, 2).map(text);
    const first = this.#pairs.findIndex((pair) => pair[0] === name);
    this.#pairs = this.#pairs.filter((pair) => pair[0] !== name);
    this.#pairs.splice(first < 0 ? this.#pairs.length : first, 0, [name, value]);
    this.#hasChanged = true;
  }

  sort() {
    this.#pairs.sort(([a], [b]) => Number(a > b) - Number(a < b));
    this.#hasChanged = true;
  }

  entries() {
    return new PairIterator(
      () => this.#pairs,
      (pair) => [...pair],
    );
  }

  keys() {
    return new PairIterator(
      () => this.#pairs,
      ([name]) => name,
    );
  }

  values() {
    return new PairIterator(
      () => this.#pairs,
      ([, value]) => value,
    );
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  /** @param {Function} callback @param {unknown} [self] */
  forEach(callback, self) {
    checkType(callback, 'callback', 'function');
    for (const [name, value] of this.entries()) callback.call(self, value, name, this);
  }

  toString() {
    return this.#pairs.map((pair) => pair.map(encode).join('=')).join('&');
  }

  /** @param {number} depth @param {{ breakLength: number }} options @param {Function} inspect */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0) return '[Object]';
    const entries = this.#pairs.map(([name, value]) => `${inspect(name, options)} => ${inspect(value, options)}`);
    const line = entries.join(', ');
    const body = line.length > options.breakLength ? `\n  ${entries.join(',\n  ')} ` : line && ` ${line} `;
    return `${this.constructor.name} {${body}}`;
  }

  static {
    link = (search) => {
      const params = new URLSearchParams(search);
      return {
        params,
        load(replacement) {
          params.#pairs = pairsOf(replacement);
          params.#hasChanged = false;
        },
        takeChange() {
          if (!params.#hasChanged) return undefined;
          params.#hasChanged = false;
          return params.toString();
        },
      };
    };
  }
}
defineInterface(URLSearchParams);

module.exports = { link, URLSearchParams };
