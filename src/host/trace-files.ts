/** Synchronous output, which has arrived when the process exits or crashes. */
import { openSync, writeSync } from 'node:fs';
import { runInThisContext } from 'node:vm';
import { isMainThread, threadId } from 'node:worker_threads';

export const STANDARD_ERROR = 2;

const pause = new Int32Array(new SharedArrayBuffer(4));

const LOADS = Symbol.for('strictcl.tracingLoads');

/** `%p` in the path becomes the process's id. */
export function openTraceFile(pattern: string): number {
  const own = pattern.replace(/\.\w+$/, `${ownSuffix()}$&`);
  try {
    return openSync(own.replaceAll('%p', `${process.pid}`), 'w');
  } catch (error) {
    throw new Error(`STRICTCL_TRACE names ${pattern}, which cannot be written: ${(error as Error).message}`);
  }
}

/** Keeps apart a process's threads, and its loads of the package: jest makes one for each test file. */
function ownSuffix(): string {
  const thread: { [LOADS]?: number } = runInThisContext('globalThis');
  const load = (thread[LOADS] ?? 0) + 1;
  thread[LOADS] = load;
  return (isMainThread ? '' : `.thread-${threadId}`) + (load === 1 ? '' : `.load-${load}`);
}

const broken = new Set<number>();

/** A full disk or a closed pipe ends the output, and never fails the call that is being traced. */
export function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length && !broken.has(descriptor); ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EAGAIN') Atomics.wait(pause, 0, 0, 1);
      else giveUp(descriptor, error as Error);
    }
  }
}

function giveUp(descriptor: number, { message }: Error): void {
  broken.add(descriptor);
  writeAll(STANDARD_ERROR, `strictcl: the trace stops here: ${message}\n`);
}
