'use strict';

/** Reads an options object as ECMA-402 does, with V8's errors. */
class Options {
  #values;

  /** @param {any} values @param {string} caller The name of the constructor or method, for messages. */
  constructor(values, caller) {
    if (values === null) throw new TypeError(`${caller} called on null or undefined`);
    this.#values = values === undefined ? Object.create(null) : Object(values);
    this.caller = caller;
  }

  /** @param {string} name */
  raw(name) {
    return this.#values[name];
  }

  /** @param {string} name */
  text(name) {
    const value = this.#values[name];
    return value === undefined ? undefined : `${value}`;
  }

  /** @param {string} name */
  boolean(name) {
    const value = this.#values[name];
    return value === undefined ? undefined : Boolean(value);
  }

  /** @param {string} name @param {readonly string[]} allowed */
  choice(name, allowed) {
    const value = this.text(name);
    if (value !== undefined && !allowed.includes(value)) throw this.invalid(name, value);
    return value;
  }

  /** The first of `allowed` is the default. @param {string} name @param {readonly string[]} allowed */
  choiceOrFirst(name, allowed) {
    return this.choice(name, allowed) ?? allowed[0];
  }

  /** @param {string} name @param {number} min @param {number} max */
  integer(name, min, max) {
    const value = this.#values[name];
    if (value === undefined) return undefined;
    const number = +value;
    if (!(number >= min && number <= max)) throw outOfRange(name);
    return Math.floor(number);
  }

  /** The value of a language tag's keyword, such as a calendar. @param {string} name */
  keyword(name) {
    const value = this.text(name);
    if (value !== undefined && !/^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i.test(value)) {
      throw new RangeError(`Invalid ${name} : ${value}`);
    }
    return value?.toLowerCase();
  }

  /** @param {string} name @param {string} value */
  invalid(name, value) {
    return new RangeError(`Value ${value} out of range for ${this.caller} options property ${name}`);
  }
}

/** @param {string} name */
function outOfRange(name) {
  return new RangeError(`${name} value is out of range.`);
}

/** A copy without the properties that are undefined. @param {object} options */
function withoutUndefined(options) {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

module.exports = { Options, outOfRange, withoutUndefined };
