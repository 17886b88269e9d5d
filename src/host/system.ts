/** Facts about the machine. */
import { readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';

export type OperatingSystem = NodeJS.Platform;

export function operatingSystem(): OperatingSystem {
  return process.platform;
}

/** The cores that the process may run on, or a container's quota if that is less. Node 20 knows only the first. */
export function coreCount(): number {
  const [quota, period] = CPU_QUOTA_FILES.flatMap(readWords).map(Number);
  return Math.min(availableParallelism(), quota! > 0 ? Math.ceil(quota! / period!) : Infinity);
}

/** That of cgroups version 2, and the two of version 1. */
const CPU_QUOTA_FILES = ['cpu.max', 'cpu/cpu.cfs_quota_us', 'cpu/cpu.cfs_period_us'];

function readWords(name: string): string[] {
  try {
    return readFileSync(`/sys/fs/cgroup/${name}`, 'utf8').trim().split(' ');
  } catch {
    return [];
  }
}

export function physicalMemorySize(): number {
  return totalmem();
}

/** The physical memory, or a container's limit if that is lower. */
export function usableMemorySize(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

export const ENGINE_VERSION = process.versions.v8;
