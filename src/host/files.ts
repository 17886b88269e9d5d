import {
  closeSync,
  constants,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { homedir } from 'node:os';
import paths from 'node:path';
import { readVariable } from './environment';

export { paths };

/** Reads UTF-8, or UTF-16 with a byte-order mark. */
export function readTextFile(path: string): string {
  return (require('./decoder') as typeof import('./decoder')).legacyHookDecode(readFileSync(path), 'UTF-8');
}

/** Undefined if there is no such file. Folders, pipes and devices count as absent: reading one could block for ever. */
export function sizeOfPlainFile(path: string): number | undefined {
  try {
    const status = statSync(path, { throwIfNoEntry: false });
    return status?.isFile() ? status.size : undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Where strictcl keeps what it can make again. The folder may not exist yet. */
export function cacheFolder(): string {
  return paths.resolve(readVariable('XDG_CACHE_HOME') ?? systemCacheFolder(), 'strictcl');
}

function systemCacheFolder(): string {
  if (process.platform === 'darwin') return paths.join(homedir(), 'Library', 'Caches');
  return readVariable('LOCALAPPDATA') ?? paths.join(homedir(), '.cache');
}

/** Empty if it has been deleted. Relative paths then stay relative, and lead nowhere. */
export function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return '';
  }
}

/** Unlike `paths.resolve`, this never asks for the working folder. */
export function pathFrom(folder: string, path: string): string {
  return paths.isAbsolute(path) ? path : paths.join(folder, path);
}

/** The same for all the paths and links that lead to one file. */
export function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : paths.resolve(path);
}

export function exists(path: string): boolean {
  return existsSync(path);
}

/** The paths of everything in a folder and its sub-folders. None if the folder is absent. */
export function pathsUnder(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => paths.join(folder, name));
}

/** A file descriptor, or null if the folder cannot be opened. */
export function openFolder(path: string): number | null {
  try {
    return openSync(path, constants.O_RDONLY | constants.O_DIRECTORY);
  } catch {
    return null;
  }
}

export function closeFolder(descriptor: number): void {
  closeSync(descriptor);
}
