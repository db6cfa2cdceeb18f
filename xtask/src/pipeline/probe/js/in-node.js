// The driver as a program for Node. node/mod.rs sends it one request, and reads each reply as it comes, so that a call
// that hangs costs no other its answer.
'use strict';

/** @type {any} */
const { process } = globalThis;
const load = (/** @type {string} */ specifier) => require(specifier);
const { readFileSync, writeSync } = load('node:fs');
const { stringify } = JSON;
const exit = process.reallyExit.bind(process);

/** Its mark tells a line from what the library prints. @param {string} line */
const send = (line) => writeSync(1, `\n\x01${line}\n`);

async function main() {
  if (['fs.write', 'child', 'worker'].some((right) => process.permission.has(right))) {
    throw new Error("Node's permission model is not in force");
  }
  const batch = JSON.parse(readFileSync(0, 'utf8'));
  // In the sandbox too, these end no call.
  for (const event of ['uncaughtException', 'unhandledRejection']) process.on(event, () => {});
  // biome-ignore lint/security/noGlobalEval: each call is source text, and this process is confined
  const answer = require('./driver')(load('./setup.json'), load, eval);
  send('loaded');
  for (const call of batch.calls) send(await answer(stringify({ ...batch, calls: [call] })));
}

main().then(
  () => exit(0),
  (error) => {
    send(stringify(String(error)));
    exit(1);
  },
);
