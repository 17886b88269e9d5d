// Awaiting room for commands that are held behind a user event.
import { setTimeout as delay } from 'node:timers/promises';
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { openDevice } from '../../harness/opencl.mjs';

const MiB = 2 ** 20;
const { context, device, queue } = openDevice();
const other = cl.createCommandQueue(context, device, 0);
const hasResolved = (promise) => Promise.race([promise.then(() => true), delay(50, false)]);

/** Holds 240 MiB of transfers, and returns a function that lets them go. */
function holdTransfers(enqueue) {
  const [buffer, host] = [cl.createBuffer(context, 0, 16 * MiB), new Uint8Array(16 * MiB)];
  const gate = cl.createUserEvent(context);
  for (let count = 0; count < 15; count++) enqueue(queue, buffer, false, 0, host.length, host, [gate]);
  cl.releaseMemObject(buffer);
  return () => {
    cl.setUserEventStatus(gate, cl.COMPLETE);
    return cl.finishAsync(queue);
  };
}

test.each(['enqueueWriteBuffer', 'enqueueReadBuffer'])('%s takes room from all queues', async (name) => {
  const letGo = holdTransfers(cl[name]);
  await cl.waitForRoomAsync(other, 16 * MiB);
  const room = cl.waitForRoomAsync(other, 17 * MiB);
  expect(await hasResolved(room)).toBe(false);
  await letGo();
  await room;
});

test('an aborted wait lets those behind it in', async () => {
  const letGo = holdTransfers(cl.enqueueReadBuffer);
  const departure = new AbortController();
  const large = cl.waitForRoomAsync(queue, 100 * MiB, { signal: departure.signal });
  const small = cl.waitForRoomAsync(queue, MiB);
  expect(await hasResolved(small)).toBe(false);
  departure.abort('gone');
  await expect(large).rejects.toBe('gone');
  await small;
  await letGo();
});

test('commands without bytes take room by their number', async () => {
  const gate = cl.createUserEvent(context);
  cl.enqueueMarkerWithWaitList(queue, [gate]);
  await cl.waitForRoomAsync(queue, 1024 * MiB);
  for (let count = 0; count < 2 ** 15; count++) cl.enqueueMarkerWithWaitList(queue, null);
  const room = cl.waitForRoomAsync(queue, 0);
  expect(await hasResolved(room)).toBe(false);
  cl.setUserEventStatus(gate, -1);
  await room;
});
