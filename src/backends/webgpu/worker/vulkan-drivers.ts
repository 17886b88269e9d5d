/** Sees beforehand that Linux has no Vulkan driver. Dawn would find that out too, but with warnings on stderr. */
import { existsSync, readdirSync } from 'node:fs';
import { optionalKoffi } from '../host-address';

const VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO = 1;
const VK_ERROR_INCOMPATIBLE_DRIVER = -9;
const INSTANCE_CREATE_INFO_WORDS = 16;

/** False where it cannot tell. */
export function lacksVulkanDriver(): boolean {
  const koffi = process.platform === 'linux' && !hasUsualManifest() ? optionalKoffi() : null;
  if (!koffi) return false;
  let loader: ReturnType<typeof koffi.load>;
  try {
    loader = koffi.load('libvulkan.so.1');
  } catch {
    return true;
  }
  const info = new Uint32Array(INSTANCE_CREATE_INFO_WORDS);
  info[0] = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO;
  const instance = [null];
  const result = loader.func('int vkCreateInstance(void *, void *, _Out_ void **)')(info, null, instance);
  if (result === 0) loader.func('void vkDestroyInstance(void *, void *)')(instance[0], null);
  return result === VK_ERROR_INCOMPATIBLE_DRIVER;
}

/** Asking the loader starts every driver an extra time, which a machine that plainly has one is spared. */
function hasUsualManifest(): boolean {
  const named = process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES;
  if (named) return named.split(':').some(existsSync);
  return ['/usr/share/vulkan/icd.d', '/etc/vulkan/icd.d'].some(
    (folder) => existsSync(folder) && readdirSync(folder).length > 0,
  );
}
