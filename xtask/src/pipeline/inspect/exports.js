// Runs in the sandbox. Lists what a module exports, with each export's type.
function describeModule(specifier) {
  const loaded = require(specifier);
  const exports = [];
  for (const name of Object(loaded) === loaded ? Object.keys(loaded) : []) {
    if (name === '__esModule') continue;
    try {
      exports.push([name, typeof loaded[name]]);
    } catch {
      exports.push([name, 'getter']);
    }
  }
  return { type: typeof loaded, exports: Object.fromEntries(exports) };
}

module.exports = (specifiers) =>
  Object.fromEntries(specifiers.map((specifier) => [specifier, describeModule(specifier)]));
