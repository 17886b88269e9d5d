// An image whose format only one device of its context supports.
import cl from 'strictcl';
import { buildProgram } from '../../harness/opencl.mjs';
import { platformsOfProfile } from '../support/profile.mjs';
import { refusals } from '../support/refusals.mjs';

const floatsOnly = { info: {}, imageFormats: [{ channelOrder: 'RGBA', channelType: 'FLOAT' }] };
const devices = cl.getDeviceIDs(platformsOfProfile({ info: {}, devices: [{ info: {} }, floatsOnly] })[0]);
const context = cl.createContext(null, devices);
const [queue, lacking] = devices.map((device) => cl.createCommandQueue(context, device));
const format = { channel_order: cl.RGBA, channel_data_type: cl.UNORM_INT8 };
const [image, twin] = [0, 1].map(() =>
  cl.createImage(context, 0, format, { type: cl.MEM_OBJECT_IMAGE2D, width: 1, height: 1 }),
);
const kernel = cl.createKernel(
  buildProgram({ context }, 'kernel void k(read_only image2d_t picture) {}'),
  'k',
);
cl.setKernelArg(kernel, 0, 'image2d_t', image);

const buffer = cl.createBuffer(context, 0, 4);
const [origin, region] = [
  [0, 0, 0],
  [1, 1, 1],
];
const transfer = {
  image,
  blocking: true,
  origin,
  region,
  rowPitch: 0,
  slicePitch: 0,
  host: new Uint8Array(4),
};
const calls = {
  enqueueReadImage: transfer,
  enqueueWriteImage: transfer,
  enqueueFillImage: { image, color: new Float32Array(4), origin, region },
  enqueueCopyImage: { image, twin, origin, twinOrigin: origin, region },
  enqueueCopyImageToBuffer: { image, buffer, origin, region, offset: 0 },
  enqueueCopyBufferToImage: { buffer, image, offset: 0, origin, region },
  enqueueMapImage: { image: twin, blocking: true, flags: cl.MAP_READ, origin, region },
  enqueueTask: { kernel },
  enqueueNDRangeKernel: { kernel, dimensions: 1, offset: null, global: [1] },
};

for (const [name, rest] of Object.entries(calls)) {
  refusals(name, () => ({ queue, ...rest }), [['IMAGE_FORMAT_NOT_SUPPORTED', { queue: lacking }, /format/]]);
}
