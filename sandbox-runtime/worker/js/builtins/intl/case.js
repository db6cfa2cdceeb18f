'use strict';

const native = require('../../native');
const { DEFAULT_LOCALE, canonicalizeList } = require('./locales');

/** @param {boolean} upper */
function caseChanger(upper) {
  /** @param {string} text @param {unknown} locales */
  return (text, locales) => {
    const locale = (canonicalizeList(locales)[0] ?? DEFAULT_LOCALE).split('-')[0];
    if (!['az', 'el', 'lt', 'tr'].includes(locale)) return upper ? text.toUpperCase() : text.toLowerCase();
    return text.replace(/\P{Surrogate}+/gu, (run) => native.changeCase({ locale, text: run, upper }));
  };
}

module.exports = { toLocaleLowerCase: caseChanger(false), toLocaleUpperCase: caseChanger(true) };
