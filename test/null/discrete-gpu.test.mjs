import cl from 'strictcl';
import { expect, test } from 'vitest';
import { openMemory, ramp } from '../support/memory.mjs';
import { platformsOfProfile } from '../support/profile.mjs';

const info = { DEVICE_TYPE: cl.DEVICE_TYPE_GPU, DEVICE_HOST_UNIFIED_MEMORY: false };
platformsOfProfile({ info: {}, devices: [{ info }] });

test('on a discrete GPU, a MEM_USE_HOST_PTR array meets its buffer only at a map', () => {
  const { queue, bufferOf, contents } = openMemory();
  const array = ramp(4);
  const buffer = bufferOf(array, cl.MEM_USE_HOST_PTR);
  array[3] = 50;
  cl.enqueueFillBuffer(queue, buffer, Uint8Array.of(9), 0, 1);
  expect([[...contents(buffer)], [...array]]).toEqual([
    [9, 2, 3, 4],
    [1, 2, 3, 50],
  ]);
  cl.enqueueMapBuffer(queue, buffer, true, cl.MAP_READ, 0, 4);
  expect([...array]).toEqual([9, 2, 3, 4]);
});
