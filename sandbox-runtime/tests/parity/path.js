'use strict';

const path = require('path').posix;

module.exports = ({ check, checkEach, generate }) => {
  const any = (r) => r.text(7, ['/', '/', '.', '..', 'a', 'bc', '.js']);
  checkEach(
    'one',
    generate((r) => [any(r)]),
    (text) => ['normalize', 'dirname', 'basename', 'extname', 'isAbsolute'].map((name) => path[name](text)),
  );
  checkEach(
    'parse',
    generate((r) => [`${any(r)}x${r.pick('', '.', '.js', '/')}`]),
    (text) => [path.parse(text), path.format(path.parse(text)), path.basename(text, '.js')],
  );
  checkEach(
    'two',
    generate((r) => [any(r), any(r)]),
    (a, b) => [path.join(a, b), path.resolve('/', a, b), path.relative(`/${a}`, `/${b}`)],
  );
  check(
    () => [
      path.join(),
      path.join('', ''),
      path.sep,
      path.delimiter,
      path.parse(''),
      path.parse('/'),
      path.basename('.js', '.js'),
    ],
    () => [path.format({ name: 'a', ext: 'js' }), path.format({ root: '/', dir: 'd', base: 'b', name: 'n' })],
    () => path.join('a', 1),
    () => path.resolve(null),
    () => path.relative('a'),
    () => path.extname(),
    () => path.format('a'),
  );
};
