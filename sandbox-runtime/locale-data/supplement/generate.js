'use strict';

// Writes `data.tsv`: the CLDR facts that ICU4X's data leaves out and that Node's answers depend on.
// Run it in Node 20 as `node generate.js FOLDER`, where FOLDER has CLDR's npm packages; docs/intl.md lists them.

const fs = require('node:fs');
const path = require('node:path');
const { LOCALES, parentOf, read, supplemental } = require('./cldr');
const { dates } = require('./dates');
const { numbers } = require('./numbers');
const { UNITS, units } = require('./units');
const { sharedZones, zoneNames } = require('./zones');

/** The languages that dates, numbers and lists are written in, each with all of its regions. */
const LANGUAGES =
  `af ar bg bn ca cs cy da de el en es et fa fi fil fr he hi hr hu id is it ja ko lt lv ms nb nl no pl pt ro
  ru sk sl sv ta th tr uk ur vi zh`.split(/\s+/);

function* defaults(locale) {
  const { calendar, hourCycle, numberingSystem } = new Intl.DateTimeFormat(locale, {
    hour: 'numeric',
  }).resolvedOptions();
  yield ['calendar', calendar];
  yield ['hourCycle', hourCycle];
  yield ['numberingSystem', numberingSystem];
}

/** What does not vary by locale. */
function* shared() {
  const aliases = ['zh-CN', 'zh-HK', 'zh-MO', 'zh-SG', 'zh-TW', 'sr-BA', 'sr-ME', 'sr-RS', 'sr-XK'];
  const candidates = [...LOCALES, ...aliases].sort();
  for (const service of ['NumberFormat', 'Collator', 'PluralRules']) {
    const isKnown = (locale) => new Intl[service](locale).resolvedOptions().locale === locale;
    yield [`locales/${service}`, ...candidates.filter(isKnown)];
  }
  yield ['languages', ...LANGUAGES];

  for (const [language, ranges] of Object.entries(read('core/supplemental/pluralRanges').supplemental.plurals)) {
    const results = Object.entries(ranges).filter(([, result]) => result !== 'other');
    const fields = results.map(([name, result]) => `${name.replace(/pluralRange-start-|-end/g, '')} ${result}`);
    if (fields.length > 0) yield [`pluralRanges/${language}`, ...fields];
  }

  yield* sharedZones();

  const weekOf = (region) => {
    const { firstDay, minimalDays, weekend } = new Intl.Locale(`en-${region}`).weekInfo;
    return [firstDay, minimalDays, ...weekend].join('');
  };
  const regions = new Set(Object.values(supplemental('weekData')).flatMap(Object.keys));
  const unusual = [...regions].filter((region) => /^[A-Z]{2}$/.test(region) && weekOf(region) !== weekOf('001'));
  yield ['weeks', `other ${weekOf('001')}`, ...unusual.sort().map((region) => `${region} ${weekOf(region)}`)];
}

const isOffered = (locale) =>
  LANGUAGES.includes(locale.split('-')[0]) && new Intl.NumberFormat(locale).resolvedOptions().locale === locale;

function entries(locale) {
  const rows = [defaults, dates, zoneNames, numbers, units].flatMap((part) => [...part(locale)]);
  return rows.filter((row) => row.length > 1).map((row) => row.join('\t'));
}

/** Whether a line says what goes without saying, or what ICU4X has. ICU4X can lose a region's own name for a unit. */
function isRedundant(line, locale, inherited) {
  const [key, ...fields] = line.split('\t');
  const [kind, name] = key.split('/');
  if (kind === 'unit') return !UNITS.includes(name.replace(/^\w+-/, '')) && parentOf(locale) === 'und';
  const isOwnCode = kind === 'currencySymbol' && fields.every((symbol) => symbol === name);
  return isOwnCode && !inherited.some((line) => line.startsWith(key));
}

// A locale lists only the entries in which it differs from its parent.
const lines = [];
for (const locale of ['und', ...LOCALES.filter(isOffered)]) {
  const inherited = locale === 'und' ? [] : entries(parentOf(locale));
  const own = entries(locale).filter((line) => !inherited.includes(line) && !isRedundant(line, locale, inherited));
  if (locale === 'und') own.push(...[...shared()].map((row) => row.join('\t')));
  if (own.length > 0) lines.push(`[${locale}]`, ...own);
}
fs.writeFileSync(path.join(__dirname, 'data.tsv'), `${lines.join('\n')}\n`);
