/** `queue.prepare`: compiles in the background what some submissions would need. */
import type { QueueHandle } from '../../objects/handle';
import { Plan } from './plan';
import { ScratchPool } from './scratch';
import { buildSharedProgram, UnbuiltProgram } from './shared-programs';
import type { ContextState } from './step';
import { Submitter } from './submitter';

/** Takes submissions as a queue does, and only warms their launches up. */
class Rehearsal extends Submitter<void> {
  readonly warmUps: Promise<void>[] = [];
  private readonly pool = new ScratchPool();

  constructor(
    private readonly contextState: ContextState,
    private readonly queue: QueueHandle,
    private readonly signal: AbortSignal | undefined,
  ) {
    super();
  }

  dispose(): void {
    this.pool.clear();
  }

  protected newPlan(): Plan {
    const plan = new Plan(this.contextState, null, this.pool);
    plan.isRehearsal = true;
    return plan;
  }

  protected accept({ steps }: Plan): void {
    for (const step of steps) {
      if (step.warmUp) this.warmUps.push(step.warmUp(this.queue, { signal: this.signal }));
    }
  }
}

export async function rehearse(
  contextState: ContextState,
  queue: { readonly handle: QueueHandle },
  work: (submitter: Submitter<void>) => unknown,
  signal: AbortSignal | undefined,
): Promise<void> {
  for (;;) {
    const rehearsal = new Rehearsal(contextState, queue.handle, signal);
    const worked = (async () => work(rehearsal))();
    const [outcome] = await Promise.allSettled([worked, ...rehearsal.warmUps]);
    rehearsal.dispose();
    await Promise.all(rehearsal.warmUps);
    if (outcome.status === 'fulfilled') return;
    if (!(outcome.reason instanceof UnbuiltProgram)) throw outcome.reason;
    await buildSharedProgram(contextState, outcome.reason.source, signal);
  }
}
