'use strict';

// Runs a parity script, in the sandbox or in Node, and gives a [question, answer] pair for each of its checks.

const MAX_QUESTION_LENGTH = 110;

/** Characters that trouble encoders: several bytes, a pair, lone surrogates, controls and escapes. */
const AWKWARD = [...'aZ0 é€😀\0\n\'"\\%+&=/', '\ud83d', '\ude00'];

module.exports = async (script, seed, rounds) => {
  const pending = [];
  const random = generator(seed);
  const ask = (question, work, withMessage) => pending.push([question, work, withMessage]);
  const source = (work) =>
    String(work)
      .replace(/\s+/g, ' ')
      .replace(/^(async )?\(\) => /, '');
  script({
    /** Compares what each function returns or throws. */
    check: (...works) => works.map((work) => ask(source(work), work, true)),
    /** The same, but an error's wording may differ. */
    checkCodes: (...works) => works.map((work) => ask(source(work), work, false)),
    /** Compares `work(...inputs)` for each list of inputs. */
    checkEach: (name, cases, work) =>
      cases.map((inputs) => ask(`${name} ${show(inputs)}`, () => work(...inputs), true)),
    /** Lists of generated inputs. */
    generate: (make) => Array.from({ length: rounds }, () => make(random)),
  });

  const answers = [];
  for (const [question, work, withMessage] of pending) {
    let answer;
    try {
      answer = show(await work());
    } catch (error) {
      answer = `throws ${withMessage ? show(error) : `${error.name} ${error.code}`}`;
    }
    answers.push([ascii(question).slice(0, MAX_QUESTION_LENGTH), ascii(answer)]);
  }
  return answers;
};

/** Seeded, so that both sides get the same inputs. */
function generator(seed) {
  let state = seed;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return Math.floor((state / 2147483647) * limit);
  };
  const pick = (...choices) => choices[below(choices.length)];
  const list = (max, make) => Array.from({ length: below(max + 1) }, make);
  const text = (max, pieces = AWKWARD) => list(max, () => pick(...pieces)).join('');
  const bytes = (length) =>
    Uint8Array.from({ length }, () => pick(below(256), below(256), 0x61, 0x80, 0xd8, 0xe2, 0xf0));
  return { below, bytes, list, pick, text };
}

/** Independent of `util.inspect`, which is itself under test. */
function show(value, depth = 0) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'function';
  if (typeof value === 'bigint') return `${value}n`;
  if (Object(value) !== value) return Object.is(value, -0) ? '-0' : String(value);
  if (depth > 4) return '...';
  if (value instanceof Error) return `${value.name} ${value.code} ${JSON.stringify(value.message)}`;
  const name = value.constructor?.name ?? 'null';
  if (value instanceof Uint8Array || value instanceof ArrayBuffer) {
    return `${name}<${Array.from(new Uint8Array(value), (byte) => byte.toString(16).padStart(2, '0')).join('')}>`;
  }
  if (Array.isArray(value)) return `[${value.map((item) => show(item, depth + 1)).join(', ')}]`;
  const entries = Object.entries(value).map(([key, item]) => `${key}: ${show(item, depth + 1)}`);
  return `${name === 'Object' ? '' : name}{${entries.join(', ')}}`;
}

function ascii(text) {
  return text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
