// Sets up a pair of releases, once: a project that pins the old one, and each release as npm installs it.

import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../src/process.js';

export const ROOT = join(import.meta.dirname, '../..');
const SCRATCH = join(ROOT, 'target/probing');
const NPM_FLAGS = ['--prefer-offline', '--no-audit', '--no-fund', '--ignore-scripts'];

Object.assign(process.env, { CARGO_VENDORED_CACHE: join(SCRATCH, 'cache'), NO_COLOR: '1', TZ: 'UTC' });

/** Gives the folder, which `make` fills unless an earlier run has. */
function folder(name, make) {
  const path = join(SCRATCH, name.replaceAll('/', '+'));
  if (existsSync(join(path, '.ready'))) return path;
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
  writeFileSync(join(path, 'package.json'), '{}');
  make(path);
  writeFileSync(join(path, '.ready'), '');
  return path;
}

/** The folder in which `require` finds this release. */
export function installed(name, version) {
  return folder(`${name}@${version}`, (cwd) => run(['npm', 'install', `${name}@${version}`, ...NPM_FLAGS], { cwd }));
}

/** Makes a project that pins the old release. Gives what `add` printed, and its seconds. */
function addOld(tool, pair, cwd) {
  const vendored = (...args) => run([tool, 'vendored', ...args], { cwd });
  writeFileSync(join(cwd, 'package-lock.json'), '{"lockfileVersion": 3, "packages": {"": {}}}');
  vendored('init', '--app', '.');
  const flags = ['--module', pair.module, '--sandbox-only', 'scoring', ...pair.flags];
  const started = performance.now();
  const printed = vendored('add', `${pair.package}@${pair.old}`, ...flags);
  return { printed, seconds: (performance.now() - started) / 1000 };
}

/** A project after `add` of the old release. The new one is in the cache. */
export function project(tool, pair) {
  return folder(`${pair.package}@${pair.old}..${pair.new}`, (cwd) => {
    addOld(tool, pair, cwd);
    run([tool, 'vendored', 'diff', `${pair.package}@${pair.new}`, '--no-behaviour'], { cwd });
  });
}

/** A project that no earlier run has touched, with what `addOld` gives. */
export function freshProject(tool, pair) {
  const name = `first-suite-${pair.package}@${pair.old}`.replaceAll('/', '+');
  rmSync(join(SCRATCH, name), { recursive: true, force: true });
  const cwd = folder(name, () => {});
  return { cwd, ...addOld(tool, pair, cwd) };
}
