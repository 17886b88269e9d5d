// Holds the declared parameters to the functions that take them.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';

const require = createRequire(import.meta.url);
const dist = fileURLToPath(new URL('../../dist', import.meta.url));
const { prototypes, parametersOf } = require('../../dist/frontend/prototypes');
const { nameInC } = require('../../dist/frontend/public-call');
const entryPoints = Object.keys(require('../../dist/frontend/entry-points'));
const cFunctions = Object.keys(require('strictcl/c')).filter((name) => name.startsWith('cl'));
const lookups = ['clGetExtensionFunctionAddress', 'clGetExtensionFunctionAddressForPlatform'];

test('each entry point is declared, and nothing else is', () => {
  expect(Object.keys(prototypes).sort()).toEqual([...entryPoints.map(nameInC), ...lookups].sort());
});

test('strictcl/c has exactly the functions that are declared with a C result', () => {
  const inC = Object.keys(prototypes).filter((name) => prototypes[name].result !== null);
  expect(cFunctions.toSorted()).toEqual(inC.sort());
});

test.each(Object.keys(prototypes))('the lengths of %s name its own integer parameters', (entryPoint) => {
  const parameters = parametersOf(entryPoint, 'c');
  const integers = parameters
    .filter(({ kind, length }) => kind === 'integer' && !length)
    .map(({ name }) => name);
  expect(integers).toEqual(
    expect.arrayContaining(parameters.flatMap(({ length }) => length?.parameter ?? [])),
  );
  expect(new Set(parameters.map(({ name }) => name)).size).toBe(parameters.length);
});

const itemTypes = {
  integer: () => 'number',
  handle: (type) => `c.${type}`,
  string: () => 'string',
  bytes: () => 'Uint32Array',
  pointer: () => 'ArrayBuffer',
  struct: (type, language) => (language === 'c' && type !== 'cl_buffer_region' ? `c.${type}` : 'never'),
  callback: () => '(() => void)',
  userData: () => 'unknown',
};

/** A TypeScript type that the parameter must accept. */
function typeOf({ kind, type, length, out, nullable }, language) {
  if (out && language === 'js' && kind !== 'bytes') return 'true';
  const isList = length && kind !== 'bytes' && (kind !== 'struct' || length !== 1);
  const takesNull = nullable && (kind !== 'integer' || isList);
  return `${itemTypes[kind](type, language)}${isList ? '[]' : ''}${takesNull ? ' | null' : ''}`;
}

/** OpenCL 3.0 defines no properties for pipes, and a recorded command takes a queue only with another extension. */
function mustBeNull(entryPoint, { name, type }) {
  return type === 'cl_pipe_properties' || (entryPoint.startsWith('clCommand') && name === 'command_queue');
}

/** Two lines that compile only if the function takes these types, and no more parameters than these. */
function checksOf(call, entryPoint, language) {
  const types = parametersOf(entryPoint, language).map((parameter) =>
    mustBeNull(entryPoint, parameter) ? 'null' : typeOf(parameter, language),
  );
  return [
    `${call}(${types.map((type) => `sample<${type}>()`).join(', ')});`,
    `${types.length} satisfies Required<Parameters<typeof ${call}>>['length'];`,
  ];
}

test('the entry points and the C functions have the declared parameters, in number and type', () => {
  const lines = [
    `import core = require(${JSON.stringify(join(dist, 'frontend/entry-points'))});`,
    `import c = require(${JSON.stringify(join(dist, 'api/c'))});`,
    'declare function sample<Type>(): Type;',
    ...entryPoints.flatMap((name) => checksOf(`core.${name}`, nameInC(name), 'js')),
    ...cFunctions.flatMap((name) => checksOf(`c.${name}`, name, 'c')),
  ];
  const folder = mkdtempSync(join(tmpdir(), 'strictcl-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'calls.ts'), lines.join('\n'));
  const tsc = join(
    dirname(require.resolve('typescript/package.json')),
    require('typescript/package.json').bin.tsc,
  );
  const options = ['--ignoreConfig', '--noEmit', '--strict', '--module', 'node20', '--types', 'node'];
  const { status, stdout } = spawnSync(process.execPath, [tsc, ...options, join(folder, 'calls.ts')], {
    encoding: 'utf8',
  });
  const errors = stdout.replace(/^.*calls\.ts\((\d+),\d+\)/gm, (_, line) => lines[line - 1]);
  expect({ status, errors }).toEqual({ status: 0, errors: '' });
});
