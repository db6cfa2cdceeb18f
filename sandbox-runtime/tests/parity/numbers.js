'use strict';

// Numbers, where the standard leaves room or QuickJS errs.

module.exports = ({ check, checkEach, generate }) => {
  const digits = (r) => r.below(2 ** 26) * 2 ** 27 + r.below(2 ** 27);
  const scaled = (r, most) => Number(`${r.pick('', '-')}0.${digits(r)}e${r.below(2 * most) - most}`);
  const number = (r) => r.pick(scaled(r, 4), scaled(r, 25), r.below(4000) / 8 - 250, r.below(1e5) / 1000, digits(r));
  const edges = [0, -0, 5e-324, 2 ** 53, -(2 ** 63), 2 ** 64, -1.7e308, 1 / 0, -1 / 0, Number.NaN];

  const compare = (big, other) =>
    // biome-ignore lint/suspicious/noDoubleEquals: the loose operators are under test
    [big < other, big <= other, big > other, big >= other, big == other, big != other, other < big, other >= big]
      .map(Number)
      .join('');
  checkEach(
    'compare',
    generate((r) => {
      const other = number(r);
      const big = BigInt(Math.trunc(r.pick(other, other, number(r)))) + BigInt(r.below(3) - 1);
      return [big << r.pick(0n, 0n, 1n, 70n), r.pick(other, other, other, r.pick(...edges))];
    }),
    (big, other) => [compare(big, other), compare(big, String(other)), Number(big)],
  );
  checkEach(
    'radix',
    generate((r) => [r.pick(number(r), number(r), scaled(r, 60)), r.pick(2, 16, 36, 36, 2 + r.below(35))]),
    (value, radix) => value.toString(radix),
  );
  checkEach(
    'decimals',
    generate((r) => [number(r), r.pick(0, 1, 2, 2, r.below(30))]),
    (value, count) => [String(value), value.toFixed(count), value.toExponential(count), value.toPrecision(count + 1)],
  );
  checkEach(
    'parseInt',
    generate((r) => [r.text(30, [...'0101234567890abcdefz']), r.pick(2, 10, 16, 16, 32, 36, 36, 2 + r.below(35))]),
    Number.parseInt,
  );
  checkEach(
    'hypot',
    generate((r) => r.list(4, () => r.pick(number(r), number(r), number(r), r.pick(...edges)))),
    Math.hypot,
  );
  checkEach(
    'Math',
    generate((r) => [r.pick(scaled(r, 1), scaled(r, 3), r.below(9) - 4), scaled(r, 3)]),
    (x, y) => ['acos', 'asin', 'atan', 'atan2', 'exp', 'expm1', 'log2', 'tan'].map((name) => Math[name](x, y)),
  );
  check(
    () => [-2n < -5.5, -5.5 < -2n, -8n < -2.5, -(2n ** 70n) < -1e10, -1n < -1e300, -1n < -0.5],
    () => edges.map((value) => value.toString(36).slice(-12)),
    () => [0.9999999999999999, 35.99999999999999, 0.1, 1e21].map((value) => [value.toString(3), value.toString(36)]),
  );
};
