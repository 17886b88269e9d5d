// Builds dist/: the CommonJS code, the texts that it embeds, and the ES-module wrappers.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { replaceBuiltInRequires, writeBrowserModule, writeDecoder, writeScripts } from './build/bundles.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const require = createRequire(import.meta.url);
const tsc = join(
  dirname(require.resolve('typescript/package.json')),
  require('typescript/package.json').bin.tsc,
);

const { status } = spawnSync(process.execPath, [tsc, '-p', root], { stdio: 'inherit' });
embedFiles('compiler', '.', /\.(cl|wgsl)$/, 'embedded');
embedDigest(['compiler', 'common', 'spec', 'backends/translating', 'api/compiler']);
embedFiles('backends/null', 'profiles', /\.json$/, 'profileFiles');
embedFiles('api/icd', 'transport', /\.[ch]$/, 'transportFiles');
await writeDecoder();
replaceBuiltInRequires();
await writeScripts();
process.exitCode = status ?? 1;

// Each API's entry loads its index.js at first use. The ES wrappers only forward, so that all share one instance.
for (const entry of Object.values(require('../package.json').exports)) {
  const folder = entry.require && join(root, dirname(entry.require));
  if (folder && existsSync(join(folder, 'index.js'))) writeEntry(folder);
}
await writeBrowserModule();

/** Writes the module that the embedded.d.ts in `owner` declares, with the matching files of one of its folders. */
function embedFiles(owner, part, ending, exported) {
  const folder = join(root, 'src', owner, part);
  const names = readdirSync(folder, { recursive: true }).filter((name) => ending.test(name));
  const texts = names
    .sort()
    .map((name) => [name.replaceAll('\\', '/'), readFileSync(join(folder, name), 'utf8')]);
  const module = `exports.${exported} = ${JSON.stringify(Object.fromEntries(texts), null, 2)};\n`;
  writeFileSync(join(root, 'dist', owner, 'embedded.js'), module);
}

/** Hashes the sources, because dist/ may hold files that an earlier build left behind. */
function embedDigest(folders) {
  const hash = createHash('sha256');
  for (const folder of folders.map((name) => join(root, 'src', name))) {
    const names = readdirSync(folder, { recursive: true }).filter((name) => /\.(ts|cl|wgsl)$/.test(name));
    for (const name of names.sort()) hash.update(`${name}\0`).update(readFileSync(join(folder, name)));
  }
  appendFileSync(join(root, 'dist/compiler/embedded.js'), `exports.digest = '${hash.digest('hex')}';\n`);
}

function writeEntry(folder) {
  const write = (name, ...lines) => writeFileSync(join(folder, name), `${lines.join('\n')}\n`);
  const api = require(join(folder, 'index.js'));
  const names = Object.keys(api);
  write(
    'entry.js',
    "const { lazyExports } = require('../lazy-exports.js');",
    `module.exports = lazyExports(${JSON.stringify(names)}, () => require('./index.js'));`,
  );
  // TypeScript loads no types of Node unless a file or the user's settings ask for them.
  write(
    'entry.d.ts',
    ...(basename(folder) === 'compiler' ? [] : ['/// <reference types="node" />']),
    "import api = require('./index.js');",
    'export = api;',
  );
  const head = ["import api from './entry.js';", 'export default api;'];
  write('entry.mjs', ...head, `export const { ${names.join(', ')} } = api;`);
  // An index with named exports has classes, which a constant of their type would not stand for.
  if (api.__esModule) return write('entry.d.mts', ...head, "export * from './index.js';");
  const types = existsSync(join(folder, 'types.d.ts')) ? ["export type * from './types.js';"] : [];
  write(
    'entry.d.mts',
    ...head,
    ...types,
    ...names.map((name) => `export declare const ${name}: typeof api.${name};`),
  );
}
