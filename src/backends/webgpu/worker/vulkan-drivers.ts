/** Which Vulkan drivers Dawn sees on Linux. */
import { existsSync, readdirSync } from 'node:fs';
import { optionalKoffi } from '../../../host/optional-koffi';

const VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO = 1;
const VK_ERROR_INCOMPATIBLE_DRIVER = -9;
const INSTANCE_CREATE_INFO_WORDS = 16;

const browserFolders = [
  '/usr/lib/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium-browser',
  '/opt/google/chrome',
  '/opt/microsoft/msedge',
];

/** Dawn would find that out too, but with warnings on stderr. False where it cannot tell. */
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
  const named = namedManifests();
  if (named) return named.split(':').some(existsSync);
  return ['/usr/share/vulkan/icd.d', '/etc/vulkan/icd.d'].some(
    (folder) => existsSync(folder) && readdirSync(folder).length > 0,
  );
}

function namedManifests(): string | undefined {
  return process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES;
}

/**
 * Shows the loader an installed browser's SwiftShader, unless the user has named the drivers. Returns whether it did.
 * The only way is a variable of the whole process. It is never unset, for another thread may be starting too, and so it
 * must hide no adapter that works. Loaders before 1.3.207 only know the one that replaces all drivers.
 */
export function offerBrowserSwiftShader(hasOtherAdapters: boolean): boolean {
  const manifest = browserFolders.map((folder) => `${folder}/vk_swiftshader_icd.json`).find(existsSync);
  if (process.platform !== 'linux' || !manifest) return false;
  const named = namedManifests();
  if (named) return named === manifest;
  const added = new Set([...(process.env.VK_ADD_DRIVER_FILES ?? '').split(':').filter(Boolean), manifest]);
  if (hasOtherAdapters) setVariable('VK_ADD_DRIVER_FILES', [...added].join(':'));
  else setVariable('VK_ICD_FILENAMES', manifest);
  return true;
}

/** The loader reads the real environment. `process.env` is that only if the host is the main thread. */
function setVariable(variable: string, value: string): void {
  const libc = optionalKoffi()?.load(null);
  if (libc) libc.func('int setenv(const char *, const char *, int)')(variable, value, 1);
  else process.env[variable] = value;
}
