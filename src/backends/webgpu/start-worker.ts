import { SHARE_ENV, Worker } from 'node:worker_threads';
import type { WorkerSetup } from './protocol';

/** Starts the GPU worker, or the shield thread that starts it in turn. */
export function startWorker(entry: 'main' | 'shield-thread', setup: WorkerSetup): Worker {
  return new Worker(require.resolve(`./worker/${entry}`), {
    workerData: setup,
    transferList: [setup.port],
    // The user's flags are for the user's code: --input-type or --inspect-brk would stop the worker.
    execArgv: [],
    env: SHARE_ENV,
    // Dead wrappers hold Dawn's memory, of which the collector knows nothing. This brings it round sooner.
    resourceLimits: { maxYoungGenerationSizeMb: 6 },
  });
}
