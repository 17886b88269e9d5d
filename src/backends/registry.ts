/** Chooses and starts the back ends. Each is loaded only when it is tried. */
import { CLError } from '../common/error';
import { isSwitchedOn, readVariable, type VariableName } from '../host/environment';
import type { BackendName, BackendPlatform, StartBackend } from './backend';
import { readChecks } from './cpu/checks/settings';
import { warnOfIgnoredVariables } from './ignored-variables';
import { hiddenExtensions, warnOfUnknownExtensions } from './translating/absent-extensions';

const loadWebGpu = () => require('./webgpu') as typeof import('./webgpu');

const starters: Record<BackendName, StartBackend> = {
  native: () => (require('./native') as typeof import('./native')).startNative(),
  webgpu: () => loadWebGpu().startWebGpu(),
  cpu: () => (require('./cpu') as typeof import('./cpu')).startCpu(),
  null: () => (require('./null') as typeof import('./null')).startNull(),
};

export const backendNames = Object.keys(starters) as BackendName[];

/** Whoever sets one of these wants that back end, so a mistake in it must not quietly lead to the next. */
const deviceVariables: Partial<Record<BackendName, VariableName>> = {
  native: 'STRICTCL_OPENCL_LIBRARY',
  webgpu: 'STRICTCL_ADAPTER',
};

const started = new Map<BackendName, readonly BackendPlatform[]>();

/** The platforms of the back ends that `selection` names, or else of the first that has a device. */
export function startBackends(
  selection = readVariable('STRICTCL_BACKEND') ?? '',
): readonly BackendPlatform[] {
  const names = parseBackendNames(selection);
  requireValidSettings();
  const platforms = names.length > 0 ? names.flatMap(startBackend) : startFirstAvailable();
  warnOfIgnoredVariables([...new Set(platforms.map(({ backend }) => backend))]);
  warnOfUnknownExtensions();
  return platforms;
}

export function startBackend(name: BackendName): readonly BackendPlatform[] {
  try {
    if (!started.has(name)) started.set(name, starters[name]());
    return started.get(name)!;
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    throw new CLError('CL_PLATFORM_NOT_FOUND_KHR', `the ${name} back end cannot start: ${cause}`);
  }
}

export function parseBackendNames(selection: string, origin = 'STRICTCL_BACKEND'): BackendName[] {
  const words = selection.split(',').map((word) => word.trim());
  const names = words.filter(Boolean).map((word) => {
    const name = backendNames.find((candidate) => candidate === word.toLowerCase());
    if (name) return name;
    throw new CLError(
      'CL_INVALID_VALUE',
      `${origin} names "${word}", but the back ends are ${backendNames.join(', ')}`,
    );
  });
  return [...new Set(names)];
}

/** A mistyped check must not pass for one that found nothing, nor a mistyped name make the next back end start. */
function requireValidSettings(): void {
  try {
    readChecks();
    hiddenExtensions();
    isSwitchedOn('STRICTCL_CACHE');
  } catch (error) {
    throw new CLError('CL_INVALID_VALUE', (error as Error).message);
  }
}

/** `cpu` comes before a software adapter, unless the user has named one. */
function startFirstAvailable(): readonly BackendPlatform[] {
  const reasons: string[] = [];
  const attempt = (name: BackendName) => {
    try {
      return startBackend(name);
    } catch (error) {
      const variable = deviceVariables[name];
      if (variable && readVariable(variable)) throw error;
      reasons.push((error as CLError).reason);
      return null;
    }
  };
  const platforms =
    attempt('native') ??
    (readVariable('STRICTCL_ADAPTER') ? attempt('webgpu') : startOnHardwareAdapter()) ??
    attempt('cpu') ??
    attempt('webgpu');
  if (!platforms) throw new CLError('CL_PLATFORM_NOT_FOUND_KHR', reasons.join('\n'));
  return platforms;
}

/** Null if there is none. No reason is kept: should `cpu` fail too, the attempt with any adapter gives one. */
function startOnHardwareAdapter(): readonly BackendPlatform[] | null {
  const { surelyLacksGpu } = require('./webgpu/gpu-presence') as typeof import('./webgpu/gpu-presence');
  try {
    if (surelyLacksGpu()) return null;
    started.set('webgpu', loadWebGpu().startWebGpu({ hardwareOnly: true }));
    return started.get('webgpu')!;
  } catch {
    return null;
  }
}
