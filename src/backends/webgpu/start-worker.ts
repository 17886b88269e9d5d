import type { Script } from '../../host/script';
import { startThread, type Worker } from '../../host/workers';
import type { WorkerSetup } from './protocol';

/** Unreachable wrappers hold Dawn's memory, which V8 cannot see. A small heap makes it collect them sooner. */
const YOUNG_HEAP_MB = 6;

/** Starts the GPU worker, or the shield thread that starts it in turn. */
export function startWorker(script: Script, setup: WorkerSetup): Worker {
  return startThread(script, setup, YOUNG_HEAP_MB);
}
