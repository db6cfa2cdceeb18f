'use strict';

// Compares the sandbox's ajv, with its entry file, against the published package in Node.
//
// Usage, from the repository's root, after `cargo xtask vendored regen`:
//   node sandbox-runtime/tests/parity/ajv/compare.js FOLDER
// FOLDER holds draft-07 files of the JSON Schema Test Suite, at any depth.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** A plugin that holds the probe and the cases, and for Node, the pinned ajv. */
function preparePlugin(plugin, suite) {
  const files = fs
    .readdirSync(suite, { recursive: true })
    .filter((name) => name.endsWith('.json'))
    .sort();
  const groups = files
    .flatMap((name) => JSON.parse(fs.readFileSync(path.join(suite, name), 'utf8')))
    .filter((group) => group.tests);
  if (groups.length === 0) throw new Error(`${suite} has no test cases`);
  const [, version] = /\[libraries\.ajv\][^[]*?version = "(.+?)"/.exec(fs.readFileSync('registry.toml', 'utf8'));
  const manifest = {
    name: 'ajv-probe',
    main: 'probe.js',
    dependencies: { ajv: version },
    insomnia: { permissions: { modules: ['ajv'] } },
  };
  fs.writeFileSync(path.join(plugin, 'package.json'), JSON.stringify(manifest));
  fs.writeFileSync(path.join(plugin, 'groups.json'), JSON.stringify(groups));
  fs.copyFileSync(path.join(__dirname, 'probe.js'), path.join(plugin, 'probe.js'));
  execFileSync('npm', ['install', '--silent', '--ignore-scripts', '--no-audit'], { cwd: plugin, stdio: 'inherit' });
}

function agreeOn(plugin, tag) {
  const args = ['sandbox', 'run', plugin, tag.name, '--timeout', '600s', '--memory', '256MiB'];
  const ours = JSON.parse(execFileSync('cargo', args, { maxBuffer: Infinity }));
  const node = JSON.parse(tag.run());
  const differing = Object.keys(node).filter((name) => node[name] !== ours[name]);
  for (const name of differing) console.log(`${name}\n  node: ${node[name]}\n  ours: ${ours[name]}`);
  console.log(`${tag.name}: ${differing.length} of ${Object.keys(node).length} differ`);
  return differing.length === 0;
}

const [suite] = process.argv.slice(2);
if (!suite) {
  console.error('usage: compare.js FOLDER');
  process.exit(2);
}
const plugin = fs.mkdtempSync(path.join(os.tmpdir(), 'ajv-probe-'));
try {
  preparePlugin(plugin, suite);
  const verdicts = require(plugin).templateTags.map((tag) => agreeOn(plugin, tag));
  process.exitCode = verdicts.every(Boolean) ? 0 : 1;
} finally {
  fs.rmSync(plugin, { recursive: true });
}
