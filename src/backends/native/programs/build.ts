import type { BuildJob, BuildOutcome } from '../../backend';
import { hasVendorOptions, optionsRefused, withFullIncludePaths } from './build-options';
import { BuildRun } from './build-run';
import type { CompilerCall } from './compiler-call';
import { NativeProgram } from './program';
import type { ProgramContext, ProgramDevice } from './program-context';
import { createProgram } from './program-input';

export function build(context: ProgramContext, device: ProgramDevice, job: BuildJob): BuildOutcome {
  const attempts = new Attempts(context, device, job);
  for (const call of attempts) call.run();
  return attempts.outcome;
}

export async function buildAsync(
  context: ProgramContext,
  device: ProgramDevice,
  job: BuildJob,
): Promise<BuildOutcome> {
  const attempts = new Attempts(context, device, withFullIncludePaths(job));
  for (const call of attempts) await context.thread.compiler.run(call);
  return attempts.outcome;
}

export function loadBinary(context: ProgramContext, device: ProgramDevice, bytes: Uint8Array): NativeProgram {
  const handle = createProgram(context, device, { kind: 'binary', bytes });
  return new NativeProgram(context, device, handle, { kind: 'loaded', bytes: bytes.slice() });
}

/** Yields each call into the driver that a job needs, and reads its outcome once the caller has made it. */
class Attempts {
  outcome: BuildOutcome = { program: null, log: '' };

  constructor(
    private readonly context: ProgramContext,
    private readonly device: ProgramDevice,
    private readonly job: BuildJob,
  ) {}

  *[Symbol.iterator](): Generator<CompilerCall> {
    const { context, job } = this;
    const { quirks } = context;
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
      if (job.step === 'link' && quirks.hidesBadOptions) yield* this.blameOptions(job);
    } finally {
      context.release();
    }
  }

  /** Throws if the compiler refuses the options. That costs a build, so only a vendor's options are tried. */
  private *tryOptions(job: Exclude<BuildJob, { step: 'link' }>): Generator<CompilerCall> {
    if (!hasVendorOptions(job.options)) return;
    const { program } = yield* this.attempt({ ...job, input: { kind: 'source', text: '\n' } }, false);
    program?.release();
  }

  /** Throws if the link that failed succeeds without its options. */
  private *blameOptions(job: BuildJob): Generator<CompilerCall> {
    const options = job.options.includes('-create-library') ? '-create-library' : '';
    if (options === job.options.trim()) return;
    const { program } = yield* this.attempt({ ...job, options }, false);
    program?.release();
    if (program) throw optionsRefused(job, '');
  }

  private *attempt(job: BuildJob, argumentInfo: boolean): Generator<CompilerCall, BuildOutcome> {
    const run = new BuildRun(this.context, this.device, job);
    try {
      yield run.prepare(argumentInfo);
      return run.outcome();
    } finally {
      run.cleanUp();
    }
  }
}
