'use strict';

// Corners of the language in which QuickJS by itself answers otherwise than V8.

module.exports = ({ check }) => {
  check(
    () => ({ ...'a€', ...'', ...1, ...null, b: 2 }),
    () => ({ ...`${'a'.repeat(600)}${'b'.repeat(600)}`.concat('c') })[1200],
    () => ['\\\n', '\\\r', '\\\\\n', '[\\\n]', '\u2028', '\\\u2029', '\\/'].map((source) => new RegExp(source).source),
    () => {
      const seen = [];
      const fields = [2014, Number.NaN, 3, 4, 5, 6, 7, 8].map((field) => ({
        valueOf: () => seen.push(field) && field,
      }));
      return [new Date(...fields).getTime(), Date.UTC(...fields), seen];
    },
  );
};
