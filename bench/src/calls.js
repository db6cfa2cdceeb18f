// The rows that time one call of a tag, in a host that is already running.

import { join } from 'node:path';
import { comparison, ratio, timing, verdict } from './figures.js';
import { run } from './process.js';
import { BENCH, host, npmScripts, PEERS, projects, requirePeer, write } from './setup.js';
import { tags } from './tags.js';

const ROUNDS = [
  { seconds: 0.4, samples: 3 },
  { seconds: 1, samples: 20 },
];

export const callRows = Object.fromEntries(Object.keys(tags).map((name) => [name, () => measure(name)]));

function measure(name) {
  const ours = callOurs(name).samples;
  const script = bundleForPeers(name);
  const peer = ['node', '--no-node-snapshot', join(BENCH, 'src/peer.js')];
  const peers = ['emscripten', 'vm', 'isolated'].map((kind) => submit([...peer, kind], name, { script }).samples);
  const [emscripten, ...v8] = peers.map((theirs) => ratio(theirs, ours));
  const { title, target = {} } = tags[name];
  const verdicts = [
    target.emscripten && verdict(`${target.emscripten}× emscripten`, emscripten >= target.emscripten),
    target.v8 && verdict(`${target.v8}× V8`, Math.min(...v8) >= target.v8),
  ];
  return [title, timing(ours), ...peers.map((theirs) => comparison(theirs, ours)), verdicts.filter(Boolean).join('; ')];
}

export function callOurs(name, project = tags[name].project ?? 'two') {
  return submit([host()], name, { project: projects[project](), plugin: plugin(name) });
}

function submit(command, name, files) {
  const { argument = '', expected } = tags[name];
  return JSON.parse(run(command, { input: JSON.stringify({ ...files, argument, expected, rounds: ROUNDS }) }));
}

/** Writes a tag as a plugin, and gives its folder. */
export function plugin(name) {
  const { modules, capabilities, top = '', run: tag } = tags[name];
  write(`plugins/${name}/package.json`, JSON.stringify({ name, insomnia: { permissions: { modules, capabilities } } }));
  return join(
    write(`plugins/${name}/index.js`, `${top} exports.templateTags = [{ name: 'bench', run: ${tag} }];`),
    '..',
  );
}

/** One minified script, whose value is the function to call. */
function bundleForPeers(name) {
  const { top = '', run: tag, peersGetOurAjv, project } = tags[name];
  const libraries = project ? PEERS : join(npmScripts(), 'libraries');
  const alias = { 'bench:tag': write(`guests/${name}.cjs`, `${top} module.exports = ${tag};`) };
  if (peersGetOurAjv) {
    const bundle = JSON.stringify(join(projects.two(), 'vendored/dist/ajv.js'));
    alias.ajv = write('guests/our-ajv.cjs', `module.exports = require(${bundle}).ajv();`);
  }
  const { outputFiles } = requirePeer('esbuild').buildSync({
    entryPoints: [join(BENCH, 'src/guest.js')],
    nodePaths: [join(libraries, 'node_modules')],
    alias,
    bundle: true,
    minify: true,
    footer: { js: 'call' },
    write: false,
  });
  return write(`guests/${name}.min.js`, outputFiles[0].text);
}
