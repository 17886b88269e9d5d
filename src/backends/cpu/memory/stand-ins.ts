/** Shared virtual memory is the user's own ArrayBuffer. For a launch that is worth it, a copy in the arena stands in. */
import type { Storage } from '../../in-memory/storage';
import { ArenaStorage } from './arena';

/** Copying this many bytes in and out costs about as much as one monitored operation. */
const BYTES_PER_OPERATION = 32;
const ALWAYS_WORTH_COPYING = 2 ** 20;

const standIns = new Map<Storage, ArenaStorage>();

/** The storage's address in the arena, or that of its stand-in. */
export function baseOf(storage: Storage): number | null {
  return (storage instanceof ArenaStorage ? storage : standIns.get(storage))?.base ?? null;
}

export const isShared = (storage: Storage): boolean => !(storage instanceof ArenaStorage);

export function isWorthCopying(storages: readonly Storage[], operations: number): boolean {
  const bytes = storages.filter(isShared).reduce((sum, { size }) => sum + size, 0);
  return bytes <= ALWAYS_WORTH_COPYING + BYTES_PER_OPERATION * operations;
}

/** The storage itself, or else a stand-in, which lasts until `dismissStandIns`. */
export function withStandIn(storage: Storage): ArenaStorage {
  if (storage instanceof ArenaStorage) return storage;
  const standIn = new ArenaStorage(storage.size);
  standIn.retain();
  standIns.set(storage, standIn);
  standIn.copyFrom(storage, 0, 0, storage.size);
  return standIn;
}

/** @param wasWritten Whether a storage gets its stand-in's bytes back. */
export function dismissStandIns(wasWritten: (storage: Storage) => boolean): void {
  for (const [storage, standIn] of standIns) {
    standIns.delete(storage);
    if (wasWritten(storage)) storage.copyFrom(standIn, 0, 0, storage.size);
    standIn.release();
  }
}
