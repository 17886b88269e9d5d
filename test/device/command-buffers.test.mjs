// What replays do. Expected values are worked out here, in JavaScript.
import cl from 'strictcl';
import c from 'strictcl/c';
import { describe, expect, test } from 'vitest';
import { buildProgram } from '../../harness/opencl.mjs';
import { mutable } from '../support/command-buffers.mjs';
import { detach, openMemory, ramp, zero } from '../support/memory.mjs';
import { expectError } from '../support/refusals.mjs';
import { runRigScript } from '../support/rig-process.mjs';

const rig = openMemory();
const { device, context, queue, bufferOf, contents, hasSvm } = rig;
const MANY = 20;
const program = buildProgram(
  rig,
  `kernel void advance(global int *data, int add) { data[get_global_id(0)] = data[get_global_id(0)] * 3 + add; }
   kernel void shape(global int *out, local int *room) {
     room[get_local_id(0)] = get_local_size(0);
     barrier(CLK_LOCAL_MEM_FENCE);
     out[get_global_id(0)] = 100 * get_global_size(0) + room[0];
   }
   kernel void many(${Array.from({ length: MANY }, (_, at) => `global int *p${at}`)}) {
     ${Array.from({ length: MANY }, (_, at) => `*p${at} += ${at};`).join(' ')}
   }`,
);
const queueProperties = cl.getDeviceInfo(device, cl.DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR);
const queueKinds = [
  ['in-order', 0],
  ['out-of-order', queueProperties & cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE],
];

const zeros = (count = 4) => bufferOf(new Int32Array(count));
const ints = (buffer) => [...new Int32Array(contents(buffer).buffer)];
const steps = (adds, start = 0) => adds.reduce((value, add) => (Math.imul(value, 3) + add) | 0, start);
const setAdd = (command, value) => ({ command, args: [{ index: 1, type: 'int', value }] });
const tick = () => new Promise((resolve) => setTimeout(resolve, 5));

function kernelWith(name, ...args) {
  const kernel = cl.createKernel(program, name);
  for (const [index, value] of args.entries()) cl.setKernelArg(kernel, index, null, value);
  return kernel;
}

function recorded(record, target = queue) {
  const buffer = cl.createCommandBufferKHR([target], mutable);
  const result = record(buffer);
  cl.finalizeCommandBufferKHR(buffer);
  return { buffer, ...result };
}

function launch(buffer, kernel, global, local = null, properties = null) {
  return cl.commandNDRangeKernelKHR(
    buffer,
    null,
    properties,
    kernel,
    1,
    null,
    [global],
    local && [local],
    null,
    true,
  ).mutableCommand;
}

/** One launch of `advance` for each of `adds`, each waiting for the one before. */
function chain(data, adds, target = queue) {
  const kernel = kernelWith('advance', data);
  return recorded((buffer) => {
    let after = null;
    const commands = adds.map((add) => {
      cl.setKernelArg(kernel, 1, 'int', add);
      const made = cl.commandNDRangeKernelKHR(buffer, null, null, kernel, 1, null, [4], null, after, true);
      after = [made.syncPoint];
      return made.mutableCommand;
    });
    return { commands, kernel };
  }, target);
}

function replay(buffer, times = 1) {
  for (let round = 0; round < times; round++) cl.enqueueCommandBufferKHR(null, buffer);
}

describe('replays', () => {
  test('nothing runs when recorded, and each replay runs with the arguments of the recording', () => {
    const data = zeros();
    const { buffer, kernel } = chain(data, [1, 2, 5]);
    cl.setKernelArg(kernel, 1, 'int', 1000);
    expect(ints(data)).toEqual([0, 0, 0, 0]);
    replay(buffer, 2);
    cl.enqueueNDRangeKernel(queue, kernel, 1, null, [4]);
    replay(buffer);
    expect(ints(data)).toEqual(Array(4).fill(steps([1, 2, 5, 1, 2, 5, 1000, 1, 2, 5])));
  });

  test('copies, rectangles, fills and barriers keep their order, and a pattern is taken when recorded', () => {
    const [a, b] = [bufferOf(ramp(32)), bufferOf(new Uint8Array(32))];
    const pattern = Uint8Array.of(200, 201);
    const { buffer } = recorded((into) => {
      cl.commandCopyBufferKHR(into, null, null, a, b, 1, 3, 7);
      const filled = cl.commandFillBufferKHR(into, null, null, a, pattern, 2, 4);
      cl.commandBarrierWithWaitListKHR(into, null, null, [filled]);
      cl.commandCopyBufferRectKHR(into, null, null, a, b, [1, 0, 0], [0, 4, 0], [3, 2, 1], 8, 0, 4, 0);
      cl.commandCopyBufferKHR(into, null, null, b, b, 0, 24, 8);
      cl.commandFillBufferKHR(into, null, null, b, Uint8Array.of(0), 4, 4);
      cl.commandCopyBufferKHR(into, null, null, a, b, 0, 0, 0);
    });
    pattern.fill(9);
    const [wantA, wantB] = [ramp(32), new Uint8Array(32)];
    for (let round = 0; round < 3; round++) {
      replay(buffer);
      wantB.set(wantA.subarray(1, 8), 3);
      wantA.set([200, 201, 200, 201], 2);
      wantB.set(wantA.subarray(1, 4), 16);
      wantB.set(wantA.subarray(9, 12), 20);
      wantB.copyWithin(24, 0, 8).fill(0, 4, 8);
      expect([contents(a), contents(b)]).toEqual([wantA, wantB]);
    }
  });

  test('image commands', () => {
    const [source, result] = [bufferOf(ramp(64)), rig.buffer(64)];
    const [first, second] = [rig.image(), rig.image()];
    const { buffer } = recorded((into) => {
      cl.commandCopyBufferToImageKHR(into, null, null, source, first, 0, zero, [4, 4, 1]);
      cl.commandFillImageKHR(into, null, null, second, Uint32Array.of(7, 8, 9, 10), zero, [4, 4, 1]);
      cl.commandCopyImageKHR(into, null, null, first, second, [0, 1, 0], [2, 3, 0], [2, 1, 1]);
      cl.commandCopyImageToBufferKHR(into, null, null, second, result, zero, [4, 4, 1], 0);
    });
    for (const start of [1, 100]) {
      cl.enqueueWriteBuffer(queue, source, true, 0, 64, ramp(64, start));
      replay(buffer);
      const wanted = Uint8Array.from({ length: 64 }, (_, at) => 7 + (at % 4));
      wanted.set(ramp(64, start).subarray(16, 24), 56);
      expect(contents(result)).toEqual(wanted);
    }
  });

  test('a kernel with more buffers than WebGPU binds, between two plain ones', () => {
    const cells = Array.from({ length: MANY }, () => zeros(1));
    const { buffer } = recorded((into) => {
      launch(into, kernelWith('advance', cells[5], 1), 1);
      launch(into, kernelWith('many', ...cells), 1);
      launch(into, kernelWith('advance', cells[5], 2), 1);
    });
    replay(buffer, 3);
    expect(cells.flatMap(ints)).toEqual(
      cells.map((_, at) => (at === 5 ? steps([6, 2, 6, 2, 6, 2]) : 3 * at)),
    );
  });

  test('a kernel prints at each replay', () => {
    const { status, stdout, stderr } = runRigScript(`
      const rig = openRig('kernel void say(int n) { printf("%d\\\\n", n); }');
      const buffer = cl.createCommandBufferKHR([rig.queue]);
      for (const n of [1, 2]) cl.commandNDRangeKernelKHR(buffer, null, null, rig.kernel('say', [n]), 1, null, [1]);
      cl.finalizeCommandBufferKHR(buffer);
      for (const _ of [1, 2, 3]) cl.enqueueCommandBufferKHR(null, buffer);
      cl.finish(rig.queue);`);
    expect([status, stdout], stderr).toEqual([0, '1\n2\n'.repeat(3)]);
  });

  test('an empty buffer completes', () => {
    const event = cl.enqueueCommandBufferKHR(null, recorded(() => {}).buffer, null, true);
    cl.waitForEvents([event]);
    expect(cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS)).toBe(cl.COMPLETE);
    expect(cl.getEventInfo(event, cl.EVENT_COMMAND_TYPE)).toBe(0x12a8);
  });

  test('a buffer keeps its queue, kernels and arguments alive, and no longer', async () => {
    const [data, out] = [zeros(), zeros()];
    const own = cl.createCommandQueue(context, device);
    let freed = false;
    cl.setMemObjectDestructorCallback(data, () => {
      freed = true;
    });
    const kernel = kernelWith('advance', data, 4);
    const { buffer } = recorded((into) => {
      launch(into, kernel, 4);
      cl.commandCopyBufferKHR(into, null, null, data, out, 0, 0, 16);
    }, own);
    cl.releaseKernel(kernel);
    cl.releaseMemObject(data);
    cl.releaseCommandQueue(own);
    await tick();
    replay(buffer);
    const gate = cl.createUserEvent(context);
    const event = cl.enqueueCommandBufferKHR(null, buffer, [gate], true);
    cl.releaseCommandBufferKHR(buffer);
    await tick();
    expect(freed).toBe(false);
    cl.setUserEventStatus(gate, cl.COMPLETE);
    cl.waitForEvents([event]);
    expect(ints(out)).toEqual(Array(4).fill(steps([4, 4])));
    await tick();
    expect(freed).toBe(true);
  });
});

describe.each(queueKinds)('on an %s queue', (_, kind) => {
  const other = cl.createCommandQueue(context, device, kind | cl.QUEUE_PROFILING_ENABLE);
  const adds = Array.from({ length: 30 }, (_, at) => at + 1);

  test('a replay waits for its wait list, and its event for all of its commands', () => {
    const data = zeros();
    const { buffer } = chain(data, adds);
    const gate = cl.createUserEvent(context);
    const filled = cl.enqueueFillBuffer(queue, data, Int32Array.of(7), 0, 16, [gate], true);
    const first = cl.enqueueCommandBufferKHR([other], buffer, [filled], true);
    const second = cl.enqueueCommandBufferKHR([other], buffer, [first], true);
    expect(cl.getEventInfo(second, cl.EVENT_COMMAND_QUEUE)).toBe(other);
    expect(cl.getEventInfo(first, cl.EVENT_COMMAND_EXECUTION_STATUS)).toBe(cl.QUEUED);
    cl.setUserEventStatus(gate, cl.COMPLETE);
    const result = new Int32Array(4);
    cl.enqueueReadBuffer(queue, data, true, 0, 16, result, [second]);
    expect([...result]).toEqual(Array(4).fill(steps([...adds, ...adds], 7)));
  });

  test('a failed event in the wait list stops every command', () => {
    const data = zeros();
    const { buffer } = chain(data, [1, 2, 3], other);
    const gate = cl.createUserEvent(context);
    const event = cl.enqueueCommandBufferKHR(null, buffer, [gate], true);
    cl.setUserEventStatus(gate, -1);
    expectError(() => cl.waitForEvents([event]), 'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST');
    cl.finish(other);
    expect(ints(data)).toEqual([0, 0, 0, 0]);
  });

  test('a barrier holds a replay back', () => {
    const data = zeros();
    const { buffer } = chain(data, [1, 2], other);
    const gate = cl.createUserEvent(context);
    cl.enqueueBarrierWithWaitList(other, [gate]);
    replay(buffer);
    expect(ints(data)).toEqual([0, 0, 0, 0]);
    cl.setUserEventStatus(gate, cl.COMPLETE);
    cl.finish(other);
    expect(ints(data)).toEqual([5, 5, 5, 5]);
  });

  test('the times of a replay are in order, and lie after those of what it waited for', () => {
    const { buffer } = chain(zeros(), adds, other);
    const first = cl.enqueueCommandBufferKHR(null, buffer, null, true);
    const second = cl.enqueueCommandBufferKHR(null, buffer, [first], true);
    cl.waitForEvents([second]);
    const time = (event, name) =>
      cl
        .getEventProfilingInfo(event, cl[`PROFILING_COMMAND_${name}`])
        .reduce((sum, part) => (sum << 32n) + BigInt(part), 0n);
    const times = [
      ...['QUEUED', 'SUBMIT', 'START', 'END'].map((name) => time(first, name)),
      time(second, 'START'),
      time(second, 'END'),
    ];
    expect(times).toEqual(times.toSorted((a, b) => Number(a - b)));
    expect(times[5]).toBeGreaterThan(times[2]);
  });
});

describe('updates', () => {
  test('change later replays of that launch alone, and leave the kernel as it was', () => {
    const data = zeros();
    const { buffer, commands, kernel } = chain(data, [1, 2, 3]);
    replay(buffer);
    cl.updateMutableCommandsKHR(buffer, [setAdd(commands[1], 20)]);
    replay(buffer, 2);
    cl.updateMutableCommandsKHR(buffer, [
      setAdd(commands[2], 9),
      setAdd(commands[0], 10),
      setAdd(commands[2], 30),
    ]);
    replay(buffer);
    cl.enqueueNDRangeKernel(queue, kernel, 1, null, [4]);
    expect(ints(data)[0]).toBe(steps([1, 2, 3, 1, 20, 3, 1, 20, 3, 10, 20, 30, 3]));
  });

  test('do not reach a replay that waits for a user event, whose old argument lives on', () => {
    const [before, after, seen] = [zeros(), zeros(), zeros()];
    const { buffer, command } = recorded((into) => ({
      command: launch(into, kernelWith('advance', before, 1), 4),
    }));
    const gate = cl.createUserEvent(context);
    cl.enqueueCommandBufferKHR(null, buffer, [gate]);
    cl.enqueueCopyBuffer(queue, before, seen, 0, 0, 16);
    cl.releaseMemObject(before);
    cl.updateMutableCommandsKHR(buffer, [
      {
        command,
        args: [
          { index: 0, value: after },
          { index: 1, value: 2 },
        ],
      },
    ]);
    replay(buffer);
    cl.setUserEventStatus(gate, cl.COMPLETE);
    expect([ints(seen), ints(after)]).toEqual([
      [1, 1, 1, 1],
      [2, 2, 2, 2],
    ]);
  });

  test('let go of the argument that they replace', async () => {
    const old = zeros();
    let freed = false;
    cl.setMemObjectDestructorCallback(old, () => {
      freed = true;
    });
    const { buffer, commands } = chain(old, [1, 2]);
    cl.releaseMemObject(old);
    for (const command of commands) {
      await tick();
      expect(freed).toBe(false);
      cl.updateMutableCommandsKHR(buffer, [{ command, args: [{ index: 0, value: zeros() }] }]);
    }
    await tick();
    expect(freed).toBe(true);
  });

  test('change the offset, the sizes and local memory, from and to an empty range', () => {
    const out = zeros(12);
    const { buffer, command } = recorded((into) => ({
      command: launch(into, kernelWith('shape', out, 8), 0, 2),
      filler: cl.commandFillBufferKHR(into, null, null, out, Int32Array.of(-1), 44, 4),
    }));
    const wanted = Array(12).fill(0).fill(-1, 11);
    for (const [changes, value, from, to] of [
      [{}, 0, 0, 0],
      [{ globalSize: [4] }, 402, 0, 4],
      [{ globalOffset: [2], globalSize: [8] }, 802, 2, 10],
      [{ localSize: [4], workDim: 1, args: [{ index: 1, type: 'local', value: 16 }] }, 804, 2, 10],
      [{ globalOffset: [0], globalSize: [0] }, 0, 0, 0],
    ]) {
      cl.updateMutableCommandsKHR(buffer, [{ command, ...changes }]);
      replay(buffer, 2);
      expect(ints(out)).toEqual(wanted.fill(value, from, to));
    }
  });

  test('that fail change nothing', () => {
    const data = zeros();
    const { buffer, commands } = chain(data, [1, 2]);
    const configs = [
      { ...setAdd(commands[0], 50), globalSize: [2] },
      { ...setAdd(commands[1], 60), localSize: [3] },
    ];
    expectError(
      () => cl.updateMutableCommandsKHR(buffer, configs),
      'CL_INVALID_WORK_GROUP_SIZE',
      /configs\[1\]/,
    );
    replay(buffer);
    cl.updateMutableCommandsKHR(
      buffer,
      commands.map((command) => ({ command, globalOffset: [0] })),
    );
    replay(buffer);
    expect(ints(data)).toEqual(Array(4).fill(steps([1, 2, 1, 2])));
  });

  test('can bring the arguments that a launch was recorded without', () => {
    const data = zeros();
    const fields = [cl.MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, cl.MUTABLE_DISPATCH_ARGUMENTS_KHR];
    const { buffer, command } = recorded((into) => ({
      command: launch(into, kernelWith('advance'), 4, null, fields),
    }));
    const state = () => cl.getCommandBufferInfoKHR(buffer, cl.COMMAND_BUFFER_STATE_KHR);
    cl.updateMutableCommandsKHR(buffer, [setAdd(command, 8)]);
    expect(state()).toBe(cl.COMMAND_BUFFER_STATE_FINALIZED_KHR);
    expectError(() => replay(buffer), 'CL_INVALID_OPERATION', /not set/);
    cl.updateMutableCommandsKHR(buffer, [{ command, args: [{ index: 0, value: data }] }]);
    expect(state()).toBe(cl.COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    replay(buffer);
    expect(ints(data)).toEqual([8, 8, 8, 8]);
  });
});

describe.runIf(hasSvm)('shared virtual memory', () => {
  test('copies read and write host memory at each replay, and an SVM argument can be updated', () => {
    const svm = cl.SVMAlloc(context, 0, 32);
    const [input, output] = [Int32Array.of(1, 2), new Int32Array(8)];
    const kernel = kernelWith('advance');
    cl.setKernelArgSVMPointer(kernel, 0, svm);
    cl.setKernelArg(kernel, 1, 'int', 1);
    const { buffer, command } = recorded((into) => {
      cl.commandSVMMemFillKHR(into, null, null, svm, Int32Array.of(5), 32);
      cl.commandSVMMemcpyKHR(into, null, null, svm, input, 8);
      const made = launch(into, kernel, 4);
      cl.commandSVMMemcpyKHR(into, null, null, output, svm, 32);
      return { command: made };
    });
    replay(buffer);
    cl.finish(queue);
    expect([...output]).toEqual([4, 7, 16, 16, 5, 5, 5, 5]);

    input.set([8, 9]);
    const svmArgs = [{ index: 0, value: new Int32Array(svm, 16) }];
    cl.updateMutableCommandsKHR(buffer, [
      { command, svmArgs, execInfo: [{ param: cl.KERNEL_EXEC_INFO_SVM_PTRS, value: [svm] }] },
    ]);
    cl.SVMFree(context, svm);
    cl.waitForEvents([cl.enqueueCommandBufferKHR(null, buffer, null, true)]);
    expect([...output]).toEqual([8, 9, 5, 5, 16, 16, 16, 16]);

    detach(output);
    expectError(() => replay(buffer), 'CL_INVALID_VALUE', /detached/);
  });
});

test('strictcl/c records, updates and replays through functions that were looked up by name', () => {
  const platform = cl.getDeviceInfo(device, cl.DEVICE_PLATFORM);
  const call = (name, ...args) => c.clGetExtensionFunctionAddressForPlatform(platform, name)(...args);
  const pass = (name, ...args) => expect(call(name, ...args), c.getLastError()?.reason).toBe(0);
  const [data, other] = [zeros(), zeros()];
  const [point, handle, event] = [new Uint32Array(1), [], []];
  const buffer = call(
    'clCreateCommandBufferKHR',
    1,
    [queue],
    BigUint64Array.from([...mutable, 0], BigInt),
    null,
  );
  pass(
    'clCommandFillBufferKHR',
    buffer,
    null,
    null,
    other,
    Int32Array.of(2, 99),
    4,
    0,
    16,
    0,
    null,
    point,
    null,
  );
  pass(
    'clCommandNDRangeKernelKHR',
    buffer,
    null,
    null,
    kernelWith('advance', data, 1),
    1,
    null,
    [4, 9, 9],
    null,
    1,
    point,
    null,
    handle,
  );
  pass('clFinalizeCommandBufferKHR', buffer);
  pass('clEnqueueCommandBufferKHR', 0, null, buffer, 0, null, null);
  const arg_list = [
    { arg_index: 0, arg_size: 8, arg_value: [other] },
    { arg_index: 1, arg_size: 4, arg_value: Int32Array.of(10) },
  ];
  const config = { command: handle[0], num_args: 2, arg_list, global_work_size: BigUint64Array.of(3n, 9n) };
  pass('clUpdateMutableCommandsKHR', buffer, 1, [c.CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR], [config]);
  pass('clEnqueueCommandBufferKHR', 1, [queue], buffer, 0, null, event);
  expect(c.clWaitForEvents(1, event)).toBe(0);
  expect([ints(data), ints(other)]).toEqual([
    [1, 1, 1, 1],
    [16, 16, 16, 2],
  ]);
});
