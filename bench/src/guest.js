// What a peer evaluates in each new context, bundled with the tag and its libraries. It is the least that a tag needs.

globalThis.call = (randomUUID, getItem, done, argument) => {
  globalThis.crypto = { randomUUID };
  globalThis.console ??= {};
  // A library looks for these globals as it loads.
  const run = require('bench:tag');
  const result = run({ store: { getItem } }, argument);
  if (typeof result === 'string') done(result);
  else result.then(done, (error) => done(String(error)));
};
