// When commands run, and what the host can learn of them.
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { firstDifference, noise, openRig } from '../../harness/rig.mjs';
import { runRigScript } from '../support/rig-process.mjs';

const rig = openRig(`
  kernel void append(global int *digits, int digit) { digits[0] = digits[0] * 10 + digit; }
  kernel void churn(global uint *state, int rounds) {
    uint x = state[get_global_id(0)];
    for (int i = 0; i < rounds; i++) x = x * 1664525 + (x >> 9) + 1;
    state[get_global_id(0)] = x;
  }`);
const { queue } = rig;
const statusOf = (event) => cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS) | 0;
const newDigits = () => rig.buffer(new Int32Array(1));
const append = (digits, digit, options) =>
  rig.launch(rig.kernel('append', [digits, digit]), [1], { event: true, ...options });
const valueIn = (digits) => rig.read(digits, Int32Array, 1)[0];

describe('dependencies', () => {
  test('a command waits for a user event, and for a command of another queue', () => {
    const [digits, other, gate] = [newDigits(), rig.newQueue(), cl.createUserEvent(rig.context)];
    const first = append(digits, 1, { on: other, after: [gate] });
    const second = append(digits, 2, { after: [first] });
    cl.flush(other);
    cl.flush(queue);
    expect(statusOf(second)).toBeGreaterThan(cl.COMPLETE);
    cl.setUserEventStatus(gate, cl.COMPLETE);
    expect(valueIn(digits)).toBe(12);
    expect(statusOf(first)).toBe(cl.COMPLETE);
  });

  test('an out-of-order queue keeps to wait lists, barriers and markers', () => {
    const [digits, on] = [newDigits(), rig.newQueue(cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)];
    append(digits, 2, { on, after: [append(digits, 1, { on })] });
    cl.enqueueBarrierWithWaitList(on, []);
    append(digits, 3, { on });
    cl.waitForEvents([cl.enqueueMarkerWithWaitList(on, [], true)]);
    expect(valueIn(digits)).toBe(123);
  });

  test('a failed event fails what waits for it, and the queue goes on', () => {
    const [digits, on, gate] = [newDigits(), rig.newQueue(), cl.createUserEvent(rig.context)];
    const doomed = append(digits, 1, { on, after: [gate] });
    cl.setUserEventStatus(gate, -1);
    expect(() => cl.waitForEvents([doomed])).toThrow(cl.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.message);
    expect(statusOf(doomed)).toBeLessThan(0);
    cl.waitForEvents([append(digits, 2, { on })]);
    expect(valueIn(digits)).toBe(2);
  });

  test('callbacks run for many events, set in any order', async () => {
    const kernel = rig.kernel('churn', [rig.buffer(new Uint32Array(64)), 100]);
    const events = Array.from({ length: 300 }, () => rig.launch(kernel, [64], { event: true }));
    const called = (event) =>
      new Promise((resolve) => cl.setEventCallback(event, cl.COMPLETE, () => resolve(statusOf(event))));
    const statuses = await Promise.all([...events.toReversed(), ...events].map(called));
    expect(new Set(statuses)).toEqual(new Set([cl.COMPLETE]));
  });

  test('objects released while commands use them still serve', () => {
    const [on, digits, host] = [rig.newQueue(), newDigits(), new Int32Array(1)];
    const kernel = rig.kernel('append', [digits, 7]);
    rig.launch(kernel, [1], { on });
    const read = cl.enqueueReadBuffer(on, digits, false, 0, 4, host, [], true);
    cl.releaseKernel(kernel);
    cl.releaseMemObject(digits);
    cl.releaseCommandQueue(on);
    cl.waitForEvents([read]);
    expect(host[0]).toBe(7);
  });
});

describe('host memory', () => {
  test('a read has delivered once polling shows it complete', () => {
    const [expected, host] = [noise(5000), new Uint8Array(5000)];
    const read = cl.enqueueReadBuffer(queue, rig.buffer(expected), false, 0, 5000, host, [], true);
    while (statusOf(read) > cl.COMPLETE);
    expect(host).toEqual(expected);
  });

  test('a read has delivered when its callback runs', async () => {
    const host = new Int32Array(1);
    const read = cl.enqueueReadBuffer(queue, rig.buffer(Int32Array.of(5)), false, 0, 4, host, [], true);
    expect(
      await new Promise((resolve) => cl.setEventCallback(read, cl.COMPLETE, () => resolve(host[0]))),
    ).toBe(5);
  });

  describe.each([100, 3 << 20])('of %i bytes', (size) => {
    test('a write takes what an earlier read put there', () => {
      const [source, target, host] = [
        rig.buffer(noise(size, 1)),
        rig.buffer(noise(size, 2)),
        new Uint8Array(size),
      ];
      cl.enqueueReadBuffer(queue, source, false, 0, size, host);
      cl.enqueueWriteBuffer(queue, target, false, 0, size, host);
      expect(firstDifference(rig.read(target, Uint8Array, size), noise(size, 1))).toBe(-1);
    });

    test('the later of two reads wins', () => {
      const [first, second, host] = [
        rig.buffer(noise(size, 1)),
        rig.buffer(noise(size, 2)),
        new Uint8Array(size),
      ];
      cl.enqueueReadBuffer(queue, first, false, 0, size, host);
      cl.enqueueReadBuffer(queue, second, true, 0, size, host);
      cl.finish(queue);
      expect(firstDifference(host, noise(size, 2))).toBe(-1);
    });
  });

  test('a mapping shows what a kernel wrote, and a kernel sees what was written to it', () => {
    const digits = cl.createBuffer(rig.context, cl.MEM_USE_HOST_PTR, 4, Int32Array.of(1));
    append(digits, 2);
    const mapped = cl.enqueueMapBuffer(queue, digits, true, cl.MAP_READ | cl.MAP_WRITE, 0, 4);
    new Int32Array(mapped)[0] += 100;
    cl.enqueueUnmapMemObject(queue, digits, mapped);
    append(digits, 3);
    expect(valueIn(digits)).toBe(1123);
  });
});

test('profiled commands have ordered times that do not overlap', () => {
  const on = rig.newQueue(cl.QUEUE_PROFILING_ENABLE);
  const state = rig.buffer(new Uint32Array(256));
  const kernel = rig.kernel('churn', [state, 50]);
  const events = Array.from({ length: 100 }, () => [
    cl.enqueueWriteBuffer(on, state, false, 1, 100, noise(100), [], true),
    rig.launch(kernel, [256], { on, event: true }),
    cl.enqueueReadBuffer(on, state, false, 0, 4, new Uint8Array(4), [], true),
  ]).flat();
  cl.finish(on);

  const names = [
    cl.PROFILING_COMMAND_QUEUED,
    cl.PROFILING_COMMAND_SUBMIT,
    cl.PROFILING_COMMAND_START,
    cl.PROFILING_COMMAND_END,
  ];
  const nanoseconds = ([high, low]) => (BigInt(high) << 32n) + BigInt(low);
  const isOrdered = (times) => times.every((time, i) => i === 0 || times[i - 1] <= time);
  const times = events.map((event) =>
    names.map((name) => nanoseconds(cl.getEventProfilingInfo(event, name))),
  );
  expect(times.filter((ofOne) => !isOrdered(ofOne))).toEqual([]);
  expect(isOrdered(times.flatMap((ofOne) => ofOne.slice(2)))).toBe(true);
  expect(times[1][3]).toBeGreaterThan(times[1][2]);
});

test('printf output precedes what the host prints after the command', () => {
  const { status, stdout, stderr } = runRigScript(`
    const rig = openRig('kernel void say(int n) { printf("kernel %d\\\\n", n); }');
    for (const n of [1, 2]) rig.launch(rig.kernel('say', [n]), [1]);
    cl.finish(rig.queue);
    console.log('host');`);
  expect([status, stdout], stderr).toEqual([0, 'kernel 1\nkernel 2\nhost\n']);
});
