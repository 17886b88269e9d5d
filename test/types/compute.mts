// Compiled, never run: each line checks a type that `strictcl/compute` promises.
import cl from 'strictcl';
import {
  ComputeError,
  Context,
  createSandbox,
  type DeviceBuffer,
  type Graph,
  type Queue,
} from 'strictcl/compute';

using context: Context = new Context('gpu');
using queue: Queue = context.createQueue({ outOfOrder: true });
const floats = context.createBuffer(Float32Array.of(1, 2));
const more: DeviceBuffer<Float32Array> = context.createBuffer(Float32Array, 2);
const longs = context.createBuffer(BigInt64Array, 2);
const image = context.createImage({ size: [2, 2], channelType: 'UNORM_INT8' });
const { kernels } = context.buildProgram<'add'>('', { defines: { N: 4, SIGMA: { float: 2 } } });

(await queue.read(floats.range(1))) satisfies Float32Array;
(await queue.read(image)) satisfies Uint8Array;
(await queue.reduce('sum', floats)) satisfies number;
(await queue.reduce('max', longs)) satisfies bigint;
(await queue.copy(floats, more).profile()).ended satisfies bigint;
queue.copy(new Float32Array(2), floats);
queue.copy(more, new Float32Array(2));
queue.fill(longs, 1n);
queue.parallelFor({ global: [4, 4], local: [2, 2] }, kernels.add(floats, { by: [1, 2] }, 3n, true, null));
cl.enqueueMarkerWithWaitList(queue.handle, [queue.barrier().handle]);
cl.retainMemObject(floats.handle);

queue.submit((group) => {
  group.dependsOn(queue.read(floats), [cl.createUserEvent(context.handle)]);
  group.hostTask(
    async (first, second) => {
      first satisfies Float32Array;
      second satisfies BigInt64Array;
    },
    group.read(floats),
    group.write(longs),
  );
  group.copy(group.read(floats), group.write(more));
  // @ts-expect-error: a read accessor is no target
  group.fill(group.read(floats), 0);
  // @ts-expect-error: a write accessor is no source
  group.copy(group.write(floats), more);
  // @ts-expect-error: the task takes more arrays than there are accessors
  group.hostTask((_first: Float32Array, _second: Float32Array) => {}, group.read(floats));
});

// Buffers of one kind are interchangeable however they were made, and give arrays that any API takes.
let [front, back] = [context.createBuffer(Float32Array.of(1)), context.createBuffer(Float32Array, 1)];
[front, back] = [back, front];
(await queue.read(back)).buffer satisfies ArrayBuffer;
interface Weights {
  own: number;
}
declare const weights: Weights;
kernels.add(weights, [weights]);

const recorder = queue.record();
const rate = recorder.parameter(0.5);
const node = recorder.singleTask(kernels.add(rate, recorder.parameter(floats)));
recorder.submit((group) => group.dependsOn(node));
using graph: Graph = recorder.finalize();
rate.value = 2;
await queue.replay(graph).catch((error) => error instanceof ComputeError && error.codeName.length);

// @ts-expect-error: a parameter keeps its type
rate.value = 'fast';
// @ts-expect-error: the program has no such kernel
kernels.subtract;
// @ts-expect-error: a copy converts nothing
queue.copy(floats, longs);
// @ts-expect-error: nor does one from the host
queue.copy(new Int32Array(2), floats);
// @ts-expect-error: these elements are BigInts
queue.fill(longs, 1);
// @ts-expect-error: a kernel must be called
queue.singleTask(kernels.add);
// @ts-expect-error: a Buffer comes back as a plain Uint8Array
(await queue.read(context.createBuffer(Buffer.alloc(1)))).readUInt8;
// @ts-expect-error: a part is filled through range()
queue.fill(floats, 0, 1, 2);
// @ts-expect-error: a recorder has no results
recorder.read(floats);
// @ts-expect-error: internals are not part of the API
floats.history;

const signal = AbortSignal.timeout(1);
(await queue.read(floats, { signal })) satisfies Float32Array;
(await queue.read(floats).wait({ signal })) satisfies Float32Array;
(await queue.reduce('sum', floats, { signal })) satisfies number;
await context.buildProgramAsync('', { options: '-w', signal });
await cl.finishAsync(queue.handle, { signal });

new Context({
  requires: ['gpu', 'cl_khr_subgroup_rotate', 'cl_khr_subgroups', '__opencl_c_pipes', { groupSize: 512 }],
});
// @ts-expect-error: no such extension
new Context({ requires: ['cl_khr_fp46'] });
// @ts-expect-error: no such macro
new Context({ requires: ['__opencl_c_image'] });
// @ts-expect-error: no such limit
new Context({ requires: [{ localMemory: 1 }] });

using sandbox: cl.Sandbox = createSandbox({ backend: ['null', 'cpu'], profile: 'lavapipe' });
sandbox.fail('clCreateBuffer', 'CL_OUT_OF_RESOURCES', { skip: 1 });
sandbox.launches[0]?.global satisfies readonly number[] | undefined;
// @ts-expect-error: names are those of C
sandbox.fail('createBuffer', 'CL_OUT_OF_RESOURCES');
