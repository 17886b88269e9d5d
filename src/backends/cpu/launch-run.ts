/** One launch, from binding its memory to its report. */
import { CLError } from '../../common/error';
import { printedBytes } from '../../compiler/printf';
import { milliseconds } from '../../host/clock';
import { writeStandardOutput } from '../../host/standard-output';
import type { Storage } from '../in-memory/storage';
import { attempt } from '../in-memory/transfers';
import { Monitor } from './checks/monitor';
import { Reports } from './checks/reports';
import type { CompiledVariant, PreparedLaunch } from './compiled-variant';
import { type BoundLaunch, writeInputs } from './inputs';
import { admit, arena } from './memory/arena';
import { hostMemoriesOf, PointerMap, storagesOf } from './memory/pointer-map';
import { storedMemoryOf } from './memory/regions';
import { dismissStandIns, withStandIn } from './memory/stand-ins';
import { printfStorage, Workspace } from './memory/workspace';
import { type FoundFault, readFault } from './threads/faults';
import type { JobPlan } from './threads/job';
import { cores, type Pool, SPIN_MS } from './threads/pool';

/** Less work than this is not worth waking a worker for, or starting one. */
const LEAST_TO_SHARE_MS = { running: 0.05, toStart: 5 };
/** A chunk should take at least this long, and there should be enough of them to even out the threads. */
const CHUNK_MS = 0.02;
const CHUNKS_PER_CORE = { least: 2, most: 32 };
const MAX_CHUNK_SIZE = 2 ** 30;
/** The most that `tryAlone` expects a launch to take, saves beforehand, and lets its loops run. */
const TRIAL = { ms: 0.5, bytes: 2 ** 18, polls: 32 };

/** The time spent alone on launches that running workers would have shared. */
let unsharedMs = 0;

const isWorthSharing = (workMs: number, areRunning: boolean): boolean =>
  workMs > LEAST_TO_SHARE_MS.running && (areRunning || workMs + unsharedMs > LEAST_TO_SHARE_MS.toStart);

export class LaunchRun {
  private readonly variant: CompiledVariant;
  private readonly bound: BoundLaunch;
  private readonly plan: JobPlan;
  private readonly monitor: Monitor | undefined;
  private readonly expectedMs: number;
  private isOpen = false;
  private called = 0;
  private hasSeat = false;
  private report: CLError | null = null;

  constructor(
    private readonly prepared: PreparedLaunch,
    private readonly pool: Pool,
  ) {
    const { variant, range, addresses, work } = prepared;
    this.variant = variant;
    const { wasm, monitored, prints } = variant;
    const { launch, groupCount } = range;
    const helpers = monitored ? 0 : prints ? 1 : Math.min(cores, groupCount);
    const workspace = new Workspace(wasm, range, 1 + helpers, variant.largestMonitoredAccess);
    // A launch that could not start may have left some.
    dismissStandIns(() => false);
    const buffers = monitored ? [] : storagesOf(launch).map(withStandIn);
    admit([workspace.claim(), ...(prints ? [printfStorage] : []), ...buffers]);
    // This gives each its memory, in the arena if there is room.
    if (monitored) for (const storage of storagesOf(launch)) storage.piece(0, 0);
    if (variant.usesAddresses || PointerMap.isNeededFor(launch, false))
      addresses.place(hostMemoriesOf(launch));

    this.bound = { wasm, range, workspace, memories: workspace.bind(), addresses };
    writeInputs(this.bound);
    this.monitor = monitored && new Monitor(this.bound, variant);
    this.expectedMs = variant.expectedMs(prepared);
    const least = work === Infinity ? CHUNKS_PER_CORE.least * cores : 1;
    // One thread runs a kernel that prints, so that its lines keep their order.
    const chunks = prints
      ? 1
      : Math.min(Math.max(this.expectedMs / CHUNK_MS, least), CHUNKS_PER_CORE.most * cores);
    this.plan = {
      module: variant.number,
      groups: range.groups,
      chunkSize: Math.min(Math.ceil(groupCount / chunks), MAX_CHUNK_SIZE),
      helpers: workspace.seats - 1,
      scratch: workspace.scratch,
      scratchSize: workspace.scratchSize,
      stops: wasm.stops ? wasm.offsets.get(wasm.stops)! : 0,
      subGroupSize: variant.subGroupSize,
      memorySize: arena().view.byteLength,
    };
  }

  private open(): void {
    if (!this.isOpen) this.pool.job.open(this.plan);
    this.isOpen = true;
  }

  /**
   * Tries a launch that is likely to be small on this thread, for a limited number of rounds. If they do not suffice, it
   * puts back what the launch has written, and returns false.
   */
  tryAlone(): boolean {
    const { pool, variant, plan } = this;
    const written = this.bound.memories.filter(({ stored }) => stored && this.writes(stored.storage));
    const size = written.reduce((sum, each) => sum + each.size, 0);
    if (variant.prints || this.expectedMs > TRIAL.ms || size > TRIAL.bytes) return false;
    const saved = written.map((each) => each.bytesAt(0, each.size).slice());
    pool.job.open({ ...plan, helpers: 0 }, TRIAL.polls);
    pool.job.join();
    this.takePart(0);
    pool.job.waitForEnd(SPIN_MS);
    this.isOpen = this.hasSeat = pool.job.stopsFrom !== 1;
    if (!this.isOpen)
      for (const [at, bytes] of saved.entries()) written[at]!.bytesAt(0, bytes.length).set(bytes);
    return this.isOpen;
  }

  /** Returns false if no worker can take it. */
  delegate(): boolean {
    this.open();
    this.callWorkers(this.plan.helpers);
    this.pool.startGradually();
    return this.plan.helpers > 0 && this.pool.size > 0;
  }

  /** Takes part on this thread, which has nothing else to do, and returns when the job has ended. */
  complete(): void {
    const { job } = this.pool;
    const { groupCount } = this.bound.range;
    this.open();
    const helpers = Math.min(cores - 1, Math.ceil(groupCount / this.plan.chunkSize) - 1, this.plan.helpers);
    if (this.called > 0) this.pool.startAll();
    if (job.seatsTaken < cores && job.join()) this.takePart(helpers);
    job.waitForEnd(SPIN_MS);
  }

  /** @param helpers How many workers it may call. */
  private takePart(helpers: number): void {
    const { pool, variant, plan } = this;
    // The first chunk of a new kernel is slow because V8 compiles it, which workers would not speed up.
    let start = variant.hasRun ? milliseconds() : null;
    let spentMs = 0;
    const share = (workMs: number): void => {
      if (!isWorthSharing(workMs, pool.size >= helpers)) return;
      this.callWorkers(helpers);
      pool.startAll();
    };
    const afterChunk = (): void => {
      start ??= milliseconds();
      spentMs = milliseconds() - start;
      share(spentMs);
    };
    share(this.expectedMs);
    this.hasSeat = true;
    try {
      this.report = attempt(() => pool.runner.run(plan, variant.module, 0, this.monitor, afterChunk));
    } finally {
      pool.job.leave();
    }
    // A write may still be in its slot.
    this.report ??= attempt(() => this.monitor?.settle());
    if (this.called < helpers && isWorthSharing(spentMs, true)) unsharedMs += spentMs;
  }

  private callWorkers(count: number): void {
    if (count <= this.called) return;
    this.called = count;
    this.pool.call(count, this.variant.number, this.variant.module);
  }

  /** Once the job has ended. Gives the first fault in the order of the groups. */
  conclude(): CLError | null {
    const { job } = this.pool;
    const { workspace } = this.bound;
    const workers = Math.min(job.seatsTaken, job.plan.helpers);
    if (this.variant.prints) this.print();
    let error = this.report;
    if (job.stopsFrom === 0) {
      const threads = Math.min(cores, workers + Number(this.hasSeat));
      this.variant.noteTime((threads * Number(job.times[1]! - job.times[0]!)) / 1e6, this.prepared);
    } else error ??= this.firstFault(workers);
    workspace.release();
    dismissStandIns((storage) => this.writes(storage));
    return error;
  }

  private writes(storage: Storage): boolean {
    const { access, range } = this.prepared;
    return range.launch.arguments.some(
      (each, at) => access[at] === 'write' && storedMemoryOf(each)?.storage === storage,
    );
  }

  private firstFault(workers: number): CLError {
    const { scratch, scratchSize } = this.plan;
    const faults: FoundFault[] = [];
    for (let seat = this.hasSeat ? 0 : 1; seat <= workers; seat++) {
      const found = readFault(arena().view, scratch + seat * scratchSize);
      if (found) faults.push(found);
    }
    const [first] = faults.sort((a, b) => a.chunk - b.chunk);
    const trouble = this.pool.takeError();
    if (first) return new Reports(this.bound, this.variant.signature).of(first);
    return new CLError(
      'CL_OUT_OF_RESOURCES',
      trouble ? `a worker thread failed: ${trouble}` : 'it was abandoned',
    );
  }

  private print(): void {
    const bytes = printfStorage.piece(0, printfStorage.size);
    const claimed = arena().view.getUint32(printfStorage.base!, true);
    if (claimed === 0) return;
    const text = printedBytes(this.variant.printing, bytes);
    bytes.fill(0, 0, 4 + claimed);
    writeStandardOutput(text);
  }
}
