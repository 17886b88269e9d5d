// Holds the tree to docs/architecture.md. Imports of types count like any other.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/** In each folder, a part imports only from those after it. The parts in an inner list do not import one another. */
const orders = {
  src: [
    'cli',
    'api',
    'frontend',
    'validation',
    'objects',
    'backends',
    ['compiler', 'host'],
    'common',
    'spec',
  ],
  'src/compiler': ['back', ['legalise', 'transform'], 'analysis', 'front', 'library', 'ir'],
  'src/compiler/front': ['lower', 'check', 'parse', 'preprocess'],
  'src/backends': [['native', 'webgpu', 'cpu', 'null'], 'in-memory', 'translating', 'formats'],
  'src/backends/cpu': ['checks', 'threads', 'memory'],
  'src/backends/native': ['queue', 'programs', 'quirks', 'memory', 'driver'],
};

const root = new URL('../../', import.meta.url);
const read = (path) => readFileSync(new URL(path, root), 'utf8');
const filesIn = (folder, ending) =>
  readdirSync(new URL(folder, root), { recursive: true })
    .filter((name) => ending.test(name))
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`);

const sources = filesIn('src', /\.ts$/);

function importsOf(file) {
  const found = read(file).matchAll(
    /\b(?:from |import |require\(|import\(|import\.meta\.url\)\()\s*'(\.[^']*)'/g,
  );
  return [...found].map(([, path]) => posix.join(posix.dirname(file), path));
}

const sourceAt = (path) => [`${path}.ts`, `${path}/index.ts`].find((file) => existsSync(new URL(file, root)));
const imports = new Map(
  sources.map((file) => [file, importsOf(file).flatMap((path) => sourceAt(path) ?? [])]),
);
const edges = [...imports].flatMap(([file, targets]) => targets.map((target) => [file, target]));

/** The sub-folder of `folder` that holds the file, if any does. */
const partOf = (folder, file) => new RegExp(`^${folder}/([^/]+)/`).exec(file)?.[1];

function reachableFrom(file) {
  const reached = new Set(imports.get(file));
  for (const next of reached) for (const target of imports.get(next)) reached.add(target);
  return reached;
}

test.each(Object.entries(orders))('imports point down in %s', (folder, order) => {
  const parts = new Set(sources.flatMap((file) => partOf(folder, file) ?? []));
  expect([...parts].sort()).toEqual(order.flat().sort());

  const depthOf = (part) => order.findIndex((level) => [level].flat().includes(part));
  const between = edges
    .map(([file, target]) => ({ file, target, from: partOf(folder, file), to: partOf(folder, target) }))
    .filter(({ from, to }) => from && to && from !== to);
  expect(between.length).toBeGreaterThan(0);
  expect(between.filter(({ from, to }) => depthOf(to) <= depthOf(from))).toEqual([]);
});

test('docs/architecture.md names every folder of those orders', () => {
  const page = read('docs/architecture.md');
  const parts = Object.values(orders).flat(2);
  expect(parts.filter((part) => !page.includes(`\`${part}/\``))).toEqual([]);
});

test('every source file is in a layer', () => {
  expect(sources.filter((file) => !partOf('src', file))).toEqual([]);
});

test('no import circle crosses a folder', () => {
  const crossing = edges.filter(([file, target]) => posix.dirname(file) !== posix.dirname(target));
  const inCircles = crossing.filter(([file, target]) => reachableFrom(target).has(file));
  expect(inCircles.map((edge) => edge.join(' imports '))).toEqual([]);
});

test("the back ends and the layers below them leave Node's modules and `process` to src/host", () => {
  const portable = sources.filter((file) => /^src\/(backends|compiler|common|spec)\//.test(file));
  expect(portable.filter((file) => /'node:|(?<![`\w.-])process\.\w/.test(read(file)))).toEqual([]);
});

test('one file reads the environment', () => {
  expect(sources.filter((file) => /\bprocess\.env\b/.test(read(file)))).toEqual(['src/host/environment.ts']);
});

// Tests may also take their random cases from the generators in fuzz/.
test.each([
  ['test', ['fuzz', 'harness']],
  ['conformance', ['harness']],
  ['bench', ['harness']],
  ['fuzz', ['harness']],
  ['harness', []],
])('of the other scripts, %s/ imports only %j', (folder, allowed) => {
  const others = ['test', 'conformance', 'bench', 'fuzz', 'harness'].filter((other) => other !== folder);
  const imported = filesIn(folder, /\.[cm]js$/).flatMap(importsOf);
  expect(others.filter((other) => imported.some((path) => path.startsWith(`${other}/`)))).toEqual(allowed);
});
