/** Facts about the machine. */
import { availableParallelism, totalmem } from 'node:os';

export type OperatingSystem = NodeJS.Platform;

export function operatingSystem(): OperatingSystem {
  return process.platform;
}

export function coreCount(): number {
  return availableParallelism();
}

export function physicalMemorySize(): number {
  return totalmem();
}

/** The physical memory, or a container's limit if that is lower. */
export function usableMemorySize(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}
