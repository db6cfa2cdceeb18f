'use strict';

// `RegExp.$1` and the other legacy statics.

const NAMES = ['input', '$_', 'lastMatch', '$&', 'lastParen', '$+', 'leftContext', '$`', 'rightContext', "$'"];
const GROUPS = [1, 2, 3, 9].map((group) => `$${group}`);
const PATTERNS = [
  'a',
  'ab',
  '(a)(b)?',
  '(?<n>b+)|(€)',
  '(.)(.)',
  'x*',
  '$',
  '^',
  '(?=(b))',
  '\\b',
  '()'.repeat(10) + '(b)',
];

const statics = () => [...NAMES, ...GROUPS].map((name) => RegExp[name]).join('|');

const USES = {
  exec: (pattern, text) => pattern.exec(text),
  test: (pattern, text) => pattern.test(text),
  match: (pattern, text) => text.match(pattern),
  matchAll: (pattern, text) => pattern.global && Array.from(text.matchAll(pattern), statics),
  search: (pattern, text) => text.search(pattern),
  split: (pattern, text) => text.split(pattern),
  splitOnce: (pattern, text) => text.split(pattern, 1),
  remove: (pattern, text) => text.replace(pattern, ''),
  replace: (pattern, text) => text.replace(pattern, '[$1]'),
  replaceAll: (pattern, text) => pattern.global && text.replaceAll(pattern, '-'),
  callback: (pattern, text) => text.replace(pattern, () => `<${RegExp.lastMatch},${RegExp.leftContext}>`),
  matchInCallback: (pattern, text) => text.replace(pattern, () => RegExp.lastMatch + /(z)/.test('z')),
  plainText: (_, text) => text.replace('a', 'b').split('b'),
};

/** Shows that the statics are still those of an earlier match. */
function after(work) {
  /(e)arlier/.test('an earlier one');
  return [work(), statics()];
}

module.exports = ({ check, checkEach, generate }) => {
  const cases = (r) => [r.pick(...PATTERNS), r.pick('', '', 'g', 'g', 'y', 'gi', 'gu', 'gy'), r.text(6, [...'aabb €'])];
  // Each use leaves out some rounds, which keeps the recorded answers short.
  for (const [name, use] of Object.entries(USES)) {
    checkEach(name, generate(cases).slice(0, -18), (source, flags, text) =>
      JSON.stringify(after(() => use(new RegExp(source, flags), text))),
    );
  }
  check(
    () => /(\d+)-(\w+)/.test('id 42-ab') && `${RegExp.$1}/${RegExp.$2}`,
    () => after(() => Object.assign(RegExp, { input: 12, $1: 'ignored', lastMatch: 'too' }).input),
    () => Object.getOwnPropertyDescriptor(RegExp, '$1'),
    () => after(() => class extends RegExp {}.$1),
    () => after(() => Buffer.from('YQ==', 'base64').toString('base64url') + atob(' YQ ')),
    () => after(() => require('path').basename('/a/b.js') + require('querystring').parse('a=%20+b').a),
    () => after(() => String(new URL('http://a/?b=%20').searchParams) + require('util').format('%s %d', 'a', 1)),
  );
};
