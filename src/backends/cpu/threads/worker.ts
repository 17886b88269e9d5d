/** A thread of the pool. It sleeps until it is called, and helps with the job that is open. */
import { receiveMessageOnPort, workerData } from '../../../host/workers';
import { Job } from './job';
import type { ModuleMessage, Signal, WorkerSetup } from './pool';
import { Runner } from './runner';

const { port, memory, spinMs } = workerData as WorkerSetup;
const job = new Job(memory);
const runner = new Runner(job);
const modules = new Map<number, WebAssembly.Module>();
const signal = (message: Signal): void => port.postMessage(message);

function help(): void {
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
    const { number, module } = next.message as ModuleMessage;
    if (module) modules.set(number, module);
    else modules.delete(number);
  }
  const { plan } = job;
  const module = modules.get(plan.module);
  // A job that the pool was not called for may have a module that it was not sent.
  if (!module) return;
  const seat = job.takeSeat();
  if (seat <= plan.helpers) runner.run(plan, module, seat);
}

for (;;) {
  const { calls } = job;
  if (job.join()) {
    try {
      help();
    } catch (error) {
      signal({ error: String(error) });
    }
    if (job.leave()) signal({});
  }
  job.waitForCall(calls, spinMs);
}
