'use strict';

// A plugin whose tags say what ajv does, case by case. `compare.js` runs them in the sandbox and in Node.

const Ajv = require('ajv');
const groups = require('./groups.json');

const DRAFT_07 = 'http://json-schema.org/draft-07/schema';
const LENIENT = { strict: false, logger: false };
const WRONG_VALUES = [-1, 'text', [1, 1], { type: 1 }, null];

const OPTIONS = [
  {},
  { allErrors: true, verbose: true },
  { strict: true },
  { strictNumbers: false },
  { $data: true },
  { meta: false },
  { useDefaults: true, coerceTypes: true, removeAdditional: 'all' },
  { validateSchema: 'log' },
  { ownProperties: true },
  { inlineRefs: false, loopEnum: 1, messages: false },
  { defaultMeta: `${DRAFT_07}#` },
  { formats: { regex: /^never$/ } },
  { meta: { $id: 'https://example.com/meta', title: 'Meta', type: 'object', required: ['title'] } },
];

/** What an instance may be asked after it has accepted a schema, or before. */
const STEPS = {
  valid: (ajv) => ajv.validateSchema({ $schema: `${DRAFT_07}#`, type: 'string', pattern: '^a' }),
  invalid: (ajv) => ajv.compile({ minLength: '1', required: 'a' }),
  odd: (ajv) => [{ maximum: Infinity }, [], { $schema: '' }, { enum: [] }].map((schema) => ajv.validateSchema(schema)),
  'refer to it': (ajv) => verdict(ajv.compile({ $ref: DRAFT_07 }), { minLength: '1', pattern: '(' }),
  'refer into it': (ajv) => verdict(ajv.compile({ $ref: `${DRAFT_07}#/properties/minLength` }), '1'),
  'get it': (ajv) => verdict(ajv.getSchema('http://json-schema.org/schema'), { type: 1 }),
  'remove it': (ajv) => ajv.removeSchema(DRAFT_07).validateSchema({}),
  'remove a keyword': (ajv) => ajv.removeKeyword('minimum').validateSchema({ minLength: -1 }),
  'replace a keyword': (ajv) =>
    ajv
      .removeKeyword('format')
      .addKeyword({ keyword: 'format', validate: () => false })
      .validateSchema({ pattern: 'a' }),
  'replace a method': (ajv) => Object.assign(ajv, { validate: () => false }).validateSchema({}),
};

function verdict(validate, data) {
  return [validate(data), validate.errors, data];
}

function outcome(work) {
  try {
    return JSON.stringify(work());
  } catch (error) {
    // The engines word their own errors differently.
    return error.constructor === Error || error instanceof Ajv.MissingRefError ? error.message : error.name;
  }
}

function* suiteCases() {
  for (const [index, { description, schema, tests }] of groups.entries()) {
    for (const [number, { data }] of tests.entries()) {
      const run = (allErrors) => outcome(() => verdict(new Ajv({ ...LENIENT, allErrors }).compile(schema), data));
      yield [`${index}.${number} ${description}`, `${run(false)} ${run(true)}`];
    }
  }
}

/** Each of the suite's schemas with one keyword's value replaced, which makes most of them invalid. */
function* damagedSchemas() {
  for (const [index, { schema }] of groups.entries()) {
    for (const keyword of Object.keys(schema)) {
      for (const value of WRONG_VALUES) {
        const ajv = new Ajv(LENIENT);
        const message = outcome(() => typeof ajv.compile({ ...schema, [keyword]: value }));
        yield [`${index} ${keyword}: ${JSON.stringify(value)}`, JSON.stringify([message, ajv.errors])];
      }
    }
  }
}

function* optionCases() {
  for (const options of OPTIONS) {
    for (const [name, step] of Object.entries(STEPS)) {
      for (const isFirst of [true, false]) {
        const logged = [];
        const log = (text) => logged.push(text);
        const ajv = new Ajv({ ...options, logger: { log, warn: log, error: log } });
        const accept = () => ajv.validateSchema({ type: 'null' });
        const outcomes = (isFirst ? [step, accept] : [accept, step]).map((each) =>
          outcome(() => [each(ajv), ajv.errors]),
        );
        yield [
          `${JSON.stringify(options)} ${name}${isFirst ? ' first' : ''}`,
          JSON.stringify([outcomes, logged, ajv.opts.defaultMeta]),
        ];
      }
    }
  }
}

exports.templateTags = Object.entries({ suite: suiteCases, damaged: damagedSchemas, options: optionCases }).map(
  ([name, cases]) => ({
    name,
    run: () => JSON.stringify(Object.fromEntries(cases())),
  }),
);
