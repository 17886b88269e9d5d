import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { command, scratchFolder } from '../../harness/strictcl-command.mjs';
import { loadModule } from '../support/typed-module.mjs';
import { typeErrors } from '../support/typescript.mjs';

const { folder, write, strictcl } = scratchFolder({ 'package.json': '{ "type": "module" }' });
const read = (name) => readFileSync(join(folder, name), 'utf8');
mkdirSync(join(folder, 'node_modules'));
symlinkSync(
  fileURLToPath(new URL('../../', import.meta.url)),
  join(folder, 'node_modules/strictcl'),
  'junction',
);

const kernels = `
typedef struct { float3 at; long id; } Body;
typedef struct { int3 at; long id; } Cell;
struct Scene { Body bodies[2]; union { int i; float f; } tag; struct { uchar flag; }; };
kernel void move(global Body *bodies, constant float4 *pull, float dt) {}
kernel void mixed(local int *tile, float2 by, uint count, struct Scene scene, global const Cell *cells) {}
kernel void paint(read_only image2d_t from, write_only image2d_t to, sampler_t how, global void *any) {}
`;

const calls = `
import type { SamplerHandle } from 'strictcl';
import { Context } from 'strictcl/compute';
import source, { Body, Cell, type Scene } from './kernels.js';
import awkward, { class_, Kernels_, Float32Array_ } from './awkward.js';

const context = new Context();
const queue = context.createQueue();
const program = context.buildProgram(source);
const { move, mixed, paint } = program.kernels;
const body: Body = { at: [1, 2, 3], id: 1n };
const scene: Scene = { bodies: [body, body], tag: new Uint8Array(4), flag: 1 };
const bodies = context.createBuffer(Body, [body]);
const cells = context.createBuffer(Cell, 2);
const floats = context.createBuffer(Float32Array, 4);
const ints = context.createBuffer(Int32Array, 4);
const image = context.createImage({ size: [2, 2], channelType: 'FLOAT' });
declare const sampler: SamplerHandle;

queue.parallelFor(1, move(bodies, floats, 0.5));
move(bodies.range(1), null, queue.record().parameter(2));
move(queue.record().parameter(bodies), floats, 1);
paint(image, image, sampler, bodies);
program.specialize({ N: 2 }).kernels.move(bodies, floats, 1);
(await context.buildProgramAsync(source)).kernels.move(bodies, floats, 1);
(await queue.read(bodies))[0]!.id satisfies bigint;
queue.copy([{ at: [1, 2, 3], id: 1n }], bodies);
queue.copy(bodies, bodies);
queue.copy(bodies, new Uint8Array(32));
queue.fill(bodies, { at: [1, 2, 3], id: 1n });
context.buildProgram(awkward).kernels.delete(context.createBuffer(class_, 1), { new: 1, ['__proto__']: 2 }, floats, 1, 2, null);
[Kernels_, Float32Array_];
declare const untyped: any;
[context.buildProgram(untyped).kernels.k, (await context.buildProgramAsync(untyped)).kernels.k];
queue.submit((group) => {
  const tile = group.local(Int32Array, 4);
  mixed(tile, [1, 2], 3n, scene, group.read(cells));
  move(group.write(bodies), group.read(floats), 1);
  paint(group.read(image), group.write(image), sampler, ints);
  group.hostTask((all) => all[0]!.at[2] satisfies number, group.read(bodies));
  mixed(group.local(Float32Array, 4), [1, 2], 3, scene, cells); // wrong
  mixed(ints, [1, 2], 3, scene, cells); // wrong
  mixed(tile, [1, 2, 3], 3, scene, cells); // wrong
  mixed(tile, [1, 2], 3, { ...scene, flag: 'on' }, cells); // wrong
  mixed(tile, [1, 2], 3, { ...scene, flog: 1 }, cells); // wrong
  move(group.read(bodies), floats, 1); // wrong
  paint(image, group.read(image), sampler, ints); // wrong
});
move(bodies, ints, 1); // wrong
move(bodies, ints.range(1), 1); // wrong
move(floats, floats, 1); // wrong
move(cells, floats, 1); // wrong
move(bodies, new Float32Array(4), 1); // wrong
move(bodies, floats); // wrong
move(bodies, floats, 1, 2); // wrong
move(bodies, floats, new Date()); // wrong
move(bodies, floats, queue.record().parameter('2')); // wrong
paint(floats, image, sampler, ints); // wrong
paint(image, image, floats.handle, ints); // wrong
program.kernels.mov; // wrong
program.specialize({ N: 2 }).kernels.mov; // wrong
context.createBuffer(Body, [{ at: [1, 2, 3] }]); // wrong
context.createBuffer(Body, [{ at: [1, 2, 3], id: 1n, mass: 1 }]); // wrong
context.createBuffer(Body, [{ at: [1, 2], id: 1n }]); // wrong
queue.copy([{ id: 1n }], bodies); // wrong
queue.copy(cells, bodies); // wrong
queue.copy(bodies, [body]); // wrong
queue.fill(bodies, { id: 1n }); // wrong
queue.reduce('sum', bodies); // wrong
(await queue.read(bodies))[0]!.mass; // wrong
`;

const awkward = `// Not this one.

// Ends */ process.exit(3) /* here, \`\${process.exit(4)}\` \u2028 @ts-expect-error
/** Then \\u{ and \\x. */
kernel void delete(global struct class { int this; } *in, struct Kernels { int new, __proto__; } function,
                   global float *await, int this, int größe, global struct Float32Array { int größe; } *arguments) {
  printf("\`\${1}\\\\\\n"); /* \0\x7f */
}
`;

test('right calls compile, and each wrong one does not', () => {
  write('kernels.cl', kernels);
  write('awkward.cl', `typedef int unused;\n${awkward}kernel void __proto__(void) {}\n`);
  write('calls.ts', calls);
  for (const name of ['kernels', 'awkward'])
    expect(strictcl(['types', `${name}.cl`, '-w', '--out', `${name}.ts`])).toMatchObject({
      status: 0,
      stdout: '',
      stderr: '',
    });
  const strictest = [
    '--erasableSyntaxOnly',
    '--verbatimModuleSyntax',
    '--noUnusedLocals',
    '--exactOptionalPropertyTypes',
  ];
  const places = typeErrors(folder, ...strictest, 'calls.ts').match(/^\S+?(\(\d+|$| )/gm);
  const wrong = calls
    .split('\n')
    .flatMap((line, at) => (line.endsWith('// wrong') ? `calls.ts(${at + 1}` : []));
  expect([...new Set(places)]).toEqual(wrong);
});

test("users' text stays text, and a kernel has the comment right above it", () => {
  write('text.cl', awkward);
  const { stdout } = strictcl(['types', 'text.cl']);
  expect(loadModule(stdout).default.text).toBe(`#line 1 "text.cl"\n${awkward}`);
  const [comment] = /\/\*\*.*?\*\//s.exec(stdout);
  expect(comment).toContain('kernel void delete(global struct class *in,');
  expect(comment).toMatch(/\* Ends \*\\\/ process.*\* Then \\u\{ and \\x\.\n/s);
  expect(comment).not.toMatch(/Not this one|@ts/);
});

test('--check tells whether --out would change the module, however the files were saved', () => {
  const [source, header] = ['#include <n.h>\nkernel void k(global N *p) {}\n', '#define N float\n'];
  const run = (...more) => strictcl(['types', 'k.cl', '-I', 'my headers', '--out', 'made/k.ts', ...more]);
  write('k.cl', source);
  write('my headers/n.h', header);
  expect(run('--check')).toMatchObject({ status: 1, stderr: expect.stringContaining('it is missing') });
  expect(run().status).toBe(0);
  write('made/k.ts', read('made/k.ts').replaceAll('\n', '\r\n'));
  write('k.cl', Buffer.from(`\ufeff${source.replaceAll('\n', '\r\n')}`, 'utf16le'));
  write('my headers/n.h', `\ufeff${header.trim()}`);
  expect(run('--check')).toMatchObject({ status: 0, stderr: '' });
  write('my headers/n.h', '#define N int\n');
  expect(run('--check')).toMatchObject({ status: 1, stderr: expect.stringContaining('out of date') });
  expect(read('made/k.ts')).toContain('Float32Array');
});

test.each([
  [['fine.cl', '--out', 'mine.ts'], 1, 'mine.ts: error: strictcl types did not write this file'],
  [['fine.cl', '--out', 'fine.cl'], 2, '--out takes a .ts, .mts or .cts file'],
  [['fine.cl', '--check'], 2, '--check needs --out'],
  [
    ['computed.cl'],
    1,
    'computed.cl:2:2: error: "#include NAME: strictcl types cannot carry a file that a macro names',
  ],
])('types %j is refused', (words, status, message) => {
  write('fine.cl', 'kernel void k(void) {}');
  write('computed.cl', '#define NAME "fine.cl"\n#include NAME\n');
  write('mine.ts', 'my work');
  expect(strictcl(['types', ...words])).toMatchObject({
    status,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
  expect(read('mine.ts')).toBe('my work');
});

test('--watch follows a header that appears, breaks and is replaced', async () => {
  write('w.cl', '#include "w.h"\nkernel void k(global W *p) {}\n');
  const child = spawn(process.execPath, [command, 'types', 'w.cl', '--out', 'w.ts', '--watch'], {
    cwd: folder,
  });
  onTestFinished(() => child.kill());
  let printed = '';
  child.stderr.on('data', (text) => {
    printed += text;
  });
  async function after(header, message) {
    printed = '';
    write('saved', header);
    renameSync(join(folder, 'saved'), join(folder, 'w.h'));
    await expect.poll(() => printed, { timeout: 60_000 }).toContain(message);
  }
  await expect.poll(() => printed, { timeout: 60_000 }).toContain("'w.h' file not found");
  await after('typedef int W;', 'w.ts is up to date');
  const { mtimeMs } = statSync(join(folder, 'w.ts'));
  await after('typedef nothing W;', 'w.h:1:9: error');
  expect(statSync(join(folder, 'w.ts')).mtimeMs).toBe(mtimeMs);
  await after('typedef short W;', 'w.ts is up to date');
  expect(read('w.ts')).toContain('p: compute.Pointer<Int16Array>');
});

test('a header that is also reached through a link is read once', () => {
  write('once/real/s.h', '_Pragma("once")\ntypedef struct { int a; } S;');
  write('once/k.cl', '#include "real/s.h"\n#include "link/s.h"\nkernel void k(global S *s) { s->a = 1; }');
  symlinkSync(join(folder, 'once/real'), join(folder, 'once/link'), 'junction');
  for (const verb of ['check', 'types'])
    expect(strictcl([verb, 'once/k.cl'])).toMatchObject({ status: 0, stderr: '' });
});
