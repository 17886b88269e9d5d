// Compiled, never run: each line checks a type that `strictcl/node-3d` promises.
import * as cl from 'strictcl/node-3d';

const { device, context }: cl.TQuickStartResult = cl.quickStart();
const queue: cl.TClQueue = cl.createCommandQueue(context, device);
const buffer: cl.TClMem = cl.createSubBuffer(cl.createBuffer(context, 0, 8), 0, 0, 4);
const marker: cl.TClEvent = cl.enqueueMarker(queue);

cl.getDeviceInfo(device, cl.DEVICE_GLOBAL_MEM_SIZE) satisfies number;
cl.getDeviceInfo(device, cl.DEVICE_WARP_SIZE_NV) satisfies number;
cl.getDeviceInfo(device, cl.DEVICE_NAME) satisfies string;
cl.getMemObjectInfo(buffer, cl.MEM_CONTEXT) satisfies cl.TClContext;
cl.getImageInfo(buffer, cl.IMAGE_FORMAT) satisfies cl.TClImageFormat;
cl.finish(queue) satisfies 0;
cl.enqueueFillBuffer(queue, buffer, 0, 0, 4, [marker], true) satisfies cl.TClEventOrVoid;
cl.enqueueMapBuffer(queue, buffer, true, cl.MAP_READ, 0, 4).event satisfies cl.TClEvent | null;
cl.setEventCallback(
  marker,
  cl.COMPLETE,
  (event, _status, data) => [event satisfies cl.TClEvent, data.length],
  'data',
);

// @ts-expect-error A context is not a queue.
cl.finish(context);
// @ts-expect-error A 64-bit value is one number, not a pair.
cl.getDeviceInfo(device, cl.DEVICE_GLOBAL_MEM_SIZE) satisfies number[];
