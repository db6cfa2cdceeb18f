'use strict';

const native = require('../../native');
const { LocaleChoice, canonicalizeList } = require('./locales');
const { Options } = require('./options');
const { defineService, joinParts } = require('./service');

/**
 * The conjunctions that change before some items: the language, the usual text, the items and the changed text.
 * @type {[string, string, RegExp, string][]}
 */
const CHANGES = [
  ['es', ' y ', /^(i|hi(?![ae]))/i, ' e '],
  ['es', ' o ', /^(o|ho|8|11( |$))/i, ' u '],
  ['he', ' \u05d5', /^\P{Script=Hebrew}/u, ' \u05d5-'],
];

class ListFormat {
  #resolved;
  #patterns;

  /** @param {unknown} locales @param {unknown} values */
  constructor(locales, values) {
    const tags = canonicalizeList(locales);
    if (values !== undefined && Object(values) !== values) throw new TypeError('invalid_argument');
    const options = new Options(values, 'Intl.ListFormat');
    this.#resolved = {
      locale: new LocaleChoice(tags, options, 'NumberFormat').baseName,
      type: options.choiceOrFirst('type', ['conjunction', 'disjunction', 'unit']),
      style: options.choiceOrFirst('style', ['long', 'short', 'narrow']),
    };
    this.#patterns = native.listPatterns(this.#resolved).map((pattern) => pattern.split('{0}'));
  }

  resolvedOptions() {
    return { ...this.#resolved };
  }

  /** @param {Iterable<unknown>} [list] */
  format(list) {
    return joinParts(this.#toParts(list));
  }

  /** @param {Iterable<unknown>} [list] */
  formatToParts(list) {
    return this.#toParts(list);
  }

  /** @param {Iterable<unknown>} list */
  #toParts(list = []) {
    const items = [...list].map((item) => {
      if (typeof item !== 'string') throw new TypeError(`Iterable yielded ${String(item)} which is not a string`);
      return item;
    });
    const texts = items.length === 1 ? ['', ''] : this.#patterns[items.length === 2 ? 0 : 1];
    /** @type {{ type: string, value: string }[]} */
    const parts = [];
    const add = (/** @type {string} */ type, value = '') => {
      const last = parts.at(-1);
      if (type === 'literal' && last?.type === type) last.value += value;
      else if (value) parts.push({ type, value });
    };
    for (const [index, item] of items.entries()) {
      const isLast = index === items.length - 1;
      add('literal', isLast ? this.#conjunction(texts[texts.length - 2], item) : texts[Math.min(index, 2)]);
      add('element', item);
      if (isLast) add('literal', texts.at(-1));
    }
    return parts;
  }

  /** @param {string} usual @param {string} item */
  #conjunction(usual, item) {
    const own = this.#resolved.locale.split('-')[0];
    const change = CHANGES.find(([language, text, items]) => language === own && text === usual && items.test(item));
    return change?.[3] ?? usual;
  }
}

module.exports = { ListFormat: defineService(ListFormat, 'NumberFormat') };
