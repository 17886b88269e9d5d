/** Questions for Linux's Vulkan loader. It answers sooner than Dawn, needs no worker, and prints no warnings. */
import { optionalKoffi } from '../../host/addons';
import { operatingSystem } from '../../host/system';

const VK_SUCCESS = 0;
const VK_ERROR_INCOMPATIBLE_DRIVER = -9;
const VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO = 1;
const VK_PHYSICAL_DEVICE_TYPE_CPU = 4;
const INSTANCE_CREATE_INFO_WORDS = 16;
/** `VkPhysicalDeviceProperties` has 824 bytes, and `deviceType` is its fifth word. */
const PROPERTIES_WORDS = 206;
const DEVICE_TYPE_WORD = 4;

type Loader = ReturnType<typeof import('koffi').load>;

/** False where the loader cannot be asked. */
export function loaderHasNoDriver(): boolean {
  return lacks(() => true);
}

/** Whether all devices are software, if there are any. False where the loader cannot be asked. */
export function loaderHasNoGpu(): boolean {
  return lacks((loader, instance) =>
    deviceTypes(loader, instance).some((type) => type !== VK_PHYSICAL_DEVICE_TYPE_CPU),
  );
}

/** Whether there is no loader, no driver, or nothing that `isFound` looks for. The drivers are unloaded afterwards. */
function lacks(isFound: (loader: Loader, instance: unknown) => boolean): boolean {
  const koffi = operatingSystem() === 'linux' ? optionalKoffi() : null;
  if (!koffi) return false;
  let loader: Loader;
  try {
    loader = koffi.load('libvulkan.so.1');
  } catch {
    return true;
  }
  const info = new Uint32Array(INSTANCE_CREATE_INFO_WORDS);
  info[0] = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO;
  const instance = [null];
  const result = loader.func('int vkCreateInstance(void *, void *, _Out_ void **)')(info, null, instance);
  if (result !== VK_SUCCESS) return result === VK_ERROR_INCOMPATIBLE_DRIVER;
  try {
    return !isFound(loader, instance[0]);
  } finally {
    loader.func('void vkDestroyInstance(void *, void *)')(instance[0], null);
  }
}

function deviceTypes(loader: Loader, instance: unknown): number[] {
  const enumerate = loader.func('int vkEnumeratePhysicalDevices(void *, void *, void *)');
  const getProperties = loader.func('void vkGetPhysicalDeviceProperties(uint64_t, void *)');
  const count = new Uint32Array(1);
  // The loader fails this call when none of its drivers has a device.
  if (enumerate(instance, count, null) !== VK_SUCCESS || count[0] === 0) return [];
  const devices = new BigUint64Array(count[0]!);
  if (enumerate(instance, count, devices) < VK_SUCCESS) return [];
  return Array.from(devices.subarray(0, count[0]), (device) => {
    const properties = new Uint32Array(PROPERTIES_WORDS);
    getProperties(device, properties);
    return properties[DEVICE_TYPE_WORD]!;
  });
}
