import { createHash } from 'node:crypto';
import cl from 'strictcl';
import { inclusiveScan, map, mapReduce, normal, sort, uniform } from 'strictcl/algorithms';
import { Context } from 'strictcl/compute';
import { expect, test } from 'vitest';
import { casesFor, checkProperty, expectSame } from '../support/algorithms.mjs';
import { holdBack } from '../support/compute.mjs';

const context = new Context();
const queue = context.createQueue();
// Each kernel takes a driver a while to compile, so the setups share the types out.
const share = { cpu: 0, native: 2, swiftshader: 9 }[process.env.STRICTCL_TEST_SETUP] ?? 6;

test.each(casesFor(share))('%s agrees with JavaScript for %s', (name, type) =>
  checkProperty(context, name, type, [0, 1, 2, 127, 1409, 16_411]),
);

test("Philox gives Random123's known answers", async () => {
  const target = context.createBuffer(Uint32Array, 4);
  const ones = 2n ** 64n - 1n;
  for (const [seed, stream, counter, words] of [
    [0, 0, 0, [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]],
    [ones, ones, ones, [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]],
    [
      0x299f31d0a4093822n,
      0x0370734413198a2en,
      0x85a308d3243f6a88n,
      [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1],
    ],
  ]) {
    uniform(queue, target, { seed, stream, counter });
    expectSame(await queue.read(target), words);
  }
});

test.each([
  [Float32Array, 'b00775605baf9db6'],
  [Float64Array, '78e8b8286b0a0a4b'],
])("normal numbers have PoCL's bits, and a normal distribution's moments: %o", async (type, digest) => {
  const target = context.createBuffer(type, 20_000);
  normal(queue, target, { seed: 19 });
  const values = await queue.read(target);
  // Each bound is four standard errors.
  for (const [power, moment, variance] of [
    [1, 0, 1],
    [2, 1, 2],
    [3, 0, 15],
    [4, 3, 96],
  ]) {
    const mean = values.reduce((sum, value) => sum + value ** power, 0) / values.length;
    expect(Math.abs(mean - moment)).toBeLessThan(4 * Math.sqrt(variance / values.length));
  }
  expect(createHash('sha256').update(values).digest('hex').slice(0, 16)).toBe(digest);
});

test('more elements than one dispatch has work-items', async () => {
  const length = 65_535 * 128 + 139;
  const [data, total] = [length, 1].map((count) => context.createBuffer(Uint32Array, count));
  map(queue, data, 'i % 3');
  mapReduce(queue, total, 'sum', 'x', { x: data });
  inclusiveScan(queue, data, data);
  const sumUpTo = (at) => at - (at % 3) + [0, 1, 3][at % 3];
  expect((await queue.read(data)).findIndex((sum, at) => sum !== sumUpTo(at))).toBe(-1);
  expectSame(await queue.read(total), [sumUpTo(length - 1)]);
  data.dispose();
});

test('a graph replays algorithms with new parameters, after its queue has gone', async () => {
  const own = context.createQueue();
  const [data, plain] = [0, 1].map(() => context.createBuffer(Uint32Array, 3001));
  const recorder = own.record();
  const seed = recorder.parameter(1);
  uniform(recorder, data, { seed });
  sort(recorder, data);
  const graph = recorder.finalize();
  own.dispose();
  for (const value of [1, 2]) {
    seed.value = value;
    queue.replay(graph);
    uniform(queue, plain, { seed: value });
    expectSame(await queue.read(data), (await queue.read(plain)).sort());
  }
});

test('on an out-of-order queue, scratch memory makes no submission wait for another', async () => {
  const parallel = context.createQueue({ outOfOrder: true });
  const [held, free] = [0, 1].map(() => context.createBuffer(Uint32Array.of(1, 2, 3)));
  const other = context.createQueue();
  const { open } = holdBack(other, (group) => [group.readWrite(held)]);
  inclusiveScan(parallel, held, held);
  await inclusiveScan(context.createQueue(), free, free);
  const second = inclusiveScan(parallel, free, free);
  if (cl.getCommandQueueInfo(parallel.handle, cl.QUEUE_PROPERTIES) & cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    await second;
  open();
  expectSame(await queue.read(held), [1, 3, 6]);
  expectSame(await queue.read(free), [1, 4, 10]);
});

test('a failure spoils the range that was to be written, and neither its neighbours nor scratch memory', async () => {
  const data = context.createBuffer(Uint32Array.of(1, 2, 3, 4, 5, 6));
  const [bad, spoiled, good] = [0, 2, 4].map((start) => data.range(start, start + 2));
  queue.submit((group) => group.hostTask(() => Promise.reject(new Error('no input')), group.write(bad)));
  await expect(inclusiveScan(queue, bad, spoiled)).rejects.toThrow('no input');
  inclusiveScan(queue, good, good);
  expectSame(await queue.read(good), [5, 11]);
  await expect(queue.read(spoiled)).rejects.toThrow('no input');
});
