import cl from 'strictcl';

/** The first device of `native` and of `webgpu`. STRICTCL_BACKEND must list both. */
export function openBoth() {
  const platforms = cl.getPlatformIDs();
  const isOurs = (platform) => cl.getPlatformInfo(platform, cl.PLATFORM_VENDOR) === 'strictcl';
  const open = (platform) => {
    const [device] = cl.getDeviceIDs(platform);
    const context = cl.createContext(null, [device]);
    return {
      context,
      queue: cl.createCommandQueue(context, device, 0),
      name: cl.getDeviceInfo(device, cl.DEVICE_NAME),
      isGpu: (cl.getDeviceInfo(device, cl.DEVICE_TYPE) & cl.DEVICE_TYPE_GPU) !== 0,
    };
  };
  return {
    native: open(platforms.find((platform) => !isOurs(platform))),
    webgpu: open(platforms.find(isOurs)),
  };
}
