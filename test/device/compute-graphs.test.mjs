import { createRequire } from 'node:module';
import { Context } from 'strictcl/compute';
import { describe, expect, test } from 'vitest';
import { expectRefusal, holdBack, upTo } from '../support/compute.mjs';

const { unreleasedObjectCount } = createRequire(import.meta.url)('../../dist/objects/object');

const context = new Context();
const { affine, narrow } = context.buildProgram(`
  typedef struct { int by; int plus; } Line;
  kernel void affine(global int *data, Line line, int more) {
    data[get_global_id(0)] = data[get_global_id(0)] * line.by + line.plus + more;
  }
  kernel void narrow(global int *data, char more) { data[0] += more; }`).kernels;
const ints = (...values) => context.createBuffer(Int32Array.from(values));
const same = { by: 1, plus: 0 };

describe.each([{ outOfOrder: false }, { outOfOrder: true }])('with %j', (options) => {
  const queue = context.createQueue(options);
  const read = async (place) => [...(await queue.read(place))];

  test('recording runs nothing, and each replay runs all in order with the values of then', async () => {
    const data = ints(1);
    const recorder = queue.record();
    const line = { by: 2, plus: 0 };
    const first = recorder.singleTask(affine(data, line, 0));
    line.by = 1;
    recorder.barrier();
    recorder.submit((group) => {
      group.dependsOn(first);
      group.singleTask(affine(data, line, 1));
    });
    const graph = recorder.finalize();
    expect(await read(data)).toEqual([1]);
    queue.replay(graph);
    context.createQueue().replay(graph);
    expect(await read(data)).toEqual([7]);
  });

  test('a replay keeps the parameters that it was submitted with, even while it is held back', async () => {
    const [a, b] = [ints(...upTo(37, () => 1)), ints(...upTo(37, () => 2))];
    const recorder = queue.record();
    const [data, line] = [recorder.parameter(a), recorder.parameter({ by: 10, plus: 1 })];
    recorder.parallelFor(37, affine(data, line, 0));
    const graph = recorder.finalize();
    const { open } = holdBack(queue, (group) => [group.readWrite(a), group.readWrite(b)]);
    queue.replay(graph);
    line.value = { by: 10, plus: 2 };
    queue.replay(graph);
    data.value = b;
    queue.replay(graph);
    const results = Promise.all([read(a), read(b)]);
    open();
    expect(await results).toEqual([upTo(37, () => 112), upTo(37, () => 22)]);
  });

  test('host reads, tasks and writes take their turn in each replay', async () => {
    const [data, other] = [ints(0), ints(0)];
    const [input, between, output] = upTo(3, () => new Int32Array(1));
    const recorder = queue.record();
    recorder.copy(input, data);
    recorder.singleTask(affine(data, same, 1));
    recorder.copy(data, between);
    recorder.copy(between, other);
    recorder.submit((group) => group.hostTask((array) => (array[0] *= 10), group.readWrite(other)));
    recorder.singleTask(affine(other, same, 3));
    recorder.copy(other, output);
    const graph = recorder.finalize();
    for (const value of [1, 5]) {
      input[0] = value;
      await queue.replay(graph);
      expect(output[0]).toBe((value + 1) * 10 + 3);
    }
  });

  test('graphs nest, and keep alive what they use', async () => {
    const [data, seen] = [ints(0), ints(0)];
    const inner = queue.record();
    const more = inner.parameter(1);
    inner.singleTask(affine(data, { by: 10, plus: 0 }, more));
    const child = inner.finalize();
    const outer = queue.record();
    const output = new Int32Array(1);
    outer.replay(child);
    outer.replay(child);
    outer.copy(data, seen);
    outer.copy(seen, output);
    const parent = outer.finalize();
    child.dispose();
    seen.dispose();
    queue.replay(parent);
    more.value = 2;
    const replayed = queue.replay(parent);
    parent.dispose();
    expect(await read(data)).toEqual([1122]);
    await replayed;
    expect([...output]).toEqual([1122]);
  });

  test('a host task that throws ends that replay, and the next one runs on fresh data', async () => {
    const data = ints(0);
    const throws = [true, false];
    const recorder = queue.record();
    recorder.submit((group) =>
      group.hostTask(() => {
        if (throws.shift()) throw new Error('not yet');
      }),
    );
    recorder.singleTask(affine(data, same, 1));
    const graph = recorder.finalize();
    await expect(queue.replay(graph)).rejects.toThrow('not yet');
    queue.fill(data, 0);
    await queue.replay(graph);
    expect(await read(data)).toEqual([1]);
  });
});

test('a value that one launch refuses changes no launch', async () => {
  const queue = context.createQueue();
  const data = ints(0);
  const recorder = queue.record();
  const more = recorder.parameter(1);
  recorder.singleTask(affine(data, same, more));
  recorder.submit((group) => group.hostTask(() => {}));
  recorder.singleTask(narrow(data, more));
  expectRefusal(() => (more.value = 2), 'has not been finalized');
  const graph = recorder.finalize();
  expectRefusal(() => (more.value = 1000), /more.* from -128 to 127/);
  queue.replay(graph);
  expect([more.value, ...(await queue.read(data))]).toEqual([1, 2]);
});

test('mixing graphs, queues and contexts is refused', async () => {
  const queue = context.createQueue();
  const data = ints(0);
  const [one, other] = [queue.record(), queue.record()];
  const [node, more] = [one.barrier(), one.parameter(1)];
  const dependOn = (target, dependency) => () => target.submit((group) => group.dependsOn(dependency));
  expectRefusal(dependOn(other, node), 'a node of another graph');
  expectRefusal(dependOn(queue, node), 'a node of a graph, which a queue cannot wait for');
  expectRefusal(dependOn(one, queue.barrier()), 'something from outside the graph');
  expectRefusal(() => other.singleTask(narrow(data, more)), 'a parameter of another graph');
  expectRefusal(
    () => queue.singleTask(narrow(data, more)),
    'a parameter of a graph, which a queue cannot take',
  );
  expectRefusal(() => one.singleTask(narrow(data, 'text')), /more.* whole number/);
  expectRefusal(() => queue.replay(one), "must be the result of a recorder's finalize()");
  await expect(Promise.resolve(node)).rejects.toThrow('cannot be awaited');

  const graph = one.finalize();
  expectRefusal(() => one.barrier(), 'has been finalized');
  expectRefusal(() => new Context().createQueue().replay(graph), 'graph belongs to another context');
  graph.dispose();
  expectRefusal(() => queue.replay(graph), 'the graph has been disposed');
  expectRefusal(() => (more.value = 2), 'has been disposed');
});

test('temporary memory serves every replay, and disposing leaves no object behind', async () => {
  const before = unreleasedObjectCount();
  const own = new Context();
  const queue = own.createQueue();
  const [grid, total] = [own.createBuffer(Int32Array, 100 * 100), own.createBuffer(Int32Array, 1)];
  const recorder = queue.record();
  recorder.fill(grid.rect({ rowLength: 100, origin: [10, 10], size: [20, 30] }), 2);
  recorder.submit((group) => group.reduce('sum', grid, total));
  recorder.submit((group) => group.hostTask((array) => array[0]++, group.readWrite(total)));
  const graph = recorder.finalize();
  queue.replay(graph);
  queue.fill(grid, 1);
  queue.replay(graph);
  expect([...(await queue.read(total))]).toEqual([10_601]);
  for (const object of [graph, grid, total, queue, own]) object.dispose();
  expect(unreleasedObjectCount()).toBe(before);
});
