// A fault below us is a CL error that names its cause. It is never a hang, a crash or a silent loss.
import { fileURLToPath } from 'node:url';
import { describe, test } from 'vitest';
import { rigScript } from '../support/rig-process.mjs';
import { buildDriver, canBuildDriver } from './altered-driver.mjs';
import { expectToPass } from './child-process.mjs';

const preload = fileURLToPath(new URL('altered-dawn.cjs', import.meta.url));

const prelude = `
  const setOffFault = (rig) => cl.createBuffer(rig.context, 0, 4208);
  const statusOf = (event) => cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS) | 0;`;

function expectToPassWith(alterations, body) {
  const env = { ALTERED_DAWN: alterations, NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
  expectToPass(prelude + body, env);
}

describe('the end of a device', () => {
  test.each([
    ['lose-device', /device was lost/],
    ['invalid-call', /WebGPU reported an error: .*usage/is],
    ['throw', /worker failed: planted/],
    ['throw-later', /worker failed: planted/],
    ['exit', /worker ended/],
    ['exit-silently', /worker ended/],
  ])('by %s fails what is unfinished, and a new context works', (fault, reason) => {
    expectToPassWith(
      fault,
      `const rig = openRig(source);
      const data = rig.buffer(new Int32Array(64));
      const kernel = rig.kernel('add', [data, 1]);
      const finished = rig.launch(kernel, [64], { event: true });
      cl.waitForEvents([finished]);
      const lost = refusal('CL_OUT_OF_RESOURCES', ${reason});
      assert.throws(() => {
        setOffFault(rig);
        for (let i = 0; i < 200000; i++) rig.launch(kernel, [64]);
        cl.finish(rig.queue);
      }, lost);
      assert.throws(() => rig.read(data, Int32Array, 1), lost);
      assert.throws(() => rig.buffer(new Int32Array(1)), lost);
      assert.equal(statusOf(finished), cl.COMPLETE);
      cl.releaseMemObject(data);
      cl.releaseCommandQueue(rig.queue);
      expectWorking(openRig(source))`,
    );
  });

  test.each([
    ['polling', 'while (statusOf(event) > 0);'],
    ['a callback', 'await new Promise((resolve) => cl.setEventCallback(event, cl.COMPLETE, resolve));'],
  ])('is noticed by %s', (_, wait) => {
    expectToPassWith(
      'exit-silently',
      `const rig = openRig();
      setOffFault(rig);
      const event = cl.enqueueMarkerWithWaitList(rig.queue, [], true);
      ${wait}
      assert.equal(statusOf(event), -5)`,
    );
  });

  test.runIf(canBuildDriver)(
    'in the Vulkan driver fails whichever call waits, and a new context works',
    () => {
      expectToPass(
        `${prelude}
      const large = new Uint8Array(24 << 20);
      const waits = [
        (rig) => cl.finish(rig.queue),
        (rig, data) => rig.read(data, Int32Array, 1),
        (rig, data) => rig.read(data, Uint8Array, large.length),
        (rig, data) => {
          cl.enqueueWriteBuffer(rig.queue, data, true, 0, large.length, large);
          cl.finish(rig.queue);
        },
      ];
      for (const wait of waits) {
        const rig = openRig(source);
        expectWorking(rig);
        const data = cl.createBuffer(rig.context, 0, large.length);
        const kernel = rig.kernel('add', [data, 1]);
        assert.throws(() => {
          setOffFault(rig);
          rig.launch(kernel, [2]);
          wait(rig, data);
        }, refusal('CL_OUT_OF_RESOURCES', /device was lost.*VK_ERROR_DEVICE_LOST.*create a new one/s));
      }
      expectWorking(openRig(source))`,
        buildDriver('losing-driver.c'),
      );
    },
  );

  test('by the termination of an idle worker', () => {
    expectToPass(
      `const started = new Promise((resolve) => process.once('worker', resolve));
      const rig = openRig(source);
      expectWorking(rig);
      await new Promise((resolve) => setTimeout(resolve, 500));
      await (await started).terminate();
      assert.throws(() => expectWorking(rig), refusal('CL_OUT_OF_RESOURCES', /worker ended.*create a new one/));
      expectWorking(openRig(source))`,
    );
  });
});

describe('the device survives', () => {
  test("a shader that Dawn refuses, whose error carries Dawn's message", () => {
    expectToPassWith(
      'bad-shader',
      `const rig = openRig(source + 'kernel void bad(global int *out) { *out = 1234567; }');
      const kernel = rig.kernel('bad', [rig.buffer(new Int32Array(1))]);
      const refused = refusal('CL_OUT_OF_RESOURCES', /kernel "bad".*WGSL.*planted/s);
      assert.throws(() => (rig.launch(kernel, [1]), cl.finish(rig.queue)), refused);
      await assert.rejects(async () => (rig.launch(kernel, [1]), cl.finishAsync(rig.queue)), refused);
      expectWorking(rig)`,
    );
  });
});

describe('a large transfer', () => {
  const transfer = `
    const rig = openRig();
    const size = 12 << 20;
    const roundTrip = () => rig.read(rig.buffer(noise(size)), Uint8Array, size);`;

  test('is whole although the waiting thread fails to copy its share', () => {
    expectToPassWith(
      'hardware,host-cannot-copy',
      `${transfer} assert.equal(firstDifference(roundTrip(), noise(size)), -1)`,
    );
  });

  test('fails with the cause if the worker cannot copy', () => {
    expectToPassWith(
      'hardware,worker-cannot-copy',
      `${transfer} assert.throws(roundTrip, refusal('CL_OUT_OF_RESOURCES', /planted/));
      expectWorking(openRig(source))`,
    );
  });
});

describe('other adapters and installations:', () => {
  test.each(['zero-timestamps', 'untimed-empty-passes'])('with %s, commands take time, in order', (fault) => {
    expectToPassWith(
      fault,
      `const rig = openRig(source);
      const kernel = rig.kernel('add', [rig.buffer(new Int32Array(4096)), 1]);
      const on = rig.newQueue(cl.QUEUE_PROFILING_ENABLE);
      const timeOf = (event, name) => cl.getEventProfilingInfo(event, name).reduce((high, low) => high * 2 ** 32 + low);
      let previousEnd = 0;
      for (let round = 0; round < 3; round++) {
        const events = [0, 1, 2].map(() => rig.launch(kernel, [4096], { on, event: true }));
        cl.finish(on);
        for (const event of events) {
          const [start, end] = [cl.PROFILING_COMMAND_START, cl.PROFILING_COMMAND_END].map((name) => timeOf(event, name));
          assert(previousEnd <= start && start < end, [previousEnd, start, end].join());
          previousEnd = end;
        }
      }`,
    );
  });

  test.each([
    ['hardware', 30],
    ['hardware,many-cores', 70],
    ['no-koffi', 30],
  ])('with %s, transfers of %i MiB', (alteration, mebibytes) => {
    expectToPassWith(
      alteration,
      `const rig = openRig();
      const size = (${mebibytes} << 20) + 3;
      const buffer = rig.buffer(noise(size, 1));
      for (const seed of [2, 3]) {
        cl.enqueueWriteBuffer(rig.queue, buffer, false, 0, size, noise(size, seed));
        assert.equal(firstDifference(rig.read(buffer, Uint8Array, size), noise(size, seed)), -1);
      }`,
    );
  });

  test('with many cores, a thread can be terminated while the helpers of its copies start', () => {
    const script = rigScript(`const rig = openRig();
      cl.createBuffer(rig.context, 0, 64 << 20);
      require('node:worker_threads').parentPort.postMessage(null);
      setInterval(() => {}, 1000);`);
    expectToPassWith(
      'many-cores',
      `const worker = new (require('node:worker_threads').Worker)(${JSON.stringify(script)}, { eval: true });
      await require('node:events').once(worker, 'message');
      await worker.terminate();
      cl.createBuffer(openRig().context, 0, 64 << 20)`,
    );
  });

  test('on hardware, a long copy of words moves just those', () => {
    expectToPassWith(
      'hardware',
      `const rig = openRig();
      const [size, length] = [5 << 20, (4 << 20) + 12];
      const [from, expected] = [noise(size, 1), noise(size, 2)];
      const to = rig.buffer(expected);
      cl.enqueueCopyBuffer(rig.queue, rig.buffer(from), to, 1028, 260, length);
      expected.set(from.subarray(1028, 1028 + length), 260);
      assert.equal(firstDifference(rig.read(to, Uint8Array, size), expected), -1)`,
    );
  });

  test('no subgroups, so that those of a kernel have 32 work-items and use local memory', () => {
    expectToPassWith(
      'no-subgroups',
      `const rig = openRig('kernel void count(global int *out) { out[get_local_id(0)] = sub_group_reduce_add(1); }');
      const out = rig.buffer(new Int32Array(40));
      rig.launch(rig.kernel('count', [out]), [40], { local: [40] });
      assert.deepEqual([...rig.read(out, Int32Array, 40)], [...new Array(32).fill(32), ...new Array(8).fill(8)]);`,
    );
  });

  test('no timestamps, no immediate data and three bindings, two of which printf and constants take', () => {
    expectToPassWith(
      'no-timestamps,low-limits',
      `const rig = openRig(source + \`
        constant int table[20000] = { [19999] = 5 };
        kernel void gather(global int *a, global int *b, global int *c, int n) {
          if (n < 0) printf("never");
          a[0] = b[0] + c[0] + table[n];
        }\`);
      expectWorking(rig);
      const buffers = [0, 100, 20].map((value) => rig.buffer(Int32Array.of(value)));
      const on = rig.newQueue(cl.QUEUE_PROFILING_ENABLE);
      const event = rig.launch(rig.kernel('gather', [...buffers, 19999]), [1], { on, event: true });
      cl.finish(on);
      assert.equal(rig.read(buffers[0], Int32Array, 1)[0], 125);
      const timeOf = (name) => cl.getEventProfilingInfo(event, name).reduce((high, low) => high * 2 ** 32 + low);
      assert(timeOf(cl.PROFILING_COMMAND_END) > timeOf(cl.PROFILING_COMMAND_START))`,
    );
  });
});
