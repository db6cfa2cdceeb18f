'use strict';

// Resolving the options of a date format to a pattern.

const { settings } = require('../../bridge');
const native = require('../../native');
const { notOffered } = require('../internal/errors');
const { LocaleChoice, canonicalizeList } = require('./locales');
const { Options, withoutUndefined } = require('./options');

const STYLES = ['full', 'long', 'medium', 'short'];
/** @type {Record<string, string>} */
const HOUR_LETTERS = { h11: 'K', h12: 'h', h23: 'H', h24: 'k' };

const numeric = (/** @type {string} */ letter) => ({ '2-digit': letter + letter, numeric: letter });
const named = (/** @type {string} */ letter, /** @type {number} */ short) => ({
  narrow: letter.repeat(5),
  long: letter.repeat(4),
  short: letter.repeat(short),
});

/**
 * The pattern letters for each value of each component. The hour's letter depends on the hour cycle.
 * @type {Record<string, Record<string, string>>}
 */
const COMPONENTS = {
  weekday: named('E', 3),
  era: named('G', 3),
  year: numeric('y'),
  month: { ...named('M', 3), ...numeric('M') },
  day: numeric('d'),
  dayPeriod: named('B', 1),
  hour: numeric('H'),
  minute: numeric('m'),
  second: numeric('s'),
  fractionalSecondDigits: { 3: 'SSS', 2: 'SS', 1: 'S' },
  timeZoneName: {
    long: 'zzzz',
    short: 'z',
    longOffset: 'OOOO',
    shortOffset: 'O',
    longGeneric: 'vvvv',
    shortGeneric: 'v',
  },
};

/** The letters that can stand for a component in a pattern, where there are several. @type {Record<string, string>} */
const LETTERS = { weekday: 'Ec', month: 'ML', dayPeriod: 'Bb', hour: 'HhkK', timeZoneName: 'zOv' };

const DATE = ['weekday', 'year', 'month', 'day'];
const TIME = ['dayPeriod', 'hour', 'minute', 'second', 'fractionalSecondDigits'];

/**
 * @typedef {object} Purpose
 * @property {string} caller
 * @property {'date' | 'time'} [only] The kind of component that must be there, if either will not do.
 * @property {string[]} defaults The components that are added if none is there.
 */

/** @param {unknown} locales @param {unknown} values @param {Purpose} purpose */
function resolveDateFormat(locales, values, { caller, only, defaults }) {
  const tags = canonicalizeList(locales);
  if (values === null) throw new TypeError('Cannot convert undefined or null to object');
  const options = new Options(values, caller);
  const locale = new LocaleChoice(tags, options, 'NumberFormat');
  const usual = native.localeDefaults(locale.baseName);
  const calendar = locale.keyword('ca', options.keyword('calendar')) ?? usual.calendar;
  if (calendar !== 'gregory') throw notOffered(`The calendar ${calendar}`);
  const numberingSystem = locale.keyword('nu', options.keyword('numberingSystem')) ?? usual.numberingSystem;
  const hourCycle = readHourCycle(options, locale, usual.hourCycle);
  const timeZone = readTimeZone(options);
  const components = readComponents(options);
  options.choice('formatMatcher', ['basic', 'best fit']);
  const dateStyle = options.choice('dateStyle', STYLES);
  const timeStyle = options.choice('timeStyle', STYLES);

  if (dateStyle || timeStyle) {
    const [component] = Object.keys(components);
    if (only === 'date' && timeStyle) throw new TypeError('Invalid option : timeStyle');
    if (only === 'time' && dateStyle) throw new TypeError('Invalid option : dateStyle');
    if (component)
      throw new TypeError(`Can't set option ${component} when ${dateStyle ? 'date' : 'time'}Style is used`);
  } else if (![...(only === 'time' ? [] : DATE), ...(only === 'date' ? [] : TIME)].some((name) => components[name])) {
    for (const name of defaults) components[name] = 'numeric';
  }

  const hour = HOUR_LETTERS[hourCycle];
  const letters = Object.entries(components).map(([name, value]) => COMPONENTS[name][value]);
  const pattern = native.findDatePattern({
    locale: locale.baseName,
    numberingSystem,
    skeleton: letters.join('').replaceAll('H', hour),
    dateStyle: dateStyle ? STYLES.indexOf(dateStyle) : undefined,
    timeStyle: timeStyle ? STYLES.indexOf(timeStyle) : undefined,
    hour,
  });
  const hasHour = timeStyle || components.hour;
  return {
    format: { locale: locale.baseName, numberingSystem, timeZone, pattern },
    resolvedOptions: () =>
      withoutUndefined({
        locale: locale.tag,
        calendar,
        numberingSystem,
        timeZone,
        ...(hasHour && { hourCycle, hour12: hourCycle < 'h23' }),
        ...(dateStyle || timeStyle ? { dateStyle, timeStyle } : componentsOf(pattern)),
      }),
  };
}

/**
 * @param {InstanceType<typeof Options>} options @param {InstanceType<typeof LocaleChoice>} locale
 * @param {string} usual
 */
function readHourCycle(options, locale, usual) {
  const cycles = Object.keys(HOUR_LETTERS);
  const hour12 = options.boolean('hour12');
  let cycle = options.choice('hourCycle', cycles);
  // Node 20 keeps the locale's choice of counting from 0 or from 1, so midnight is 24:00 in en-US.
  const countsFromZero = ['h11', 'h23'].includes(cycles.find((cycle) => cycle === locale.asked.hc) ?? usual);
  if (hour12 !== undefined) cycle = cycles[(hour12 ? 0 : 2) + (countsFromZero ? 0 : 1)];
  return locale.keyword('hc', cycle, cycles) ?? usual;
}

/** @param {InstanceType<typeof Options>} options */
function readTimeZone(options) {
  const given = options.text('timeZone');
  if (given !== undefined) return native.canonicalTimeZone(given);
  // A system that is set to no zone keeps UTC.
  const keepsUtc = () => [0, 6].every((month) => new Date(2024, month).getTimezoneOffset() === 0);
  const name = settings.timeZone || (keepsUtc() ? 'UTC' : 'unknown');
  try {
    return native.canonicalTimeZone(name);
  } catch {
    throw notOffered(`Set TZ to an IANA name, or pass a timeZone: the host's time zone "${name}"`);
  }
}

/** @param {InstanceType<typeof Options>} options */
function readComponents(options) {
  /** @type {Record<string, string | number>} */
  const components = {};
  for (const [name, letters] of Object.entries(COMPONENTS)) {
    const value =
      name === 'fractionalSecondDigits' ? options.integer(name, 1, 3) : options.choice(name, Object.keys(letters));
    if (value !== undefined) components[name] = value;
  }
  return components;
}

/** As Node 20 does, this looks in the pattern's quoted text too. @param {string} pattern */
function componentsOf(pattern) {
  /** @type {Record<string, string | number>} */
  const components = {};
  for (const [name, spellings] of Object.entries(COMPONENTS)) {
    const values = Object.keys(spellings);
    const letters = LETTERS[name] ?? spellings[values[0]][0];
    const letter = [...letters].find((letter) => pattern.includes('cG'.includes(letter) ? letter.repeat(3) : letter));
    if (!letter) continue;
    const own = name === 'timeZoneName' ? values.filter((value) => spellings[value][0] === letter) : values;
    const longestFirst = own.sort((a, b) => spellings[b].length - spellings[a].length);
    const value = longestFirst.find((value) => pattern.includes(letter.repeat(spellings[value].length))) ?? 'short';
    components[name] = name === 'fractionalSecondDigits' ? Number(value) : value;
  }
  return components;
}

module.exports = { resolveDateFormat };
