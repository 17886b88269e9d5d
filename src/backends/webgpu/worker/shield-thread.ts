/** The entry point of the thread between a host that can be terminated and its GPU worker. See shield.ts. */
import { workerData } from '../../../host/workers';
import type { WorkerSetup } from '../protocol';
import { startWorker } from '../start-worker';
import { script as gpuWorker } from './main.script';
import { Shield } from './shield';

/** The length of one native wait. Terminating the host can take this long, even if the worker is idle. */
const ROUND_MILLISECONDS = 50;
/**
 * The first wait is longer: the worker must load koffi before it can take the mutex, and stopping it then would abort.
 */
const FIRST_ROUND_MILLISECONDS = 2000;

const shield = Shield.create();
const worker = startWorker(gpuWorker, { ...(workerData as WorkerSetup), shield: shield?.memory ?? null });
let hasEnded = false;
worker.on('exit', () => {
  hasEnded = true;
});

function guard(milliseconds: number): void {
  if (!shield || hasEnded) return;
  shield.guard(milliseconds);
  setImmediate(guard, ROUND_MILLISECONDS);
}
guard(FIRST_ROUND_MILLISECONDS);
