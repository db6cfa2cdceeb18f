// Usage: node in-node.cjs MODULE CALL...
// Prints each call's answer as JSON, with the module that the current folder has. It shares no code with the tool, and
// sees less than a caller can: it takes only what survives JSON, and does not tell one error from another.

const [specifier, ...calls] = process.argv.slice(2);
const lib = require('node:module').createRequire(`${process.cwd()}/`)(specifier);

function plain(_key, value) {
  if (value instanceof RegExp || typeof value === 'bigint' || typeof value === 'function') return typeof value + value;
  return value;
}

async function answer(call) {
  try {
    const value = await new Function('lib', `return ${call}`)(lib);
    if (Object(value) !== value) return `${typeof value} ${String(value)}`;
    try {
      return JSON.stringify(value, plain);
    } catch {
      return 'circular';
    }
  } catch {
    return 'throws';
  }
}

async function main() {
  const answers = [];
  for (const call of calls) answers.push(await answer(call));
  process.stdout.write(`\n${JSON.stringify(answers)}`, () => process.exit());
}
process.on('unhandledRejection', () => {});
main();
