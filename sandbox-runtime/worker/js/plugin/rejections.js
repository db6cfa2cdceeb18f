// A rejection that nothing handles fails no call, but must not vanish.
'use strict';

/** @type {Map<Promise<unknown>, unknown>} */
const unhandled = new Map();
// Bound now: the engine calls `track` in the middle of its own work, where no plugin code may run.
const remember = unhandled.set.bind(unhandled);
const forget = unhandled.delete.bind(unhandled);

/** @param {import('../operations').Operations['rejection']} rejection */
exports.track = ({ promise, reason, isHandled }) => (isHandled ? forget(promise) : remember(promise, reason));

let areFatal = false;

/** In a regression suite, one is most likely an assertion that was not awaited. */
exports.makeFatal = () => {
  areFatal = true;
};

exports.log = () => {
  const reasons = [...unhandled.values()];
  unhandled.clear();
  if (areFatal && reasons.length > 0) throw reasons[0];
  try {
    for (const reason of reasons) console.error('Unhandled rejection:', reason);
  } catch {
    // The plugin broke its own console.
  }
};
