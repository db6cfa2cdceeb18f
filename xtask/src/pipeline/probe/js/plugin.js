// The driver as a plugin. Its top level loads the library, so the heap image holds that, and a fresh state is cheap.
'use strict';

const load = (/** @type {string} */ specifier) => require(specifier);
// biome-ignore lint/security/noGlobalEval: each call is source text, and this is the sandbox
const answer = require('./driver')(load('./setup.json'), load, eval);

exports.templateTags = [
  { name: 'answer', run: (/** @type {unknown} */ _context, /** @type {string} */ request) => answer(request) },
];
