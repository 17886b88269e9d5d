/** The entry points that need an optional feature, the query that tells of it, and the back ends that always have it. */
export const features = [
  { calls: /SVM|SetKernelExecInfo/, query: 'DEVICE_SVM_CAPABILITIES', builtIn: ['cpu', 'null'] },
  { calls: /Image|Sampler/, query: 'DEVICE_IMAGE_SUPPORT', builtIn: ['webgpu', 'cpu', 'null'] },
  { calls: /Pipe/, query: 'DEVICE_PIPE_SUPPORT', builtIn: [] },
  { calls: /CreateSubDevices/, query: 'DEVICE_PARTITION_MAX_SUB_DEVICES', builtIn: [] },
  { calls: /WithIL|SpecializationConstant/, query: 'DEVICE_IL_VERSION', builtIn: [] },
  { calls: /BuiltInKernels/, query: 'DEVICE_BUILT_IN_KERNELS', builtIn: [] },
  { calls: /SubGroupInfo/, query: 'DEVICE_MAX_NUM_SUB_GROUPS', builtIn: ['webgpu', 'cpu', 'null'] },
  { calls: /SetDefaultDeviceCommandQueue/, query: 'DEVICE_DEVICE_ENQUEUE_CAPABILITIES', builtIn: [] },
  { calls: /Timer/, query: 'PLATFORM_HOST_TIMER_RESOLUTION', builtIn: [] },
];

/** They fail with CL_INVALID_OPERATION on every back end, so they have no passing control. */
export const unsupported = ['clEnqueueNativeKernel', 'clSetProgramReleaseCallback'];
