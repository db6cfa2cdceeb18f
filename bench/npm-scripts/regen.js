// Installs, bundles and tests every library; or, given a name and a version, moves that one.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const [moved, version] = process.argv.slice(2);
const install = moved ? ['install', '--save-exact', `${moved}@${version}`] : ['ci'];
execFileSync('npm', [...install, '--prefer-offline', '--no-audit', '--no-fund', '--ignore-scripts'], {
  cwd: 'libraries',
});

const names = moved ? [moved] : Object.keys(JSON.parse(readFileSync('libraries/package.json', 'utf8')).dependencies);
const bundle = (name) =>
  build({
    stdin: { contents: `module.exports = require('${name}');`, resolveDir: resolve('libraries') },
    bundle: true,
    format: 'cjs',
    outfile: `dist/${name}.cjs`,
  });
await Promise.all(names.map(bundle));

execFileSync('vitest', ['run', '--root=npm-scripts', '--reporter=dot', '--pool=threads'], {
  env: { ...process.env, LIBRARIES: names.join(' ') },
  stdio: 'inherit',
});
