/** Rules a GPU out without starting Dawn, which takes a worker, some 50 MiB and longer than all of `cpu`'s start. */
import { exists, pathsUnder } from '../../host/files';
import { operatingSystem } from '../../host/system';
import { loaderHasNoGpu } from './vulkan-loader';

/** What the kernel drivers show that need no DRM render node. */
const VENDOR_FILES = [
  '/dev/nvidiactl',
  // NVIDIA's libraries may only create their device files at the first use.
  '/proc/driver/nvidia',
  '/dev/nvmap', // NVIDIA Tegra
  '/dev/dxg', // WSL
  '/dev/mali0',
  '/dev/kgsl-3d0', // Adreno
  '/dev/galcore', // Vivante
];

/** False where only Dawn can tell. The files come first, since even the loader leaves lavapipe's LLVM in memory. */
export function surelyLacksGpu(): boolean {
  return operatingSystem() === 'linux' && (!hasGpuFile() || loaderHasNoGpu());
}

function hasGpuFile(): boolean {
  return VENDOR_FILES.some(exists) || pathsUnder('/dev/dri').some((path) => path.includes('/renderD'));
}
