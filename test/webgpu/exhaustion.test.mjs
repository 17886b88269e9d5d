// Memory really runs out here. SwiftShader's memory is the process's own, which a resource limit keeps small.
import { describe, test } from 'vitest';
import { expectToPass } from './child-process.mjs';

/** `limitTo` leaves the process so many more MiB. Each test leaves a few over, for Node's own needs. */
const prelude = `
  const MiB = 2 ** 20;
  function bytesInUse() {
    return 1024 * /VmData:\\s*(\\d+)/.exec(require('node:fs').readFileSync('/proc/self/status', 'utf8'))[1];
  }
  function limitTo(room) {
    const limit = bytesInUse() + room * MiB;
    require('node:child_process').execFileSync('prlimit', ['--pid=' + process.pid, '--data=' + limit]);
  }
  const allocate = ({ context }, mebibytes) => cl.createBuffer(context, 0, mebibytes * MiB);
  const noRoom = refusal('CL_MEM_OBJECT_ALLOCATION_FAILURE', /no room for \\d+ more.*OUT_OF_DEVICE_MEMORY/);`;

describe.runIf(process.env.STRICTCL_TEST_SETUP === 'swiftshader')('device memory', () => {
  test('comes back after a release, though no command follows', () => {
    expectToPass(`${prelude}
      const rig = openRig();
      const buffer = allocate(rig, 128);
      rig.read(buffer, Int32Array, 1);
      const before = bytesInUse();
      cl.releaseMemObject(buffer);
      while (bytesInUse() > before - 100 * MiB) await new Promise((resolve) => setTimeout(resolve, 10))`);
  });

  test('that runs out refuses the buffer, and a release cures that at once', () => {
    expectToPass(`${prelude}
      const rig = openRig(source);
      expectWorking(rig);
      limitTo(192);
      let held = allocate(rig, 128);
      for (let round = 0; round < 3; round++) {
        assert.throws(() => allocate(rig, 128), noRoom);
        expectWorking(rig);
        cl.releaseMemObject(held);
        held = allocate(rig, 128);
      }
      expectWorking(openRig(source))`);
  });

  test('that runs out behind running kernels fails the commands that use the buffer, and no others', () => {
    expectToPass(`${prelude}
      const rig = openRig(source + 'kernel void churn(global uint *p) { for (int i = 0; i < 20000; i++) p[get_global_id(0)] *= p[0] + i; }');
      const churn = rig.kernel('churn', [rig.buffer(new Uint32Array(1024))]);
      const data = new Uint8Array(128 * MiB);
      rig.launch(churn, [1024]);
      expectWorking(rig);
      limitTo(224);
      for (let round = 0; round < 12; round++) {
        rig.launch(churn, [1024]);
        cl.flush(rig.queue);
      }
      await new Promise((resolve) => setTimeout(resolve, 20));
      const buffer = cl.createBuffer(rig.context, cl.MEM_COPY_HOST_PTR, data.length, data);
      cl.enqueueFillBuffer(rig.queue, buffer, Int32Array.of(1), 0, 4);
      await assert.rejects(cl.finishAsync(rig.queue), noRoom);
      assert.throws(() => rig.read(buffer, Int32Array, 1), noRoom);
      cl.releaseMemObject(buffer);
      expectWorking(rig)`);
  });

  test('that small buffers had is there for a large one in a new context', () => {
    expectToPass(`${prelude}
      const rig = openRig();
      limitTo(320);
      const buffers = Array.from({ length: 128 }, () => allocate(rig, 2));
      assert.throws(() => allocate(rig, 192), noRoom);
      for (const buffer of buffers) cl.releaseMemObject(buffer);
      cl.releaseCommandQueue(rig.queue);
      cl.releaseContext(rig.context);
      const next = openRig(source);
      allocate(next, 192);
      expectWorking(next)`);
  });

  test('that first runs out for a tiny buffer ends the device, and all of it is there for a new context', () => {
    expectToPass(`${prelude}
      const rig = openRig(source);
      expectWorking(rig);
      allocate(rig, 256);
      limitTo(7);
      assert.throws(() => {
        for (;;) {
          allocate(rig, 1 / 8);
          cl.enqueueMarkerWithWaitList(rig.queue, []);
          cl.finish(rig.queue);
        }
      }, refusal('CL_OUT_OF_RESOURCES', /OUT_OF_DEVICE_MEMORY.*create a new one/s));
      const next = openRig(source);
      allocate(next, 128);
      expectWorking(next)`);
  });
});
