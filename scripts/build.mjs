// Builds dist/: the CommonJS code, the files that it reads at run time, and the ES-module wrappers.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const require = createRequire(import.meta.url);
const tsc = join(
  dirname(require.resolve('typescript/package.json')),
  require('typescript/package.json').bin.tsc,
);

const { status } = spawnSync(process.execPath, [tsc, '-p', root], { stdio: 'inherit' });
cpSync(join(root, 'src'), join(root, 'dist'), {
  recursive: true,
  filter: (path) => statSync(path).isDirectory() || /\.(cl|h|wgsl)$/.test(path),
});
process.exitCode = status ?? 1;

// The wrappers only forward, so that `import` and `require` share one instance.
for (const entry of Object.values(require('../package.json').exports)) {
  if (entry.import && existsSync(join(root, entry.require))) writeWrapper(entry);
}

function writeWrapper(entry) {
  const [built, wrapper] = [entry.require, entry.import].map((path) => join(root, path));
  const names = Object.keys(require(built));
  const head = "import api from './index.js';\nexport default api;\n";
  writeFileSync(wrapper, `${head}export const { ${names.join(', ')} } = api;\n`);
  const types = existsSync(join(dirname(built), 'types.d.ts')) ? "export type * from './types.js';\n" : '';
  const values = names.map((name) => `export declare const ${name}: typeof api.${name};\n`);
  writeFileSync(wrapper.replace(/\.mjs$/, '.d.mts'), head + types + values.join(''));
}
