'use strict';

// The pieces of a language tag that is in canonical form, such as `de-CH-u-co-phonebk`.

/** @typedef {Record<string, string | undefined>} Keywords */

/** The `u` extension's keywords are apart from the other extensions. @param {string} tag */
function splitTag(tag) {
  /** @type {Keywords} */
  const keywords = Object.create(null);
  if (!/-.-/.test(tag)) return { baseName: tag, keywords, others: '' };
  const privateUse = tag.match(/-x-.*/)?.[0] ?? '';
  const [baseName, ...extensions] = tag.slice(0, tag.length - privateUse.length).split(/(?=-.-)/);
  const unicode = extensions.find((extension) => extension.startsWith('-u-')) ?? '';
  for (const [, key, value] of unicode.matchAll(/-(\w\w)\b((?:-\w{3,})*)/g)) keywords[key] = value.slice(1);
  return { baseName, keywords, others: extensions.filter((other) => other !== unicode).join('') + privateUse };
}

/** @param {string} baseName @param {Keywords} keywords */
function joinTag(baseName, keywords) {
  const keys = Object.keys(keywords).filter((key) => keywords[key] !== undefined);
  const pairs = keys.sort().map((key) => (keywords[key] ? `${key}-${keywords[key]}` : key));
  return pairs.length > 0 ? `${baseName}-u-${pairs.join('-')}` : baseName;
}

module.exports = { joinTag, splitTag };
