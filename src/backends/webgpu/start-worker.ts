import { startThread, type Worker } from '../../host/workers';
import type { WorkerSetup } from './protocol';

/** Unreachable wrappers hold Dawn's memory, which V8 cannot see. A small heap makes it collect them sooner. */
const YOUNG_HEAP_MB = 6;

/** Starts the GPU worker, or the shield thread that starts it in turn. */
export function startWorker(entry: 'main' | 'shield-thread', setup: WorkerSetup): Worker {
  return startThread(require.resolve(`./worker/${entry}`), setup, YOUNG_HEAP_MB);
}
