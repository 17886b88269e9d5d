import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { noise, openRig } from '../../harness/rig.mjs';

const rig = openRig(`
  kernel void last(global int *data, int index) { data[index] = 7; }
  kernel void total(global int *out, local int *tile, int last) {
    tile[last - get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(out, tile[last - get_local_size(0) + 1 + get_local_id(0)]);
  }`);
const asNumber = ([high, low]) => high * 2 ** 32 + low;
const statusOf = (event) => cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS) | 0;

describe('the reported limits can be reached:', () => {
  test('the largest work-group, with all local memory', () => {
    const size = Math.min(
      rig.info(cl.DEVICE_MAX_WORK_GROUP_SIZE),
      rig.info(cl.DEVICE_MAX_WORK_ITEM_SIZES)[0],
    );
    const bytes = asNumber(rig.info(cl.DEVICE_LOCAL_MEM_SIZE));
    const out = rig.buffer(new Int32Array(1));
    rig.launch(rig.kernel('total', [out, bytes, bytes / 4 - 1]), [size], { local: [size] });
    expect(rig.read(out, Int32Array, 1)[0]).toBe(size);
  });

  test('the end of the largest buffer', () => {
    const size = asNumber(rig.info(cl.DEVICE_MAX_MEM_ALLOC_SIZE));
    const data = cl.createBuffer(rig.context, 0, size);
    rig.launch(rig.kernel('last', [data, size / 4 - 1]), [1]);
    cl.enqueueCopyBuffer(rig.queue, data, data, size - 4, size - 3, 1);
    expect(rig.read(data, Int32Array, 1, size - 4)[0]).toBe(0x707);
    cl.releaseMemObject(data);
  });
});

test('a kernel outlives the eviction of its variants', () => {
  const out = rig.buffer(new Int32Array(1));
  const sizes = [...Array.from({ length: 66 }, (_, i) => i + 1), 1];
  for (const size of sizes) rig.launch(rig.kernel('total', [out, 512, 127]), [size], { local: [size] });
  expect(rig.read(out, Int32Array, 1)[0]).toBe((66 * 67) / 2 + 1);
});

test('a local argument has its last element at every size, once near sizes share a variant', () => {
  const out = rig.buffer(new Int32Array(1));
  const most = asNumber(rig.info(cl.DEVICE_LOCAL_MEM_SIZE));
  const sizes = [...Array.from({ length: 300 }, (_, i) => 512 + 4 * i), most - 4, most];
  for (const size of sizes) rig.launch(rig.kernel('total', [out, size, size / 4 - 1]), [2], { local: [2] });
  expect(rig.read(out, Int32Array, 1)[0]).toBe(2 * sizes.length);
});

describe('a read into memory that is then taken away', () => {
  function doomedRead(queue) {
    const host = new Uint8Array(64);
    const event = cl.enqueueReadBuffer(queue, rig.buffer(noise(64)), false, 0, 64, host, [], true);
    structuredClone(host.buffer, { transfer: [host.buffer] });
    return event;
  }

  test('fails, as does what waits for it', () => {
    const [first, second] = [rig.newQueue(), rig.newQueue()];
    const read = doomedRead(first);
    const marker = cl.enqueueMarkerWithWaitList(second, [read], true);
    expect(() => cl.waitForEvents([marker])).toThrow(cl.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.message);
    expect([statusOf(read), statusOf(marker)]).toEqual([-30, -14]);
  });

  test('is thrown once by its queue, if nobody asks', () => {
    const queue = rig.newQueue();
    doomedRead(queue);
    expect(() => cl.finish(queue)).toThrow(
      expect.objectContaining({ reason: expect.stringMatching(/detached/) }),
    );
    expect(cl.finish(queue)).toBe(0);
  });
});

test.runIf(process.env.STRICTCL_TEST_SETUP === 'swiftshader')(
  'a software adapter is a CPU without fma',
  () => {
    expect(rig.info(cl.DEVICE_TYPE)).toBe(cl.DEVICE_TYPE_CPU);
    expect(rig.info(cl.DEVICE_SINGLE_FP_CONFIG) & (cl.FP_FMA | cl.FP_DENORM)).toBe(0);
    expect(rig.info(cl.DEVICE_MEM_BASE_ADDR_ALIGN)).toBe(8 * 256);
  },
);
