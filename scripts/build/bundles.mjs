// The steps that let users bundle dist/. docs/architecture.md says why each is needed.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('../..', import.meta.url));
const dist = join(root, 'dist');
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => name.replaceAll('\\', '/'));

/** Names stay, for stack traces. */
async function bundle(options) {
  const common = { absWorkingDir: root, bundle: true, platform: 'node', target: 'node20', write: false };
  const { outputFiles } = await build({ ...common, ...options });
  return outputFiles[0].text;
}

/** Writes the module that src/host/decoder.d.ts declares. */
export async function writeDecoder() {
  const licence = readFileSync(join(root, 'node_modules/@exodus/bytes/LICENSE'), 'utf8');
  const code = await bundle({
    stdin: {
      contents: "export { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';",
      resolveDir: root,
    },
    format: 'cjs',
    banner: { js: `/*! @exodus/bytes\n\n${licence}*/` },
  });
  writeFileSync(join(dist, 'host/decoder.js'), code);
}

/** `strictcl/compiler` as one ES module, for a page that has no bundler. */
export async function writeBrowserModule() {
  const entryPoints = ['./dist/api/compiler/entry.mjs'];
  const code = await bundle({
    entryPoints,
    platform: 'browser',
    target: 'es2023',
    format: 'esm',
    minify: true,
  });
  writeFileSync(join(dist, 'api/compiler/browser.mjs'), code);
}

/** In the ES modules that esbuild writes, `require` throws, even for Node's own modules. */
export function replaceBuiltInRequires() {
  for (const path of filesIn(dist, '.js').map((name) => join(dist, name))) {
    const code = readFileSync(path, 'utf8');
    const replaced = code.replaceAll(/\brequire(?=\(["']node:)/g, 'process.getBuiltinModule');
    if (replaced !== code) writeFileSync(path, replaced);
  }
}

/** Writes the module that each NAME.script.d.ts declares, and its text beside it. */
export async function writeScripts() {
  const ending = '.script.d.ts';
  const names = filesIn(join(root, 'src'), ending).map((name) => name.slice(0, -ending.length));
  for (const name of names) {
    const [title, file] = [`strictcl/${name}`, `./${basename(name)}.script.json`];
    const module = `exports.script = { name: '${title}', text: () => require('${file}') };\n`;
    writeFileSync(join(dist, `${name}.script.js`), module);
  }
  for (const name of names)
    writeFileSync(join(dist, `${name}.script.json`), JSON.stringify(await scriptText(name, [])));
}

/** A script holds the text of those that it can start, except itself and its `starters`. */
function scriptText(name, starters) {
  const chain = [...starters, name];
  async function loadText({ path }) {
    if (chain.includes(path)) return { contents: 'null', loader: 'json' };
    return { contents: await scriptText(path, chain), loader: 'text' };
  }
  function setup(bundler) {
    bundler.onResolve({ filter: /\.script\.json$/ }, ({ path, resolveDir }) => ({
      path: relative(dist, join(resolveDir, basename(path, '.script.json'))).replaceAll('\\', '/'),
      namespace: 'script',
    }));
    bundler.onLoad({ filter: /./, namespace: 'script' }, loadText);
  }
  return bundle({
    entryPoints: [`./dist/${name}.js`],
    format: 'iife',
    minifyWhitespace: true,
    lineLimit: 160,
    plugins: [{ name: 'scripts', setup }],
  });
}
