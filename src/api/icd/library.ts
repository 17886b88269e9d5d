/** Builds the C driver at first use, and keeps it in the user's cache. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../host/digest';
import { readVariable } from '../../host/environment';
import { cacheFolder } from '../../host/files';
import { driverSources } from './generate';

export interface Driver {
  readonly library: string;
  /** Holds only the `.icd` file that names the library. */
  readonly vendorsFolder: string;
}

/** Says what the user can do about it. */
export class DriverBuildError extends Error {}

const LIBRARY = 'libstrictcl.so';
// A loader may unload a driver, but this one has threads. The unwinder is linked in, so that libc is all that it loads.
const FLAGS = [
  '-shared',
  '-fPIC',
  '-O2',
  '-std=gnu11',
  '-pthread',
  '-fvisibility=hidden',
  '-static-libgcc',
  '-Wl,-z,nodelete',
];

export function buildDriver(): Driver {
  const sources = driverSources();
  const key = sha256(process.arch, JSON.stringify([FLAGS, sources])).slice(0, 16);
  const folder = join(cacheFolder(), `driver-${key}`);
  const driver = { library: join(folder, LIBRARY), vendorsFolder: join(folder, 'vendors') };
  const registration = join(driver.vendorsFolder, 'strictcl.icd');
  if (existsSync(driver.library) && existsSync(registration)) return driver;

  const scratch = makeScratchFolder(driver);
  try {
    compile(sources, scratch);
    writeFileSync(join(scratch, 'strictcl.icd'), `${driver.library}\n`);
    // Each file appears whole, so several first runs may race.
    renameSync(join(scratch, 'strictcl.icd'), registration);
    renameSync(join(scratch, LIBRARY), driver.library);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return driver;
}

function makeScratchFolder({ library, vendorsFolder }: Driver): string {
  try {
    mkdirSync(vendorsFolder, { recursive: true, mode: 0o700 });
    return mkdtempSync(`${library}-`);
  } catch (error) {
    throw new DriverBuildError(
      `its driver cannot be stored (${(error as Error).message}). Set XDG_CACHE_HOME to a folder that you can write to.`,
    );
  }
}

function compile(sources: Record<string, string>, folder: string): void {
  for (const [name, text] of Object.entries(sources)) writeFileSync(join(folder, name), text);
  const units = Object.keys(sources).filter((name) => name.endsWith('.c'));
  const [compiler, ...words] = (readVariable('CC') ?? 'cc').split(/\s+/) as [string, ...string[]];
  const { error, status, stderr } = spawnSync(
    compiler,
    [...words, ...FLAGS, ...units, '-o', LIBRARY, '-ldl'],
    {
      cwd: folder,
      encoding: 'utf8',
      stdio: ['ignore', 'ignore', 'pipe'],
    },
  );
  if (status === 0) return;
  const cause = error
    ? `"${compiler}" cannot be started (${error.message})`
    : `"${compiler}" failed:\n${stderr.trim()}`;
  throw new DriverBuildError(
    `it builds a small C driver at first use, and ${cause}\n` +
      'Install a C compiler and the headers of glibc 2.34 or later (Debian and Ubuntu: apt install gcc libc6-dev; ' +
      'Fedora: dnf install gcc), or name a compiler in CC.',
  );
}
