'use strict';

const native = require('../../native');
const { notOffered } = require('../internal/errors');
const { Options } = require('./options');
const { joinTag, splitTag } = require('./tag');

const SUBTAGS = { language: /^([a-z]{2,3}|[a-z]{5,8})$/i, script: /^[a-z]{4}$/i, region: /^([a-z]{2}|\d{3})$/i };

class Locale {
  #tag;

  /** @param {unknown} tag @param {unknown} values */
  constructor(tag, values = undefined) {
    const missing = "First argument to Intl.Locale constructor can't be empty or missing";
    if (typeof tag !== 'string' && Object(tag) !== tag) throw new TypeError(missing);
    const text = `${tag}`;
    if (text === '') throw new RangeError(missing);
    this.#tag = native.canonicalizeLocale(text);
    if (values !== undefined) this.#tag = withOptions(this.#tag, new Options(values, 'ApplyOptionsToTag'));
  }

  toString() {
    return this.#tag;
  }

  maximize() {
    return new Locale(native.maximizeLocale(this.#tag));
  }

  minimize() {
    return new Locale(native.minimizeLocale(this.#tag));
  }

  get language() {
    const { language } = splitBaseName(this.baseName);
    return language === 'und' ? undefined : language;
  }

  get script() {
    return splitBaseName(this.baseName).script;
  }

  get region() {
    return splitBaseName(this.baseName).region;
  }

  get baseName() {
    return splitTag(this.#tag).baseName;
  }

  get calendar() {
    return this.#keyword('ca');
  }

  get caseFirst() {
    return this.#keyword('kf');
  }

  get collation() {
    return this.#keyword('co');
  }

  get hourCycle() {
    return this.#keyword('hc');
  }

  get numeric() {
    return this.#keyword('kn') === '';
  }

  get numberingSystem() {
    return this.#keyword('nu');
  }

  get calendars() {
    throw notOffered('Intl.Locale.prototype.calendars');
  }

  get collations() {
    throw notOffered('Intl.Locale.prototype.collations');
  }

  get hourCycles() {
    return [this.hourCycle ?? this.#defaults().hourCycle];
  }

  get numberingSystems() {
    return [this.numberingSystem ?? this.#defaults().numberingSystem];
  }

  get textInfo() {
    return { direction: native.localeConventions(this.#tag).rightToLeft ? 'rtl' : 'ltr' };
  }

  get timeZones() {
    if (this.region === undefined) return undefined;
    throw notOffered('Intl.Locale.prototype.timeZones');
  }

  get weekInfo() {
    if (this.#keyword('fw') ?? this.#keyword('rg') ?? this.calendar === 'iso8601') {
      throw notOffered(`The weekInfo of ${this.#tag}`);
    }
    const [firstDay, minimalDays, ...weekend] = Array.from(native.localeConventions(this.#tag).week, Number);
    return { firstDay, weekend, minimalDays };
  }

  /** @param {string} key */
  #keyword(key) {
    return splitTag(this.#tag).keywords[key];
  }

  /** A region that the language has no locale for may have its own hour cycle, which the data does not say. */
  #defaults() {
    const tag = this.baseName;
    if (native.findLocale({ tag, service: 'NumberFormat' }) !== tag) throw notOffered(`The locale data for ${tag}`);
    return native.localeDefaults(tag);
  }
}

Object.defineProperty(Locale.prototype, Symbol.toStringTag, { value: 'Intl.Locale', configurable: true });

/** @param {string} baseName @returns {Record<string, string | undefined>} */
function splitBaseName(baseName) {
  const [, language, script, region, variants] =
    baseName.match(/^(\w+)(?:-([A-Z]\w{3})\b)?(?:-([A-Z]{2}|\d{3})\b)?(?:-(.*))?$/) ?? [];
  return { language, script, region, variants };
}

/** @param {string} tag @param {InstanceType<typeof Options>} options */
function withOptions(tag, options) {
  const { baseName, keywords, others } = splitTag(tag);
  const subtags = splitBaseName(baseName);
  for (const [name, form] of Object.entries(SUBTAGS)) {
    const value = options.text(name);
    if (value !== undefined && !form.test(value)) throw new RangeError('Incorrect locale information provided');
    subtags[name] = value ?? subtags[name];
  }
  const given = {
    ca: options.keyword('calendar'),
    co: options.keyword('collation'),
    hc: options.choice('hourCycle', ['h11', 'h12', 'h23', 'h24']),
    kf: options.choice('caseFirst', ['upper', 'lower', 'false']),
    kn: options.boolean('numeric')?.toString(),
    nu: options.keyword('numberingSystem'),
  };
  for (const [key, value] of Object.entries(given)) keywords[key] = value ?? keywords[key];
  return native.canonicalizeLocale(joinTag(Object.values(subtags).filter(Boolean).join('-'), keywords) + others);
}

module.exports = { Locale };
