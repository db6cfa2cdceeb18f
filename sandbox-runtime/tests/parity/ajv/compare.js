'use strict';

// Compares the sandbox's ajv, with its entry file, against the published package in Node.
//
// Usage, from the repository's root, after `cargo xtask vendored regen`:
//   node sandbox-runtime/tests/parity/ajv/compare.js [FOLDER]
// FOLDER holds draft-07 files of the JSON Schema Test Suite, at any depth, which add to the generated cases.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const generateGroups = require('./schemas');

function readSuite(suite) {
  const groups = fs
    .readdirSync(suite, { recursive: true })
    .filter((name) => name.endsWith('.json'))
    .sort()
    .flatMap((name) => JSON.parse(fs.readFileSync(path.join(suite, name), 'utf8')))
    .filter((group) => group.tests);
  if (groups.length === 0) throw new Error(`${suite} has no test cases`);
  return groups;
}

/** A plugin that holds the probe and the cases, and for Node, the pinned ajv. */
function preparePlugin(plugin, groups) {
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
  return differing.length === 0 && Object.keys(node).length > 0;
}

const [suite] = process.argv.slice(2);
const plugin = fs.mkdtempSync(path.join(os.tmpdir(), 'ajv-probe-'));
try {
  preparePlugin(plugin, [...generateGroups(), ...(suite ? readSuite(suite) : [])]);
  const verdicts = require(plugin).templateTags.map((tag) => agreeOn(plugin, tag));
  process.exitCode = verdicts.every(Boolean) ? 0 : 1;
} finally {
  fs.rmSync(plugin, { recursive: true });
}
