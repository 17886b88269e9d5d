import type { BuildJob, BuildOutcome } from '../../backend';
import type { NativeContext } from '../context';
import type { NativeDevice } from '../device';
import { hasVendorOptions, optionsRefused } from './build-options';
import { BuildRun } from './build-run';
import type { SlowCall } from './compiler-call';
import { NativeProgram } from './program';
import { createProgram } from './program-input';

export function build(context: NativeContext, device: NativeDevice, job: BuildJob): BuildOutcome {
  const attempts = new Attempts(context, device, job);
  for (const call of attempts) call.now();
  return attempts.outcome;
}

export async function buildAsync(
  context: NativeContext,
  device: NativeDevice,
  job: BuildJob,
): Promise<BuildOutcome> {
  const attempts = new Attempts(context, device, job);
  for (const call of attempts) await call.inTurn();
  return attempts.outcome;
}

export function loadBinary(context: NativeContext, device: NativeDevice, bytes: Uint8Array): NativeProgram {
  const handle = createProgram(context, device, { kind: 'binary', bytes });
  return new NativeProgram(context, device, handle, { kind: 'loaded', bytes: bytes.slice() });
}

/** Yields each call into the driver that a job needs, and reads its outcome once the caller has made it. */
class Attempts {
  outcome: BuildOutcome = { program: null, log: '' };

  constructor(
    private readonly context: NativeContext,
    private readonly device: NativeDevice,
    private readonly job: BuildJob,
  ) {}

  *[Symbol.iterator](): Generator<SlowCall> {
    const { context, job } = this;
    const { quirks } = context.platform;
    context.hold();
    try {
      if (job.step !== 'link' && job.input.kind !== 'source' && quirks.hidesBadOptions)
        yield* this.tryOptions(job);
      for (const argumentInfo of quirks.argumentInfoAttempts(job)) {
        this.outcome = yield* this.attempt(job, argumentInfo);
        if (!this.outcome.program && quirks.interruptedBuildLog?.test(this.outcome.log))
          this.outcome = yield* this.attempt(job, argumentInfo);
        if (this.outcome.program) return;
      }
      if (job.step === 'link' && quirks.hidesBadOptions) yield* this.suspectOptions(job);
    } finally {
      context.release();
    }
  }

  /** Throws if the compiler refuses them. Starting it takes time, which the usual options are not worth. */
  private *tryOptions(job: Exclude<BuildJob, { step: 'link' }>): Generator<SlowCall> {
    if (!hasVendorOptions(job.options)) return;
    const { program } = yield* this.attempt({ ...job, input: { kind: 'source', text: '\n' } }, false);
    program?.release();
  }

  /** Throws if the link that failed succeeds without its options. */
  private *suspectOptions(job: BuildJob): Generator<SlowCall> {
    const options = job.options.includes('-create-library') ? '-create-library' : '';
    if (options === job.options.trim()) return;
    const { program } = yield* this.attempt({ ...job, options }, false);
    program?.release();
    if (program) throw optionsRefused(job, '');
  }

  private *attempt(job: BuildJob, argumentInfo: boolean): Generator<SlowCall, BuildOutcome> {
    const run = new BuildRun(this.context, this.device, job);
    try {
      yield run.prepare(argumentInfo);
      return run.outcome();
    } finally {
      run.cleanUp();
    }
  }
}
