/** The entry point of the GPU worker, the only thread that touches Dawn. */

import { optionalKoffi } from '../../../host/addons';
import { catchUncaughtErrors, onThreadExit } from '../../../host/thread-exit';
import { workerData } from '../../../host/workers';
import type { WorkerSetup } from '../protocol';
import { openAdapter } from './adapter';
import { Batcher } from './batcher';
import { Executor } from './executor';
import { Faults } from './faults';
import { HostLink } from './host-link';
import { Scheduler } from './scheduler';
import { Shield } from './shield';

const setup = workerData as WorkerSetup;
const host = new HostLink(setup);
const shield = setup.shield && Shield.join(setup.shield);

const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
const reportLoss = (reason: string) => host.post({ kind: 'lost', reason });

async function serve(): Promise<void> {
  const { device, facts } = await openAdapter(setup.choice);
  const faults = new Faults(device);
  catchUncaughtErrors((error) => faults.add(`the GPU worker failed: ${messageOf(error)}`));
  const batcher = new Batcher(device, host, faults);
  const executor = new Executor(device, facts, host, batcher, faults);
  // The first large transfer would otherwise keep the host waiting for this.
  optionalKoffi();
  host.post({ kind: 'started', adapter: facts });
  reportLoss(await new Scheduler(facts, host, batcher, executor, faults, shield).run());
  await host.helpers.ready();
  // Dawn keeps the event loop turning until its device is gone.
  device.destroy();
}

onThreadExit(() => {
  reportLoss('the GPU worker ended');
  host.markEnded();
  shield?.lower();
});
serve().catch((error) => reportLoss(messageOf(error)));
