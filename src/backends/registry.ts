/** Chooses and starts the back ends. Each is loaded only when it is tried. */

import { CLError } from '../common/error';
import { isSwitchedOn, readVariable, type VariableName } from '../host/environment';
import { CL } from '../spec/constants';
import type { BackendName, BackendPlatform, StartBackend } from './backend';
import { warnOfChangedVariables, warnOfIgnoredVariables } from './ignored-variables';
import { hiddenExtensions, warnOfUnknownExtensions } from './translating/absent-extensions';
import { readChecks } from './translating/check-settings';

const loadNull = () => require('./null') as typeof import('./null');
const loadWebGpu = () => require('./webgpu') as typeof import('./webgpu');

const starters: Record<BackendName, StartBackend> = {
  native: () => (require('./native') as typeof import('./native')).startNative(),
  webgpu: () => loadWebGpu().startWebGpu(),
  cpu: () => (require('./cpu') as typeof import('./cpu')).startCpu(),
  null: () => loadNull().startNull(),
};

export const backendNames = Object.keys(starters) as BackendName[];

/** Whoever sets one of these wants that back end, so a mistake in it must not quietly lead to the next. */
const deviceVariables: Partial<Record<BackendName, VariableName>> = {
  native: 'STRICTCL_OPENCL_LIBRARY',
  webgpu: 'STRICTCL_ADAPTER',
};

type Platforms = readonly BackendPlatform[];

const started = new Map<BackendName, Platforms>();
/** Asking again would start Dawn again. */
let lacksHardwareAdapter = false;
/** As they were when a back end was first chosen by them. */
let fixedVariables: Map<VariableName, string | undefined> | undefined;

/** The platforms of the back ends that `selection` names, or else of the first that has a device. */
export function startBackends(selection = selectionInForce()): Platforms {
  const names = parseBackendNames(selection);
  requireValidSettings();
  const platforms = names.length > 0 ? names.flatMap(startBackend) : startFirstAvailable();
  noteChoice([...new Set(platforms.map(({ backend }) => backend))]);
  return platforms;
}

/**
 * Starts the back ends that are allowed, best first, until `pick` finds something among the platforms of one.
 * @param reasons Receives why a back end could not start.
 */
export function findInBackends<Found>(
  reasons: string[],
  pick: (platforms: Platforms) => Found | undefined,
): Found | undefined {
  const names = parseBackendNames(selectionInForce());
  requireValidSettings();
  for (const platforms of names.length > 0 ? startEach(names) : startInDefaultOrder(reasons)) {
    fixVariables();
    const found = pick(platforms);
    if (found === undefined) continue;
    noteChoice(names.length > 0 ? names : [platforms[0]!.backend]);
    return found;
  }
  return undefined;
}

/** For a choice that a test makes. `null` starts afresh, so that each test can have its own profile. */
export function startInCode(names: readonly BackendName[], profile: unknown): Platforms {
  requireValidSettings();
  return names.flatMap((name) =>
    name === 'null' ? attemptStart(name, () => loadNull().startNull(profile)) : startBackend(name),
  );
}

export function startBackend(name: BackendName): Platforms {
  if (!started.has(name)) started.set(name, attemptStart(name, starters[name]));
  return started.get(name)!;
}

function attemptStart(name: BackendName, start: StartBackend): Platforms {
  try {
    return start();
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    throw new CLError('CL_PLATFORM_NOT_FOUND_KHR', `the ${name} back end cannot start: ${cause}`);
  }
}

/** STRICTCL_BACKEND. Once a back end has been chosen, a change to it or to the profile only draws a warning. */
export function selectionInForce(): string {
  if (!fixedVariables) return readVariable('STRICTCL_BACKEND') ?? '';
  warnOfChangedVariables(fixedVariables);
  return fixedVariables.get('STRICTCL_BACKEND') ?? '';
}

function fixVariables(): void {
  const names = ['STRICTCL_BACKEND', 'STRICTCL_PROFILE'] as const;
  fixedVariables ??= new Map(names.map((name) => [name, readVariable(name)]));
}

function noteChoice(chosen: readonly BackendName[]): void {
  fixVariables();
  warnOfIgnoredVariables(chosen);
  warnOfUnknownExtensions();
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

function* startEach(names: readonly BackendName[]): Generator<Platforms> {
  for (const name of names) yield startBackend(name);
}

function startFirstAvailable(): Platforms {
  const reasons: string[] = [];
  const [platforms] = startInDefaultOrder(reasons);
  if (!platforms) throw new CLError('CL_PLATFORM_NOT_FOUND_KHR', reasons.join('\n'));
  return platforms;
}

/** `cpu` comes before a software adapter, unless the user has named one. */
function* startInDefaultOrder(reasons: string[]): Generator<Platforms> {
  function* attempt(name: BackendName): Generator<Platforms> {
    try {
      yield startBackend(name);
    } catch (error) {
      const variable = deviceVariables[name];
      if (variable && readVariable(variable)) throw error;
      reasons.push((error as CLError).reason);
    }
  }
  yield* attempt('native');
  const prefersWebGpu = Boolean(readVariable('STRICTCL_ADAPTER')) || startsOnHardwareAdapter();
  yield* attempt(prefersWebGpu ? 'webgpu' : 'cpu');
  yield* attempt(prefersWebGpu ? 'cpu' : 'webgpu');
}

/** No reason is kept: should `cpu` not serve either, the attempt with any adapter gives one. */
function startsOnHardwareAdapter(): boolean {
  const running = started.get('webgpu');
  if (running) return !(running[0]!.devices[0]!.info.DEVICE_TYPE & CL.DEVICE_TYPE_CPU);
  const { surelyLacksGpu } = require('./webgpu/gpu-presence') as typeof import('./webgpu/gpu-presence');
  try {
    if (lacksHardwareAdapter || surelyLacksGpu()) return false;
    started.set('webgpu', loadWebGpu().startWebGpu({ hardwareOnly: true }));
    return true;
  } catch {
    lacksHardwareAdapter = true;
    return false;
  }
}
