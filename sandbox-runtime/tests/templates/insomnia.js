// Renders with real nunjucks, set up the way that Insomnia 10 sets it up.
'use strict';

const nunjucks = require('nunjucks');
const [tag] = require('./plugin').templateTags;

const NO_ARGUMENTS = '__EMPTY_NUNJUCKS_ARG__';
const PAIRS = ['{{ }}', '{% %}', '{# #}'];

function decoded(argument) {
  const base64 = typeof argument === 'string' && /^b64::(.+)::46b$/.exec(argument)?.[1];
  return base64 ? Buffer.from(base64, 'base64').toString() : argument;
}

const environment = new nunjucks.Environment([], { autoescape: false, throwOnUndefined: true });
environment.addExtension(tag.name, {
  tags: [tag.name],
  parse(parser, nodes, lexer) {
    const { value: name } = parser.nextToken();
    const isBare = parser.peekToken().type === lexer.TOKEN_BLOCK_END;
    const args = isBare
      ? new nodes.NodeList(0, 0, [new nodes.Literal(0, 0, NO_ARGUMENTS)])
      : parser.parseSignature(null, true);
    parser.advanceAfterBlockEnd(name);
    return new nodes.CallExtensionAsync(this, 'run', args);
  },
  run(_context, ...args) {
    const done = args.pop();
    done(null, tag.run({}, ...args.filter((argument) => argument !== NO_ARGUMENTS).map(decoded)));
  },
});

/** The rendered text, or null when rendering fails. */
module.exports = async function render(template, variables) {
  if (!PAIRS.some((pair) => pair.split(' ').every((mark) => template.includes(mark)))) return template;
  return new Promise((resolve) => {
    environment.renderString(template, { ...variables, _: variables }, (error, text) => resolve(error ? null : text));
  });
};
