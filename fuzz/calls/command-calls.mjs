// Plausible arguments for the calls that make memory and enqueue commands.
import c from 'strictcl/c';
import { BLOCK_SIZE, kernelToLaunch } from './kernels.mjs';
import { HOST_SIZE, query } from './world.mjs';

const imageAxes = new Map([
  [c.CL_MEM_OBJECT_IMAGE1D, ['image_width']],
  [c.CL_MEM_OBJECT_IMAGE1D_BUFFER, ['image_width']],
  [c.CL_MEM_OBJECT_IMAGE1D_ARRAY, ['image_width', 'image_array_size']],
  [c.CL_MEM_OBJECT_IMAGE2D, ['image_width', 'image_height']],
  [c.CL_MEM_OBJECT_IMAGE2D_ARRAY, ['image_width', 'image_height', 'image_array_size']],
  [c.CL_MEM_OBJECT_IMAGE3D, ['image_width', 'image_height', 'image_depth']],
]);

const orders = [c.CL_RGBA, c.CL_RGBA, c.CL_RGBA, c.CL_BGRA, c.CL_R, c.CL_RG, c.CL_A, c.CL_ARGB, c.CL_RGB];
const formatOf = (w) => ({
  image_channel_order: w.dice.pick(orders),
  image_channel_data_type: c.CL_SNORM_INT8 + w.dice.below(15),
});

const blocking = (w) => w.dice.below(2);
function access({ dice, computes }) {
  const byKernels = [0, 0, c.CL_MEM_READ_WRITE, c.CL_MEM_READ_WRITE, c.CL_MEM_WRITE_ONLY, c.CL_MEM_READ_ONLY];
  const byHost = [c.CL_MEM_HOST_WRITE_ONLY, c.CL_MEM_HOST_READ_ONLY, c.CL_MEM_HOST_NO_ACCESS];
  return (computes ? 0 : dice.pick(byKernels)) | (dice.chance(0.1) ? dice.pick(byHost) : 0);
}

/** Memory always starts with definite contents. */
const hostFlags = (w) =>
  w.dice.pick([
    c.CL_MEM_COPY_HOST_PTR,
    c.CL_MEM_COPY_HOST_PTR | c.CL_MEM_ALLOC_HOST_PTR,
    c.CL_MEM_USE_HOST_PTR,
  ]);
const mapFlags = (w) => w.dice.pick([c.CL_MAP_READ, c.CL_MAP_WRITE, c.CL_MAP_READ | c.CL_MAP_WRITE]);
const migration = (w) => w.dice.below(w.ordered ? 2 : 4);

function span(w, size = 64, unit = 1) {
  const units = Math.max(1, Math.floor(size / unit));
  const offset = w.dice.below(units);
  return [offset * unit, w.dice.between(1, units - offset) * unit];
}

function box(w, extent = [4, 1, 1]) {
  const spans = extent.map((size) => span(w, size));
  return [spans.map(([origin]) => origin), spans.map(([, size]) => size)];
}

/** Pitches for a rectangle of up to 8 bytes by 4 rows. */
const pitches = (w) =>
  w.dice.pick([
    [0, 0],
    [8, 32],
    [16, 0],
    [11, 55],
  ]);

function bufferArguments(w) {
  const size = w.dice.pick([1024, 4096, 4096, ...(w.computes ? [] : [1, 100])]);
  const shared = w.some('svm');
  if (shared.references && w.dice.chance(0.1)) return [c.CL_MEM_USE_HOST_PTR, shared.size, shared.value];
  return [access(w) | hostFlags(w), size, w.dice.bytes(size)];
}

function imageArguments(w) {
  const type = w.dice.pick([...imageAxes.keys()]);
  const desc = Object.fromEntries([
    ['image_type', type],
    ...imageAxes.get(type).map((axis) => [axis, w.dice.between(1, 6)]),
  ]);
  const buffer = w.some('buffer');
  // PoCL has no images over sub-buffers, which its profile cannot say.
  if (type === c.CL_MEM_OBJECT_IMAGE1D_BUFFER)
    return [0, formatOf(w), { ...desc, mem_object: buffer.isPart ? null : buffer.value }, null];
  const padding = w.dice.pick([
    {},
    { image_row_pitch: 96 },
    { image_row_pitch: 96, image_slice_pitch: 96 * 7 },
  ]);
  return [access(w) | hostFlags(w), formatOf(w), { ...desc, ...padding }, w.dice.bytes(HOST_SIZE)];
}

function imageFacts(format, desc) {
  const [x, y = 1, z = 1] = imageAxes.get(desc.image_type).map((axis) => desc[axis]);
  return { extent: [x, y, z], type: desc.image_type, format };
}

const oldImage = (type, axes) => ({
  args: (w) => [
    w.handle('context'),
    hostFlags(w),
    formatOf(w),
    ...axes.map(() => w.dice.between(2, 5)),
    ...axes.slice(1).map(() => 0),
    w.dice.bytes(HOST_SIZE),
  ],
  makes: 'image',
  facts: ([, , format, ...sizes]) =>
    imageFacts(format, {
      image_type: type,
      ...Object.fromEntries(axes.map((axis, at) => [axis, sizes[at]])),
    }),
  weight: 0.5,
});

/** An enqueue call, from the arguments between its queue and its events. */
const command = (ownArgs, more) => ({
  ownArgs,
  args: (w) => [w.commandQueue(), ...ownArgs(w), ...w.events()],
  weight: 2,
  ...more,
});

const hostFor = (w, reads, size) => (reads ? w.result(size) : w.dice.bytes(size));

const bufferTransfer = (reads) =>
  command(
    (w) => {
      const { value, size } = w.some('buffer');
      const [offset, length] = span(w, size);
      return [value, blocking(w), offset, length, hostFor(w, reads, length)];
    },
    { weight: 4 },
  );

const rectTransfer = (reads) =>
  command((w) => {
    const [origin, region] = box(w, [8, 4, 3]);
    return [
      w.handle('buffer'),
      blocking(w),
      origin,
      box(w, [3, 3, 3])[0],
      region,
      ...pitches(w),
      ...pitches(w),
      hostFor(w, reads, 512),
    ];
  });

const imageTransfer = (reads) =>
  command(
    (w) => {
      const { value, extent } = w.some('image');
      const padding = w.dice.pick([
        [0, 0],
        [0, 0],
        [112, 0],
        [112, 112 * 7],
      ]);
      return [value, blocking(w), ...box(w, extent), ...padding, hostFor(w, reads, HOST_SIZE)];
    },
    { weight: 3 },
  );

/** Each is exact as a half and no tie when normalised, where devices may round either way. */
function fillColour(w, format) {
  const type = format?.image_channel_data_type;
  if (type >= c.CL_SIGNED_INT8 && type <= c.CL_UNSIGNED_INT32)
    return Int32Array.from({ length: 4 }, () => w.dice.pick([0, 7, 100, 70000, -3]));
  return Float32Array.from({ length: 4 }, () => w.dice.pick([0, 1, 0.25, -0.25, 0.375, 3]));
}

function svmView(w) {
  // Only some back ends detach freed memory, and where it stays, it is ordinary host memory.
  const { value, size } = w.where(({ kind, references }) => kind === 'svm' && references > 0);
  const [offset, length] = span(w, size, 16);
  return [value && new Uint8Array(value, offset), length];
}

/** The host may not write it unmapped, and the episode's queues may be held. */
function fillSvm(context, svm) {
  const [device] = query(c.clGetContextInfo, context, c.CL_CONTEXT_DEVICES);
  const queue = c.clCreateCommandQueue(context, device, 0);
  const status = c.clEnqueueSVMMemFill(queue, svm, Uint8Array.of(1), 1, svm.byteLength, 0, null, null);
  if (status !== c.CL_SUCCESS || c.clFinish(queue) !== c.CL_SUCCESS)
    throw new Error(c.getLastError().message);
  c.clReleaseCommandQueue(queue);
}

function forget(w, svm) {
  if (w.objects.has(svm)) w.objects.get(svm).references = 0;
}

export function launchRange(w, dimensions = w.dice.between(1, 3)) {
  const sizes = (...choices) => Array.from({ length: dimensions }, () => w.dice.pick(choices));
  const local = w.dice.chance(0.5) ? null : sizes(1, 1, 1, 2, 2, 2, 3, 2 ** 20);
  return [dimensions, w.dice.chance(0.7) ? null : sizes(0, 5), sizes(1, 2, 2, 4, 4, 4, 6, 6, 0), local];
}

/** A map's region is read once the map has ended, and the map remembered for an unmap. */
function remember(mapped, [, memory, isBlocking], w) {
  w.mappings.push([memory, mapped]);
  if (isBlocking) w.result(mapped.byteLength).set(new Uint8Array(mapped));
}

export const commandCalls = {
  clCreateBuffer: {
    args: (w) => [w.handle('context'), ...bufferArguments(w)],
    makes: 'buffer',
    facts: ([, , size]) => ({ size }),
    weight: 2,
  },
  clCreateBufferWithProperties: {
    args: (w) => [w.handle('context'), [0], ...bufferArguments(w)],
    makes: 'buffer',
    facts: ([, , , size]) => ({ size }),
  },
  clCreateSubBuffer: {
    args(w) {
      const { value, size } = w.some('buffer');
      const [origin, length] = span(w, size, w.computes ? BLOCK_SIZE : w.dice.pick([128, 512]));
      return [value, access(w), c.CL_BUFFER_CREATE_TYPE_REGION, { origin, size: length }];
    },
    makes: 'buffer',
    facts: ([, , , { size }]) => ({ size, isPart: true }),
    weight: 2,
  },
  clCreateImage: {
    args: (w) => [w.handle('context'), ...imageArguments(w)],
    makes: 'image',
    facts: ([, , format, desc]) => imageFacts(format, desc),
    weight: 4,
  },
  clCreateImageWithProperties: {
    args: (w) => [w.handle('context'), null, ...imageArguments(w)],
    makes: 'image',
    facts: ([, , , format, desc]) => imageFacts(format, desc),
  },
  clCreateImage2D: oldImage(c.CL_MEM_OBJECT_IMAGE2D, imageAxes.get(c.CL_MEM_OBJECT_IMAGE2D)),
  clCreateImage3D: oldImage(c.CL_MEM_OBJECT_IMAGE3D, imageAxes.get(c.CL_MEM_OBJECT_IMAGE3D)),

  clEnqueueReadBuffer: bufferTransfer(true),
  clEnqueueWriteBuffer: bufferTransfer(false),
  clEnqueueReadBufferRect: rectTransfer(true),
  clEnqueueWriteBufferRect: rectTransfer(false),
  clEnqueueReadImage: imageTransfer(true),
  clEnqueueWriteImage: imageTransfer(false),
  clEnqueueCopyBuffer: command((w) => {
    const [src, dst] = [w.some('buffer'), w.some('buffer')];
    const [offset, size] = span(w, Math.min(src.size ?? 1, dst.size ?? 1));
    return [src.value, dst.value, offset, w.dice.below(offset + 1), size];
  }),
  clEnqueueCopyBufferRect: command((w) => [
    w.handle('buffer'),
    w.handle('buffer'),
    box(w, [4, 4, 8])[0],
    ...box(w, [8, 4, 3]),
    ...pitches(w),
    ...pitches(w),
  ]),
  clEnqueueFillBuffer: command((w) => {
    const { value, size } = w.some('buffer');
    const unit = 2 ** w.dice.below(8);
    return [value, w.dice.bytes(unit), unit, ...span(w, size, unit)];
  }),
  clEnqueueFillImage: command((w) => {
    const { value, extent, format } = w.some('image');
    return [value, fillColour(w, format), ...box(w, extent)];
  }),
  clEnqueueCopyImage: command((w) => {
    const src = w.some('image');
    const [origin, region] = box(w, src.extent);
    return [src.value, w.dice.chance(0.5) ? src.value : w.handle('image'), origin, [0, 0, 0], region];
  }),
  clEnqueueCopyImageToBuffer: command((w) => {
    const { value, extent } = w.some('image');
    return [value, w.handle('buffer'), ...box(w, extent), w.dice.pick([0, 16, 3])];
  }),
  clEnqueueCopyBufferToImage: command((w) => {
    const { value, extent } = w.some('image');
    return [w.handle('buffer'), value, w.dice.pick([0, 16, 3]), ...box(w, extent)];
  }),
  clEnqueueMapBuffer: command(
    (w) => {
      const { value, size } = w.some('buffer');
      return [value, blocking(w), mapFlags(w), ...span(w, size)];
    },
    { after: remember, weight: 1 },
  ),
  clEnqueueMapImage: command(
    (w) => {
      const { value, extent } = w.some('image');
      return [value, blocking(w), mapFlags(w), ...box(w, extent), [0], [0]];
    },
    { after: remember, weight: 1 },
  ),
  clEnqueueUnmapMemObject: command(
    (w) => (w.dice.chance(0.9) ? w.mappings.pop() : w.mappings[0]) ?? [w.handle('buffer'), w.dice.bytes(4)],
    { weight: 3 },
  ),
  clEnqueueMigrateMemObjects: command(
    (w) => [2, [w.handle('buffer'), w.handle('buffer', 'image')], migration(w)],
    { weight: 1 },
  ),

  clSVMAlloc: {
    args: (w) => [w.context, w.dice.pick([0, 1, 4]), w.dice.pick([64, 1024]), w.dice.pick([0, 0, 16, 128])],
    makes: 'svm',
    facts: ([, , size]) => ({ size }),
    after(svm, [context], w) {
      w.objects.get(svm).context = context;
      fillSvm(context, svm);
    },
  },
  clSVMFree: {
    args: (w) => [w.context, w.handle('svm')],
    after: (_, [, svm], w) => forget(w, svm),
    weight: 0.3,
  },
  clEnqueueSVMFree: command((w) => [1, [w.handle('svm')], null, null], {
    after: (_, [, , list], w) => forget(w, list?.[0]),
    weight: 0.3,
  }),
  clEnqueueSVMMemcpy: command((w) => {
    const [view, size] = svmView(w);
    const sides = w.dice.pick([
      () => [view, w.dice.bytes(size)],
      () => [w.result(size), view],
      () => [view, svmView(w)[0]],
      () => [w.result(size), w.dice.bytes(size)],
    ]);
    return [blocking(w), ...sides(), size];
  }),
  clEnqueueSVMMemFill: command(
    (w) => {
      const [view, size] = svmView(w);
      return [view, w.dice.bytes(4), 4, size];
    },
    { weight: 1 },
  ),
  clEnqueueSVMMap: command((w) => [blocking(w), mapFlags(w), w.handle('svm'), 16], { weight: 1 }),
  clEnqueueSVMUnmap: command((w) => [w.handle('svm')], { weight: 1 }),
  clEnqueueSVMMigrateMem: command((w) => [1, [svmView(w)[0]], w.dice.pick([null, [0], [16]]), migration(w)], {
    weight: 1,
  }),

  clEnqueueNDRangeKernel: command((w) => [kernelToLaunch(w), ...launchRange(w)], { weight: 6 }),
  clEnqueueTask: command((w) => [kernelToLaunch(w)], { weight: 1 }),
  clEnqueueNativeKernel: command(() => [() => {}, null, 0, 0, null, null], { weight: 0.3 }),
  clEnqueueMarkerWithWaitList: command(() => []),
  clEnqueueBarrierWithWaitList: command(() => []),
  clEnqueueMarker: (w) => [w.commandQueue(), w.out('event')],
  clEnqueueBarrier: (w) => [w.commandQueue()],
  clEnqueueWaitForEvents: (w) => [w.commandQueue(), 1, [w.handle('event')]],
  clFlush: (w) => [w.commandQueue()],
  clFinish: { args: (w) => [w.commandQueue()], weight: 2 },
};
