/** Opens the system's ICD loader, and binds as much of it as a platform may be asked. */
import koffi, { type LibraryHandle } from 'koffi';
import { CLError } from '../../common/error';
import { type Api, type Prototype, prototypes } from './functions';
import { OLDEST_VERSION, spellVersion, VERSIONS } from './version';

export interface Loader {
  /** The functions that the loader exports. */
  readonly functions: Partial<Api>;
  /** The newest version whose functions are all there, such as 120. */
  readonly version: number;
}

const RTLD_LAZY = 1;

/** A driver's compiler runs on koffi's stack, and expects as much as a main thread has. */
const COMPILER_STACK_SIZE = 8 << 20;

const systems: Partial<Record<NodeJS.Platform, { paths: string[]; advice: string }>> = {
  darwin: {
    paths: ['libOpenCL.dylib', '/System/Library/Frameworks/OpenCL.framework/OpenCL'],
    advice: 'OpenCL is part of macOS; STRICTCL_OPENCL_LIBRARY can name another library.',
  },
  win32: { paths: ['OpenCL.dll'], advice: 'Install the driver of your graphics card.' },
};

const system = systems[process.platform] ?? {
  paths: ['libOpenCL.so.1', 'libOpenCL.so'],
  advice:
    'Install the OpenCL driver of your GPU, or PoCL for the CPU ' +
    '(Debian and Ubuntu: apt install ocl-icd-libopencl1 pocl-opencl-icd).',
};

export function unavailable(cause: string): CLError {
  return new CLError('CL_PLATFORM_NOT_FOUND_KHR', `${cause}. ${system.advice}`);
}

export function openLoader(): Loader {
  if (koffi.sizeof('void *') !== 8)
    throw new CLError('CL_PLATFORM_NOT_FOUND_KHR', 'The native back end needs a 64-bit Node.');
  enlargeStacks();
  const library = openLibrary();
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

export function canCompileOnPool(): boolean {
  return (koffi.config().async_stack_size ?? 0) >= COMPILER_STACK_SIZE;
}

function enlargeStacks(): void {
  const { sync_stack_size = 0, async_stack_size = 0 } = koffi.config();
  try {
    koffi.config({
      sync_stack_size: Math.max(sync_stack_size, COMPILER_STACK_SIZE),
      async_stack_size: Math.max(async_stack_size, COMPILER_STACK_SIZE),
    });
  } catch {
    // The program used koffi before us, which fixed the sizes.
  }
}

function openLibrary(): LibraryHandle {
  const chosen = process.env.STRICTCL_OPENCL_LIBRARY;
  const paths = chosen ? [chosen] : system.paths;
  const failures: string[] = [];
  for (const path of paths) {
    try {
      const library = koffi.load(path);
      keepLoaded(path);
      return library;
    } catch (error) {
      failures.push((error as Error).message);
    }
  }
  const hint = chosen ? `. Without STRICTCL_OPENCL_LIBRARY, it is ${system.paths.join(' or ')}` : '';
  throw unavailable(`No OpenCL library could be loaded from ${paths.join(' or ')} (${failures[0]})${hint}`);
}

/** koffi unloads a library when its thread ends, under the feet of the driver's own threads. */
function keepLoaded(path: string): void {
  if (process.platform === 'win32') koffi.load('kernel32.dll').func('void *LoadLibraryW(str16)')(path);
  else koffi.load(null).func('void *dlopen(str, int)')(path, RTLD_LAZY);
}
