// Dawn aborts the process if its thread is stopped while it is at work. Users stop their threads whenever they like.
import { describe, test } from 'vitest';
import { rigScript } from '../support/rig-process.mjs';
import { expectToPass, prelude } from './child-process.mjs';

/** The source of an expression that starts a thread, in which `tell` posts a message. */
function thread(body) {
  const tell = "const tell = () => require('node:worker_threads').parentPort.postMessage(null);";
  const script = JSON.stringify(rigScript(`${prelude} ${tell} ${body}`));
  return `new (require('node:worker_threads').Worker)(${script}, { eval: true })`;
}
const nextEvent = (name) => `require('node:events').once(worker, '${name}')`;

const works = {
  'short launches': `
    const kernel = rig.kernel('add', [rig.buffer(new Int32Array(64)), 1]);
    const work = () => rig.launch(kernel, [64]);`,
  'a long queue of slow launches': `
    const program = rig.build('kernel void slow(global uint *x) { for (int i = 0; i < 4000; i++) x[i % 2] ^= *x * i; }');
    const kernel = rig.kernel('slow', [rig.buffer(Uint32Array.of(1, 2))], program);
    const work = () => rig.launch(kernel, [256], { local: [64] });`,
  'large transfers': `
    const host = noise(16 << 20);
    const buffer = rig.buffer(host);
    function work() {
      cl.enqueueWriteBuffer(rig.queue, buffer, true, 0, host.length, host);
      cl.enqueueReadBuffer(rig.queue, buffer, true, 0, host.length, host);
    }`,
};
const busyThread = (work) => thread(`const rig = openRig(source); ${work} work(); tell(); for (;;) work();`);

describe('a thread can be terminated', () => {
  test.each(Object.entries(works))('amid %s', (_, work) => {
    expectToPass(`
      const worker = ${busyThread(work)};
      await ${nextEvent('message')};
      await new Promise((resolve) => setTimeout(resolve, 100));
      await worker.terminate();
      expectWorking(openRig(source))`);
  });

  test("by the main thread's exit", () => {
    expectToPass(`
      const worker = ${busyThread(works['short launches'])};
      await ${nextEvent('message')};
      setTimeout(() => process.exit(), 100)`);
  });
});

test('a thread loads no native module after its start, for stopping it in that would abort the process', () => {
  expectToPass(`
    const worker = ${thread(`
      const rig = openRig(source);
      process.dlopen = () => process.exit(9);
      ${works['large transfers']}
      work();`)};
    assert.deepEqual(await ${nextEvent('exit')}, [0])`);
});

test('a thread that stays busy gets right results, and ends by itself', () => {
  expectToPass(`
    const worker = ${thread(`
      const rig = openRig(source);
      const sums = rig.buffer(new Int32Array(64));
      const kernel = rig.kernel('add', [sums, 1]);
      let launches = 0;
      const events = [];
      for (const end = Date.now() + 1200; Date.now() < end; launches++) {
        events.push(rig.launch(kernel, [64], { event: true }));
        if (events.length > 1000) cl.waitForEvents(events.splice(0, 500));
      }
      assert.equal(rig.read(sums, Int32Array, 1)[0], launches);`)};
    assert.deepEqual(await ${nextEvent('exit')}, [0])`);
});

test.runIf(process.env.STRICTCL_TEST_SETUP === 'swiftshader')(
  "threads that start together all find a browser's SwiftShader by its name",
  () => {
    expectToPass(
      `const workers = [0, 1, 2, 3].map(() => ${thread('expectWorking(openRig(source));')});
      const codes = await Promise.all(workers.map((worker) => ${nextEvent('exit')}));
      assert.deepEqual(codes.flat(), [0, 0, 0, 0])`,
      { STRICTCL_ADAPTER: 'swiftshader', VK_DRIVER_FILES: undefined, VK_ICD_FILENAMES: undefined },
    );
  },
);
