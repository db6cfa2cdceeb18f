'use strict';

// Sorting, also with the comparators that people write and the standard gives no meaning to.

const COMPARATORS = {
  consistent: (a, b) => a.key - b.key,
  boolean: (a, b) => a.key > b.key,
  neverEqual: (a, b) => (a.key > b.key ? 1 : -1),
  oneSided: (a, b) => (a.key < b.key ? -1 : 0),
  someMissing: (a, b) => (a.key % 7 ? a.key : undefined) - b.key,
  arbitrary: (a, b) => ((a.at * 31 + b.at * 17) % 5) - 2,
  mostlyLess: (a, b) => ((a.at + b.at) % 23 ? -1 : 1),
};

const fold = (hash, item) => (Math.imul(hash, 31) + item.at) | 0;

/** Stretches that rise, fall or jump about, so that there are runs of many lengths to merge. */
function items(count, spread, seed) {
  let [state, key, step] = [seed, 0, 0];
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  return Array.from({ length: count }, (_, at) => {
    if (below(spread) === 0) [key, step] = [below(300), below(5) - 2];
    key += step;
    return { key, at };
  });
}

module.exports = ({ check, checkEach, generate }) => {
  checkEach(
    'result and questions',
    generate((r) => [r.below(r.pick(10, 70, 300, 1200)), r.pick(1, 5, 40, 150), 1 + r.below(1e9)]),
    (...shape) =>
      Object.values(COMPARATORS).map((compare) => {
        let questions = 0;
        const sorted = items(...shape).sort((a, b) => {
          questions = fold(fold(questions, a), b);
          return compare(a, b);
        });
        return sorted.reduce(fold, questions);
      }),
  );
  check(
    () => [[3, 1, 2].sort((a, b) => a > b), [1, 2, 3].sort(() => -1), [1, 2, 3].toSorted(() => '-1')],
    () => Object.entries(Object.assign([], { 0: 3, 2: undefined, 3: 1 }).sort((a, b) => a - b)),
    () => [2, 1].sort(() => require('assert').fail('from the comparator')),
    () => [4, 3, 2, 1].map((_, __, all) => all.sort((a, b) => all.fill(0) && a - b).join())[0],
  );
};
