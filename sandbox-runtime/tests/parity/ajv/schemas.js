'use strict';

// Seeded draft-07 schemas, each with values to validate, in the form of the JSON Schema Test Suite.

let state = 7;
const below = (bound) => {
  state = (state * 48271) % 2147483647;
  return state % bound;
};
const oneOf = (choices) => choices[below(choices.length)];
const some = (make) => Array.from({ length: 1 + below(3) }, make);
const name = () => oneOf(['a', 'b', 'é/~']);
const byName = (make) => Object.fromEntries(some(() => [name(), make()]));

function value(depth = 2) {
  if (depth === 0 || below(2)) return oneOf([null, true, 0, 1, 2.5, -3, '', 'a', 'ab', '😀😀']);
  return below(2) ? some(() => value(depth - 1)) : byName(() => value(depth - 1));
}

const PLAIN = {
  type: () => oneOf(['string', 'integer', 'number', 'array', 'object', ['null', 'boolean']]),
  const: () => value(1),
  enum: () => [value(1), 'other'],
  minimum: () => below(3),
  exclusiveMaximum: () => below(3),
  multipleOf: () => oneOf([0.5, 2]),
  minLength: () => below(4),
  pattern: () => oneOf(['^a', 'b$', '^.{2}$']),
  maxItems: () => below(3),
  uniqueItems: () => true,
  required: () => [name()],
  minProperties: () => below(3),
  $ref: () => oneOf(['#/definitions/shared', 'http://json-schema.org/draft-07/schema#']),
};

function schema(depth) {
  const inner = () => (below(8) ? schema(depth - 1) : below(2) === 0);
  const makers = { ...PLAIN };
  if (depth > 0) {
    for (const keyword of ['items', 'contains', 'additionalProperties', 'not', 'if', 'else']) makers[keyword] = inner;
    for (const keyword of ['allOf', 'anyOf', 'oneOf']) makers[keyword] = () => some(inner);
    for (const keyword of ['properties', 'patternProperties', 'dependencies']) makers[keyword] = () => byName(inner);
  }
  return Object.fromEntries(some(() => oneOf(Object.keys(makers))).map((keyword) => [keyword, makers[keyword]()]));
}

module.exports = () =>
  Array.from({ length: 100 }, (_, index) => ({
    description: `generated ${index}`,
    schema: { ...schema(2), definitions: { shared: { type: PLAIN.type() } } },
    tests: Array.from({ length: 5 }, () => ({ data: value() })),
  }));
