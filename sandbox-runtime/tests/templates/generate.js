// `node generate.js SEED COUNT` prints templates with Insomnia's answers, as one JSON object a line.
// A `supported` template keeps to the syntax that the manual lists; the others may hold anything.
'use strict';

const render = require('./insomnia');
const variables = require('./variables.json');

let [state, count] = process.argv.slice(2).map(Number);

function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}

const pick = (choices) => choices[below(choices.length)];
const oneOf = (...makers) => pick(makers)();
const several = (most, make) => Array.from({ length: below(most + 1) }, make);
const words = (text) => text.split(' ');

const SPACES = [' ', ' ', '\n', '\r\n', '\t', '\u00a0'];
const TEXTS = [...SPACES, ...words('a é 😀 } % - " \' \\ }} %} \ufeff \u0085 \u2028 \u000b \u3000 \u0000'), '{ ', '# '];
const PATHS = words(
  "a key i empty nothing yes no again wide encoded 2fa it's é if list numbers obj odd valued missing missing.a.b nothing.a " +
    "_ _._ _.a _['a-b'] _[key] obj.a.a obj[key] obj[i] obj[yes] obj[nothing] obj[missing] obj[1.0] obj.length obj.nope " +
    "list[i] list['1'] list[2] list[3] list[3][1] list[4].k list[9] list[obj[key]] list.length wide.length wide[0] wide[3] a[5]",
);
const UNSUPPORTED = words(
  "a-b _.a-b a|upper a~a 1+1 i*2 7%2 4/2 -i +1 --1 -1[0] (a) [1] {a:1} a==a i<2 a.trim() a.trim a.b i.a list.0 list['01'] " +
    'list[-1] list[0.5] obj[list] obj.constructor toString range _.range wide[1] 1e3 1.5e3 0x10 .5 r/a/ k=1 a"b a\\x61 obj.true',
).concat('not a', 'a if yes else i', 'a or i', 'a in list', 'a is string');
const STATEMENTS = [
  '{% if yes %}y{% endif %}',
  '{% for x in list %}.{% endfor %}',
  '{% set a = 1 %}',
  '{% raw %}',
  '{% t-x %}',
];
const SCRAPS = [...TEXTS, ...words('{{ {% {# #} { # . , [ ] ( ) | 0 t raw endraw none')];

const space = () => several(2, () => pick(SPACES)).join('');
const text = () => several(4, () => pick(TEXTS)).join('');
const dash = () => pick(['', '', '-']);
const digits = () => below(10) + several(pick([1, 3, 25]), () => below(10)).join('');

function quoted() {
  const quote = pick(`'"`);
  const piece = () =>
    oneOf(
      () => `\\${pick([...'nrtbu0x\\\'"\n😀'])}`,
      () => pick(words('a é 😀 }} %} {{ {# #} , \n')),
    );
  return quote + several(4, piece).join('') + quote;
}

function encoded() {
  const bytes = oneOf(
    () => Buffer.from(text()),
    () => Buffer.from(several(6, () => below(256))),
  );
  const damage = (base64) => base64.replace(/./g, (digit) => (below(8) ? digit : pick([...' =*Ł\n\u2028', ''])));
  const base64 = bytes.toString(pick(['base64', 'base64url']));
  return `'${pick(['', '', '', ' '])}b64::${below(3) ? base64 : damage(base64)}::46b'`;
}

const supportedExpression = () =>
  oneOf(
    () => pick(PATHS),
    () => pick(PATHS).replace(/[.[\]]/g, (mark) => space() + mark + space()),
    () => `numbers[${below(12)}]`,
    () => quoted() + pick(['', '', '.length']),
    encoded,
    () => pick(['', '', ' -', ' - ']) + digits() + pick(['', '.', `.${digits()}`, `.000000${digits()}`]),
    () => pick(['true', 'false', 'null', 'none', ' -0', '9'.repeat(310), "'__EMPTY_NUNJUCKS_ARG__'"]),
  );

function raw(name = pick(['raw', 'verbatim'])) {
  const inside = () =>
    oneOf(
      text,
      text,
      () => pick(['{{ a }}', '{% t %}', '#} {#', `{%- end${name} %}`]),
      () => (below(3) ? '' : `{%${name}%} {%end${name}%}`),
    );
  return `{%${dash()}${space()}${name}${space()}${dash()}%}${several(3, inside).join('')}{%${space()}end${name} %}`;
}

const part = (expression) =>
  oneOf(
    text,
    text,
    raw,
    () => `{{${dash()}${space()}${expression()}${space()}${dash()}}}`,
    () => `{%${dash()}${space()}t ${several(3, () => space() + expression() + space())}${dash()}%}`,
    () => `{#${dash()}${pick([text(), '{% t %}', '{{ missing }}', '{#', ''])}${dash()}#}`,
  );

const supportedTemplate = () => part(supportedExpression) + several(3, () => part(supportedExpression)).join('');

function damaged(template) {
  const characters = [...template];
  for (let edits = 1 + below(3); edits > 0; edits--) {
    characters.splice(below(characters.length + 1), below(3), ...several(1, () => pick(SCRAPS)));
  }
  return characters.join('');
}

const anyTemplate = () =>
  oneOf(
    () => damaged(supportedTemplate()),
    () => damaged(supportedTemplate()),
    () => several(8, () => pick(SCRAPS)).join(''),
    () => damaged(part(() => pick(UNSUPPORTED))),
    () => pick([`{{ ${pick(UNSUPPORTED)} }}`, `{% t ${pick(UNSUPPORTED)} %}`, pick(STATEMENTS)]),
  );

async function main() {
  for (let index = 0; index < count; index++) {
    const supported = index % 2 === 0;
    const template = supported ? supportedTemplate() : anyTemplate();
    // A Rust text cannot hold half of a surrogate pair. No right answer equals the stand-in.
    const answer = (await render(template, variables))?.replace(/\p{Surrogate}/gu, '(half)') ?? null;
    console.log(JSON.stringify({ template, supported, answer }));
  }
}

main();
