// Electron allows no ArrayBuffer over C's memory, so `koffi.view` throws there.
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { runRigScript } from '../support/rig-process.mjs';

const preload = fileURLToPath(new URL('../support/viewless-koffi.cjs', import.meta.url));

function expectToPass(body) {
  const script = `assert.throws(() => require('koffi').view(), /External/); const rig = openRig(); ${body}`;
  const { status, stderr } = runRigScript(script, { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` });
  expect(status, stderr).toBe(0);
}

describe.runIf(['native', 'webgpu'].includes(process.env.STRICTCL_BACKEND))('where koffi.view throws', () => {
  test('transfers arrive, whether small or large, blocking or not', () => {
    expectToPass(`
      for (const size of [5, (3 << 20) + 3]) {
        const buffer = rig.buffer(noise(size, 1));
        for (const blocking of [false, true]) {
          const [sent, received] = [noise(size, 2 + blocking), new Uint8Array(size)];
          cl.enqueueWriteBuffer(rig.queue, buffer, blocking, 0, size, sent);
          cl.enqueueReadBuffer(rig.queue, buffer, blocking, 0, size, received);
          cl.finish(rig.queue);
          assert.equal(firstDifference(received, sent), -1);
        }
      }`);
  });

  test('rectangles keep their padding', () => {
    expectToPass(`
      const buffer = rig.buffer(new Uint8Array(4));
      const [sent, received] = [Uint8Array.of(1, 2, 8, 3, 4, 8), new Uint8Array(8).fill(9)];
      const box = [[0, 0, 0], [0, 0, 0], [2, 2, 1], 0, 0];
      cl.enqueueWriteBufferRect(rig.queue, buffer, false, ...box, 3, 0, sent);
      cl.enqueueReadBufferRect(rig.queue, buffer, false, ...box, 4, 0, received);
      cl.finish(rig.queue);
      assert.deepEqual([...received], [1, 2, 9, 9, 3, 4, 9, 9]);`);
  });

  test('the device offers no shared virtual memory', () => {
    expectToPass('assert.equal(cl.getDeviceInfo(rig.device, cl.DEVICE_SVM_CAPABILITIES), 0)');
  });
});
