// Scores the suite that `add` writes for the old release of each pair, by what it says of the new one.

import { spawnSync } from 'node:child_process';
import { freshProject } from './pair.js';

function score(tool, pair) {
  const { cwd, printed, seconds } = freshProject(tool, pair);
  const vendored = (...args) => spawnSync(tool, ['vendored', ...args], { cwd, encoding: 'utf8' });
  const holdsInNode = vendored('test', pair.package, '--node').status === 0;
  const { status, stderr } = vendored('upgrade', `${pair.package}@${pair.new}`, '--no-behaviour');
  if (status === 2) throw new Error(`${pair.package} could not be upgraded\n${stderr}`);
  const failures = [...stderr.matchAll(/test failed: (.*)/g)].map(([, title]) => title);
  const fails = failures.length > 0;
  const byCall = failures.some((title) => !title.endsWith('keeps its exports'));
  const calls = Number(/answers? to (\d+) call/.exec(printed)?.[1] ?? 0);
  const outcome = pair.changed ? (fails ? 'fails' : 'MISSED') : fails ? 'FALSE ALARM' : 'passes';
  const notes = `${fails && !byCall ? ', by its exports' : ''}${holdsInNode ? '' : ', FAILS IN NODE'}`;
  const name = `${pair.package} ${pair.old} -> ${pair.new}`;
  console.log(`${name.padEnd(44)}${outcome.padEnd(13)}${calls} calls, ${seconds.toFixed(1)} s${notes}`);
  return { changed: pair.changed, fails, byCall, holdsInNode, calls, seconds };
}

export function scoreFirstSuites(tool, pairs) {
  const scores = pairs.map((pair) => score(tool, pair));
  const [changed, unchanged] = [true, false].map((label) => scores.filter((it) => it.changed === label));
  const share = (group, key) => `${group.filter((it) => it[key]).length} of ${group.length}`;
  const sorted = (key) => scores.map((it) => it[key]).sort((a, b) => a - b);
  const median = (key) => sorted(key)[scores.length >> 1];
  console.log(`
changed pairs whose suite fails    ${share(changed, 'fails')}; by a recorded call, ${share(changed, 'byCall')}
unchanged pairs whose suite fails  ${share(unchanged, 'fails')}
suites that pass in Node           ${share(scores, 'holdsInNode')}
recorded calls                     median ${median('calls')}
time of add                        median ${median('seconds').toFixed(2)} s, longest ${sorted('seconds').at(-1).toFixed(2)} s`);
}
