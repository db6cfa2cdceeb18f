'use strict';

// Choosing a locale from those that the caller asks for.

const native = require('../../native');
const { notOffered } = require('../internal/errors');
const { joinTag, splitTag } = require('./tag');

const DEFAULT_LOCALE = 'en-US';

/** @typedef {InstanceType<typeof import('./options').Options>} Options */
/** @typedef {'NumberFormat' | 'Collator' | 'PluralRules'} Service Dates and lists have the locales of numbers. */

/** @param {any} locales @returns {string[]} */
function canonicalizeList(locales) {
  if (locales === undefined) return [];
  if (locales === null) throw new TypeError('Cannot convert undefined or null to object');
  const isOne = typeof locales === 'string' || locales[Symbol.toStringTag] === 'Intl.Locale';
  const tags = new Set();
  Array.prototype.forEach.call(isOne ? [locales] : locales, (/** @type {unknown} */ tag) => {
    if (typeof tag !== 'string' && Object(tag) !== tag) throw new TypeError('Language ID should be string or object.');
    tags.add(native.canonicalizeLocale(`${tag}`));
  });
  return [...tags];
}

/** The first of the tags that Node has a locale for, as that locale and the tag's keywords. */
class LocaleChoice {
  /** @type {import('./tag').Keywords} */
  asked = Object.create(null);
  /** @type {import('./tag').Keywords} */
  #used = {};

  /** @param {string[]} tags @param {Options} options @param {Service} service */
  constructor(tags, options, service) {
    options.choice('localeMatcher', ['lookup', 'best fit']);
    this.baseName = DEFAULT_LOCALE;
    for (const tag of tags) {
      const found = native.findLocale({ tag, service });
      if (!found) continue;
      if (tag.includes('-posix')) throw notOffered(`The locale ${tag}`);
      this.baseName = found;
      this.asked = splitTag(tag).keywords;
      break;
    }
  }

  /**
   * An option's value, or else the tag's. The keyword stays in the resolved tag unless the option overrides it.
   * @param {string} key @param {string | undefined} option @param {string[]} [allowed]
   */
  keyword(key, option, allowed) {
    const asked = this.asked[key];
    if (asked === undefined || allowed?.includes(asked) === false) return option;
    if (option === undefined || option === asked) this.#used[key] = asked;
    return option ?? asked;
  }

  get tag() {
    return joinTag(this.baseName, this.#used);
  }
}

module.exports = { DEFAULT_LOCALE, LocaleChoice, canonicalizeList };
