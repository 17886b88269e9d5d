/** Chooses and starts the back ends. Each is loaded only when it is tried. */
import { CLError } from '../common/error';
import type { BackendName, BackendPlatform, StartBackend } from './backend';

const starters: Record<BackendName, StartBackend> = {
  native: () => (require('./native') as typeof import('./native')).startNative(),
  webgpu: () => (require('./webgpu') as typeof import('./webgpu')).startWebGpu(),
  cpu: () => (require('./host') as typeof import('./host')).startCpu(),
  null: () => (require('./host') as typeof import('./host')).startNull(),
};

export const backendNames = Object.keys(starters) as BackendName[];
const defaultOrder: readonly BackendName[] = ['native', 'webgpu', 'cpu'];

/** The platforms of the back ends that `selection` names, or else of the first that has a device. */
export function startBackends(selection = process.env.STRICTCL_BACKEND ?? ''): readonly BackendPlatform[] {
  const names = parseSelection(selection);
  return names.length > 0 ? names.flatMap(startBackend) : startFirstAvailable();
}

export function startBackend(name: BackendName): readonly BackendPlatform[] {
  try {
    return starters[name]();
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    throw new CLError('CL_PLATFORM_NOT_FOUND_KHR', `the ${name} back end cannot start: ${cause}`);
  }
}

function parseSelection(selection: string): BackendName[] {
  const words = selection.split(',').map((word) => word.trim());
  const names = words.filter(Boolean).map((word) => {
    const name = backendNames.find((candidate) => candidate === word.toLowerCase());
    if (name) return name;
    throw new CLError(
      'CL_INVALID_VALUE',
      `STRICTCL_BACKEND names "${word}", but the back ends are ${backendNames.join(', ')}`,
    );
  });
  return [...new Set(names)];
}

function startFirstAvailable(): readonly BackendPlatform[] {
  const reasons: string[] = [];
  for (const name of defaultOrder) {
    try {
      return startBackend(name);
    } catch (error) {
      reasons.push((error as CLError).reason);
    }
  }
  throw new CLError('CL_PLATFORM_NOT_FOUND_KHR', reasons.join('\n'));
}
