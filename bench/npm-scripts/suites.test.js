// Runs the project's own regression suites under vitest, against the bundles and with no sandbox.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { describe, it } from 'vitest';

const require = createRequire(import.meta.url);
for (const name of process.env.LIBRARIES.split(' ')) {
  const modules = { 'node:test': { describe, it }, [name]: require(`../dist/${name}.cjs`) };
  const suite = readFileSync(new URL(`../../two/vendored/${name}/regression.test.js`, import.meta.url), 'utf8');
  new Function('require', suite)((specifier) => modules[specifier] ?? require(specifier));
}
