// Scores `diff` on pairs of real releases, each of which is labelled as changed or unchanged.

import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { run } from '../src/process.js';
import { scoreFirstSuites } from './first-suite.js';
import { installed, project, ROOT } from './pair.js';

const options = { 'first-suite': { type: 'boolean' }, show: { type: 'boolean' }, tool: { type: 'string' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [file, ...only] = positionals;

/** The dev profile, which `cargo xtask` runs. */
function buildTool() {
  run(['cargo', 'build', '--package', 'cargo-vendored'], { cwd: ROOT, stdio: ['ignore', 'pipe', 'inherit'] });
  return join(ROOT, 'target/debug/cargo-vendored');
}

/** Whether each call differs between the two releases in Node. */
function differInNode(pair, calls) {
  const [before, after] = [pair.old, pair.new].map((version) => {
    const command = ['node', join(import.meta.dirname, 'in-node.cjs'), pair.module, ...calls];
    const printed = run(command, { cwd: installed(pair.package, version), timeout: 60_000 });
    return JSON.parse(printed.split('\n').at(-1));
  });
  return calls.map((_, index) => before[index] !== after[index]);
}

/** The report of the whole command, and its seconds by the clock and of the processor. */
function diff(tool, pair) {
  const command = [tool, 'vendored', 'diff', `${pair.package}@${pair.new}`, '--offline', '--format', 'json'];
  const cwd = project(tool, pair);
  const started = performance.now();
  const lines = run(['sh', '-c', '"$@" && times', 'sh', ...command], { cwd })
    .trimEnd()
    .split('\n');
  const seconds = (performance.now() - started) / 1000;
  const cpu = [...lines.at(-1).matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + m * 60 + Number(s), 0);
  return { ...JSON.parse(lines.slice(0, -2).join('\n')).libraries[0].behaviour, seconds, cpu };
}

function score(tool, pair) {
  const { calls, differences, unprobed, seconds, cpu } = diff(tool, pair);
  const witnesses = pair.changed ? [pair.witness] : [];
  const verdicts = differInNode(pair, [...differences.map(({ call }) => call), ...witnesses]);
  if (pair.changed && !verdicts.pop()) throw new Error(`the witness of ${pair.package} does not differ in Node`);
  const found = differences.length > 0;
  const outcome = pair.changed ? (found ? 'found' : 'MISSED') : found ? 'FALSE ALARM' : 'silent';
  const name = `${pair.package} ${pair.old} -> ${pair.new}`;
  const figures = `${differences.length} in ${calls} calls, ${seconds.toFixed(1)} s, ${cpu.toFixed(1)} s of CPU`;
  console.log(`${name.padEnd(44)}${outcome.padEnd(13)}${unprobed ?? figures}`);
  differences.forEach(({ call, before, after }, index) => {
    if (!values.show && pair.changed && verdicts[index]) return;
    const mark = verdicts[index] ? '' : 'NOT IN NODE  ';
    console.log(`    ${mark}${call}  ::  ${before.slice(0, 100)}  ->  ${after.slice(0, 100)}`);
  });
  return { changed: pair.changed, found, verdicts, seconds, cpu };
}

function summarise(scores) {
  const share = (changed) => {
    const group = scores.filter((it) => it.changed === changed);
    return `${group.filter((it) => it.found).length} of ${group.length}`;
  };
  const spread = (key) => {
    const sorted = scores.map((it) => it[key]).sort((a, b) => a - b);
    return `median ${sorted[sorted.length >> 1].toFixed(2)} s, longest ${sorted.at(-1).toFixed(2)} s`;
  };
  const verdicts = scores.flatMap((it) => it.verdicts);
  console.log(`
changed pairs with a difference    ${share(true)}
unchanged pairs with a difference  ${share(false)}
reported calls that differ in Node ${verdicts.filter(Boolean).length} of ${verdicts.length}
time of the whole command          ${spread('seconds')}
its time of CPU                    ${spread('cpu')}`);
}

const tool = values.tool ? resolve(values.tool) : buildTool();
const pairs = JSON.parse(readFileSync(file, 'utf8')).filter((pair) => only.length === 0 || only.includes(pair.package));
if (values['first-suite']) scoreFirstSuites(tool, pairs);
else summarise(pairs.map((pair) => score(tool, pair)));
