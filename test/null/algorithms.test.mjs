import {
  compact,
  dot,
  histogram,
  inclusiveScan,
  map,
  mapReduce,
  normal,
  sort,
  uniform,
} from 'strictcl/algorithms';
import { Context, createSandbox, defineStruct } from 'strictcl/compute';
import { expect, onTestFinished, test } from 'vitest';
import { expectRefusal } from '../support/compute.mjs';

const context = new Context();
const queue = context.createQueue();
const [x, y] = [0, 1].map(() => context.createBuffer(Float32Array, 8));
const [words, one] = [8, 1].map((length) => context.createBuffer(Uint32Array, length));

test.each([
  [() => sort(x), /first argument of sort\(.* must be a queue or a graph recorder, but is a DeviceBuffer/],
  [() => sort(queue, new Float32Array(8)), /keys must be a buffer or a range of one, but is a Float32Array/],
  [() => sort(queue, x.rect({ rowLength: 4, size: [2, 2] })), /keys .* is a rectangle/],
  [
    () => sort(queue, context.createBuffer(defineStruct('Pair', 8, []), 2)),
    /keys must hold numbers, but holds Pair structs/,
  ],
  [() => sort(queue, x, y), /options object must be a plain object/],
  [() => sort(queue, x, { value: y }), /has the key "value"/],
  [() => sort(queue, x, { values: one }), /values has 1 elements, but must have 8/],
  [() => sort(queue, x, { values: context.createBuffer(Int32Array, x.handle) }), /keys and values overlap/],
  [() => sort(queue, new Context().createBuffer(Int8Array, 1)), /belongs to another context/],
  [() => map(queue, x, (own) => own), /expression must be an expression in OpenCL C/],
  [() => map(queue, x, 'y + z', { y }), /undeclared.*'z'/s],
  [() => map(queue, x, 'i', { i: 1 }), /operand is called "i"/],
  [() => map(queue, x, 'half', { half: 1 }), /operand is called "half"/],
  [() => map(queue, x, 'y', { y: { float: 1e40 } }), /operand y is 1e\+40, which is too large for a float/],
  [() => map(queue, x, 'y', { y: '1' }), /operand y must be a buffer, a range, a number/],
  [
    () => map(queue, x, 'y', { y: y.range(1) }),
    /operand y has 7 elements, but must have 8, as target does, or 1/,
  ],
  [() => map(queue, x.range(1), 'y', { y: x.range(0, 7) }), /operand y and target overlap/],
  [() => map(queue, x, 'x / first', { x, first: x.range(0, 1) }), /operand first and target overlap/],
  [() => map(queue, words, 'words * k', { words, k: 0.5 }), /k_value.*0\.5/],
  [() => mapReduce(queue, x, 'sum', 'y', { y }), /target has 8 elements, but must have 1/],
  [() => mapReduce(queue, one, 'sum', '1', {}), /must include a buffer or a range/],
  [() => mapReduce(queue, one, 'mean', 'y', { y }), /one of sum, product, min, max/],
  [() => mapReduce(queue, one, { combine: 'a | b' }, 'y', { y }), /neutral must be an expression/],
  [() => dot(queue, words, one, one), /b has 1 elements, but must have 8/],
  [() => dot(queue, x, y, one), /a holds fractions/],
  [() => inclusiveScan(queue, x, words), /source holds fractions/],
  [() => inclusiveScan(queue, x, y, 'sum', 0), /takes no more arguments/],
  [() => compact(queue, x, x, one, '1'), /source and target overlap/],
  [() => compact(queue, x, y.range(1), one, '1'), /needs room for all 8/],
  [() => compact(queue, x, words, one, '1'), /target must hold the elements of Float32Array/],
  [() => histogram(queue, x, 'y', { y }), /counts must hold the elements of Uint32Array/],
  [() => uniform(queue, x, {}), /seed must be a whole number/],
  [() => uniform(queue, x, { seed: 1, stream: -1 }), /stream must be a whole number/],
  [() => normal(queue, words, { seed: 1 }), /must hold floats or doubles/],
])('%s is refused', (call, message) => expectRefusal(call, message));

test("operands may have the names of the kernels' own variables and macros", async () => {
  const operands = { target: y, start: 1, length: { int: 2 }, chunk: { ulong: 3n }, GROUP: one, item: 4 };
  await expect(map(queue, x, Object.keys(operands).join(' + '), operands)).resolves.toBeUndefined();
});

function openSandbox() {
  const sandbox = createSandbox({ backend: 'null' });
  onTestFinished(() => sandbox.dispose());
  const own = new Context();
  const count = (name) => sandbox.calls.filter((call) => call.name === name).length;
  return { sandbox, own, ownQueue: own.createQueue(), data: own.createBuffer(Float32Array, 5000), count };
}

test('a second call builds and allocates nothing, and all goes with the queue and the context', async () => {
  const { sandbox, own, ownQueue, data, count } = openSandbox();
  await sort(ownQueue, data);
  const made = () => ['clCreateProgramWithSource', 'clCreateBuffer'].map(count);
  const before = made();
  await sort(ownQueue, data.range(7), { descending: true });
  expect(made()).toEqual(before);

  const recorder = ownQueue.record();
  sort(recorder, data);
  expect(made()[0]).toBe(before[0]);
  for (const object of [recorder.finalize(), data, ownQueue, own]) object.dispose();
  expect(sandbox.leaks).toEqual([]);
});

test('prepare runs nothing, and leaves nothing to build for any length', async () => {
  const { sandbox, own, ownQueue, data, count } = openSandbox();
  const work = (target, span) => {
    map(target, span, '-x', { x: span });
    return sort(target, span);
  };
  await ownQueue.prepare((rehearsal) => work(rehearsal, data.range(0, 2)));
  expect(sandbox.launches).toEqual([]);
  expect(count('clCreateProgramWithSource')).toBe(3);
  await work(ownQueue, data);
  expect(count('clCreateProgramWithSource')).toBe(3);

  await expect(ownQueue.prepare((rehearsal) => map(rehearsal, data, 'z'))).rejects.toThrow(/undeclared/);
  await expect(ownQueue.prepare((rehearsal) => sort(rehearsal, 1))).rejects.toThrow(/keys must be/);
  for (const object of [data, ownQueue, own]) object.dispose();
  expect(sandbox.leaks).toEqual([]);
});

test('a sequence is the only action of its group, and serves only until that returns', () => {
  expectRefusal(
    () => queue.submit((group) => group.sequence(() => group.fill(x, 1))),
    /has fill after sequence/,
  );
  expectRefusal(() => queue.submit((group) => group.sequence(async () => {})), /sequence cannot be an async/);
  let kept;
  queue.submit((group) =>
    group.sequence((sequence) => {
      kept = sequence;
    }),
  );
  expectRefusal(() => kept.scratch(Int8Array, 1), /only until its function returns/);
});

test('a sequence declares a buffer that it writes, if no accessor does', async () => {
  const data = context.createBuffer(Int32Array, 4);
  const failed = queue.submit((group) => group.hostTask(() => Promise.reject(new Error('no input'))));
  queue.submit((group) => {
    group.dependsOn(failed);
    group.read(data);
    group.sequence((sequence) => {
      const { clear } = sequence.kernels('kernel void clear(global int *p) { *p = 0; }');
      sequence.parallelFor(1, clear(data));
    });
  });
  await expect(queue.read(data)).rejects.toThrow('no input');
});
