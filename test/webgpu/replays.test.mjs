// The stored form of a command buffer, where it could go stale or outgrow the ring.
import { createRequire } from 'node:module';
import cl from 'strictcl';
import { afterEach, expect, test, vi } from 'vitest';
import { openRig } from '../../harness/rig.mjs';
import { mutable } from '../support/command-buffers.mjs';

const load = (name) => createRequire(import.meta.url)(`../../dist/backends/webgpu/${name}`);
const { RingWriter } = load('ring');
const { Pipelines } = load('pipelines');
const { GpuKernel } = load('launch/kernel');
const { RING_WORDS } = load('protocol');

const WORDS = 200;
const rig = openRig(`
  typedef struct { int values[${WORDS}]; } Large;
  kernel void add(global int *sum, int value) { *sum += value; }
  kernel void pick(global int *sum, Large large) { *sum += large.values[*sum % ${WORDS}]; }`);
const sumOf = (buffer) => rig.read(buffer, Int32Array, 1)[0];
afterEach(() => vi.restoreAllMocks());

function launches(kernel, count) {
  const buffer = cl.createCommandBufferKHR([rig.queue], mutable);
  const record = () => cl.commandNDRangeKernelKHR(buffer, null, null, kernel, 1, null, [1], null, null, true);
  const commands = Array.from({ length: count }, () => record().mutableCommand);
  cl.finalizeCommandBufferKHR(buffer);
  return { buffer, commands, replay: () => cl.enqueueCommandBufferKHR(null, buffer) };
}

test('a replay is one message to the worker, and plans only a launch that has been given more than new values', () => {
  const sum = rig.buffer(new Int32Array(1));
  const { buffer, commands, replay } = launches(rig.kernel('add', [sum, 1]), 100);
  replay();
  cl.finish(rig.queue);
  const spies = [vi.spyOn(RingWriter.prototype, 'publish'), vi.spyOn(GpuKernel.prototype, 'plan')];
  const counts = () => spies.map((spy) => spy.mock.calls.length);
  replay();
  expect(counts()).toEqual([1, 0]);
  cl.updateMutableCommandsKHR(buffer, [{ command: commands[40], args: [{ index: 1, value: 1001 }] }]);
  replay();
  replay();
  expect(counts()).toEqual([3, 0]);
  cl.updateMutableCommandsKHR(buffer, [{ command: commands[41], globalOffset: [0] }]);
  cl.updateMutableCommandsKHR(buffer, [{ command: commands[40], args: [{ index: 1, value: 1 }] }]);
  replay();
  expect(counts()).toEqual([4, 1]);
  expect(sumOf(sum)).toBe(2500);
});

test('a new value that the compiled launch did not allow for takes effect', () => {
  const out = rig.buffer(new BigUint64Array(1));
  const program = rig.build(
    'kernel void square(global ulong *out, uint n) { *out = (get_global_id(0) + n) * n / 3; }',
  );
  const { buffer, commands, replay } = launches(rig.kernel('square', [out, 3], program), 1);
  for (const value of [3, 6, 3_000_000]) {
    cl.updateMutableCommandsKHR(buffer, [{ command: commands[0], args: [{ index: 1, value }] }]);
    replay();
    expect(rig.read(out, BigUint64Array, 1)[0]).toBe(BigInt(value) ** 2n / 3n);
  }
});

test('a buffer outlives the eviction of its pipelines', () => {
  const sum = rig.buffer(new Int32Array(1));
  const markUsed = vi.spyOn(Pipelines.prototype, 'markUsed');
  const { replay } = launches(rig.kernel('add', [sum, 1]), 3);
  replay();
  const pipelines = markUsed.mock.contexts[0];
  while (pipelines.byDigest.size > 0) pipelines.evictOldest();
  replay();
  replay();
  expect(sumOf(sum)).toBe(9);
});

test('the pipelines of released programs are given up, and one that a live program shares is not', () => {
  const sum = rig.buffer(new Int32Array(1));
  const markUsed = vi.spyOn(Pipelines.prototype, 'markUsed');
  const launchNew = (amount) => {
    const program = rig.build(`kernel void step(global int *sum) { *sum += ${amount}; }`);
    const kernel = rig.kernel('step', [sum], program);
    rig.launch(kernel, [1]);
    return { program, kernel, pipeline: markUsed.mock.lastCall[0] };
  };
  const live = launchNew(1);
  const released = Array.from({ length: 24 }, (_, at) => {
    const { program, kernel, pipeline } = launchNew(at + 1);
    cl.releaseKernel(kernel);
    cl.releaseProgram(program);
    rig.launch(live.kernel, [1]);
    return pipeline;
  });
  expect(released[0]).toBe(live.pipeline);
  expect([0, 1, 23].map((at) => released[at].evicted)).toEqual([false, true, false]);
  expect(sumOf(sum)).toBe(1 + 24 + (24 * 25) / 2);
});

test('replays longer than the ring run whole', () => {
  const sum = rig.buffer(new Int32Array(1));
  const count = Math.ceil(RING_WORDS / WORDS);
  const { replay } = launches(rig.kernel('pick', [sum, new Int32Array(WORDS).fill(1)]), count);
  replay();
  replay();
  expect(sumOf(sum)).toBe(2 * count);
});
