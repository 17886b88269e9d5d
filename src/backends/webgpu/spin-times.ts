import { coreCount } from '../../host/system';
import type { AdapterFacts } from './protocol';

/** How many milliseconds each thread spins before it sleeps. Waking one takes longer than a small command does. */
export interface SpinTimes {
  readonly hostForWorker: number;
  /** After it has helped to copy a chunk: the next one is usually near. */
  readonly hostForChunk: number;
  readonly workerForHost: number;
  readonly workerForGpu: number;
}

/** Spinning only pays on a core that nobody else wants, and a software adapter wants them all. */
export function spinTimesFor(adapter: AdapterFacts): SpinTimes {
  if (coreCount() < 4) return { hostForWorker: 0, hostForChunk: 0, workerForHost: 0.1, workerForGpu: 0.3 };
  if (adapter.software)
    return { hostForWorker: 0.3, hostForChunk: 0.3, workerForHost: 0.5, workerForGpu: 0.3 };
  return { hostForWorker: 0.3, hostForChunk: 3, workerForHost: 0.5, workerForGpu: 20 };
}
