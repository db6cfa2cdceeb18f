import { spawnSync } from 'node:child_process';

/** Gives a command's stdout, and throws with all of its output if it fails. */
export function run([program, ...args], options = {}) {
  const { error, status, stdout, stderr } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    ...options,
  });
  if (status !== 0) throw error ?? new Error(`${program} ${args.join(' ')} failed\n${stdout}${stderr ?? ''}`);
  return stdout;
}
