/** The entry point of the thread between a host that can be terminated and its GPU worker. See shield.ts. */
import { workerData } from '../../../host/workers';
import type { WorkerSetup } from '../protocol';
import { startWorker } from '../start-worker';
import { Shield } from './shield';

/** Stopping the host takes this long even if the worker is idle. */
const ROUND_MILLISECONDS = 50;
/** The worker loads koffi before it can take the mutex, and must not be stopped in that either. */
const FIRST_ROUND_MILLISECONDS = 2000;

const shield = Shield.create();
const worker = startWorker('main', { ...(workerData as WorkerSetup), shield: shield?.memory ?? null });
let hasEnded = false;
worker.on('exit', () => {
  hasEnded = true;
});

function stand(milliseconds: number): void {
  if (!shield || hasEnded) return;
  shield.stand(milliseconds);
  setImmediate(stand, ROUND_MILLISECONDS);
}
stand(FIRST_ROUND_MILLISECONDS);
