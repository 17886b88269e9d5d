import assert from 'node:assert/strict';
import { Context, type DeviceBuffer } from 'strictcl/compute';

const context = new Context();
const queue = context.createQueue();
const { twice } = context.buildProgram(
  'kernel void twice(global int *a) { a[get_global_id(0)] *= 2; }',
).kernels;
const numbers: DeviceBuffer<Int32Array> = context.createBuffer(Int32Array.of(1, 2, 3));
queue.parallelFor(numbers.length, twice(numbers));
const result: Int32Array = await queue.read(numbers);
assert.deepEqual([...result], [2, 4, 6]);
