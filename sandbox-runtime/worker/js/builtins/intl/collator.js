'use strict';

const native = require('../../native');
const { notOffered } = require('../internal/errors');
const { LocaleChoice, canonicalizeList } = require('./locales');
const { Options } = require('./options');
const { callable, defineService, remember } = require('./service');
const { joinTag, splitTag } = require('./tag');

/** How many characters of texts and keys a collator keeps, counting some for each entry's own size. */
const MAX_KEPT = 2 ** 22;
const ENTRY_SIZE = 128;

/** The collations that ICU4X has beyond each language's standard one. */
const COLLATIONS = /^(de-phonebk|es-trad|sv-trad|fi-trad|zh-(pinyin|stroke|zhuyin)|\w+-(emoji|eor))$/;

// ICU4X has no rules for searching. Apart from these letters, they are the rules for sorting of these languages, of
// the German telephone book, or else of the root locale.
const OWN_SEARCH_RULES = /^(az|bs|ca|cs|da|es|fi|fo|gl|he|hr|is|kl|ko|nb|nn|no|se|sk|smn|sv|tr)$/;
const SEARCHED_DIFFERENTLY =
  /[\u0338\u0590-\u06ff\u0e00-\u0eff\u1100-\u11ff\u2260\uaa80-\uaadf\uac00-\ud7ff\ufb1d-\ufdff\ufe70-\ufefc]/;

class Collator {
  #resolved;
  #compare;

  /** @param {unknown} locales @param {unknown} options */
  constructor(locales, options) {
    ({ resolved: this.#resolved, compare: this.#compare } = resolve(locales, options, 'Intl.Collator'));
  }

  resolvedOptions() {
    return { ...this.#resolved };
  }

  get compare() {
    return this.#compare;
  }
}

/** @param {unknown} locales @param {unknown} values @param {string} caller */
function resolve(locales, values, caller) {
  const tags = canonicalizeList(locales);
  const options = new Options(values, caller);
  const usage = options.choiceOrFirst('usage', ['sort', 'search']);
  const locale = new LocaleChoice(tags, options, 'Collator');
  const language = locale.baseName.split('-')[0];
  const co = locale.keyword('co', options.keyword('collation'));
  if (co !== undefined && (usage === 'search' || !COLLATIONS.test(`${language}-${co}`))) {
    throw notOffered(`The collation ${co} for ${locale.baseName}`);
  }
  // A tag spells true as an empty value.
  const numericOption = options.boolean('numeric')?.toString().replace('true', '');
  const numeric = locale.keyword('kn', numericOption, ['', 'false']) === '';
  const cases = ['upper', 'lower', 'false'];
  const kf = locale.keyword('kf', options.choice('caseFirst', cases), cases);
  const sensitivity = options.choiceOrFirst('sensitivity', ['variant', 'base', 'accent', 'case']);

  // Node sorts Montenegro's Serbian as Cyrillic.
  let rules = { baseName: locale.baseName.replace('sr-ME', 'sr'), co };
  if (usage === 'search') {
    if (language === 'sr') throw notOffered('The usage "search" for Serbian');
    rules =
      language === 'de'
        ? { baseName: 'de', co: 'phonebk' }
        : { baseName: OWN_SEARCH_RULES.test(language) ? language : 'und', co };
  }
  const collation = {
    locale: joinTag(rules.baseName, { co: rules.co, kf, kn: numeric ? '' : undefined }),
    sensitivity,
    ignorePunctuation: options.boolean('ignorePunctuation') ?? false,
  };
  const { ignorePunctuation, caseFirst } = native.resolveCollation(collation);
  const isUsual = co === undefined || co === usualCollation(locale.baseName);
  return {
    resolved: {
      locale: isUsual ? locale.tag : joinTag(locale.baseName, { ...splitTag(locale.tag).keywords, co }),
      usage,
      sensitivity,
      ignorePunctuation,
      collation: isUsual ? 'default' : co,
      numeric,
      caseFirst,
    },
    compare: comparer(collation, usage === 'search'),
  };
}

/** Only Chinese has a name for the order that it has by default. @param {string} locale */
function usualCollation(locale) {
  return native.maximizeLocale(locale).includes('-Hant') ? 'stroke' : 'pinyin';
}

/**
 * Compares sort keys. It keeps them, since a sort meets each text many times.
 * @param {native.Collation} collation @param {boolean} isSearch
 */
function comparer(collation, isSearch) {
  /** @type {Map<string, string>} */
  const keys = new Map();
  let kept = 0;

  /** @param {string} text */
  function addKey(text) {
    if (isSearch && SEARCHED_DIFFERENTLY.test(text)) throw notOffered(`The usage "search" for the text ${text}`);
    const key = native.sortKey({ collation, text: text.isWellFormed() ? text : withoutLoneSurrogates(text) });
    kept += text.length + key.length + ENTRY_SIZE;
    if (kept > MAX_KEPT) {
      keys.clear();
      kept = 0;
    } else {
      keys.set(text, key);
    }
    return key;
  }

  /** @param {unknown} a @param {unknown} b */
  return (a, b) => {
    const first = `${a}`;
    const second = `${b}`;
    const firstKey = keys.get(first) ?? addKey(first);
    const secondKey = keys.get(second) ?? addKey(second);
    return firstKey < secondKey ? -1 : firstKey === secondKey ? 0 : 1;
  };
}

/** Rust cannot hold a lone surrogate. What stands in for it sorts in the same place. @param {string} text */
function withoutLoneSurrogates(text) {
  return text.replace(/\p{Surrogate}/gu, (unit) => String.fromCharCode(0xd7ff, unit.charCodeAt(0) + 0x800));
}

const find = remember((locales, options) => resolve(locales, options, 'String.prototype.localeCompare').compare);
/** @type {ReturnType<typeof comparer> | undefined} */
let compareByDefault;

/** The comparison that `localeCompare` makes. @param {unknown} locales @param {unknown} options */
function findComparer(locales, options) {
  if (locales !== undefined || options !== undefined) return find(locales, options);
  compareByDefault ??= find(locales, options);
  return compareByDefault;
}

module.exports = { Collator: defineService(callable(Collator), 'Collator'), findComparer };
