import cl from 'strictcl';

function backendOf(platform) {
  if (cl.getPlatformInfo(platform, cl.PLATFORM_VENDOR) !== 'strictcl') return 'native';
  return cl.getPlatformInfo(platform, cl.PLATFORM_NAME).includes('WebGPU') ? 'webgpu' : 'cpu';
}

/** The first device of `native`, `webgpu` or `cpu`. STRICTCL_BACKEND must list it. */
export function open(backend) {
  const [device] = cl.getDeviceIDs(cl.getPlatformIDs().find((platform) => backendOf(platform) === backend));
  const context = cl.createContext(null, [device]);
  return {
    context,
    queue: cl.createCommandQueue(context, device, 0),
    name: cl.getDeviceInfo(device, cl.DEVICE_NAME),
    isGpu: (cl.getDeviceInfo(device, cl.DEVICE_TYPE) & cl.DEVICE_TYPE_GPU) !== 0,
  };
}

export const openBoth = () => ({ native: open('native'), webgpu: open('webgpu') });
