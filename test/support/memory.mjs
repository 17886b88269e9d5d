// What the tests of memory objects share.
import cl from 'strictcl';
import { openDevice } from '../../harness/opencl.mjs';

export const rgba8 = { channel_order: cl.RGBA, channel_data_type: cl.UNSIGNED_INT8 };
export const zero = [0, 0, 0];

/** Bytes that count up from `first`, and repeat at no power of two. */
export const ramp = (length, first = 1) => Uint8Array.from({ length }, (_, at) => (first + at) % 251);

export const detach = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });

/** A context and a queue on the first device, with shorthands for making and reading memory. */
export function openMemory(queueProperties = 0) {
  const { device, context, queue } = openDevice(queueProperties);
  return {
    device,
    context,
    queue,
    alignment: cl.getDeviceInfo(device, cl.DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
    hasSvm: cl.getDeviceInfo(device, cl.DEVICE_SVM_CAPABILITIES) !== 0,
    buffer: (size = 64, flags = 0) => cl.createBuffer(context, flags, size),
    bufferOf: (bytes, flags = cl.MEM_COPY_HOST_PTR) =>
      cl.createBuffer(context, flags, bytes.byteLength, bytes),
    image: (description = {}, flags = 0, host = null) =>
      cl.createImage(
        context,
        flags,
        rgba8,
        { type: cl.MEM_OBJECT_IMAGE2D, width: 4, height: 4, ...description },
        host,
      ),
    contents(buffer) {
      const bytes = new Uint8Array(cl.getMemObjectInfo(buffer, cl.MEM_SIZE));
      cl.enqueueReadBuffer(queue, buffer, true, 0, bytes.length, bytes);
      return bytes;
    },
  };
}

export const subBuffer = (buffer, origin, size, flags = 0) =>
  cl.createSubBuffer(buffer, flags, cl.BUFFER_CREATE_TYPE_REGION, { origin, size });

/** One image of each type that owns its memory, with its extent in the coordinates of origins and regions. */
export const imageShapes = [
  { name: '1D', description: { type: cl.MEM_OBJECT_IMAGE1D, width: 7 }, extent: [7, 1, 1] },
  {
    name: '1D array',
    description: { type: cl.MEM_OBJECT_IMAGE1D_ARRAY, width: 7, array_size: 3 },
    extent: [7, 3, 1],
  },
  { name: '2D', description: { type: cl.MEM_OBJECT_IMAGE2D, width: 7, height: 5 }, extent: [7, 5, 1] },
  {
    name: '2D array',
    description: { type: cl.MEM_OBJECT_IMAGE2D_ARRAY, width: 7, height: 5, array_size: 3 },
    extent: [7, 5, 3],
  },
  {
    name: '3D',
    description: { type: cl.MEM_OBJECT_IMAGE3D, width: 7, height: 5, depth: 4 },
    extent: [7, 5, 4],
  },
];
