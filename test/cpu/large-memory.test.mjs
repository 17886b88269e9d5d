// WebAssembly's memory has 4 GiB, and cannot shrink. The pages that nothing touches here cost nothing.
import { spawnSync } from 'node:child_process';
import { freemem } from 'node:os';
import { expect, test } from 'vitest';

const GiB = 2 ** 30;

function printedBy(script) {
  const prelude = `import cl from 'strictcl';
    import { buildKernel, openDevice } from './harness/opencl.mjs';
    const opened = openDevice(), { context, queue } = opened;
    const make = (size) => cl.createBuffer(context, cl.MEM_READ_WRITE, size, null);
    function wordAt(buffer, offset) {
      const word = new Int32Array(1);
      cl.enqueueReadBuffer(queue, buffer, true, offset, 4, word);
      return word[0];
    }
    function launch(kernel, buffers, items = 4) {
      for (const [at, buffer] of buffers.entries()) cl.setKernelArg(kernel, at, 'int*', buffer);
      cl.enqueueNDRangeKernel(queue, kernel, 1, null, [items], null);
      cl.finish(queue);
    }`;
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--input-type=module', '-e', `${prelude}\n${script}`],
    { encoding: 'utf8' },
  );
  expect(status, stderr).toBe(0);
  return stdout.trim();
}

const LAST = `${GiB / 4} - 1 - get_global_id(0)`;

test('one launch takes buffers of 5 GiB', () => {
  const script = `const buffers = Array.from({ length: 5 }, () => make(${GiB}));
    const kernel = buildKernel(opened, \`kernel void k(global int *a, global int *b, global int *c, global int *d, global int *e) {
      size_t i = ${LAST};
      a[i] = 1; b[i] = a[i] + 1; c[i] = b[i] + 1; d[i] = c[i] + 1; atomic_add(e + i, d[i] + 1);
    }\`);
    launch(kernel, buffers);
    console.log(buffers.map((buffer) => wordAt(buffer, ${GiB - 4})).join());`;
  expect(printedBy(script)).toBe('1,2,3,4,5');
});

test.runIf(freemem() > 5 * GiB)('buffers that take turns in launches keep their contents', () => {
  const script = `const buffers = Array.from({ length: 4 }, () => make(${GiB}));
    const kernel = buildKernel(opened, 'kernel void k(global int *p) { p[${LAST}] += 3; }');
    for (const at of [0, 1, 2, 3, 0]) launch(kernel, [buffers[at]]);
    console.log(buffers.map((buffer) => wordAt(buffer, ${GiB - 4})).join());`;
  expect(printedBy(script)).toBe('6,3,3,3');
});

test('a new buffer holds nothing of a released one', () => {
  const script = `const kernel = buildKernel(opened, 'kernel void k(global int *p) { p[get_global_id(0)] += 1; }');
    const seen = new Set();
    for (let round = 0; round < 200; round++) {
      const buffer = make(2 ** 16);
      launch(kernel, [buffer], 2 ** 14);
      seen.add(wordAt(buffer, 2 ** 16 - 4));
      cl.releaseMemObject(buffer);
    }
    console.log(...seen);`;
  expect(printedBy(script)).toBe('1');
});

test('the memory of released buffers goes back to the system, and the others stay whole', () => {
  const script = `const kernel = buildKernel(opened, 'kernel void k(global int *p) { p[get_global_id(0)] += 1; }');
    const [large, kept] = [make(2 ** 29), make(2 ** 24)];
    launch(kernel, [large], 2 ** 27);
    launch(kernel, [kept], 2 ** 22);
    const before = process.memoryUsage.rss();
    cl.releaseMemObject(large);
    for (let waits = 0; process.memoryUsage.rss() > before - 2 ** 28 && waits < 200; waits++)
      await new Promise((resolve) => setTimeout(resolve, 100));
    launch(kernel, [kept], 2 ** 22);
    console.log(process.memoryUsage.rss() < before - 2 ** 28, wordAt(kept, 2 ** 24 - 4));`;
  expect(printedBy(script)).toBe('true 2');
});
