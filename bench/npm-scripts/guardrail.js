// Refuses a pin that is ahead of the app's version.

import { readFileSync } from 'node:fs';
import semver from 'semver';

const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { packages } = read('../two/examples/app/package-lock.json');
for (const [name, pinned] of Object.entries(read('libraries/package.json').dependencies)) {
  const { version } = packages[`node_modules/${name}`];
  if (semver.gt(pinned, version)) throw new Error(`${name} ${pinned} is ahead of the app's ${version}`);
  console.log(name, pinned, version);
}
