// The process is given less memory than it asks for, so that the host's allocations really fail.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../harness/strictcl-command.mjs';

const GiB = 2 ** 30;
const { folder } = scratchFolder({
  'profile.json': JSON.stringify({
    devices: [{ info: { DEVICE_GLOBAL_MEM_SIZE: GiB, DEVICE_MAX_MEM_ALLOC_SIZE: GiB } }],
  }),
});

/** Runs `exhaust` with a quarter of a GiB to spare, and gives what it threw and what a new context then reads back. */
function runShortOfMemory(exhaust, env) {
  const script = `
    import { execFileSync } from 'node:child_process';
    import { readFileSync } from 'node:fs';
    import cl from 'strictcl';
    import { Context } from 'strictcl/compute';
    const GiB = ${GiB}, context = new Context(), queue = context.createQueue();
    const { touch } = context.buildProgram('kernel void touch(global char *p) { p[get_global_id(0) * 512] = 1; }').kernels;
    const data = new Int8Array(GiB);
    const used = 1024 * Number(/VmData:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
    execFileSync('prlimit', ['--pid', process.pid, '--data=' + (used + GiB / 4)]);
    const error = await (async () => { ${exhaust} })().catch((error) => error);
    const fresh = new Context();
    const [value] = await fresh.createQueue().read(fresh.createBuffer(Int32Array.of(7)));
    console.log(JSON.stringify([error?.codeName, error?.reason ?? error?.message, value]));`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    // Otherwise each of V8's threads takes another 64 MiB of addresses at its first allocation.
    env: { ...process.env, MALLOC_ARENA_MAX: '1', ...env },
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

const lazyBuffer = 'context.createBuffer(Int8Array, cl.createBuffer(context.handle, 0, GiB))';
const noRoom = (words = '') => expect.stringMatching(new RegExp(`the host has no room for .*${words}`));

test.runIf(spawnSync('prlimit', ['--version']).status === 0).each([
  ['a copy of an array', 'cpu', 'context.createBuffer(data)'],
  ['a launch', 'cpu', `await queue.singleTask(touch(${lazyBuffer}))`],
  ['shared virtual memory', 'null', 'cl.SVMAlloc(context.handle, 0, GiB, 0)'],
  ['an array for a result', 'null', `await queue.read(${lazyBuffer})`, 'CL_OUT_OF_HOST_MEMORY'],
  [
    'the race check',
    'cpu',
    'await queue.parallelFor(2 ** 17, touch(context.createBuffer(data.subarray(0, 2 ** 26))))',
    'CL_MEM_OBJECT_ALLOCATION_FAILURE',
    'which STRICTCL_CHECK=races needs',
  ],
  [
    "a second try at all of a profile's memory",
    'null',
    'try { context.createBuffer(data); } catch {} context.createBuffer(data)',
  ],
])('no room for %s on %s is a clear error, after which a new context works', (...row) => {
  const [, backend, exhaust, codeName = 'CL_MEM_OBJECT_ALLOCATION_FAILURE', words] = row;
  const env = {
    STRICTCL_BACKEND: backend,
    STRICTCL_CHECK: 'races',
    STRICTCL_PROFILE: join(folder, 'profile.json'),
  };
  expect(runShortOfMemory(exhaust, env)).toEqual([codeName, noRoom(words), 7]);
});
