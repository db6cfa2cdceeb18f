'use strict';

// CLDR's npm packages, in the folder that the command line names.

const path = require('node:path');

const read = (file) => require(path.resolve(process.argv[2], 'node_modules', `cldr-${file}.json`));
const supplemental = (name) => read(`core/supplemental/${name}`).supplemental[name];

/** The locales that have nothing of their own, such as `de-DE`. */
const { defaultContent } = read('core/defaultContent');
const LOCALES = [...read('core/availableLocales').availableLocales.full, ...defaultContent].sort();

// ICU4X passes over zh-Hant-HK on the way up from Macao.
const PARENTS = { ...supplemental('parentLocales').parentLocale, 'zh-Hant-MO': 'zh-Hant' };
const shorten = (locale) => locale.replace(/-\w+$/, '');
const parentOf = (locale) => PARENTS[locale] ?? (locale.includes('-') ? shorten(locale) : 'und');

function readLocale(kind, locale, file) {
  if (defaultContent.includes(locale)) return readLocale(kind, shorten(locale), file);
  return read(`${kind}-full/main/${locale}/${file}`).main[locale];
}

module.exports = { LOCALES, parentOf, read, readLocale, supplemental };
