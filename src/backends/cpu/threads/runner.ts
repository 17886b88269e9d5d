/** Runs chunks of the job on this thread, and is what the generated code calls meanwhile. */
import { volumeOf } from '../../../common/size3';
import { Header, type RunGroups, type WasmHost } from '../../../compiler/back/wasm/interface';
import { Meeting } from '../../../compiler/ir/flags';
import { fmaDouble } from '../../../compiler/ir/fma';
import { nanoseconds } from '../../../host/clock';
import { clearFault, Fault, FaultKind, sizeAt, writeFault } from './faults';
import type { Job, JobPlan } from './job';
import { type BarrierListener, Meetings } from './meetings';

/** For a kernel whose accesses are monitored. It runs on the calling thread alone, and may throw its own reports. */
export interface Observer extends BarrierListener, Pick<WasmHost, 'access' | 'declare' | 'notice'> {
  enterGroup(number: number): void;
  /** Each work-item of the group has come to a barrier, or as far as it will without the others. */
  meeting(): void;
  leaveGroup(): void;
}

export class Runner {
  private readonly instances = new WeakMap<WebAssembly.Module, RunGroups>();
  private view: DataView;
  private scratch = 0;
  private stops = 0;
  private meetings = new Meetings(1);
  private observer: Observer | undefined;

  private readonly host: WasmHost = {
    fault: (site, lanes, at, item) => {
      const lane = lanes ? 31 - Math.clz32(lanes & -lanes) : 0;
      const offset = this.view.getInt32(this.scratch + Header.offsets + 4 * lane, true);
      throw new Fault(FaultKind.Access, item + lane, at, site, offset);
    },
    access: (site, offset, at, item) => this.observer!.access(site, offset, at, item),
    notice: (site, at, item, ...values) => {
      if (!this.observer) throw new Fault(FaultKind.ImageFormat, item, at, site);
      return this.observer.notice(site, at, item, ...values);
    },
    declare: (slot, item) => this.observer!.declare(slot, item),
    meet: (flags, at) => {
      this.observer?.meeting();
      if (!(flags & (Meeting.published | Meeting.end))) return this.observer!.barrier(flags, at);
      const items = volumeOf(sizeAt(this.view, this.scratch + Header.localSize));
      this.meetings.meet(flags, at, new Int32Array(this.view.buffer, this.stops, items));
    },
    fma: fmaDouble,
  };

  constructor(readonly job: Job) {
    this.view = new DataView(job.memory.buffer);
  }

  /**
   * Runs chunks until none is left. The thread must have joined.
   * @param betweenChunks Is called after each.
   */
  run(
    plan: JobPlan,
    module: WebAssembly.Module,
    seat: number,
    observer?: Observer,
    betweenChunks?: () => void,
  ): void {
    const { job } = this;
    if (this.view.byteLength < plan.memorySize) {
      // This thread learns of another's growth no later than at its own.
      job.memory.grow(0);
      this.view = new DataView(job.memory.buffer);
    }
    this.scratch = plan.scratch + seat * plan.scratchSize;
    this.stops = this.scratch + plan.stops;
    this.observer = observer;
    this.meetings = new Meetings(plan.subGroupSize, observer);
    clearFault(this.view, this.scratch);
    let chunk = 0;
    try {
      const runGroups = this.instanceOf(module);
      const count = volumeOf(plan.groups);
      for (chunk = job.claimChunk(); (chunk - 1) * plan.chunkSize < count; chunk = job.claimChunk()) {
        if (this.isStopped(chunk)) break;
        if (chunk === 1) job.times[0] = nanoseconds();
        this.view.setInt32(this.scratch + Header.chunk, chunk, true);
        const first = (chunk - 1) * plan.chunkSize;
        this.runChunk(runGroups, plan, first, Math.min(plan.chunkSize, count - first));
        betweenChunks?.();
      }
    } catch (error) {
      this.fail(error, chunk);
    } finally {
      this.observer = undefined;
      job.times[1] = nanoseconds();
      job.close();
    }
  }

  private isStopped(chunk: number): boolean {
    const { stopsFrom } = this.job;
    return stopsFrom !== 0 && chunk >= stopsFrom;
  }

  private runChunk(
    runGroups: RunGroups,
    { groups: [width, height] }: JobPlan,
    first: number,
    count: number,
  ): void {
    const from = (number: number, groups: number): void =>
      runGroups(
        this.scratch,
        number % width,
        Math.floor(number / width) % height,
        number / (width * height),
        groups,
      );
    const { observer } = this;
    if (!observer) from(first, count);
    for (let number = first; observer && number < first + count; number++) {
      observer.enterGroup(number);
      from(number, 1);
      observer.leaveGroup();
    }
  }

  private fail(error: unknown, chunk: number): void {
    if (error instanceof WebAssembly.RuntimeError && this.isStopped(chunk)) return;
    this.job.stopFrom(chunk + 1);
    const fault = error instanceof RangeError ? new Fault(FaultKind.Stack) : error;
    if (!(fault instanceof Fault)) throw error;
    writeFault(this.view, this.scratch, fault);
  }

  private instanceOf(module: WebAssembly.Module): RunGroups {
    if (!this.instances.has(module)) {
      const { exports } = new WebAssembly.Instance(module, {
        host: { ...this.host, memory: this.job.memory },
      });
      this.instances.set(module, exports.run as RunGroups);
    }
    return this.instances.get(module)!;
  }
}
