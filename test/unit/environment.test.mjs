import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

const { variables } = createRequire(import.meta.url)('../../dist/host/environment');
const root = new URL('../../', import.meta.url);
const read = (path) => readFileSync(new URL(path, root), 'utf8');

test('the manual lists the same variables as the table, with the same values', () => {
  const rows = read('docs/back-ends.md').matchAll(/^\| `([A-Z]\w+)` \| (.*?) \|/gm);
  expect([...rows].map(([, name, values]) => [name, values])).toEqual(
    Object.entries(variables).map(([name, { values }]) => [name, values]),
  );
});

test('every variable of ours that a script or test reads is in the table', () => {
  const files = ['test', 'harness', 'conformance', 'fuzz', 'bench', 'scripts', 'examples']
    .flatMap((folder) =>
      readdirSync(new URL(folder, root), { recursive: true }).map((name) => `${folder}/${name}`),
    )
    .filter((path) => /\.[cm]js$/.test(path));
  const names = [...files, 'vitest.config.mjs'].flatMap(
    (path) => read(path).match(/(?<=env\.)STRICTCL_\w+/g) ?? [],
  );
  expect(names).toContain('STRICTCL_REQUIRE_BACKENDS');
  expect(names.filter((name) => !(name in variables))).toEqual([]);
});
