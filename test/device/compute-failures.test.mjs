// A failure follows its data: it rejects what reads memory that it was to write, and nothing else.
import { spawnSync } from 'node:child_process';
import cl from 'strictcl';
import { Context } from 'strictcl/compute';
import { describe, expect, test } from 'vitest';
import { holdBack, upTo } from '../support/compute.mjs';
import { detach } from '../support/memory.mjs';

const onCpu = process.env.STRICTCL_BACKEND === 'cpu';
const context = new Context();
const { bump, put } = context.buildProgram(`
  kernel void bump(global int *data) { data[get_global_id(0)]++; }
  kernel void put(global int *data, int value) { data[get_global_id(0)] = value; }`).kernels;
const ints = (...values) => context.createBuffer(Int32Array.from(values));
const error = new RangeError('from the task');
const failWriting = (queue, place) =>
  queue.submit((group) => group.hostTask(() => Promise.reject(error), group.write(place)));

describe.each([{ outOfOrder: false }, { outOfOrder: true }])('with %j', (options) => {
  const [queue, other] = upTo(2, () => context.createQueue(options));
  const read = async (place, on = queue) => [...(await on.read(place))];

  test.each([
    ['a queue each', other],
    ['one queue', queue],
  ])('of two requests with %s, only the one whose task throws rejects', async (_, secondQueue) => {
    const [first, second] = [ints(0, 0), ints(3, 4)];
    const failed = failWriting(queue, first);
    while (cl.getEventInfo(failed.handle, cl.EVENT_COMMAND_EXECUTION_STATUS) > 0)
      await new Promise(setImmediate);
    secondQueue.parallelFor(2, bump(second));
    expect(await read(second, secondQueue)).toEqual([4, 5]);
    await expect(queue.read(first)).rejects.toBe(error);
  });

  test('spoiled memory rejects every reader with the first cause, and spoils what they write', async () => {
    const [data, copy] = [ints(1), ints(2)];
    await expect(failWriting(queue, data)).rejects.toBe(error);
    let taskRan = false;
    const host = Int32Array.of(7);
    const readers = [
      queue.read(data),
      other.singleTask(bump(data)),
      queue.copy(data, copy),
      other.read(copy),
      queue.copy(copy, host),
      queue.reduce('sum', data),
      queue.submit((group) => group.hostTask(() => (taskRan = true), group.read(data))),
    ];
    for (const { reason } of await Promise.allSettled(readers)) expect(reason).toBe(error);
    await expect(queue.read(data)).rejects.toBe(error);
    expect([taskRan, host[0]]).toEqual([false, 7]);
  });

  test('overwriting makes good just the elements that it covers', async () => {
    const data = ints(1, 2, 3, 4, 5, 6);
    failWriting(queue, data.range(0, 4));
    other.fill(data.range(0, 1), 9);
    expect(await read(data.range(4))).toEqual([5, 6]);
    expect(await read(data.range(0, 1))).toEqual([9]);
    await expect(queue.read(data.range(0, 2))).rejects.toBe(error);
    queue.copy(Int32Array.of(7, 8), data.range(1, 3));
    other.copy(data.range(5), data.range(3, 4));
    expect(await read(data)).toEqual([9, 7, 8, 6, 5, 6]);
  });

  test('among a thousand unfinished writes, a failed one rejects just the reads that cover it', async () => {
    const data = context.createBuffer(Int32Array, 1000);
    const { open, task } = holdBack(other);
    for (const at of upTo(1000)) {
      other.submit((group) => {
        group.dependsOn(task);
        if (at === 300) group.hostTask(() => Promise.reject(error), group.write(data.range(at, at + 1)));
        else group.fill(data.range(at, at + 1), at);
      });
    }
    const reads = [data, data.range(0, 300), data.range(256, 512), data.range(301)].map((place) =>
      queue.read(place),
    );
    queue.fill(data.range(300, 301), 300);
    reads.push(queue.read(data));
    open();
    const results = (await Promise.allSettled(reads)).map(({ value, reason }) => reason ?? [...value]);
    expect(results).toEqual([error, upTo(300), error, upTo(1000).slice(301), upTo(1000)]);
  });

  test('a kernel with a write accessor runs, but what it may have left out stays spoiled', async () => {
    const data = ints(1, 2);
    failWriting(queue, data);
    await other.submit((group) => group.singleTask(put(group.write(data), 5)));
    await expect(queue.read(data)).rejects.toBe(error);
  });

  test('rectangles of buffers and images spoil and mend only their own rows', async () => {
    const matrix = ints(...upTo(6));
    const image = context.createImage({ size: [2, 3], channelType: 'SIGNED_INT32' });
    const halves = [
      [(x) => matrix.rect({ rowLength: 2, origin: [x, 0], size: [1, 3] }), 8, [8, 8, 8]],
      [(x) => image.rect({ origin: [x, 0], size: [1, 3] }), [8, 8, 8, 8], Array(12).fill(8)],
    ];
    for (const [column, value, filled] of halves) {
      failWriting(queue, column(0));
      queue.fill(column(1), value);
      expect(await read(column(1))).toEqual(filled);
      await expect(queue.read(column(0))).rejects.toBe(error);
    }
  });

  test('an array that a failed copy was to fill passes the failure on, until that has been seen', async () => {
    const [data, target, host] = [ints(1), ints(2), Int32Array.of(3)];
    failWriting(queue, data);
    queue.copy(data, host);
    other.copy(host, target);
    await expect(other.read(target)).rejects.toBe(error);
    other.copy(host, target);
    expect(await read(target)).toEqual([3]);
  });

  test('dependsOn passes a failure on, and a barrier does not', async () => {
    const data = ints(1);
    const failed = queue.submit((group) => group.hostTask(() => Promise.reject(error)));
    const barrier = queue.barrier();
    const dependent = other.submit((group) => {
      group.dependsOn(failed);
      group.fill(data, 2);
    });
    await barrier;
    await expect(dependent).rejects.toBe(error);
    await expect(queue.read(data)).rejects.toBe(error);
  });

  test('a write after a skipped submission still waits for the readers before that', async () => {
    const [data, spoiled] = [ints(1), ints(0)];
    await failWriting(other, spoiled).catch(() => {});
    const { open } = holdBack(queue, (group) => [group.readWrite(data)]);
    const before = queue.read(data);
    const skipped = other.copy(spoiled, data);
    context.createQueue(options).fill(data, 2);
    open();
    await expect(skipped).rejects.toBe(error);
    expect([[...(await before)], await read(data)]).toEqual([[1], [2]]);
  });

  test('a graph that overwrites its memory first recovers by itself', async () => {
    const [data, given] = [ints(0), Int32Array.of(4)];
    const recorder = queue.record();
    recorder.copy(given, data);
    recorder.singleTask(bump(data));
    failWriting(other, data).catch(() => {});
    queue.replay(recorder.finalize());
    expect(await read(data)).toEqual([5]);
  });

  test('a replay that is refused halfway spoils what it was to write', async () => {
    const [data, given] = [ints(0), Int32Array.of(4)];
    const recorder = queue.record();
    recorder.fill(data, 1);
    recorder.copy(given, data);
    const graph = recorder.finalize();
    detach(given);
    expect(() => queue.replay(graph)).toThrow(/detached|holds 0 bytes/);
    await expect(queue.read(data)).rejects.toThrow(/detached|holds 0 bytes/);
  });

  test('finish rejects once for each failure that nothing has reported', async () => {
    const own = context.createQueue(options);
    const errors = [new Error('first'), new Error('second')];
    for (const each of errors) own.submit((group) => group.hostTask(() => Promise.reject(each)));
    for (const each of errors) await expect(own.finish()).rejects.toBe(each);
    await own.finish();
  });

  test.runIf(onCpu)(
    'a fault in a kernel rejects the readers of its output, and stops nothing else',
    async () => {
      const [data, unrelated] = [ints(0), ints(1)];
      queue.parallelFor(2, bump(data));
      queue.singleTask(bump(unrelated));
      expect(await read(unrelated)).toEqual([2]);
      for (const on of [queue, other]) await expect(on.read(data)).rejects.toThrow(/bump.*data/s);
      cl.finish(queue.handle);
    },
  );
});

describe('at the end of the process', () => {
  function run(body) {
    const script = `const context = new (require('strictcl/compute').Context)();
      const [queue, data] = [context.createQueue(), context.createBuffer(Int32Array, 1)];
      ${body}`;
    return spawnSync(process.execPath, ['-e', script], { encoding: 'utf8' });
  }

  test.runIf(onCpu).each([
    ['', 1],
    ['queue.read(data).catch(() => {});', 1],
    ['queue.finish().catch(() => {});', 0],
  ])('what a host task threw ends the process unless it was seen: %j', (ending, status) => {
    const ended = run(`queue.submit((group) => group.hostTask(() => JSON.parse('{'))); ${ending}`);
    expect([ended.status, ended.stderr.includes('SyntaxError')]).toEqual([status, status === 1]);
  });

  test('a read that lost its array is printed', () => {
    const { stderr } = run(`const host = new Int32Array(1);
      queue.submit((group) => group.hostTask(() => {}));
      queue.copy(data, host);
      structuredClone(host.buffer, { transfer: [host.buffer] });`);
    expect(stderr).toMatch(/nothing waited for it: .*detached/);
  });

  test.runIf(onCpu)('a host task that awaits a submission behind itself fails', () => {
    const { stdout } = run(`queue.submit((group) => group.hostTask(() => queue.read(data)))
      .catch((error) => console.log(error.message));`);
    expect(stdout).toMatch(/a host task can never end/);
  });
});
