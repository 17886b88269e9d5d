/** Platforms, devices, contexts and queues. */
import { CLError } from '../../common/error';
import { type Bool, type Flags, isNull, type Size } from '../../frontend/decode/values';
import * as core from '../../frontend/entry-points';
import type { DeviceHandle, PlatformHandle, QueueHandle } from '../../objects/handle';
import { creating, creatingMany, listing, querying, status } from './conventions';
import { withCount } from './parameters';
import { type NumberOut, requireNumberOut, storeNumber } from './pointers';

function requireTimestampOut(out: NumberOut, name: string): void {
  if (isNull(out)) throw new CLError('CL_INVALID_VALUE', `${name} is NULL`);
  requireNumberOut(out, name);
  if (!Array.isArray(out) && out.BYTES_PER_ELEMENT < 8)
    throw new CLError(
      'CL_INVALID_VALUE',
      `${name} has elements of 32 bits, but a timestamp has 64: use a BigUint64Array`,
    );
}

export const platformFunctions = {
  clGetPlatformIDs: listing(core.getPlatformIDs),
  clGetPlatformInfo: querying(core.getPlatformInfo),
  clUnloadCompiler: status(core.unloadCompiler),
  clUnloadPlatformCompiler: status(core.unloadPlatformCompiler),

  clGetDeviceIDs: listing((platform: PlatformHandle, type: Size) => core.getDeviceIDs(platform, type ?? 0)),
  clGetDeviceInfo: querying(core.getDeviceInfo),
  clCreateSubDevices: creatingMany(core.createSubDevices, core.releaseDevice),
  clRetainDevice: status(core.retainDevice),
  clReleaseDevice: status(core.releaseDevice),
  clGetDeviceAndHostTimer: status((device: DeviceHandle, deviceOut: NumberOut, hostOut: NumberOut) => {
    const { deviceTimestamp, hostTimestamp } = core.getDeviceAndHostTimer(device);
    requireTimestampOut(deviceOut, 'device_timestamp');
    requireTimestampOut(hostOut, 'host_timestamp');
    storeNumber(deviceOut, deviceTimestamp);
    storeNumber(hostOut, hostTimestamp);
  }),
  clGetHostTimer: status((device: DeviceHandle, hostOut: NumberOut) => {
    const timestamp = core.getHostTimer(device);
    requireTimestampOut(hostOut, 'host_timestamp');
    storeNumber(hostOut, timestamp);
  }),

  clCreateContext: creating(withCount(core.createContext, 'devices')),
  clCreateContextFromType: creating(core.createContextFromType),
  clRetainContext: status(core.retainContext),
  clReleaseContext: status(core.releaseContext),
  clGetContextInfo: querying(core.getContextInfo),
  clSetContextDestructorCallback: status(core.setContextDestructorCallback),

  clCreateCommandQueue: creating(core.createCommandQueue),
  clCreateCommandQueueWithProperties: creating(core.createCommandQueueWithProperties),
  clSetDefaultDeviceCommandQueue: status(core.setDefaultDeviceCommandQueue),
  clSetCommandQueueProperty: status(
    (queue: QueueHandle, properties: Flags, enable: Bool, oldOut?: NumberOut) => {
      requireNumberOut(oldOut, 'old_properties');
      storeNumber(oldOut, core.setCommandQueueProperty(queue, properties, enable));
    },
  ),
  clRetainCommandQueue: status(core.retainCommandQueue),
  clReleaseCommandQueue: status(core.releaseCommandQueue),
  clGetCommandQueueInfo: querying(core.getCommandQueueInfo),
  clFlush: status(core.flush),
  clFinish: status(core.finish),
};
