/** Opens the system's ICD loader, and binds the functions that a platform's version has. */
import type { LibraryHandle } from 'koffi';
import { CLError } from '../../../common/error';
import { readVariable } from '../../../host/environment';
import { koffiWithLargeStacks } from '../../../host/koffi-stacks';
import { type OperatingSystem, operatingSystem } from '../../../host/system';
import { type Api, type Prototype, prototypes } from './functions';
import { koffi } from './koffi';
import { OLDEST_VERSION, spellVersion, VERSIONS } from './version';

export interface Loader {
  /** The functions that the loader exports. */
  readonly functions: Partial<Api>;
  /** The newest version whose functions are all there, such as 120. */
  readonly version: number;
}

const RTLD_LAZY = 1;

interface System {
  /** In the order to try them, each with the names that it may have. */
  readonly libraries: readonly (readonly string[])[];
  readonly advice: string;
}

const systems: Partial<Record<OperatingSystem, System>> = {
  darwin: {
    libraries: [['libOpenCL.dylib'], ['/System/Library/Frameworks/OpenCL.framework/OpenCL']],
    advice: 'OpenCL is part of macOS; STRICTCL_OPENCL_LIBRARY can name another library.',
  },
  win32: { libraries: [['OpenCL.dll']], advice: 'Install the driver of your graphics card.' },
};

const system: System = systems[operatingSystem()] ?? {
  libraries: [['libOpenCL.so.1', 'libOpenCL.so']],
  advice:
    'Install the OpenCL driver of your GPU, or PoCL for the CPU ' +
    '(Debian and Ubuntu: apt install ocl-icd-libopencl1 pocl-opencl-icd).',
};

export function unavailable(cause: string): CLError {
  return new CLError('CL_PLATFORM_NOT_FOUND_KHR', `${cause}. ${system.advice}`);
}

export function candidateLibraries(): System['libraries'] {
  const chosen = readVariable('STRICTCL_OPENCL_LIBRARY');
  return chosen ? [[chosen]] : system.libraries;
}

/** Opens the first of `paths` that loads. */
export function openLoader(paths: readonly string[] = candidateLibraries().flat()): Loader {
  if (koffi.sizeof('void *') !== 8)
    throw new CLError('CL_PLATFORM_NOT_FOUND_KHR', 'The native back end needs a 64-bit Node.');
  const library = openLibrary(paths);
  const functions: Record<string, unknown> = {};
  let firstIncomplete = Infinity;
  for (const [name, { since, result, parameters }] of Object.entries<Prototype>(prototypes)) {
    try {
      functions[name] = library.func(name, result, [...parameters]);
    } catch {
      firstIncomplete = Math.min(firstIncomplete, since);
    }
  }
  if (firstIncomplete <= OLDEST_VERSION)
    throw unavailable('The OpenCL library lacks functions of OpenCL 1.2');
  return { functions, version: VERSIONS.findLast((version) => version < firstIncomplete)! };
}

/**
 * The functions of one version. A loader forwards any call through the driver's dispatch table, and an older driver's
 * table ends early, so newer functions are replaced by a refusal.
 */
export function apiUpTo(loader: Loader, version: number): Api {
  const entries = Object.entries<Prototype>(prototypes).map(([name, { since }]) => {
    if (since <= version) return [name, loader.functions[name as keyof Api]];
    const refuse = () => {
      const reason = `${name} needs OpenCL ${spellVersion(since)}, but the driver and its loader offer ${spellVersion(version)}.`;
      throw new CLError('CL_INVALID_OPERATION', reason);
    };
    return [name, refuse];
  });
  // Spreading gives the object a fixed shape, which keeps calls through it fast.
  return { ...Object.fromEntries(entries) };
}

function openLibrary(paths: readonly string[]): LibraryHandle {
  const { load } = koffiWithLargeStacks();
  const failures: string[] = [];
  for (const path of paths) {
    try {
      const library = load(path);
      keepLoaded(path);
      return library;
    } catch (error) {
      failures.push((error as Error).message);
    }
  }
  const usual = system.libraries.flat().join(' or ');
  const hint = readVariable('STRICTCL_OPENCL_LIBRARY')
    ? `. Without STRICTCL_OPENCL_LIBRARY, it is ${usual}`
    : '';
  throw unavailable(`No OpenCL library could be loaded from ${paths.join(' or ')} (${failures[0]})${hint}`);
}

/** koffi unloads a library when its thread ends, although the driver's own threads still run its code. */
function keepLoaded(path: string): void {
  if (operatingSystem() === 'win32') koffi.load('kernel32.dll').func('void *LoadLibraryW(str16)')(path);
  else koffi.load(null).func('void *dlopen(str, int)')(path, RTLD_LAZY);
}
