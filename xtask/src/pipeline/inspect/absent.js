// Runs in the sandbox. Lists the globals, and the exports of built-in modules, that are not there.

/** @param {[module: string | null, name: string][]} names */
module.exports = (names) =>
  names
    .filter(([module, name]) => !(name in (module ? require(module) : globalThis)))
    .map(([module, name]) => (module ? `${module}.${name}` : name));
