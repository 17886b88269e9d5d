import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const source = fileURLToPath(new URL('../../src', import.meta.url));
const layers = [
  'cli',
  'api',
  'frontend',
  'validation',
  'objects',
  'backends',
  'compiler',
  'host',
  'host',
  'common',
  'spec',
];
const depthOf = (path) => layers.indexOf(relative(source, path).split(sep)[0]);
const files = readdirSync(source, { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => join(source, name));

function importsOf(file) {
  const found = readFileSync(file, 'utf8').matchAll(/\b(?:from |import |require\(|import\()'(\.[^']*)'/g);
  return [...found].map(([, path]) => join(dirname(file), path));
}

test('every source file is in a layer', () => {
  expect(files.filter((file) => depthOf(file) < 0)).toEqual([]);
});

test('imports point down only', () => {
  const edges = files.flatMap((file) => importsOf(file).map((target) => [file, target]));
  expect(edges.length).toBeGreaterThan(files.length);
  expect(
    edges.filter(([file, target]) => !target.endsWith('.json') && depthOf(target) < depthOf(file)),
  ).toEqual([]);
});
