import cl from 'strictcl';

/** Whether NVIDIA's own OpenCL compiles the kernels of the device. */
export const isNvidia = ({ device }) =>
  process.env.STRICTCL_BACKEND === 'native' && cl.getDeviceInfo(device, cl.DEVICE_VENDOR).includes('NVIDIA');
