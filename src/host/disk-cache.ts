/**
 * Values that can be made again, kept between processes. Any trouble with the disk counts as a miss.
 *
 * An entry is one file: the SHA-256 of its key and the rest, then the value in V8's serialisation. It appears whole, by a
 * rename. Each of 16 folders has its own share of the limits, so a write need only look through one.
 */
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { sha256 } from './digest';
import { isSwitchedOn } from './environment';
import { cacheFolder, paths } from './files';

const MAX_PER_FOLDER = { bytes: 16 * 2 ** 20, entries: 256 };
const DIGEST_LENGTH = 64;
const OTHERS_MAY_WRITE = 0o022;

const v8 = (): typeof import('node:v8') => require('node:v8');

export const isCacheOn = (): boolean => isSwitchedOn('STRICTCL_CACHE', true);

const rootFolder = (): string => paths.join(cacheFolder(), 'kernels');

/** Throws unless only this user can have written there, as entries hold code. */
function folderOf(key: string): string {
  const root = rootFolder();
  const { uid, mode } = statSync(root);
  if (process.getuid && (uid !== process.getuid() || mode & OTHERS_MAY_WRITE)) throw new Error('not private');
  return paths.join(root, key[0]!);
}

/** @param key A digest. */
export function readCached<Value>(key: string): Value | undefined {
  let value: Value | undefined;
  try {
    const path = paths.join(folderOf(key), key);
    const bytes = readFileSync(path);
    const body = bytes.subarray(DIGEST_LENGTH);
    if (bytes.toString('latin1', 0, DIGEST_LENGTH) !== sha256(key, body)) return undefined;
    value = v8().deserialize(body);
    const now = new Date();
    utimesSync(path, now, now);
  } catch {
    // On a read-only disk the value is still good.
  }
  return value;
}

export function writeCached(key: string, value: unknown): void {
  try {
    const body = v8().serialize(value);
    if (body.length > MAX_PER_FOLDER.bytes / 2) return;
    mkdirSync(rootFolder(), { recursive: true, mode: 0o700 });
    const folder = folderOf(key);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // One that a crash leaves behind grows old like any entry.
    const draft = paths.join(folder, `${key}.${process.pid}.${Math.random().toString(36).slice(2)}`);
    writeFileSync(draft, Buffer.concat([Buffer.from(sha256(key, body)), body]), { mode: 0o600, flag: 'wx' });
    renameSync(draft, paths.join(folder, key));
    trim(folder);
  } catch {
    // The next process compiles again.
  }
}

/** Removes the entries that have gone unused longest. */
function trim(folder: string): void {
  const entries = readdirSync(folder).flatMap((name) => {
    const path = paths.join(folder, name);
    const status = statSync(path, { throwIfNoEntry: false });
    return status ? [{ path, size: status.size, used: status.mtimeMs }] : [];
  });
  let bytes = 0;
  for (const [count, { path, size }] of entries.sort((a, b) => b.used - a.used).entries()) {
    bytes += size;
    if (bytes > MAX_PER_FOLDER.bytes || count >= MAX_PER_FOLDER.entries) rmSync(path, { force: true });
  }
}
