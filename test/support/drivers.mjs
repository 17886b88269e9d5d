import cl from 'strictcl';

/** Whether NVIDIA's own OpenCL compiles the kernels of the device. */
export const isNvidia = ({ device }) =>
  process.env.STRICTCL_BACKEND === 'native' && cl.getDeviceInfo(device, cl.DEVICE_VENDOR).includes('NVIDIA');

const hasPlatform = (device, name) =>
  process.env.STRICTCL_BACKEND === 'native' &&
  cl.getPlatformInfo(cl.getDeviceInfo(device, cl.DEVICE_PLATFORM), cl.PLATFORM_NAME) === name;

export const isIntel = ({ device }) => hasPlatform(device, 'Intel(R) OpenCL');
export const isRusticl = ({ device }) => hasPlatform(device, 'rusticl');
