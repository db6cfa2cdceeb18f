'use strict';

// What `Date.parse` takes and refuses.

const NUMBERS = '0 1 2 00 01 02 07 12 13 23 24 29 30 31 32 49 50 59 60 99 100 530 999 0000 0530 1970 2024 2400'.split(
  ' ',
);
const LONG_NUMBERS = '12345 000000 002024 275760 271821 0000000001 000000000012 999999999 1234567890123'.split(' ');
const WORDS = 'T t Z z UT utc GMT EST pdt CET am PM Jan february MARCH Sept Dec. Mon Tuesday at é ['.split(' ');
const MARKS = [...'  --::..//,++()', '(a (b) 1)', '\t', '\n', '\0', '\u00a0', '\u2028', '\u202f', '\ufeff', '\u2212'];

const FORMS = [
  '2024-03-10T05:30:15.123Z',
  '2024-02-30t24:00:00.000z',
  '+002024-12-31T23:59+05:30',
  '-000001-01-01T00:00:00-0800',
  '+275760-09-13T01:00:00+01:00',
  '-271821-04-19T23:00:00-01:00',
  '2024-03-10 05:30:15.123456 +0100',
  '2024-03',
  'Sun, 10 Mar 2024 05:30:15 GMT',
  'Sun Mar 10 2024 05:30:15 GMT-0500 (Eastern Standard Time)',
  'Sunday, 10-Mar-24 05:30:15 EST',
  'March 10, 2024 5:30 PM',
  '3/10/2024, 12:30:15\u202fAM',
  '2024/3/10 5:30 UTC+5:30',
  '10.03.2024 05:30',
];

module.exports = ({ checkEach, generate }) => {
  const piece = (r) => r.pick(...r.pick(NUMBERS, NUMBERS, NUMBERS, LONG_NUMBERS, WORDS, WORDS, MARKS, MARKS, MARKS));
  const damaged = (r) => {
    const pieces = r.pick(...FORMS).match(/\d+|[a-z]+|./gi);
    r.list(3, () => pieces.splice(r.below(pieces.length + 1), r.pick(0, 1, 1, 2), ...r.list(1, () => piece(r))));
    return pieces.join('');
  };
  const jumbled = (r) => r.list(6, () => piece(r) + r.pick('', ' ', ' ', ':', '-')).join('');
  const parse = (...texts) =>
    texts.map((text) => (Object.is(Date.parse(text), +new Date(text)) ? Date.parse(text) : '?'));

  checkEach(
    'form',
    [...FORMS, `${' '.repeat(200)}2024-03-10`].map((form) => [form]),
    parse,
  );
  for (const make of [damaged, jumbled]) {
    checkEach(
      make.name,
      generate((r) => Array.from({ length: 12 }, () => make(r))),
      parse,
    );
  }
};
