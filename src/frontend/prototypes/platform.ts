/** Platforms, devices, contexts, queues and events. */
import {
  bool,
  context,
  counted,
  creating,
  device,
  event,
  flags,
  handle,
  integer,
  notify,
  optionalNotify,
  out,
  outList,
  platform,
  properties,
  query,
  queue,
  requiredProperties,
  returning,
  size,
  status,
  string,
  waitOptions,
} from './parameter';

const deviceType = flags('cl_device_type', 'device_type', 'deviceType');
const contextProperties = properties('cl_context_properties');
const queueFlags = flags('cl_command_queue_properties', 'properties', 'queueProperties');
const hostTimestamp = out(integer('cl_ulong', 'host_timestamp'));
const events = counted('num_events', handle('cl_event', 'event_list'));

export const platformPrototypes = {
  clGetPlatformIDs: status(outList('num_entries', handle('cl_platform_id', 'platforms'), 'num_platforms')),
  clGetPlatformInfo: query('cl_platform_info', platform),
  clUnloadCompiler: status(),
  clUnloadPlatformCompiler: status(platform),
  clGetExtensionFunctionAddress: returning('void *', string('func_name')),
  clGetExtensionFunctionAddressForPlatform: returning('void *', platform, string('func_name')),

  clGetDeviceIDs: status(
    platform,
    deviceType,
    outList('num_entries', handle('cl_device_id', 'devices'), 'num_devices'),
  ),
  clGetDeviceInfo: query('cl_device_info', device),
  clCreateSubDevices: status(
    handle('cl_device_id', 'in_device'),
    requiredProperties('cl_device_partition_property'),
    outList('num_devices', handle('cl_device_id', 'out_devices'), 'num_devices_ret'),
  ),
  clRetainDevice: status(device),
  clReleaseDevice: status(device),
  clGetDeviceAndHostTimer: status(device, out(integer('cl_ulong', 'device_timestamp')), hostTimestamp),
  clGetHostTimer: status(device, hostTimestamp),

  clCreateContext: creating(
    'cl_context',
    contextProperties,
    counted('num_devices', handle('cl_device_id', 'devices')),
    optionalNotify,
  ),
  clCreateContextFromType: creating('cl_context', contextProperties, deviceType, optionalNotify),
  clRetainContext: status(context),
  clReleaseContext: status(context),
  clGetContextInfo: query('cl_context_info', context),
  clSetContextDestructorCallback: status(context, notify),

  clCreateCommandQueue: creating('cl_command_queue', context, device, queueFlags),
  clCreateCommandQueueWithProperties: creating(
    'cl_command_queue',
    context,
    device,
    properties('cl_queue_properties'),
  ),
  clSetDefaultDeviceCommandQueue: status(context, device, queue),
  clSetCommandQueueProperty: status(
    queue,
    queueFlags,
    bool('enable'),
    out(integer('cl_command_queue_properties', 'old_properties')),
  ),
  clRetainCommandQueue: status(queue),
  clReleaseCommandQueue: status(queue),
  clGetCommandQueueInfo: query('cl_command_queue_info', queue),
  clFlush: status(queue),
  clFinish: status(queue),
  clFinishAsync: returning(null, queue, waitOptions),
  clWaitForRoomAsync: returning(null, queue, size('bytes'), waitOptions),

  clCreateUserEvent: creating('cl_event', context),
  clSetUserEventStatus: status(event, integer('cl_int', 'execution_status')),
  clWaitForEvents: status(events),
  clWaitForEventsAsync: returning(null, events, waitOptions),
  clEnqueueWaitForEvents: status(queue, events),
  clGetEventInfo: query('cl_event_info', event),
  clGetEventProfilingInfo: query('cl_profiling_info', event),
  clSetEventCallback: status(event, integer('cl_int', 'command_exec_callback_type'), notify),
  clRetainEvent: status(event),
  clReleaseEvent: status(event),
};
