import { milliseconds } from '../../host/clock';
import { coreCount } from '../../host/system';
import type { AdapterFacts } from './protocol';

/** How many milliseconds each thread spins before it sleeps. Waking one takes longer than a small command does. */
export interface SpinTimes {
  readonly hostForWorker: number;
  readonly workerForHost: number;
  readonly workerForGpu: number;
}

/** Spinning only pays on a core that nobody else wants, and a software adapter wants them all. */
export function spinTimesFor(adapter: AdapterFacts): SpinTimes {
  if (coreCount() < 4) return { hostForWorker: 0, workerForHost: 0.1, workerForGpu: 0.3 };
  if (adapter.software) return { hostForWorker: 0.3, workerForHost: 0.5, workerForGpu: 0.3 };
  return { hostForWorker: 3, workerForHost: 0.5, workerForGpu: 20 };
}

/** Reading the clock takes as long as many looks do, and makes garbage. */
const LOOKS_PER_READING = 256;

/** Spins, and returns whether the word has come to differ from `seen` by then. */
export function changesBefore(deadline: number, words: Int32Array, index: number, seen: number): boolean {
  do {
    for (let look = 0; look < LOOKS_PER_READING; look++) if (Atomics.load(words, index) !== seen) return true;
  } while (milliseconds() < deadline);
  return false;
}
