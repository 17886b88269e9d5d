import c, { CL_SUCCESS, type cl_device_id, type cl_event, type cl_platform_id, clFinish } from 'strictcl/c';

const platforms: cl_platform_id[] = [];
const devices: cl_device_id[] = [];
const event: cl_event[] = [];
c.clGetPlatformIDs(1, platforms, null);
c.clGetDeviceIDs(platforms[0]!, c.CL_DEVICE_TYPE_ALL, 1, devices, new Uint32Array(1));
const context = c.clCreateContext(
  [c.CL_CONTEXT_PLATFORM, platforms[0]!, 0],
  1,
  devices,
  null,
  null,
  new Int32Array(1),
)!;
const queue = c.clCreateCommandQueueWithProperties(context, devices[0]!, new BigUint64Array(1), null)!;
const buffer = c.clCreateBuffer(context, c.CL_MEM_READ_WRITE, 16, null, null)!;
const format = { image_channel_order: c.CL_RGBA, image_channel_data_type: c.CL_FLOAT };
const image = c.clCreateImage2D(context, 0, format, 1, 1, 0, null)!;
const program = c.clCreateProgramWithSource(context, 1, ['kernel void k() {}'], null)!;
c.clBuildProgram(program, 0, null, '', (_, count: number) => count, 1);
const kernel = c.clCreateKernel(program, 'k')!;
c.clSetKernelArg(kernel, 0, 8, [buffer]);
c.clEnqueueNDRangeKernel(queue, kernel, 1, null, [4], null, 0, null, event);
c.clEnqueueReadImage(
  queue,
  image,
  1,
  new BigUint64Array(3),
  [1, 1, 1],
  0,
  0,
  new Float32Array(4),
  1,
  event,
  null,
);
c.clEnqueueMigrateMemObjects(queue, 1, [buffer], 0, 0, null, null);
c.clEnqueueSVMFree(queue, 0, null, null, null, 0, null, null);
c.clSetEventCallback(event[0]!, c.CL_COMPLETE, (_event, _status, text) => text.length, 'text');
c.clGetKernelWorkGroupInfo(kernel, null, c.CL_KERNEL_WORK_GROUP_SIZE, 8, new BigUint64Array(1), null);
c.clGetExtensionFunctionAddressForPlatform(platforms[0]!, 'clCreateCommandBufferKHR')(1, [queue], null);
export const done: boolean = clFinish(queue) === CL_SUCCESS;

// @ts-expect-error A buffer is no queue.
clFinish(buffer);
// @ts-expect-error The count of the wait list is missing.
c.clEnqueueTask(queue, kernel, event, null);
// @ts-expect-error A list of devices cannot receive events.
c.clEnqueueMarker(queue, devices);
// @ts-expect-error A format has C's field names.
c.clCreateImage2D(context, 0, { channel_order: 0, channel_data_type: 0 }, 1, 1, 0, null);
// @ts-expect-error The result may be NULL.
clFinish(c.clCreateCommandQueue(context, devices[0]!, 0));
