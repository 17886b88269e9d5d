// MEM_USE_HOST_PTR on devices that share the host's memory, whose drivers work on the array itself.
import fc from 'fast-check';
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { openRig } from '../../harness/rig.mjs';
import { detach, imageShapes, ramp, rgba8, subBuffer, zero } from '../support/memory.mjs';

const rig = openRig(`
  kernel void bump(global int *data, int by) { data[get_global_id(0)] += by; }
  kernel void paint(write_only image2d_t image) { write_imageui(image, (int2)(1, 1), (uint4)(1, 2, 3, 4)); }`);
const { context, queue } = rig;
const isShared = rig.info(cl.DEVICE_HOST_UNIFIED_MEMORY) || rig.info(cl.DEVICE_TYPE) & cl.DEVICE_TYPE_CPU;
const over = (array, flags = 0) =>
  cl.createBuffer(context, cl.MEM_USE_HOST_PTR | flags, array.byteLength, array);
const bump = (buffer, count, options) => rig.launch(rig.kernel('bump', [buffer, 10]), count, options);

test.skipIf(isShared)('on a discrete GPU, a launch leaves the array alone', () => {
  const array = Int32Array.of(1);
  const buffer = over(array);
  array[0] = 5;
  bump(buffer, 1);
  expect([rig.read(buffer, Int32Array, 1)[0], array[0]]).toEqual([11, 5]);
});

describe.runIf(isShared)('a MEM_USE_HOST_PTR array', () => {
  test.each([
    ['finish', () => cl.finish(queue)],
    ['finishAsync', () => cl.finishAsync(queue)],
    ['a wait', (event) => cl.waitForEvents([event])],
    ['a callback', (event) => new Promise((resolve) => cl.setEventCallback(event, cl.COMPLETE, resolve))],
    ['a blocking read of other memory', () => rig.read(rig.buffer(ramp(4)), Uint8Array, 1)],
    [
      'polling',
      (event) => {
        while (cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS) > cl.COMPLETE);
      },
    ],
    [
      "another queue's command that waited for it",
      (event) => cl.waitForEvents([cl.enqueueMarkerWithWaitList(rig.newQueue(), [event], true)]),
    ],
  ])('is seen by a launch, and holds its results after %s', async (_, learn) => {
    const array = new Int32Array(2);
    const buffer = over(array);
    array.set([1, 2]);
    const learnt = learn(bump(buffer, 2, { event: true }));
    if (learnt instanceof Promise) await learnt;
    expect([...array]).toEqual([11, 12]);
  });

  test('holds the results when the destructor of its buffer runs', async () => {
    const array = Int32Array.of(1);
    const buffer = over(array);
    const seen = new Promise((resolve) => cl.setMemObjectDestructorCallback(buffer, () => resolve(array[0])));
    bump(buffer, 1);
    cl.releaseMemObject(buffer);
    expect(await seen).toBe(11);
  });

  test('is read by a held launch when its user event is set', () => {
    const [array, start] = [Int32Array.of(1), cl.createUserEvent(context)];
    bump(over(array), 1, { after: [start] });
    array[0] = 2;
    cl.setUserEventStatus(start, cl.COMPLETE);
    cl.finish(queue);
    expect(array[0]).toBe(12);
  });

  test('serves every replay of a command buffer', () => {
    const array = new Int32Array(1);
    const commands = cl.createCommandBufferKHR([queue]);
    cl.commandNDRangeKernelKHR(
      commands,
      null,
      null,
      rig.kernel('bump', [over(array), 10]),
      1,
      null,
      [1],
      null,
    );
    cl.finalizeCommandBufferKHR(commands);
    for (const value of [1, 2]) {
      array[0] = value;
      cl.enqueueCommandBufferKHR(null, commands);
      cl.finish(queue);
      expect(array[0]).toBe(value + 10);
    }
  });

  test('takes part in transfers as their host data, in the order of the queue', () => {
    const array = new Int32Array(1);
    const [buffer, other] = [over(array), rig.buffer(Int32Array.of(3))];
    cl.enqueueReadBuffer(queue, other, false, 0, 4, array);
    bump(buffer, 1);
    cl.enqueueWriteBuffer(queue, other, false, 0, 4, array);
    expect(rig.read(other, Int32Array, 1)[0]).toBe(13);
  });

  test('takes from an invalidating map a value that it held before a launch', () => {
    const array = Int32Array.of(1, 2);
    const buffer = over(array);
    bump(buffer, 2);
    const mapped = cl.enqueueMapBuffer(queue, buffer, false, cl.MAP_WRITE_INVALIDATE_REGION, 0, 4);
    cl.finish(queue);
    new Int32Array(mapped)[0] = 1;
    cl.enqueueUnmapMemObject(queue, buffer, mapped);
    cl.finish(queue);
    expect([...array]).toEqual([1, 12]);
  });

  test('can be detached under a launch, and the buffer goes on without it', () => {
    const array = Int32Array.of(1);
    const buffer = over(array);
    bump(buffer, 1);
    detach(array);
    bump(buffer, 1);
    expect(rig.read(buffer, Int32Array, 1)[0]).toBe(21);
  });

  test('of an image takes what a kernel writes, and keeps the padding of its rows', () => {
    const array = new Uint8Array(24);
    const description = { type: cl.MEM_OBJECT_IMAGE2D, width: 2, height: 2, row_pitch: 12 };
    const image = cl.createImage(context, cl.MEM_USE_HOST_PTR, rgba8, description, array);
    for (const first of [50, 100]) {
      array.set(ramp(24, first));
      rig.launch(rig.kernel('paint', [image]), 1);
      cl.finish(queue);
      expect([...array]).toEqual([...ramp(16, first), 1, 2, 3, 4, ...ramp(4, first + 20)]);
    }
  });

  test.each(imageShapes)(
    'of a $name image is seen by a copy, and takes a fill',
    ({ description, extent }) => {
      const array = new Uint8Array(4 * extent[0] * extent[1] * extent[2]);
      const image = cl.createImage(context, cl.MEM_USE_HOST_PTR, rgba8, description, array);
      const copy = new Uint8Array(array.length);
      array.set(ramp(array.length));
      cl.enqueueCopyImageToBuffer(queue, image, over(copy), zero, extent, 0);
      cl.enqueueFillImage(queue, image, Uint32Array.of(7, 7, 7, 7), zero, extent);
      cl.finish(queue);
      expect([copy, array]).toEqual([ramp(array.length), new Uint8Array(array.length).fill(7)]);
    },
  );

  test('stays equal to a model while the program and commands on several queues change different parts', () => {
    const [PARTS, part] = [4, rig.info(cl.DEVICE_MEM_BASE_ADDR_ALIGN) / 32];
    const queues = [queue, rig.newQueue(), rig.newQueue(cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)];
    const step = fc.record({
      kind: fc.constantFrom('host', 'host', 'launch', 'sub-buffer', 'fill', 'write', 'copy'),
      at: fc.nat(PARTS - 1),
      on: fc.constantFrom(...queues),
      value: fc.nat(2),
    });
    const property = fc.property(fc.array(step, { maxLength: 24, size: 'max' }), (steps) => {
      const [array, model] = [new Int32Array(PARTS * part + 1).subarray(1), new Int32Array(PARTS * part)];
      const buffer = over(array);
      const lastUses = Array.from({ length: PARTS }, () => []);
      for (const { kind, at, on, value } of steps) {
        const [start, end, next] = [at * part, (at + 1) * part, (at + 1) % PARTS];
        const after = kind === 'copy' ? [...lastUses[at], ...lastUses[next]] : lastUses[at];
        const bytes = [4 * start, 4 * part];
        if (kind === 'host') {
          if (after.length > 0) cl.waitForEvents(after);
          expect(array.subarray(start, end)).toEqual(model.subarray(start, end));
          for (const each of [array, model]) each.fill(value, start, end);
        } else if (kind === 'fill' || kind === 'write') {
          const data = new Int32Array(part).fill(value);
          lastUses[at] = [
            kind === 'fill'
              ? cl.enqueueFillBuffer(on, buffer, value, ...bytes, after, true)
              : cl.enqueueWriteBuffer(on, buffer, false, ...bytes, data, after, true),
          ];
          model.set(data, start);
        } else if (kind === 'copy') {
          lastUses[at] = [cl.enqueueCopyBuffer(on, buffer, buffer, 4 * next * part, ...bytes, after, true)];
          lastUses[next] = lastUses[at];
          model.copyWithin(start, next * part, (next + 1) * part);
        } else {
          const [target, offset] = kind === 'launch' ? [buffer, start] : [subBuffer(buffer, ...bytes), 0];
          lastUses[at] = [bump(target, part, { offset, on, after, event: true })];
          for (let index = start; index < end; index++) model[index] += 10;
        }
      }
      for (const on of queues) cl.finish(on);
      expect(array).toEqual(model);
    });
    fc.assert(property, { seed: 11, numRuns: 60 });
  });
});
