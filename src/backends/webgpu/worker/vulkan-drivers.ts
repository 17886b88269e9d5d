/** Which Vulkan drivers Dawn sees on Linux. */
import { optionalKoffi } from '../../../host/addons';
import { readVariable, type VariableName, writeVariable } from '../../../host/environment';
import { exists, pathsUnder } from '../../../host/files';
import { operatingSystem } from '../../../host/system';
import { loaderHasNoDriver } from '../vulkan-loader';

const browserFolders = [
  '/usr/lib/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium-browser',
  '/opt/google/chrome',
  '/opt/microsoft/msedge',
];

/** Asks the loader, because Dawn prints warnings when it finds no driver. False where the loader cannot be asked. */
export function lacksVulkanDriver(): boolean {
  return !hasUsualManifest() && loaderHasNoDriver();
}

/** Asking the loader starts every driver an extra time. Where a manifest is in its usual place, that is skipped. */
function hasUsualManifest(): boolean {
  const named = namedManifests();
  if (named) return named.split(':').some(exists);
  return ['/usr/share/vulkan/icd.d', '/etc/vulkan/icd.d'].some((folder) => pathsUnder(folder).length > 0);
}

function namedManifests(): string | undefined {
  return readVariable('VK_DRIVER_FILES') || readVariable('VK_ICD_FILENAMES');
}

/**
 * Shows the loader an installed browser's SwiftShader, unless the user has named the drivers. Returns whether it did.
 * That takes an environment variable, which stays set because another thread may be starting too. So where other
 * adapters work, it must be the variable that adds a driver. Otherwise it is the one that replaces all drivers, which
 * loaders before 1.3.207 know too.
 */
export function offerBrowserSwiftShader(hasOtherAdapters: boolean): boolean {
  const manifest = browserFolders.map((folder) => `${folder}/vk_swiftshader_icd.json`).find(exists);
  if (operatingSystem() !== 'linux' || !manifest) return false;
  const named = namedManifests();
  if (named) return named === manifest;
  const added = new Set([
    ...(readVariable('VK_ADD_DRIVER_FILES') ?? '').split(':').filter(Boolean),
    manifest,
  ]);
  if (hasOtherAdapters) setVariable('VK_ADD_DRIVER_FILES', [...added].join(':'));
  else setVariable('VK_ICD_FILENAMES', manifest);
  return true;
}

/** The loader reads C's environment, which Node only changes if the host is the main thread. */
function setVariable(variable: VariableName, value: string): void {
  const libc = optionalKoffi()?.load(null);
  if (libc) libc.func('int setenv(const char *, const char *, int)')(variable, value, 1);
  else writeVariable(variable, value);
}
